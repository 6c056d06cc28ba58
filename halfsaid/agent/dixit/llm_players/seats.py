"""Turns a bot's name, such as llm=MODEL, into a language model that plays.

It also counts the moves that went wrong for each model at a table, so that the user can be told.
"""

from collections import Counter

from halfsaid.agent.dixit.endpoint import KEY, MAX_TOKENS, Endpoint, key_for
from halfsaid.agent.dixit.llm_players.player import ModelNote, ModelPlayer, SeatedModel
from halfsaid.agent.llm.bot_names import ModelName
from halfsaid.agent.setup import Setup
from halfsaid.cards.decks import Deck
from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message, Sentences


def find_model(name: ModelName, setup: Setup, deck: Deck) -> SeatedModel:
    """Check a model's name and settings against the deck, without sending any request."""
    kind = "vlm" if name.looks else "llm"
    name.check()
    model = setup.llm_model if name.model is None else name.model
    if not (model and (url := name.url or setup.llm_url)):
        raise HalfsaidError(Message("llm_bot.no_model", kind=kind))
    pictures = name.looks or setup.llm_picture
    if not pictures and setup.no_notes:
        raise HalfsaidError(Message("sight.notes_left_out", option=f"llm={model}"))
    if not pictures and (blind := sum(not card.notes for card in deck)):
        raise HalfsaidError(Message("llm_bot.no_notes", model=model, count=blind, total=len(deck)))
    budget = MAX_TOKENS if setup.llm_max_tokens is None else setup.llm_max_tokens
    # One server's key must not go to another.
    key = KEY if url == setup.llm_url else key_for(url)
    endpoint = Endpoint(url, model, max_tokens=budget, key_variable=key)
    return SeatedModel(endpoint, pictures, notes=not name.looks)


class ModelSeats:
    def __init__(self) -> None:
        # Equal models share one object, since an endpoint learns which parameters are refused.
        self._models: dict[SeatedModel, SeatedModel] = {}
        self._at_random: Counter[str] = Counter()
        self._without_reasoning: Counter[str] = Counter()

    def seat(self, model: SeatedModel, deck: Deck, seed: int) -> ModelPlayer:
        model = self._models.setdefault(model, model)
        return ModelPlayer(model, deck, seed, self._count)

    def _count(self, note: ModelNote) -> None:
        self._at_random[note["model"]] += note["at_random"]
        self._without_reasoning[note["model"]] += note.get("without_reasoning", 0)

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(map(str, self._models))

    @property
    def notice(self) -> str | None:
        notices = []
        for key, tally in (
            ("notice.at_random", self._at_random),
            ("language_model.without_reasoning", self._without_reasoning),
        ):
            if counts := [
                Message("notice.by_model", count=n, model=m) for m, n in tally.items() if n
            ]:
                notices.append(Message(key, counts=counts))
        return Sentences(*notices) or None
