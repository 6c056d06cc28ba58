"""Whether a clue is made of words that the panel knows, before any model reads it.

An encoder finds some card for any string, and encoders make much the same slips. A storyteller
that picks the best-fitting of many meaningless strings would otherwise be understood.
"""

import re
from functools import cache
from pathlib import Path

from halfsaid.agent.dixit.phrasebook import stems
from halfsaid.cards.bank import load_bank
from halfsaid.cards.decks import Deck, load_deck
from halfsaid.models.encoders.emoji_names import in_words
from halfsaid.models.encoders.sentences import ENCODERS, NO_ENCODER

_READ_ONLY_ENGLISH = (ENCODERS["large"], ENCODERS["small"], NO_ENCODER)
_MOST_FILLERS = 2


class Vocabulary:
    """The words of the bank, of the built-in deck's notes and of this deck's."""

    def __init__(self, deck: Deck, encoder: str) -> None:
        # Any other encoder may know languages that no list here covers.
        self._stems = None
        if encoder in _READ_ONLY_ENGLISH:
            self._stems = _usual() | _noted(deck) if deck.source else _usual()

    def known(self, clue: str) -> float | None:
        """The share of its words that are known, fillers apart. None if it says nothing."""
        # 'Hmmmm' is 'hmm'.
        text = re.sub(r"([a-z])\1{2,}", r"\1\1", in_words(clue).casefold())
        if not (words := [word for word in re.findall(r"\w+", text) if word not in _fillers()]):
            # 'To be or not to be' has only fillers too.
            return 0 if len(re.findall(r"\w[\w'\u2019]*", text)) > _MOST_FILLERS else None
        if self._stems is None:
            return 1
        own = stems(" ".join(words))
        return len(own & self._stems) / max(1, len(own))


@cache
def _fillers() -> frozenset[str]:
    """English function words, interjections and stand-ins such as 'stuff'."""
    return frozenset(Path(__file__).with_name("fillers.txt").read_text("utf-8").split())


@cache
def _usual() -> set[str]:
    return stems(" ".join(in_words(clue.meaning) for clue in load_bank())) | _noted(load_deck())


def _noted(deck: Deck) -> set[str]:
    notes = (each for card in deck for each in (card.notes, card.second_notes) if each)
    texts = {text for each in notes for text in (each.description, *each.themes)}
    return stems(" ".join(texts))
