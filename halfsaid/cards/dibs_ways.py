"""Reads the usual ways of fitting each built-in category of Ultimate Dibs.

A clock "has a face" in one way, and a coin in another. The files give categories and things by
their ids, and each language words the ways. All of it is model-written.
"""

import functools
from typing import NamedTuple

from halfsaid.cards.dibs_cards import FOLDER
from halfsaid.files.spreadsheets import read_spreadsheet


class Kind(NamedTuple):
    """The things that fit some categories and do not fit others. A file has `hard -edible`."""

    fits: tuple[str, ...]
    misses: tuple[str, ...]

    @classmethod
    def read(cls, text: str) -> "Kind":
        ids = text.split()
        misses = tuple(each.removeprefix("-") for each in ids if each.startswith("-"))
        return cls(tuple(each for each in ids if not each.startswith("-")), misses)


class Way(NamedTuple):
    # The category's id, a dot and a number.
    id: str
    # These fit in this way, though perhaps only once someone has pointed it out.
    things: tuple[str, ...]
    # Things of these kinds might.
    kinds: tuple[Kind, ...]

    @property
    def category(self) -> str:
        return self.id.partition(".")[0]


@functools.cache
def ways() -> tuple[Way, ...]:
    return tuple(
        Way(row["way"], tuple(row.items("things")), tuple(map(Kind.read, row.items("kinds"))))
        for row in read_spreadsheet(FOLDER / "ways.csv", ("way", "things", "kinds"))
    )


@functools.cache
def near_misses() -> dict[str, list[str]]:
    """For a category's id, the things that look as if they might fit it, and plainly do not."""
    rows = read_spreadsheet(FOLDER / "never.csv", ("category", "things"))
    return {row["category"]: row.items("things") for row in rows}
