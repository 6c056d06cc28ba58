"""A language model proposes clues, and the storyteller picks among them by expected score."""

import io
import re
from dataclasses import dataclass

from halfsaid.agent.dixit.endpoint import MAX_TOKENS, Endpoint, EndpointError, Unanswered
from halfsaid.agent.dixit.turn import Choice, Turn
from halfsaid.agent.llm.game_language import written_in
from halfsaid.agent.llm.reply_text import without_reasoning
from halfsaid.agent.setup import Setup
from halfsaid.cards.bank import clue_key
from halfsaid.cards.decks import Card, Deck
from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message

_ASKED_FOR = 8
_MOST_WORDS = 12
_MOST_CHARACTERS = 120
_MOST_THEMES = 20
_PICTURE_SIDE = 512

_TASK = (
    "In the game Dixit, a good clue hints at a picture without naming what is in it, so that some "
    "players find the picture but not all. It may be a feeling, a saying, a title or a story.\n\n"
    "{notes}\n\n"
    f"Write a list of {_ASKED_FOR} different clues for this picture, one on each line. "
    "Each has one to five words. Write nothing else."
)
# Without an example, small models describe the picture instead.
_EXAMPLE_NOTES = "The picture shows: a bear rows a bath across a desert\nIts themes: thirst, folly"
_EXAMPLE_CLUES = (
    "Wrong address",
    "Mirage",
    "Wishful thinking",
    "High and dry",
    "Noah was early",
    "Stubborn",
    "The long way home",
    "Low tide",
)
_EXAMPLE = (_TASK.format(notes=_EXAMPLE_NOTES), "\n".join(_EXAMPLE_CLUES))
# This matches the start of a list's item: "- ", "1. ", "Clue 2: " or "Clue:".
_MARKER = re.compile(r"^(?:[-*•]\s+|(?:clue\s*)?\d{1,3}[.):]\s+|clue:\s*)", re.IGNORECASE)
# This matches what a model adds to explain a clue: after a dash, a bracket or a bold heading.
_ASIDE = re.compile(r"\s+[-–—]\s.*|\s+\(.*|(?<=\*\*):.*|:\*\*.*")
_WRAPPING = " \t\"'‘’“”„*_`[],."


@dataclass(frozen=True)
class Generative:
    """A clue strategy that asks the model for clues, with one request for each card.

    It asks about `cards` cards of the hand, and about more only until it has a clue not yet heard.
    With `picture`, the model is sent the picture as well as the card's written notes.
    """

    endpoint: Endpoint
    picture: bool = False
    cards: int = 3

    def __call__(self, turn: Turn) -> Choice:
        heard = set(map(clue_key, turn.heard))
        offers: list[tuple[str, str]] = []
        fresh: list[tuple[str, str]] = []
        unanswered = None
        for asked, card in enumerate(turn.rng.sample(turn.hand, len(turn.hand))):
            if fresh and asked >= self.cards:
                break
            try:
                clues = self._candidates(turn.deck[card], turn.deck.language)
                offers += [(card, clue) for clue in clues]
            except Unanswered as error:
                unanswered = error
            fresh = [offer for offer in offers if clue_key(offer[1]) not in heard]
        if not (offers := fresh or offers):
            # Falling back on the bank would pass its clues off as the model's.
            raise unanswered or EndpointError(
                Message("llm_bot.no_clue", model=self.endpoint.model, count=_MOST_WORDS)
            )
        points = turn.expected_points([clue for _, clue in offers])
        worth = [points[row, turn.hand.index(card)] for row, (card, _) in enumerate(offers)]
        card, clue = offers[worth.index(max(worth))]
        return card, clue, [other for owner, other in offers if owner == card]

    def _candidates(self, card: Card, language: str) -> list[str]:
        if not (card.notes or self.picture):
            return []
        lines = ["The picture is attached."] if self.picture else []
        if card.notes and card.notes.description:
            lines.append(f"The picture shows: {card.notes.description}")
        if card.notes and card.notes.themes:
            lines.append(f"Its themes: {', '.join(card.notes.themes[:_MOST_THEMES])}")
        prompt = written_in(_TASK.format(notes="\n".join(lines)), language)
        pictures = [jpeg_of(card)] if self.picture else []
        reply = self.endpoint.ask(prompt, *pictures, earlier=_EXAMPLE)
        return [clue for clue in clues_in(reply) if clue not in _EXAMPLE_CLUES]


def from_setup(setup: Setup, deck: Deck) -> Generative:
    if not (setup.llm_url and setup.llm_model):
        raise HalfsaidError(Message("llm_bot.no_endpoint"))
    if not (deck.has_notes or setup.llm_picture):
        raise HalfsaidError(
            Message("llm_bot.nothing_to_send", deck=deck.name, model=setup.llm_model)
        )
    budget = MAX_TOKENS if setup.llm_max_tokens is None else setup.llm_max_tokens
    endpoint = Endpoint(setup.llm_url, setup.llm_model, max_tokens=budget)
    return Generative(endpoint, setup.llm_picture)


def clues_in(reply: str, most: int = 2 * _ASKED_FOR) -> list[str]:
    """The clues in a reply. It is read as plain lines, since servers may ignore a call for JSON."""
    lines = [line.strip() for line in without_reasoning(reply).splitlines()]
    # Where there is a list, what stands round it is chatter.
    listed = [_MARKER.sub("", line) for line in lines if _MARKER.match(line)]
    clues: dict[str, str] = {}
    for line in listed or lines:
        clue = " ".join(_unwrapped(_ASIDE.sub("", line[:1000])).split())
        is_short = len(clue.split()) <= _MOST_WORDS and len(clue) <= _MOST_CHARACTERS
        is_frame = clue.endswith(":") or line.startswith(("```", "#", "The picture", "Its themes"))
        if is_short and not is_frame and clue.isprintable() and any(map(str.isalnum, clue)):
            clues.setdefault(clue_key(clue), clue)
    return list(clues.values())[:most]


def _unwrapped(line: str) -> str:
    """Strip quotation marks and markup from the ends of a line.

    A quotation mark at either end stays if its partner is inside, as in: Say "cheese".
    """
    clue = line.strip(_WRAPPING)
    before, _, after = line.partition(clue or " ")
    for opening, closing in ('""', "“”", "„“"):
        # Each mark found is the opening one, or an empty string for a closing one.
        marks = re.findall(rf"(?<!\S)({opening})(?=\S)|{closing}", clue)
        if marks and marks[-1] and closing in after:
            clue += closing
        if marks and not marks[0] and opening in before:
            clue = opening + clue
    return clue


def jpeg_of(card: Card) -> bytes:
    from halfsaid.cards.pictures import open_picture

    content = io.BytesIO()
    open_picture(card.path, _PICTURE_SIDE).save(content, "JPEG", quality=85)
    return content.getvalue()
