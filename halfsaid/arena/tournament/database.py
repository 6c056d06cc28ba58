"""Stores a tournament's settings, games, records and failures in SQLite, so that it can resume.

A deal is one shuffle, played as `rotations` consecutive games with the bots moved round. If a bot
fails in one of them, none of the deal's games is counted. A record is a game's every move.
"""

import contextlib
import functools
import json
import sqlite3
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from halfsaid.arena.failures import Failure
from halfsaid.arena.tournament.schedule import Schedule
from halfsaid.arena.tournament.summary import Settings
from halfsaid.engine import Record, Rules
from halfsaid.errors import HalfsaidError
from halfsaid.sqlite_files import is_cut_short

if TYPE_CHECKING:
    from halfsaid.arena.tournament.games import GameResult

FILE = "results.sqlite"
_FORMAT = 1
_DEALS_AT_ONCE = 500
_TABLES = (
    "settings (json TEXT NOT NULL)",
    "games (game INTEGER PRIMARY KEY, bots TEXT, scores TEXT, won TEXT, points TEXT)",
    "records (game INTEGER PRIMARY KEY, record BLOB)",
    "failures (deal INTEGER PRIMARY KEY, game INTEGER, bot, kind, message, traceback)",
)
# This table is made only when rounds.csv is asked for. It holds each game's lines, compressed.
_ROUNDS = "rounds (game INTEGER PRIMARY KEY, lines BLOB)"
# Five lists with an entry for each game: its number, and then by seat its bots, scores, shares of
# the win, and points of each kind.
Columns = tuple[
    list[int], list[list[int]], list[list[int]], list[list[float]], list[dict[str, list[int]]]
]


