"""Reads and stores the votes that people (raters) cast on the clues from `halfsaid lab`.

A file of votes is either saved by a ballot, the page on which a rater votes, or is a spreadsheet
with a row for each vote. A ballot's file has only question and picture numbers, and the key in the
lab's folder says which clues and cards those were.
"""

import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from halfsaid.arena.ballot.file_names import CLUES, KEY, VOTES
from halfsaid.arena.ballot.key import read_key
from halfsaid.arena.ballot.lab_folder import LabClue, LabFolder, decimal, whole_number
from halfsaid.cards.ids import CardFinder
from halfsaid.errors import HalfsaidError
from halfsaid.files.spreadsheets import Row, read_spreadsheet, write_spreadsheet
from halfsaid.files.text import without_controls
from halfsaid.progress import Progress

# The columns that can say which clue a vote is on.
_NAMING = ("strategy", "deal", "clue", "table")
_OPTIONAL = (
    "ballot",
    "question",
    "picture",
    "vote",
    "own",
    "seconds",
    "good",
    "good_for",
    *_NAMING,
)
_ALIASES = {
    "rater": ("rater_id", "voter", "participant", "participant_id", "worker_id", "workerid"),
    "vote": ("choice",),
}
_STORED = ("rater", *_NAMING, "target", "own", "vote", "found", "seconds", "good")
_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
_YES_OR_NO = {"yes": True, "1": True, "true": True, "no": False, "0": False, "false": False}


class CastVote(NamedTuple):
    rater: str
    clue: LabClue
    card: str
    # The decoys that the rater was told were their own, and could not vote for.
    own: tuple[str, ...]
    seconds: float | None
    # Whether the rater thought it a good clue for the storyteller's card, if they were asked.
    good: bool | None

    @property
    def found(self) -> bool:
        return self.card == self.clue.target


class BallotBox:
    """Holds each rater's one vote on a clue. The same vote may come in any number of times."""

    def __init__(self, lab: LabFolder, progress: Progress) -> None:
        self._lab, self._progress, self._key = lab, progress, read_key(lab)
        self._finder = CardFinder({card for clue in lab.clues.values() for card in clue.table})
        # A vote is kept with its row, so that an error about a conflicting vote can point to it.
        self._votes: dict[tuple[str, LabClue], tuple[CastVote, Row]] = {}
        self._index = functools.cache(self._clues_by)
        if (stored := lab.path / VOTES).exists():
            self._take(_rows(stored))

    @property
    def votes(self) -> list[CastVote]:
        return [vote for vote, _ in self._votes.values()]

    def add(self, paths: Iterable[Path]) -> None:
        for path in self._files(paths):
            rows = _rows(path)
            if not (cast := [row for row in rows if row["picture"] or row["vote"]]):
                raise HalfsaidError(
                    f"{path} has no votes. It should be a file that a ballot saved, or a "
                    "spreadsheet with a card in the column 'vote'."
                )
            if blank := len(rows) - len(cast):
                self._progress.notice(f"{path}: {blank:,} of the rows have no vote.")
            self._take(cast)

    def write(self, path: Path) -> None:
        rows = (
            (
                vote.rater,
                clue.strategy,
                clue.deal,
                clue.text,
                ";".join(clue.table),
                clue.target,
                ";".join(vote.own),
                vote.card,
                int(vote.found),
                vote.seconds,
                None if vote.good is None else int(vote.good),
            )
            for (_, clue), (vote, _) in self._votes.items()
        )
        write_spreadsheet(path, _STORED, rows)

    def _files(self, paths: Iterable[Path]) -> Iterator[Path]:
        for path in paths:
            if not path.is_dir():
                yield path
                continue
            # Excel's lock files begin with "~$".
            inside = sorted(p for p in path.iterdir() if not p.name.startswith((".", "~$")))
            spreadsheets = [p for p in inside if p.suffix.lower() in _SUFFIXES and p.is_file()]
            if not spreadsheets:
                raise HalfsaidError(f"{path} has no file of votes ({', '.join(_SUFFIXES)}).")
            if others := [p.name for p in inside if p not in spreadsheets and p.suffix != ".html"]:
                unread = ", ".join(others)
                self._progress.notice(f"{path}: not read, being no spreadsheets: {unread}.")
            yield from spreadsheets

    def _take(self, rows: Iterable[Row]) -> None:
        for row in rows:
            if not row["rater"]:
                raise row.error("the rater is empty")
            vote = self._from_ballot(row) if row["picture"] else self._from_named_cards(row)
            if vote.card in vote.own:
                raise row.error("the vote is for a card that was ruled out as the rater's own")
            first, where = self._votes.setdefault((vote.rater, vote.clue), (vote, row))
            if first.card != vote.card:
                raise row.error(
                    f"{vote.rater} voted otherwise on this clue in row {where.number} of "
                    f"{where.path}. Remove one of the votes or, if these are two people, give them "
                    "different names under 'rater'"
                )
            if first.good is None:
                # A rater who stopped between the two questions may send the rest later.
                self._votes[vote.rater, vote.clue] = first._replace(good=vote.good), where

    def _from_ballot(self, row: Row) -> CastVote:
        """A ballot's own file has only numbers, which the lab's key turns into cards."""
        if (questions := self._key.get(row["ballot"].casefold())) is None:
            raise row.error(
                f"{self._lab.path / KEY} has no ballot {row['ballot']!r:.80}. "
                "It may be another lab's"
            )
        asked = questions[_place(row, "question", len(questions))]
        card = asked.cards[_place(row, "picture", len(asked.cards))]
        clue = self._lab.clues[asked.strategy, asked.deal]
        good = _is_ticked(row, asked.cards.index(clue.target), len(asked.cards))
        return CastVote(_rater(row), clue, card, asked.own, _seconds(row), good)

    def _from_named_cards(self, row: Row) -> CastVote:
        clue, cards, own = self._clue(row), self._cards(row, "vote"), self._cards(row, "own")
        if len(cards) != 1:
            raise row.error(f"'vote' holds one card, not {len(cards)}")
        for card in (*cards, *own):
            if card not in clue.table:
                raise row.error(f"{card!r:.80} is not on this clue's table, {';'.join(clue.table)}")
        if clue.target in own:
            raise row.error("'own' holds the storyteller's card, and can hold only decoys")
        return CastVote(_rater(row), clue, cards[0], own, _seconds(row), _good(row))

    def _cards(self, row: Row, column: str) -> tuple[str, ...]:
        return tuple(self._finder.find(name) or name for name in row.items(column))

    def _clue(self, row: Row) -> LabClue:
        """The one clue that fits whichever of the `_NAMING` columns the row fills in."""
        if not (given := tuple(column for column in _NAMING if row[column])):
            raise row.error("nothing says which clue this is. Give 'strategy' and 'deal'")
        deal = whole_number(row, "deal") if row["deal"] else 0
        named = _naming(row["strategy"], deal, row["clue"], self._cards(row, "table"), given)
        fitting = self._index(given).get(named, [])
        if len(fitting) == 1:
            return fitting[0]
        cause = f"{len(fitting):,} clues" if fitting else "no clue"
        raise row.error(
            f"{self._lab.path / CLUES} has {cause} with "
            + " and ".join(f"{column} {row[column]!r:.80}" for column in given)
            + ". 'strategy' and 'deal', as in that file, are enough to name one"
        )

    def _clues_by(self, columns: tuple[str, ...]) -> dict[tuple[object, ...], list[LabClue]]:
        index = defaultdict(list)
        for clue in self._lab.clues.values():
            index[_naming(clue.strategy, clue.deal, clue.text, clue.table, columns)].append(clue)
        return index


