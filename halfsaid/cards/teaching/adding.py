"""Adds pictures and spreadsheets of notes to a deck's teaching, and not to its own files."""

import itertools
import os
import shutil
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from halfsaid.cards import limits
from halfsaid.cards.card_and_deck import Card, Deck
from halfsaid.cards.decks import abridged
from halfsaid.cards.notes import Notes, filled_in, read_notes
from halfsaid.cards.reading import file_kinds
from halfsaid.cards.reading.findings import Findings, some
from halfsaid.cards.teaching.stored import added_folder, changing_teaching
from halfsaid.errors import HalfsaidError
from halfsaid.files.text import printable
from halfsaid.home import replacing
from halfsaid.languages.message import Lines, Message, edited
from halfsaid.progress import Progress


class Added(NamedTuple):
    pictures: int
    # How many cards were given notes.
    noted: int
    notices: list[str]


def add_files(place: Path, deck: Deck, folder: Path, progress: Progress) -> Added:
    """Takes in what `folder` holds. If a spreadsheet has an error, nothing is added."""
    files, findings = file_kinds.list_files(folder), Findings()
    present = deck.with_left_out().cards
    brought = _cards_in(files, (*present, *deck.backs), findings, progress)
    new = [card for path, card in brought.items() if card.path == path]
    if len(present) + len(new) > limits.MOST_CARDS:
        raise HalfsaidError(Message("upload.too_many", count=limits.MOST_CARDS))
    notes = _notes_in(files, folder, present, brought, findings)

    def pathless(messages: Sequence[str]) -> list[str]:
        inside = f"{folder}{os.sep}"
        return [edited(each, lambda text: text.replace(inside, "")) for each in abridged(messages)]

    if findings.errors:
        raise HalfsaidError(Lines(*pathless(findings.errors)))
    with changing_teaching(place, deck) as teaching:
        for card in new:
            copy = added_folder(place) / f"{card.id}{card.path.suffix}"
            with card.path.open("rb") as original, replacing(copy) as file:
                shutil.copyfileobj(original, file)
        for card in (*present, *new):
            if card.id in notes:
                teaching.set_lesson(card, replace(teaching.lesson_of(card), notes=notes[card.id]))
    noted = sum(map(bool, notes.values()))
    return Added(len(new), noted, pathless(findings.notices + findings.warnings))


def _cards_in(
    files: Sequence[Path], present: Sequence[Card], findings: Findings, progress: Progress
) -> dict[Path, Card]:
    """The card of each sound picture: a new one, or the one that the deck has already."""
    by_digest = {digest: card for card in present for digest in card.digests}
    # Some file systems tell no names apart by their case.
    taken = {each.id.casefold() for card in present for each in (card, *card.copies)}
    taken |= {card.path.stem.casefold() for card in present}
    pictures, cards, repeats = list(filter(file_kinds.is_picture, files)), {}, []
    for path, result in file_kinds.check_pictures(pictures, progress).items():
        if isinstance(result, HalfsaidError):
            findings.notices.append(Message("deck.left_out", cause=result))
        elif file_kinds.is_card_back(path):
            findings.notices.append(Message("deck.card_back", path=path))
        elif result in by_digest:
            cards[path] = by_digest[result]
            repeats.append(printable(path.name))
        else:
            stem = printable(unicodedata.normalize("NFC", path.stem))
            names = itertools.chain([stem], (f"{stem} {number}" for number in itertools.count(2)))
            name = next(each for each in names if each.casefold() not in taken)
            taken.add(name.casefold())
            cards[path] = by_digest[result] = Card(name, path, result)
    if repeats:
        findings.notices.append(Message("teaching.added.repeats", names=some(repeats)))
    return cards


def _notes_in(
    files: Sequence[Path],
    folder: Path,
    present: Sequence[Card],
    brought: Mapping[Path, Card],
    findings: Findings,
) -> dict[str, Notes | None]:
    """By card id. A row means the picture that came with it sooner than a namesake in the deck."""
    ids = {
        each.path.relative_to(each.path.anchor): card.id
        for card in present
        for each in (card, *card.copies)
    }
    ids |= {path.relative_to(folder): card.id for path, card in brought.items()}
    digests = {card.id: card.digest for card in (*present, *brought.values())}
    sheets = {
        stem: [path for path in files if file_kinds.is_spreadsheet(path, stem)]
        for stem in file_kinds.ALL_NOTES
    }
    for path in sheets[file_kinds.SECOND_NOTES]:
        findings.notices.append(Message("teaching.added.unread", path=path))
    own, described = (
        read_notes(sheets[stem], folder, ids, digests, findings)
        for stem in (file_kinds.NOTES, file_kinds.ADDED_NOTES)
    )
    return {card: filled_in(own.get(card), described.get(card)) for card in own | described}
