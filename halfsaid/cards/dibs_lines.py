"""Reads a language's own words for Ultimate Dibs: what the bots say, and their inventive things.

The files are in the language's `dibs` folder, and know categories and ways of fitting by their ids.
All of them are model-written.
"""

import functools
from typing import NamedTuple

from halfsaid.cards.dibs_cards import Thing, read_cards
from halfsaid.cards.dibs_ways import Kind
from halfsaid.files.spreadsheets import read_spreadsheet
from halfsaid.languages import folder


class Patter(NamedTuple):
    """A line that backs a call with no argument. {thing} stands for the thing."""

    line: str
    # It suits only things of this kind.
    kind: Kind = Kind((), ())


@functools.cache
def way_lines(language: str) -> dict[str, str]:
    """A sentence for each way of fitting a category, by the way's id."""
    rows = read_spreadsheet(folder(language) / "dibs" / "ways.csv", ("way", "line"))
    return {row["way"]: row["line"] for row in rows}


@functools.cache
def patter(language: str) -> dict[str, list[Patter]]:
    """The patter for each category, by its id."""
    lines: dict[str, list[Patter]] = {}
    path = folder(language) / "dibs" / "patter.csv"
    for row in read_spreadsheet(path, ("category", "line", "kind")):
        lines.setdefault(row["category"], []).append(Patter(row["line"], Kind.read(row["kind"])))
    return lines


@functools.cache
def inventive_things(language: str) -> tuple[Thing, ...]:
    """Things for bots to name beside the everyday ones. The referee knows each with no model."""
    return read_cards(None, folder(language) / "dibs" / "inventive.csv").things
