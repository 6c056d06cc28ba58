"""Changes what has been taught of one card."""

import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from halfsaid.cards.card_and_deck import Card, Deck
from halfsaid.cards.notes import Notes
from halfsaid.cards.teaching.stored import changing_teaching
from halfsaid.engine.text_checks import check_text
from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message

# Texts to put on a list, if True, or to take off it.
Changes = Mapping[str, bool]


def teach_card(
    place: Path,
    deck: Deck,
    card: Card,
    *,
    words: Changes | None = None,
    struck: Changes | None = None,
    is_left_out: bool | None = None,
) -> None:
    if is_left_out and deck.ids == (card.id,):
        raise HalfsaidError(Message("teaching.last_card"))
    tidied = {
        " ".join(unicodedata.normalize("NFC", text).split()): is_on
        for text, is_on in (words or {}).items()
    }
    with changing_teaching(place, deck) as teaching:
        lesson = teaching.lesson_of(card)
        lesson = replace(
            lesson,
            words=_changed(lesson.words, tidied),
            struck=_changed(lesson.struck, struck or {}),
            is_left_out=lesson.is_left_out if is_left_out is None else is_left_out,
        )
        teaching.set_lesson(card, lesson)


def keep_described(place: Path, deck: Deck, card: Card, notes: Notes) -> None:
    with changing_teaching(place, deck) as teaching:
        teaching.set_lesson(card, replace(teaching.lesson_of(card), described=notes))


def _changed(texts: tuple[str, ...], changes: Changes) -> tuple[str, ...]:
    listed = {text.casefold(): text for text in texts}
    for text, is_on in changes.items():
        if is_on:
            check_text(text, "theme")
            listed[text.casefold()] = text
        else:
            listed.pop(text.casefold(), None)
    return tuple(listed.values())
