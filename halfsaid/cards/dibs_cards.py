"""Reads the categories and things of Ultimate Dibs, from the built-in files or the user's own.

In that game a player names a thing ("apple") and calls the categories on the board that it fits
("is edible"). A label says whether one thing fits one category.
"""

import functools
from collections.abc import Container, Iterator
from pathlib import Path
from typing import NamedTuple

from halfsaid.engine.text_checks import thing_key
from halfsaid.errors import HalfsaidError
from halfsaid.files.spreadsheets import Row, read_spreadsheet, split_list
from halfsaid.languages import folder, shipped
from halfsaid.languages.message import Message

FOLDER = Path(__file__).with_name("dibs")
VERDICTS = ("yes", "arguable", "no")
# The ways to write yes and no in the `dealt` column. An empty cell means yes.
_DEALT = dict.fromkeys(("", "yes", "y", "true", "1", "x"), True) | dict.fromkeys(
    ("no", "n", "false", "0"), False
)
# The most characters in a text. It leaves room for a thing within a reason, and for a category on
# its space of the board.
_LONGEST = 200


class Category(NamedTuple):
    name: str
    # What a bot may say for a call, with {thing} for the thing.
    reasons: tuple[str, ...] = ()
    # Other wordings of it.
    also: tuple[str, ...] = ()
    # The referee knows some categories that are too narrow to be put on the board.
    dealt: bool = True
    # The other built-in files know a built-in category by this, in every language.
    id: str = ""


class Thing(NamedTuple):
    name: str
    # The thing as it stands in a sentence: "an apple", "rice".
    phrase: str
    also: tuple[str, ...] = ()
    # The phrase as a verb's object, where that differs: "einen Hund".
    as_object: str = ""
    # A built-in thing has this in every language. It was its English name when it was added.
    id: str = ""


class Label(NamedTuple):
    thing: str
    category: str
    # yes, arguable or no.
    verdict: str


class Claim(NamedTuple):
    """A player's claim that a thing fits a category."""

    thing: str
    category: str
    # What was added after a challenge stands on a line of its own.
    reason: str = ""


class DibsCards(NamedTuple):
    categories: tuple[Category, ...] = ()
    things: tuple[Thing, ...] = ()
    labels: tuple[Label, ...] = ()


def language_folder(language: str) -> Path:
    """The folder of a language's names and lines. Raises if Dibs lacks the language."""
    if language not in shipped("dibs"):
        raise HalfsaidError(
            Message("dibs.refusal.language", code=language, codes=list(shipped("dibs")))
        )
    return folder(language) / "dibs"


@functools.cache
def built_in_categories(language: str) -> tuple[Category, ...]:
    """They have the same order in every language."""
    path = language_folder(language) / "categories.csv"
    worded = {row["id"]: row for row in read_spreadsheet(path, ("id", "category", "also"))}
    categories = []
    for row in read_spreadsheet(FOLDER / "categories.csv", ("id", "dealt")):
        words, is_dealt = worded[row["id"]], _DEALT[row["dealt"]]
        also = tuple(words.items("also"))
        categories.append(Category(words["category"], (), also, is_dealt, row["id"]))
    return tuple(categories)


def thing_of(row: Row) -> Thing:
    """A thing from one of a language's files."""
    phrase = f"{row['article']} {row['thing']}".strip()
    return Thing(row["thing"], phrase, tuple(row.items("also")), row["object"], row["id"])


def read_cards(categories_file: Path | None, things_file: Path | None) -> DibsCards:
    """Reads either of the user's files, or both. Repeated rows count once.

    Each has a column for each verdict, where a category's row lists things, and a thing's row lists
    categories.
    """
    categories: dict[str, Category] = {}
    things: dict[str, Thing] = {}
    labels: dict[tuple[str, str], Label] = {}
    for row in _rows(categories_file, "category", "reason", "dealt"):
        name = _text(row, "category", row["category"])
        reasons = tuple(_text(row, "reason", reason) for reason in row.items("reason"))
        if (dealt := _DEALT.get(row["dealt"].casefold())) is None:
            raise row.error(Message("dibs.file.dealt", given=f"{row['dealt']!r:.40}"))
        category = Category(name, reasons, tuple(row.items("also")), dealt)
        categories.setdefault(name.casefold(), category)
        for verdict in VERDICTS:
            for thing in _listed(row, verdict, ()):
                _add(labels, Label(thing, name, verdict), row)
    # Some categories have a comma in their names, and must not be split there as if they were
    # lists.
    known = set(categories)
    for language in shipped("dibs") if things_file else ():
        known |= {w.casefold() for c in built_in_categories(language) for w in (c.name, *c.also)}
    for row in _rows(things_file, "thing", "article"):
        name = _text(row, "thing", row["thing"])
        phrase = _text(row, "thing", f"{row['article']} {name}")
        things.setdefault(thing_key(name), Thing(name, phrase, tuple(row.items("also"))))
        for verdict in VERDICTS:
            for wording in _listed(row, verdict, known):
                _add(labels, Label(name, wording, verdict), row)
    return DibsCards(tuple(categories.values()), tuple(things.values()), tuple(labels.values()))


def _listed(row: Row, column: str, whole: Container[str]) -> list[str]:
    """A list with no semicolon may use commas, unless it is one of the `whole` names."""
    items = row.items(column)
    if len(items) == 1 and items[0].casefold() not in whole:
        return split_list(items[0], ",")
    return items


def _add(labels: dict[tuple[str, str], Label], label: Label, row: Row) -> None:
    first = labels.setdefault((label.thing.casefold(), label.category.casefold()), label)
    if first.verdict != label.verdict:
        pair = {"thing": f"{label.thing!r:.80}", "category": f"{label.category!r:.80}"}
        raise row.error(
            Message("dibs.file.both", **pair, first=first.verdict, second=label.verdict)
        )


def read_claims(path: Path) -> list[Claim]:
    claims = []
    for row in read_spreadsheet(path, ("thing", "category"), ("reason",)):
        thing, category = (_text(row, column, row[column]) for column in ("thing", "category"))
        row.check(row["reason"], "reason", may_be_empty=True)
        claims.append(Claim(thing, category, row["reason"]))
    return claims


def _rows(path: Path | None, kind: str, *optional: str) -> Iterator[Row]:
    if path:
        rows = read_spreadsheet(path, (kind,), (*optional, "also", *VERDICTS))
        if not rows:
            raise HalfsaidError(Message("dibs.file.empty", path=path, column=kind))
        yield from rows


def _text(row: Row, what: str, text: str) -> str:
    text = " ".join(text.split())
    if len(text) > _LONGEST:
        raise row.error(Message("dibs.file.too_long", column=what, most=_LONGEST, count=len(text)))
    row.check(text, what)
    return text
