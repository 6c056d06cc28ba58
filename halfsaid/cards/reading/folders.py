"""Reading one deck: a folder of pictures and notes, or a zip of one."""

import os
import shlex
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from pathlib import Path

from halfsaid.cards.card_and_deck import Card, Deck
from halfsaid.cards.deck_locations import BUILT_IN, BUILT_IN_FOLDER, Place, is_upload, name_of
from halfsaid.cards.ids import ids_of
from halfsaid.cards.notes import filled_in, read_notes
from halfsaid.cards.reading import file_kinds
from halfsaid.cards.reading.copies import one_for_each_id
from halfsaid.cards.reading.file_kinds import ALL_NOTES, NOTES, is_picture, is_spreadsheet
from halfsaid.cards.reading.findings import Findings, some
from halfsaid.cards.reading.sidecars import companions_among, named_by_sidecars
from halfsaid.cards.reading.zips import left_packed, unpack
from halfsaid.errors import HalfsaidError, system_cause
from halfsaid.files.text import printable
from halfsaid.languages.message import Message, edited
from halfsaid.progress import Progress

_KINDS = "JPEG, PNG, WebP, GIF, BMP, TIFF, AVIF, HEIC"
_UNREAD_PICTURES = frozenset(
    {
        ".svg",
        ".psd",
        ".ai",
        ".eps",
        ".xcf",
        ".kra",
        ".jxl",
        ".jp2",
        ".tga",
        ".dds",
        ".ico",
        ".exr",
        ".raw",
        ".dng",
        ".cr2",
        ".cr3",
        ".nef",
        ".arw",
        ".orf",
        ".raf",
        ".rw2",
    }
)


def read_folder(place: Place, progress: Progress) -> tuple[Deck, Findings]:
    """The cards that can be read, and what is wrong with the rest."""
    findings, folder = Findings(), place
    cards: list[Card] = []
    backs: list[Card] = []
    try:
        folder = _folder(place)
        files = file_kinds.list_files(folder)
        unread = [file for file in files if not file_kinds.is_read(file)]
        if place and folder != place:
            unread += left_packed(place)
        cards, backs = _read(folder, files, named_by_sidecars(unread), findings, progress)
        _report_unread(unread, cards, findings)
        if not cards:
            findings = Findings([_why_empty(folder, files, unread, findings)])
    except HalfsaidError as error:
        findings.errors.append(str(error))
    told = ([_as_known(text, place, folder) for text in texts] for texts in astuple(findings))
    source = Path(os.path.realpath(place)) if place else None
    return Deck(name_of(place), source, tuple(cards), tuple(backs)), Findings(*told)


def how_to_cut(file: object) -> str:
    return f"halfsaid deck import {shlex.quote(str(file))} --out DIR"


def _as_known(message: str, place: Place, folder: Place) -> str:
    """With the user's zip for its copy in the cache, and no path that they never chose."""

    def replaced(text: str) -> str:
        if place:
            text = text.replace(str(folder), str(place))
            if is_upload(place):
                text = text.replace(f"{place}{os.sep}", "").replace(str(place), place.name)
        return printable(text)

    return edited(message, replaced)


def _folder(place: Place) -> Path:
    if place is None:
        return BUILT_IN_FOLDER / BUILT_IN
    try:
        place.stat()
    except OSError as error:
        raise HalfsaidError(
            Message("deck.missing", path=place, cause=system_cause(error))
        ) from None
    if place.is_dir():
        return place
    if _is_pdf(place):
        raise HalfsaidError(Message("deck.is_pdf", path=place, command=how_to_cut(place)))
    if is_picture(place):
        raise HalfsaidError(Message("deck.is_picture", path=place, command=how_to_cut(place)))
    return unpack(place)


def _read(
    folder: Path,
    files: Sequence[Path],
    with_sidecars: set[str],
    findings: Findings,
    progress: Progress,
) -> tuple[list[Card], list[Card]]:
    """The cards, and the card backs."""
    # Broken pictures are named too, so that no id changes when one breaks.
    within = {path: path.relative_to(folder) for path in files if is_picture(path)}
    ids = ids_of(within.values())
    named = {path: ids[within[path]] for path in within}
    sound = [
        Card(named[path], path, digest, has_sidecar=path.name in with_sidecars)
        for path, digest in _sound(named, findings, progress).items()
    ]
    found = one_for_each_id(sound, progress)
    ids |= {within[each.path]: card.id for card in found for each in (card, *card.copies)}
    digests = {card.id: card.digest for card in found}
    others = [path for path in files if path not in within]
    notes, second, added = (
        read_notes((p for p in others if is_spreadsheet(p, stem)), folder, ids, digests, findings)
        for stem in ALL_NOTES
    )
    cards, backs = [], []
    for card in found:
        made = replace(
            card,
            path=card.path.absolute(),
            notes=filled_in(notes.get(card.id), added.get(card.id)),
            second_notes=second.get(card.id),
        )
        if file_kinds.is_card_back(card.path) and card.id not in notes and card.id not in second:
            backs.append(made)
            findings.backs.append(Message("deck.card_back", path=card.path))
        else:
            cards.append(made)
    return cards, backs


def _sound(ids: Mapping[Path, str], findings: Findings, progress: Progress) -> dict[Path, str]:
    """The digests of those that can be cards."""
    sound = {}
    for path, result in file_kinds.check_pictures(list(ids), progress).items():
        # Control characters would drive a terminal; undecodable bytes cannot be saved.
        if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in ids[path]):
            result = HalfsaidError(Message("deck.odd_name", path=path))
        if isinstance(result, HalfsaidError):
            findings.notices.append(Message("deck.left_out", cause=result))
        else:
            sound[path] = result
    return sound


def _report_unread(unread: Sequence[Path], cards: Sequence[Card], findings: Findings) -> None:
    if companions := companions_among(unread, (card.path for card in cards)):
        kinds = some(sorted({path.suffix.lower() or path.name for path in companions}))
        findings.warnings.append(Message("deck.sidecars", count=len(companions), kinds=kinds))
        unread = sorted(set(unread) - set(companions))
    has_notes = any(card.notes for card in cards)
    if pictures := [path.name for path in unread if path.suffix.lower() in _UNREAD_PICTURES]:
        findings.notices.append(Message("deck.unread_kinds", names=some(pictures)))
    for path in unread:
        if path.suffix.lower() in file_kinds.SPREADSHEET_SUFFIXES and not has_notes:
            findings.notices.append(
                Message("deck.misnamed_notes", path=path, name=NOTES + path.suffix)
            )
        else:
            findings.warnings.append(Message("deck.not_a_picture", path=path))


def _why_empty(
    folder: Path, files: Sequence[Path], unread: Sequence[Path], findings: Findings
) -> str:
    if pdf := next(filter(_is_pdf, unread), None):
        return Message("deck.empty.pdf", folder=folder, command=how_to_cut(pdf))
    if kinds := sorted({path.suffix.lower() for path in unread} & _UNREAD_PICTURES):
        return Message("deck.empty.unread_kinds", folder=folder, kinds=some(kinds))
    if any(map(is_picture, files)):
        cause = (findings.notices + findings.backs)[0]
        if isinstance(cause, Message) and cause.key == "deck.left_out":
            cause = cause.values["cause"]
        return Message("deck.empty.unsound", folder=folder, cause=cause)
    if packed := next((path for path in unread if path.suffix.lower() == ".zip"), None):
        return Message("deck.empty.zip", folder=folder, zip=packed)
    return Message("deck.empty.none", folder=folder, formats=_KINDS)


def _is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf"
