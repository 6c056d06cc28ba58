"""Gathers the repertoire: every clue that a bot storyteller can give with one deck.

It starts with the bank, which is the list of clues for any deck, and adds the clues and themes in
the cards' notes. Themes are words and phrases that a picture brings to mind. A clue's gloss is a
few words that explain it to the bots.
"""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from halfsaid.cards.bank import Clue, bank_language, clue_key, load_bank, with_listed
from halfsaid.cards.decks import Card, Deck
from halfsaid.languages import ENGLISH

# A card with fewer themes has only the most obvious ones, which make poor clues.
LEAST_THEMES = 30
# Every theme is scored against every card. To keep within this many scores, a large deck uses only
# the first few themes of each card.
_MOST_FITS = 5_000_000


class Repertoire(NamedTuple):
    clues: tuple[Clue, ...]
    # The clues from this index on are themes that the bank lacks.
    themes_from: int
    # For each card, those of its themes that may be told.
    themes: tuple[tuple[str, ...], ...]
    # For each card, clues from the lexicon. They suit it only if CLIP has seen rightly.
    suggested: tuple[tuple[str, ...], ...]


def repertoire_of(
    deck: Deck,
    suggested: Sequence[tuple[str, ...]],
    clues_file: Path | None = None,
    *,
    only_file: bool = False,
    themes: bool = True,
) -> Repertoire:
    bank = load_bank(clues_file, replace=only_file, language=deck.language)
    nothing = ((),) * len(deck)
    if only_file:
        return Repertoire(bank, len(bank), nothing, nothing)
    listed = [clue for clues in deck.clues for clue in clues]
    bank = with_listed(bank, listed)
    written = list(map(_tellable_themes, deck)) if themes else nothing
    # The lexicon is in English.
    suggested = suggested if themes and bank_language(deck.language) == ENGLISH else nothing
    each = _MOST_FITS // max(1, len(deck) * sum(map(any, zip(written, suggested, strict=True))))
    told, tried = (tuple(some[:each] for some in lists) for lists in (written, suggested))
    noted = _as_noted(bank, [*listed, *chain(*told)], deck.language)
    clues = with_listed(noted, chain(*told, *tried))
    return Repertoire(clues, len(bank), told, tried)


def offered_by(card: Card) -> tuple[str, ...]:
    """What a card's notes give a storyteller to say."""
    return (*_tellable_themes(card), *card.notes.clues) if card.notes else ()


def _tellable_themes(card: Card) -> tuple[str, ...]:
    themes = card.notes.themes if card.notes else ()
    return (*card.own_words, *(themes if len(themes) >= LEAST_THEMES else ()))


def _as_noted(bank: tuple[Clue, ...], noted: list[str], language: str) -> tuple[Clue, ...]:
    """Drops the built-in gloss of each clue that the cards' notes hold too, except for mimes.

    The gloss would blur the match between the clue and those notes.
    """
    keys, built_in = set(map(clue_key, noted)), set(load_bank(language=language))
    return tuple(
        clue._replace(gloss="")
        if clue.kind != "mime" and clue in built_in and clue_key(clue.text) in keys
        else clue
        for clue in bank
    )
