"""Measures how much of a clue is in words known to the panel, the bots that judge clues in the lab.

A sentence encoder finds some card for any string, and encoders make much the same slips. Without
this check, a storyteller that picks the best-fitting of many meaningless strings would be
understood.
"""

import re
from functools import cache

from halfsaid.agent.dixit.phrasebook import stems
from halfsaid.arena.lab.word_lists import word_lists
from halfsaid.cards.bank import load_bank
from halfsaid.cards.decks import Deck, load_deck
from halfsaid.models.encoders.emoji_names import in_words
from halfsaid.models.encoders.sentences import ENCODERS, NO_ENCODER

_READ_ONLY_ENGLISH = (ENCODERS["large"], ENCODERS["small"], NO_ENCODER)
# A clue of up to this many filler words, such as "the" or "stuff", and no others says nothing.
_MOST_FILLERS = 2


class KnownWords:
    """The words of the ready-made clues, and of the notes on the built-in deck and on this one."""

    def __init__(self, deck: Deck, encoder: str) -> None:
        self._fillers = word_lists(deck.language).fillers
        # None means that every word counts as known, as it must for an encoder that may know
        # languages which no list here covers.
        self._stems = None
        if encoder in _READ_ONLY_ENGLISH:
            self._stems = _usual() | _noted(deck) if deck.source else _usual()

    def known(self, clue: str) -> float | None:
        """The share of the clue's words that are known, fillers apart. None if it says nothing."""
        # Emoji become their names, and a run of one letter is cut to two: 'Hmmmm' is 'hmm'.
        text = re.sub(r"([a-z])\1{2,}", r"\1\1", in_words(clue).casefold())
        if not (words := [word for word in re.findall(r"\w+", text) if word not in self._fillers]):
            # A longer clue may say something with fillers alone, as 'To be or not to be' does.
            return 0 if len(re.findall(r"\w[\w'\u2019]*", text)) > _MOST_FILLERS else None
        if self._stems is None:
            return 1
        own = stems(" ".join(words))
        return len(own & self._stems) / max(1, len(own))


@cache
def _usual() -> set[str]:
    return stems(" ".join(in_words(clue.meaning) for clue in load_bank())) | _noted(load_deck())


def _noted(deck: Deck) -> set[str]:
    notes = (each for card in deck for each in (card.notes, card.second_notes) if each)
    texts = {text for each in notes for text in (each.description, *each.themes)}
    return stems(" ".join(texts))
