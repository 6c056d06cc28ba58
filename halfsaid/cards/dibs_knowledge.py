"""Reads what the referee of Ultimate Dibs knows beyond the things that bots name.

The referee judges whether a thing fits a category, and each verdict is yes, arguable or no. These
files extend its verdicts to similar things, and to phrases such as "chocolate hammer". All of them
are model-labelled.
"""

import functools
from collections.abc import Mapping
from typing import NamedTuple

from halfsaid.cards.dibs_cards import FOLDER, VERDICTS
from halfsaid.files.spreadsheets import Row, read_spreadsheet


class Lookalikes(NamedTuple):
    """Things that have the same verdicts as an earlier thing, except for some changes."""

    # Each thing's name, then its other names.
    names: tuple[tuple[str, ...], ...]
    # The name of that earlier thing. It is empty for things that are like nothing else.
    like: str
    # The verdicts that differ, by category.
    changes: Mapping[str, str]


class Modifier(NamedTuple):
    """Words, such as "chocolate", that change some of a noun's verdicts and leave the rest."""

    words: tuple[str, ...]
    # It applies only to a noun that fits every category in `where` and none in `unless`.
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
    """Real things, not among the labelled ones, that might pass for nonsense or typing slips."""
    return (FOLDER / "words.txt").read_text(encoding="utf-8").split()


def _changes(row: Row) -> dict[str, str]:
    return {category: verdict for verdict in VERDICTS for category in row.items(verdict)}
