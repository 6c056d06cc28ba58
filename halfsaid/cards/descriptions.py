"""What a card shows, in words: for a screen reader, and beside the card in the terminal."""

import functools
from pathlib import Path
from typing import Self

from halfsaid.cards.card_and_deck import Card
from halfsaid.cards.deck_language import is_ours, native_notes
from halfsaid.cards.deck_locations import built_in_decks
from halfsaid.cards.decks import Deck, load_deck
from halfsaid.languages.wording import Translatable, Wording


class _OwnDescription(Translatable):
    """Of one of our cards. Each language's notes may have their own."""

    path: Path

    def __new__(cls, path: Path) -> Self:
        notes = _english_deck(path.parent.name)[path.stem].notes
        description = super().__new__(cls, notes.description if notes else path.stem)
        description.path = path
        return description

    def worded(self, wording: Wording) -> str:
        notes = native_notes(self.path.parent.name, wording.code).get(self.path.stem)
        return (notes and notes.description) or self


def description_of(card: Card) -> str:
    """It is worded for each reader, whatever the game's language. It is empty without notes."""
    if is_ours(card):
        return _OwnDescription(card.path)
    return card.notes.description if card.notes else ""


@functools.cache
def _english_deck(name: str) -> Deck:
    return load_deck(built_in_decks()[name])