def _naming(
    strategy: str, deal: int, text: str, table: Iterable[str], columns: Sequence[str]
) -> tuple[object, ...]:
    """What a clue is looked up by: its values in these columns, in a form that can be compared."""
    values = without_controls(strategy), deal, without_controls(text).casefold(), frozenset(table)
    return tuple(value for column, value in zip(_NAMING, values, strict=True) if column in columns)


def _rows(path: Path) -> list[Row]:
    if path.suffix.lower() in (".html", ".htm"):
        raise HalfsaidError(f"{path} is a page. Votes are in the file that its Save button makes.")
    return read_spreadsheet(path, ("rater",), _OPTIONAL, _ALIASES)


def _rater(row: Row) -> str:
    """The rater's name in the form in which it is stored, so that a repeated vote is recognised."""
    return without_controls(row["rater"])


def _seconds(row: Row) -> float | None:
    # R writes NA in an empty cell.
    if row["seconds"] in ("", "NA"):
        return None
    if (seconds := decimal(row["seconds"])) is None:
        raise row.error(
            f"'seconds' is a number such as 4.5, not {row['seconds']!r:.80}. "
            "Leave it empty where the time is not known"
        )
    return seconds


def _good(row: Row) -> bool | None:
    if row["good"] in ("", "NA"):
        return None
    if (good := _YES_OR_NO.get(row["good"].casefold().removesuffix(".0"))) is None:
        raise row.error(f"'good' is yes, no or empty, not {row['good']!r:.80}")
    return good


def _is_ticked(row: Row, place: int, count: int) -> bool | None:
    """A ballot lists the numbers of the pictures that the clue is good for, or says none."""
    if not (ticked := row["good_for"].split()):
        return None
    if ticked != ["none"] and not set(ticked) <= {str(at + 1) for at in range(count)}:
        raise row.error(
            f"'good_for' is none, or numbers from 1 to {count}; not {row['good_for']!r:.80}"
        )
    return str(place + 1) in ticked


def _place(row: Row, column: str, count: int) -> int:
    """Reads a number from 1 to `count`, and returns it as an index from 0."""
    if not 1 <= (number := whole_number(row, column)) <= count:
        raise row.error(f"'{column}' is from 1 to {count}, not {number}")
    return number - 1
