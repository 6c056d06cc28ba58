"""A deck written out as a folder that `--deck` reads."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from halfsaid.cards.decks import Deck
from halfsaid.cards.notes import COLUMNS, themes_cell
from halfsaid.cards.reading.file_kinds import NOTES, SECOND_NOTES
from halfsaid.errors import HalfsaidError
from halfsaid.files.folders import changing
from halfsaid.files.spreadsheets import write_spreadsheet
from halfsaid.home import write_atomically


def export_deck(deck: Deck, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        pictures = {card.id + card.path.suffix: card.path for card in deck.cards}
        copy_into(folder, pictures | {t.name: t for t in _write_notes(deck, Path(scratch))})


def copy_into(folder: Path, originals: Mapping[str, Path]) -> None:
    """By their new names. Writes nothing if that would replace a file that differs."""
    copies = {folder / name: original for name, original in originals.items()}
    try:
        if folder.exists() and not folder.is_dir():
            raise HalfsaidError(f"{folder} is a file, not a folder.")
        for copy, original in copies.items():
            if copy.exists() and copy.read_bytes() != original.read_bytes():
                raise HalfsaidError(
                    f"{copy} is there already, and differs. Nothing was written: "
                    "choose another folder."
                )
        with changing(folder) as draft:
            for name, original in originals.items():
                if not (folder / name).exists():
                    write_atomically(draft / name, original.read_bytes())
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}"
        raise HalfsaidError(f"Cannot write the deck to {folder} ({cause}).") from None


def _write_notes(deck: Deck, folder: Path) -> list[Path]:
    for stem, by_card in (
        (NOTES, {card.id: card.notes for card in deck.cards}),
        (SECOND_NOTES, {card.id: card.second_notes for card in deck.cards}),
    ):
        rows = [
            (card, notes.description, themes_cell(notes.themes), ";".join(notes.clues))
            for card, notes in by_card.items()
            if notes
        ]
        if rows:
            write_spreadsheet(folder / f"{stem}.csv", COLUMNS, rows)
    return sorted(folder.iterdir())
