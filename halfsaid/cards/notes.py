"""What `cards.csv` says about each card."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from halfsaid.cards.ids import CardFinder
from halfsaid.cards.tables import Row, read_table
from halfsaid.engine.words import check_text
from halfsaid.errors import HalfsaidError

COLUMNS = ("card", "description", "themes", "clues")


@dataclass(frozen=True)
class Notes:
    description: str
    themes: tuple[str, ...]
    # What a storyteller may say for the card. Guessers never read these.
    clues: tuple[str, ...] = ()


def themes_cell(themes: Iterable[str]) -> str:
    """One to a line, so that hundreds can be read and edited."""
    return ";\n".join(themes)


def read_notes(
    paths: Iterable[Path], finder: CardFinder, errors: list[str], warnings: list[str]
) -> dict[str, Notes]:
    """Notes by card id. What is wrong with them is added to `errors` and `warnings`."""
    found: dict[str, tuple[Notes, Row]] = {}
    for path in paths:
        try:
            table = _read(path)
        except HalfsaidError as error:
            errors.append(str(error))
            continue
        warnings += _doubts(path, table)
        for row, notes in table:
            card = finder.find(row["card"])
            if card is None:
                cause = f"no picture is called {row['card']!r}" if row["card"] else "it has no card"
                warnings.append(str(row.error(f"{cause}, so these notes are not used")))
            elif notes.description or notes.themes:
                earlier, where = found.setdefault(card, (notes, row))
                if earlier != notes:
                    place = f"row {where.number} of {where.path.name}"
                    errors.append(str(row.error(f"{card!r} has other notes in {place}")))
            elif notes.clues:
                warnings.append(
                    str(row.error("clues are not used without a description or themes"))
                )
    return {card: notes for card, (notes, _) in found.items()}


def _doubts(path: Path, table: list[tuple[Row, Notes]]) -> Iterator[str]:
    for column in ("description", "themes"):
        if not any(row[column] for row, _ in table):
            yield f"{path} gives no {column}: that column is missing, misnamed or empty."
    for row, notes in table:
        if len(notes.clues) == 1 and notes.clues[0].count(",") > 1:
            yield str(row.error("'clues' is read as one clue. Put ';' between clues"))


def _read(path: Path) -> list[tuple[Row, Notes]]:
    rows = read_table(path, COLUMNS[:1], COLUMNS[1:])
    # One theme may hold a comma, but a file with no semicolon at all is listing with them.
    by_comma = not any(";" in row["themes"] for row in rows)
    table = []
    for row in rows:
        themes, clues = row.items("themes"), row.items("clues")
        if by_comma:
            themes = [theme for part in row["themes"].split(",") if (theme := part.strip())]
        try:
            check_text(row["description"], "description", may_be_empty=True)
            for theme in themes:
                check_text(theme, "theme", may_be_empty=True)
            for clue in clues:
                check_text(clue, "clue")
        except HalfsaidError as error:
            raise row.error(error) from None
        lists = (tuple(dict.fromkeys(items)) for items in (themes, clues))
        table.append((row, Notes(row["description"], *lists)))
    return table
