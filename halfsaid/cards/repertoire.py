"""All that storytellers can say with a deck: the bank's clues, and then the cards' themes."""

from pathlib import Path
from typing import NamedTuple

from halfsaid.cards.bank import Clue, load_bank, with_listed
from halfsaid.cards.decks import Deck

# With fewer, too few are left to find the card by once the theme that is told is set aside.
_LEAST_THEMES = 30
# Themes times cards. A deck that has more tells from the first of each card's themes.
_MOST_FITS = 5_000_000


class Repertoire(NamedTuple):
    clues: tuple[Clue, ...]
    # The clues from this one on are themes that the bank lacks.
    themes_from: int
    # For each card, those of its themes that may be told.
    themes: tuple[tuple[str, ...], ...]


def repertoire_of(
    deck: Deck, clues_file: Path | None = None, *, only_file: bool = False, themes: bool = True
) -> Repertoire:
    bank = load_bank(clues_file, replace=only_file)
    if not only_file:
        bank = with_listed(bank, (clue for clues in deck.clues for clue in clues))
    written = [
        card.notes.themes if card.notes and themes and not only_file else () for card in deck
    ]
    rich = [len(some) >= _LEAST_THEMES for some in written]
    each = _MOST_FITS // max(1, len(deck) * sum(rich))
    told = tuple(some[: each * is_rich] for some, is_rich in zip(written, rich, strict=True))
    return Repertoire(with_listed(bank, (t for some in told for t in some)), len(bank), told)
