"""Reads a deck's notes: the description, themes and clues that `cards.csv` gives each card.

Themes are words and phrases that the picture brings to mind. A deck may have several such
spreadsheets, in different folders, so each row has to be matched to the picture that it names.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from halfsaid.cards.ids import PictureFinder
from halfsaid.cards.reading.file_kinds import ADDED_NOTES, is_spreadsheet
from halfsaid.cards.reading.findings import Findings
from halfsaid.errors import HalfsaidError
from halfsaid.files.spreadsheets import Row, read_spreadsheet, split_list
from halfsaid.files.text import doubt_about_encoding
from halfsaid.languages.message import Message

COLUMNS = ("card", "description", "themes", "clues")
# Other headings that are accepted for a column, the best first.
_ALIASES = {
    "card": (
        "file name",
        "file",
        "image file",
        "image filename",
        "image name",
        "image path",
        "file path",
        "path",
        "image",
        "img",
        "picture",
        "photo",
        "card id",
        "image id",
        "id",
        "card name",
        "name",
        "card number",
        "number",
    ),
    "description": ("caption", "desc", "alt text", "alt", "text", "prompt"),
    "themes": ("tags", "keywords", "associations", "topics", "labels"),
}


@dataclass(frozen=True)
class Notes:
    description: str
    themes: tuple[str, ...]
    # What a storyteller may say for the card. Guessers read these as more themes.
    clues: tuple[str, ...] = ()


def themes_cell(themes: Iterable[str]) -> str:
    """Joins themes into one cell, one to a line, so that hundreds can be read and edited."""
    return ";\n".join(themes)


def filled_in(own: Notes | None, added: Notes | None) -> Notes | None:
    """Returns `own`, with a missing description or missing themes taken from `added`."""
    if not (own and added):
        return own or added
    return Notes(own.description or added.description, own.themes or added.themes, own.clues)


def read_notes(
    paths: Iterable[Path],
    root: Path,
    ids: Mapping[Path, str],
    digests: Mapping[str, str],
    findings: Findings,
) -> dict[str, Notes | None]:
    """Returns the notes by card id, with None for a card whose row gives none.

    `paths` are the spreadsheets. `ids` maps each picture's path, relative to `root`, to its id, and
    `digests` maps an id to the hash of its file. Problems are added to `findings`.
    """
    listed: dict[str, Notes | None] = {}
    # The key is whether the picture is in or below the spreadsheet's folder, and then its id.
    found: dict[tuple[bool, str], tuple[Notes, Row]] = {}
    whole = None
    for path in paths:
        try:
            noted_rows = read_rows(path)
        except HalfsaidError as error:
            findings.errors.append(str(error))
            continue
        if doubt := doubt_about_encoding(path):
            findings.warnings.append(doubt)
        # A file of notes that a model added only fills gaps, so it may have empty columns.
        if not is_spreadsheet(path, ADDED_NOTES):
            findings.warnings += _doubts(path, noted_rows)
        whole = whole or PictureFinder(ids)
        search = _Search(path.parent.relative_to(root), ids, whole)
        strays = []
        for row, notes in noted_rows:
            cards, is_near = search.find(row["card"])
            # A name that fits only identical files is not in doubt.
            if len({digests.get(card, card) for card in cards}) != 1:
                strays.append(cause := _stray(row["card"], cards))
                unused = Message("notes.unused", stray=cause)
                findings.warnings.append(str(row.error(unused)))
                continue
            listed[card := cards[0]] = None
            if notes.description or notes.themes:
                earlier, where = found.setdefault((is_near, card), (notes, row))
                if earlier != notes:
                    cause = Message(
                        "notes.twice", card=repr(card), row=where.number, file=where.path.name
                    )
                    findings.errors.append(str(row.error(cause)))
            elif notes.clues:
                cause = Message("notes.clues_alone")
                findings.warnings.append(str(row.error(cause)))
        # A spreadsheet that matches few of its rows and few of its pictures is worth a notice.
        if (matched := len(noted_rows) - len(strays)) < min(len(strays), len(search.near) / 2):
            key = "notes.matches_few" if matched else "notes.matches_none"
            findings.notices.append(Message(key, path=path, count=matched, stray=strays[0]))
    # Notes from the picture's own folder, or from one above it, sort last and so win.
    return listed | {card: found[is_near, card][0] for is_near, card in sorted(found)}


def read_rows(path: Path) -> list[tuple[Row, Notes]]:
    rows = read_spreadsheet(path, COLUMNS[:1], COLUMNS[1:], _ALIASES)
    # One theme may hold a comma, but a file with no semicolon at all is listing with them.
    by_comma = not any(";" in row["themes"] for row in rows)
    noted_rows = []
    for row in rows:
        themes, clues = row.items("themes"), row.items("clues")
        if by_comma:
            themes = split_list(row["themes"], ",\n")
        row.check(row["description"], "description", may_be_empty=True)
        for theme in themes:
            row.check(theme, "theme", may_be_empty=True)
        for clue in clues:
            row.check(clue, "clue")
        lists = (tuple(dict.fromkeys(items)) for items in (themes, clues))
        noted_rows.append((row, Notes(row["description"], *lists)))
    return noted_rows


class _Search:
    """Finds the picture that a row names: beside its spreadsheet, or below it, or anywhere."""

    def __init__(self, folder: Path, ids: Mapping[Path, str], whole: PictureFinder) -> None:
        self.near = {path: card for path, card in ids.items() if path.is_relative_to(folder)}
        beside = {path: card for path, card in self.near.items() if path.parent == folder}
        self._finders = (PictureFinder(beside), PictureFinder(self.near), whole)
        self._folders = {part for path in ids for part in path.parent.parts}

    def find(self, name: str) -> tuple[list[str], bool]:
        """The cards that fit, and whether they are in or below the spreadsheet's folder."""
        parts = name.replace("\\", "/").split("/")
        spellings = [name, "/".join(parts)]
        # Folders that the deck lacks are those of the machine where the spreadsheet was written.
        while len(parts) > 1 and parts.pop(0) not in self._folders:
            spellings.append("/".join(parts))
        for spelling in dict.fromkeys(spellings):
            for finder in self._finders:
                if cards := finder.find(spelling):
                    return cards, finder is not self._finders[-1]
        return [], False


def _stray(name: str, cards: list[str]) -> str:
    """Says why a row's name, which fits these `cards`, does not pick out one picture."""
    if cards:
        return Message("notes.stray.several", name=repr(name), example=repr(cards[-1]))
    return Message("notes.stray.unknown", name=repr(name)) if name else Message("notes.stray.blank")


def _doubts(path: Path, noted_rows: list[tuple[Row, Notes]]) -> Iterator[str]:
    for column in ("description", "themes"):
        if not any(row[column] for row, _ in noted_rows):
            yield Message("notes.no_column", path=path, column=column)
    for row, notes in noted_rows:
        if len(notes.clues) == 1 and notes.clues[0].count(",") > 1:
            yield str(row.error(Message("notes.commas")))
