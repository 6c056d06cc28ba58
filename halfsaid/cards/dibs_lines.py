"""Reads a language's own words for Ultimate Dibs: what the bots say, and their inventive things.

The files are in the language's `dibs` folder, and know categories and ways of fitting by their ids.
All of them are model-written.
"""

import functools
from typing import NamedTuple

from halfsaid.cards.dibs_cards import Thing, language_folder, thing_of
from halfsaid.cards.dibs_ways import Kind
from halfsaid.files.spreadsheets import read_spreadsheet


class Patter(NamedTuple):
    """A line that backs a thing with no argument. {thing} or {thing:object} stands for it."""

    line: str
    # It suits only things of this kind.
    kind: Kind = Kind((), ())


@functools.cache
def way_lines(language: str) -> dict[str, str]:
    """A sentence for each way of fitting a category, by the way's id."""
    rows = read_spreadsheet(language_folder(language) / "ways.csv", ("way", "line"))
    return {row["way"]: row["line"] for row in rows}


@functools.cache
def patter(language: str) -> dict[str, list[Patter]]:
    """The patter for each category, by its id."""
    lines: dict[str, list[Patter]] = {}
    path = language_folder(language) / "patter.csv"
    for row in read_spreadsheet(path, ("category", "line", "kind")):
        lines.setdefault(row["category"], []).append(Patter(row["line"], Kind.read(row["kind"])))
    return lines


@functools.cache
def inventive_things(language: str) -> tuple[Thing, ...]:
    """Things for bots to name beside the everyday ones. The referee knows each with no model."""
    path = language_folder(language) / "inventive.csv"
    rows = read_spreadsheet(path, ("thing",), ("article", "object", "also", "id"))
    return tuple(map(thing_of, rows))
