"""Gives a deck, as it loads, what its owner has taught: added pictures, and each card's lesson."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from halfsaid.cards.card_and_deck import Card, Deck
from halfsaid.cards.notes import Notes, filled_in
from halfsaid.cards.reading.file_kinds import check_pictures, is_picture, list_files
from halfsaid.cards.reading.findings import Findings
from halfsaid.cards.teaching.stored import Lesson, Teaching, added_folder
from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message
from halfsaid.progress import Progress


def with_added_pictures(deck: Deck, place: Path, findings: Findings, progress: Progress) -> Deck:
    if not (folder := added_folder(place)).is_dir():
        return deck
    taken, added = {card.id for card in (*deck.cards, *deck.backs)}, []
    pictures = list(filter(is_picture, list_files(folder)))
    for path, result in check_pictures(pictures, progress).items():
        if isinstance(result, HalfsaidError):
            findings.notices.append(Message("deck.left_out", cause=result))
            continue
        # The owner may since have put a file of the same name among their own.
        name = path.stem
        while name in taken:
            name = f"added/{name}"
        taken.add(name)
        added.append(Card(name, path, result))
    return replace(deck, cards=(*deck.cards, *added))


def with_lessons(deck: Deck, teachings: Iterable[Teaching], *, may_leave_out: bool) -> Deck:
    """There is a teaching for each of the decks that were shuffled together."""
    whole = Teaching({at: lesson for each in teachings for at, lesson in each.lessons.items()})
    if not whole.lessons:
        return deck
    dealt: list[Card] = []
    left_out: list[Card] = []
    for card in deck:
        lesson = whole.lesson_of(card)
        (left_out if may_leave_out and lesson.is_left_out else dealt).append(_taught(card, lesson))
    return replace(deck, cards=tuple(dealt), left_out=tuple(left_out))


def _taught(card: Card, lesson: Lesson) -> Card:
    notes = filled_in(filled_in(lesson.notes, card.notes), lesson.described)
    if notes and card.notes and not notes.clues:
        notes = replace(notes, clues=card.notes.clues)
    if notes and lesson.struck:
        notes = _without(notes, {name.casefold() for name in lesson.struck})
    return replace(card, notes=notes, own_words=lesson.words, struck=frozenset(lesson.struck))


def _without(notes: Notes, struck: set[str]) -> Notes | None:
    themes, clues = (
        tuple(text for text in texts if text.casefold() not in struck)
        for texts in (notes.themes, notes.clues)
    )
    return Notes(notes.description, themes, clues) if notes.description or themes else None