class Database:
    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        self._db, self.folder = db, folder
        self._end = sys.maxsize

    def end_at(self, games: int) -> None:
        """From now on, only games below this number count. The later ones stay in the file."""
        self._end = games

    def has_begun(self) -> bool:
        """Whether `begin` has been called on this file. Until then it has no tables."""
        return bool(self._one("PRAGMA user_version"))

    def settings(self) -> Settings:
        settings: Settings = json.loads(self._one("SELECT json FROM settings"))
        settings.setdefault("written_files", {})
        return settings

    @functools.cached_property
    def schedule(self) -> Schedule:
        stored = self.settings()
        return Schedule(Rules.from_json(stored["rules"]), tuple(stored["bots"]), stored["seed"])

    def begin(self, settings: Settings) -> None:
        with self._db:
            self._db.execute("BEGIN")
            for table in _TABLES:
                self._db.execute(f"CREATE TABLE {table}")
            self._db.execute("INSERT INTO settings VALUES (?)", [json.dumps(settings)])
            self._db.execute(f"PRAGMA user_version = {_FORMAT}")

    def revise(self, settings: Settings) -> None:
        with self._db:
            self._db.execute("UPDATE settings SET json = ?", [json.dumps(settings)])

    def add(self, rows: Sequence["GameResult"]) -> None:
        with self._db:
            # The first five fields of a result are the columns of `games`.
            self._db.executemany("INSERT INTO games VALUES (?,?,?,?,?)", (r[:5] for r in rows))
            records = ((row.game, row.record) for row in rows if row.record)
            self._db.executemany("INSERT INTO records VALUES (?,?)", records)
            if rounds := [(row.game, row.rounds) for row in rows if row.rounds]:
                self._db.executemany("INSERT INTO rounds VALUES (?,?)", rounds)

    def keeps_rounds(self) -> bool:
        return bool(self._one("SELECT 1 FROM sqlite_master WHERE name = 'rounds'"))

    def keep_rounds(self, so_far: Iterable[tuple[int, bytes]]) -> None:
        """Starts keeping rounds, given those of every stored game. An error changes nothing."""
        with self._db:
            self._db.execute("BEGIN")
            self._db.execute(f"CREATE TABLE {_ROUNDS}")
            self._db.executemany("INSERT INTO rounds VALUES (?,?)", so_far)

    def add_failure(self, game: int, failure: Failure) -> None:
        deal = game // self.schedule.rotations
        with self._db:
            self._db.execute("INSERT INTO failures VALUES (?,?,?,?,?,?)", (deal, game, *failure))

    def forget_failures(self) -> None:
        with self._db:
            self._db.execute("DELETE FROM failures")

    def failures(self) -> list[tuple[int, Failure]]:
        """Each failure, after the number of its game."""
        query = "SELECT game, bot, kind, message, traceback FROM failures WHERE game < ?"
        found = self._db.execute(f"{query} ORDER BY deal", [self._end])
        return [(game, Failure(*rest)) for game, *rest in found]

    def count(self) -> int:
        return int(self._one("SELECT count(*) FROM games"))

    def games(self) -> list[int]:
        return [game for (game,) in self._db.execute("SELECT game FROM games ORDER BY game")]

    def holds(self, result: "GameResult") -> bool:
        """Whether this game is stored with exactly this result."""
        query = "SELECT * FROM games WHERE game = ?"
        return bool(self._db.execute(query, [result.game]).fetchone() == result[:5])

    def reach(self) -> int:
        """One more than the highest number of a game that has been played or has failed."""
        tried = "SELECT max(game) AS n FROM games UNION SELECT max(game) FROM failures"
        return int(self._one(f"SELECT coalesce(max(n) + 1, 0) FROM ({tried})"))

    def unplayed(self, games: int, begin: int = 0) -> Iterator[list[int]]:
        """For each deal that has not failed, the games that it still lacks, if any."""
        rotations = self.schedule.rotations
        for start, stop in _spans(begin, games, rotations):
            query = "SELECT game FROM {} WHERE game >= ? AND game < ?"
            played = {game for (game,) in self._db.execute(query.format("games"), (start, stop))}
            failed = self._db.execute(query.format("failures"), (start, stop))
            spoilt = {game - game % rotations for (game,) in failed}
            for first in range(start, stop, rotations):
                deal = range(first, min(first + rotations, stop))
                if first not in spoilt and (left := [g for g in deal if g not in played]):
                    yield left

    @property
    def _counted(self) -> str:
        """The end of a query: it leaves out the games of failed deals, and sorts the rest."""
        is_sound = f"game / {self.schedule.rotations} NOT IN (SELECT deal FROM failures)"
        return f"game < {self._end} AND {is_sound} ORDER BY game"

    def counted(self, begin: int = 0, end: int | None = None) -> Iterator[Columns]:
        """The columns of the games of deals with no failure, in order, some deals at a time."""
        query = f"SELECT * FROM games WHERE game >= ? AND game < ? AND {self._counted}"
        for span in _spans(begin, self.reach() if end is None else end, self.schedule.rotations):
            if rows := self._db.execute(query, span).fetchall():
                games, *columns = zip(*rows, strict=True)
                # A column's cells are joined into one JSON list, to be parsed in a single call.
                bots, scores, won, points = (json.loads(f"[{','.join(c)}]") for c in columns)
                yield list(games), bots, scores, won, points

    def counted_rounds(self) -> Iterator[bytes]:
        found = self._db.execute(f"SELECT lines FROM rounds WHERE {self._counted}")
        return (lines for (lines,) in found)

    def counted_records(self) -> Iterator[Record]:
        found = self._db.execute(f"SELECT record FROM records WHERE {self._counted}")
        return (Record.loads(zlib.decompress(packed)) for (packed,) in found)

    def record(self, game: int) -> Record | None:
        packed = self._one("SELECT record FROM records WHERE game = ?", game)
        return Record.loads(zlib.decompress(packed)) if packed else None

    def scores(self, game: int) -> tuple[int, ...] | None:
        scores = self._one("SELECT scores FROM games WHERE game = ?", game)
        return tuple(json.loads(scores)) if scores else None

    def _one(self, query: str, *values: object) -> Any:
        return (self._db.execute(query, values).fetchone() or [None])[0]


def _spans(begin: int, end: int, rotations: int) -> Iterator[tuple[int, int]]:
    """Cuts the games' numbers into ranges of whole deals, so that few are in memory at once."""
    step = _DEALS_AT_ONCE * rotations
    return ((start, min(start + step, end)) for start in range(begin, end, step))


@contextlib.contextmanager
def opened(folder: Path) -> Iterator[Database]:
    path = folder / FILE
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=60)) as db:
            if is_cut_short(db, path):
                raise HalfsaidError(f"Cannot use {path}: it is cut short. It is left as it is.")
            if (version := db.execute("PRAGMA user_version").fetchone()[0]) > _FORMAT:
                raise HalfsaidError(
                    f"{path} has format {version}, and this Halfsaid reads up to {_FORMAT}. "
                    "Upgrade Halfsaid to open it."
                )
            yield Database(db, folder)
    except (sqlite3.Error, zlib.error, json.JSONDecodeError, RecursionError) as error:
        raise HalfsaidError(f"Cannot use {path}: {error}.") from None
