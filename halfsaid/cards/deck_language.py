"""Readies a deck for a game in one language.

Bots tell only the themes that are in the language of their bank. They understand all others too,
which become a card's *foreign themes*. A language's folder has its own notes for our own decks.
"""

import functools
from dataclasses import replace

from halfsaid import languages
from halfsaid.cards.bank import bank_language
from halfsaid.cards.card_and_deck import Card, Deck
from halfsaid.cards.deck_locations import BUILT_IN_FOLDER
from halfsaid.cards.notes import Notes, read_rows
from halfsaid.cards.recognising import language_of

# Of the English themes of our own cards, the first so many add to those in another language.
_MOST_ENGLISH_THEMES = 120
# The language of a card's notes is judged by its first so many themes.
_THEMES_JUDGED = 40


def in_language(deck: Deck, language: str) -> Deck:
    told = bank_language(language)
    theirs = [card.notes for card in deck if card.notes and not is_ours(card)]
    texts = (text for notes in theirs for text in _first_texts(notes))
    # Notes in a language that we lack are taken for English, so that bots still tell them.
    are_foreign = bool(theirs) and (language_of(" ".join(texts)) or languages.ENGLISH) != told

    def readied(card: Card) -> Card:
        if is_ours(card):
            return card if told == languages.ENGLISH else _with_native_notes(card, told)
        return _with_foreign_themes(card) if are_foreign else card

    return replace(deck, cards=tuple(map(readied, deck)), language=language)


def _first_texts(notes: Notes) -> tuple[str, ...]:
    return notes.themes[:_THEMES_JUDGED] or (notes.description,)


def is_ours(card: Card) -> bool:
    return card.path.parent.parent == BUILT_IN_FOLDER


def _with_native_notes(card: Card, language: str) -> Card:
    native = native_notes(card.path.parent.name, language).get(card.path.stem)
    if not (native and card.notes):
        return _with_foreign_themes(card)
    return replace(card, notes=native, foreign_themes=card.notes.themes[:_MOST_ENGLISH_THEMES])


def _with_foreign_themes(card: Card) -> Card:
    if not (notes := card.notes):
        return card
    foreign = (*notes.themes, *notes.clues) or (notes.description,)
    return replace(card, notes=Notes(notes.description, ()), foreign_themes=foreign)


@functools.cache
def native_notes(deck_name: str, language: str) -> dict[str, Notes]:
    path = languages.folder(language) / "themes" / f"{deck_name}.csv"
    return {row["card"]: notes for row, notes in read_rows(path)} if path.exists() else {}
