"""One seat, whose moves are a model's. Each move's note holds its reason and what went wrong."""

import functools
import random
from collections.abc import Callable
from typing import NamedTuple, NotRequired, TypedDict, TypeVar

from halfsaid.agent.dixit.generative import jpeg_of
from halfsaid.agent.dixit.llm_players import questions
from halfsaid.agent.dixit.llm_players.answers import ModelAnswer, Unusable, shortened
from halfsaid.agent.dixit.llm_players.questions import ModelQuestion
from halfsaid.agent.dixit.player import choose_giver
from halfsaid.agent.llm.endpoint import Endpoint, OutOfTokens
from halfsaid.cards.decks import Card, Deck
from halfsaid.engine import Confer, DixitView, Give, Move, Reasoned, Tell, Vote
from halfsaid.seeds import derive_seed

TRIES = 3
_NO_CLUE = "(no clue)"
_MOST_THEMES = 8
_T = TypeVar("_T")
_jpeg_of = functools.lru_cache(256)(jpeg_of)


class UnusableReply(TypedDict):
    why: str
    reply: NotRequired[str]


class ModelNote(TypedDict):
    model: str
    reason: str
    # How many it gave for this move, the unusable ones among them.
    replies: int
    unusable: list[UnusableReply]
    at_random: bool


class SeatedModel(NamedTuple):
    endpoint: Endpoint
    # What it is shown of a card.
    pictures: bool
    notes: bool

    def __str__(self) -> str:
        shown = " and ".join(["pictures"] * self.pictures + ["descriptions"] * self.notes)
        return f"{self.endpoint.model} at {self.endpoint.url}, shown {shown}"

    def shown(self, number: int, card: Card) -> list[str | bytes]:
        """Never its id, which may name the picture."""
        words = ""
        if self.notes and card.notes:
            words = card.notes.description or ", ".join(card.notes.themes[:_MOST_THEMES])
        label = f"Card {number}: {words}".rstrip()
        return [label, _jpeg_of(card)] if self.pictures else [label]


class ModelPlayer:
    """Keeps nothing between moves, so a move that is made again is answered from the cache."""

    def __init__(
        self, model: SeatedModel, deck: Deck, seed: int, gave_up: Callable[[], object]
    ) -> None:
        self._model, self._deck, self._seed, self._gave_up = model, deck, seed, gave_up

    def act(self, view: DixitView) -> Move | Reasoned:
        if view.phase == "choose":
            return choose_giver(view)
        seed = derive_seed(self._seed, len(view.history), view.phase)
        talk = _Conversation(self._model, self._deck, seed, keeps_replies=not view.rules.humans)
        try:
            move = _move(view, talk)
        except Unusable:
            # A built-in bot's move would pass its skill off as the model's.
            move = view.random_move(random.Random(seed), lambda: _NO_CLUE)
            talk.note |= {"reason": "", "at_random": True}
            self._gave_up()
        return Reasoned(move, dict(talk.note))


class _Conversation:
    """The questions of one move."""

    def __init__(self, model: SeatedModel, deck: Deck, seed: int, *, keeps_replies: bool) -> None:
        """A person is shown the notes, and a rambling reply may give the whole hand away."""
        self._model, self._deck, self._seed = model, deck, seed
        self._keeps_replies = keeps_replies
        name = model.endpoint.model
        self.note = ModelNote(model=name, reason="", replies=0, unusable=[], at_random=False)

    def ask(self, question: ModelQuestion, read: Callable[[ModelAnswer], _T]) -> _T:
        """Raises `Unusable` when every try has been."""
        parts: list[str | bytes] = [question.before]
        for number, card in question.cards.items():
            parts += self._model.shown(number, self._deck[card])
        complaint = ""
        for _ in range(TRIES):
            self.note["replies"] += 1
            reply, seed = "", derive_seed(self._seed, self.note["replies"], size=3)
            try:
                reply = self._reply([*parts, complaint + question.after], seed)
                found = read(answer := ModelAnswer(reply))
            except Unusable as why:
                kept = UnusableReply(why=str(why))
                if self._keeps_replies:
                    kept["reply"] = shortened(reply)
                self.note["unusable"].append(kept)
                complaint = f"Your last reply could not be used: {why}. "
            else:
                self.note["reason"] = answer.reason
                return found
        raise Unusable

    def _reply(self, parts: list[str | bytes], seed: int) -> str:
        endpoint = self._model.endpoint
        try:
            return endpoint.ask(*parts, seed=seed)
        except OutOfTokens:
            raise Unusable(f"it ran past {endpoint.max_tokens:,} tokens") from None


def _move(view: DixitView, talk: _Conversation) -> Move:
    def pick(question: ModelQuestion, least: int, most: int) -> tuple[str, ...]:
        numbers = talk.ask(question, lambda answer: answer.cards(question.cards, least, most))
        return tuple(question.cards[number] for number in numbers)

    if view.phase == "tell":
        card = pick(questions.which_to_tell(view), 1, 1)[0] if view.hand else None
        return Tell(talk.ask(questions.what_clue(view, card), ModelAnswer.clue), card)
    if view.phase == "confer":
        return Confer(talk.ask(questions.how_strong(view), ModelAnswer.strength))
    choices = view.choices
    if view.phase == "give":
        return Give(pick(questions.which_to_give(view), choices.least, choices.most))
    question = questions.which_to_vote_for(view)
    if not choices.red:
        return Vote(pick(question, choices.least, choices.most))
    cards = question.cards
    (vote,), red = talk.ask(question, lambda answer: (answer.cards(cards), answer.red(cards)))
    return Vote((cards[vote],), cards[red])
