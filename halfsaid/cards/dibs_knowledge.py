"""Reads what the referee of Ultimate Dibs knows: which things fit which categories.

Each verdict is yes, arguable or no, and all are model-labelled. They are stored once, by ids, and
each language adds names. The *everyday* things, which bots name, have verdicts of their own. Those
extend to similar things, and to phrases such as "chocolate hammer".
"""

import functools
from collections.abc import Mapping
from typing import NamedTuple

from halfsaid.cards.dibs_cards import FOLDER, VERDICTS, Thing, language_folder, thing_of
from halfsaid.files.spreadsheets import Row, read_spreadsheet


class Lookalikes(NamedTuple):
    """Things that have the same verdicts as an earlier thing, except for some changes."""

    ids: tuple[str, ...]
    # The id of that earlier thing. Without one, the changes are to a thing that fits nothing.
    like: str
    # The verdicts that differ, by the category's id.
    changes: Mapping[str, str]


class Modifier(NamedTuple):
    """Words, such as "chocolate", that change some of a noun's verdicts and leave the rest."""

    words: tuple[str, ...]
    # It applies only to a noun that fits every category in `where` and none in `unless`.
    where: tuple[str, ...]
    unless: tuple[str, ...]
    changes: Mapping[str, str]


@functools.cache
def everyday() -> tuple[Lookalikes, ...]:
    """The everyday things, each in a group of its own. A pair with no label is a no."""
    rows = read_spreadsheet(FOLDER / "things.csv", ("id",), VERDICTS)
    return tuple(Lookalikes((row["id"],), "", _changes(row)) for row in rows)


@functools.cache
def lookalikes() -> tuple[Lookalikes, ...]:
    rows = read_spreadsheet(FOLDER / "lookalikes.csv", ("ids", "like", *VERDICTS))
    return tuple(Lookalikes(tuple(row.items("ids")), row["like"], _changes(row)) for row in rows)


@functools.cache
def shared_ids() -> tuple[str, ...]:
    """The things that every language has, with the everyday ones first."""
    return tuple(each for group in (*everyday(), *lookalikes()) for each in group.ids)


def native_things(language: str) -> list[Lookalikes]:
    """What only a language's speakers would name. A thing's id is its names, with / between."""
    path = language_folder(language) / "native.csv"
    rows = read_spreadsheet(path, ("things", "like"), VERDICTS) if path.exists() else []
    return [Lookalikes(tuple(row.items("things")), row["like"], _changes(row)) for row in rows]


@functools.cache
def known_things(language: str) -> tuple[Thing, ...]:
    """The shared things and then the native ones. One that a language omits is called by its id."""
    path = language_folder(language) / "things.csv"
    rows = read_spreadsheet(path, ("id", "thing"), ("article", "also", "object"))
    named = {row["id"]: thing_of(row) for row in rows}
    things = [named.get(each) or Thing(each, each, id=each) for each in shared_ids()]
    for group in native_things(language):
        for each in group.ids:
            name, *also = each.split("/")
            things.append(Thing(name, name, tuple(also), id=each))
    return tuple(things)


def everyday_things(language: str) -> tuple[Thing, ...]:
    return known_things(language)[: len(everyday())]


@functools.cache
def modifier_words(language: str) -> dict[str, list[str]]:
    """A language's words for each modifier, by its id."""
    rows = read_spreadsheet(language_folder(language) / "modifiers.csv", ("id", "words"))
    return {row["id"]: row.items("words") for row in rows}


@functools.cache
def modifiers(language: str) -> tuple[Modifier, ...]:
    words = modifier_words(language)
    columns = ("ids", "where", "unless", *VERDICTS)
    return tuple(
        Modifier(
            tuple(word for each in row.items("ids") for word in words[each]),
            tuple(row.items("where")),
            tuple(row.items("unless")),
            _changes(row),
        )
        for row in read_spreadsheet(FOLDER / "modifiers.csv", columns)
    )


def rare_words(language: str) -> list[str]:
    """Real things, not among the labelled ones, that might pass for nonsense or typing slips."""
    path = language_folder(language) / "words.txt"
    return path.read_text(encoding="utf-8").split() if path.exists() else []


def _changes(row: Row) -> dict[str, str]:
    return {category: verdict for verdict in VERDICTS for category in row.items(verdict)}
