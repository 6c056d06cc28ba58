"""What the Dibs referee knows beyond the things that bots name. All of it is model-labelled."""

import functools
from collections.abc import Mapping
from typing import NamedTuple

from halfsaid.cards.dibs_cards import FOLDER, VERDICTS
from halfsaid.files.spreadsheets import Row, read_spreadsheet


class Lookalikes(NamedTuple):
    """Things that share the labels of an earlier thing, but for some changes."""

    # Each thing's name, then its other names.
    names: tuple[tuple[str, ...], ...]
    # Empty for things that are like nothing else.
    like: str
    # Category to verdict.
    changes: Mapping[str, str]


class Modifier(NamedTuple):
    """What some words override in their noun. They leave every other category as it was."""

    words: tuple[str, ...]
    # It holds only for a noun that fits all of `where` and none of `unless`.
    where: tuple[str, ...]
    unless: tuple[str, ...]
    changes: Mapping[str, str]


@functools.cache
def lookalikes() -> tuple[Lookalikes, ...]:
    return tuple(
        Lookalikes(
            tuple(tuple(names.split("/")) for names in row.items("things")),
            row["like"],
            _changes(row),
        )
        for row in read_spreadsheet(FOLDER / "lookalikes.csv", ("things", "like", *VERDICTS))
    )


@functools.cache
def modifiers() -> tuple[Modifier, ...]:
    return tuple(
        Modifier(
            tuple(row.items("words")),
            tuple(row.items("where")),
            tuple(row.items("unless")),
            _changes(row),
        )
        for row in read_spreadsheet(
            FOLDER / "modifiers.csv", ("words", "where", "unless", *VERDICTS)
        )
    )


def rare_words() -> list[str]:
    """Real things, outside the Dibs facts, that might pass for nonsense or for typing slips."""
    return (FOLDER / "words.txt").read_text(encoding="utf-8").split()


def _changes(row: Row) -> dict[str, str]:
    return {category: verdict for verdict in VERDICTS for category in row.items(verdict)}
