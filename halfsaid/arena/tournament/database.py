"""A tournament's settings, games, records and failures, in SQLite."""

import contextlib
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from halfsaid.arena.failures import Failure
from halfsaid.arena.tournament.summary import Settings
from halfsaid.engine import Record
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
# Made only when rounds are asked for.
_ROUNDS = "rounds (game INTEGER PRIMARY KEY, lines BLOB)"
_COUNTED = "game / ? NOT IN (SELECT deal FROM failures) ORDER BY game"


class Database:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def settings(self) -> Settings | None:
        if not self._one("PRAGMA user_version"):
            return None
        return cast(Settings, json.loads(self._one("SELECT json FROM settings")))

    def begin(self, settings: Settings) -> None:
        with self._db:
            self._db.execute("BEGIN")
            for table in _TABLES:
                self._db.execute(f"CREATE TABLE {table}")
            self._db.execute("INSERT INTO settings VALUES (?)", [json.dumps(settings)])
            self._db.execute(f"PRAGMA user_version = {_FORMAT}")

    def revise(self, settings: Settings) -> None:
        """Failures go too, since they were met under the old settings."""
        with self._db:
            self._db.execute("UPDATE settings SET json = ?", [json.dumps(settings)])
            self._db.execute("DELETE FROM failures")

    def add(self, rows: Sequence["GameResult"]) -> None:
        with self._db:
            self._db.executemany("INSERT INTO games VALUES (?,?,?,?,?)", (r[:5] for r in rows))
            records = ((row.game, row.record) for row in rows if row.record)
            self._db.executemany("INSERT INTO records VALUES (?,?)", records)
            if rounds := [(row.game, row.rounds) for row in rows if row.rounds]:
                self._db.executemany("INSERT INTO rounds VALUES (?,?)", rounds)

    def keeps_rounds(self) -> bool:
        return bool(self._one("SELECT 1 FROM sqlite_master WHERE name = 'rounds'"))

    def keep_rounds(self, so_far: Iterable[tuple[int, bytes]]) -> None:
        """Those of every stored game, or on an error none."""
        with self._db:
            self._db.execute("BEGIN")
            self._db.execute(f"CREATE TABLE {_ROUNDS}")
            for row in so_far:
                self._db.execute("INSERT INTO rounds VALUES (?,?)", row)

    def add_failure(self, deal: int, game: int, failure: Failure) -> None:
        with self._db:
            self._db.execute("INSERT INTO failures VALUES (?,?,?,?,?,?)", (deal, game, *failure))

    def forget_failures(self) -> None:
        with self._db:
            self._db.execute("DELETE FROM failures")

    def failures(self) -> list[tuple[int, Failure]]:
        """Each with its game's number."""
        query = "SELECT game, bot, kind, message, traceback FROM failures ORDER BY deal"
        return [(game, Failure(*rest)) for game, *rest in self._db.execute(query)]

    def count(self) -> int:
        return int(self._one("SELECT count(*) FROM games"))

    def games(self) -> list[int]:
        return [game for (game,) in self._db.execute("SELECT game FROM games ORDER BY game")]

    def holds(self, result: "GameResult") -> bool:
        query = "SELECT * FROM games WHERE game = ?"
        return bool(self._db.execute(query, [result.game]).fetchone() == result[:5])

    def reach(self) -> int:
        """How many games it takes to include all that have been tried."""
        tried = "SELECT max(game) AS n FROM games UNION SELECT max(game) FROM failures"
        return int(self._one(f"SELECT coalesce(max(n) + 1, 0) FROM ({tried})"))

    def unplayed(self, games: int, rotations: int) -> Iterator[list[int]]:
        """For each deal that has not failed, the games that it still lacks, if any."""
        for start, stop in _spans(games, rotations):
            query = "SELECT game FROM {} WHERE game >= ? AND game < ?"
            played = {game for (game,) in self._db.execute(query.format("games"), (start, stop))}
            failed = self._db.execute(query.format("failures"), (start, stop))
            spoilt = {game - game % rotations for (game,) in failed}
            for first in range(start, stop, rotations):
                deal = range(first, min(first + rotations, stop))
                if first not in spoilt and (left := [g for g in deal if g not in played]):
                    yield left

    def counted(self, rotations: int) -> Iterator[list[list[Any]]]:
        """The columns of the games of deals with no failure, in order, some deals at a time."""
        query = (
            "SELECT game, bots, scores, won, points FROM games WHERE game >= ? AND game < ? "
            f"AND {_COUNTED}"
        )
        for span in _spans(self.reach(), rotations):
            if rows := self._db.execute(query, (*span, rotations)).fetchall():
                games, *columns = zip(*rows, strict=True)
                yield [list(games), *(json.loads(f"[{','.join(cells)}]") for cells in columns)]

    def counted_rounds(self, rotations: int) -> Iterator[bytes]:
        found = self._db.execute(f"SELECT lines FROM rounds WHERE {_COUNTED}", [rotations])
        return (lines for (lines,) in found)

    def counted_records(self, rotations: int) -> Iterator[Record]:
        found = self._db.execute(f"SELECT record FROM records WHERE {_COUNTED}", [rotations])
        return (Record.loads(zlib.decompress(packed)) for (packed,) in found)

    def record(self, game: int) -> Record | None:
        packed = self._one("SELECT record FROM records WHERE game = ?", game)
        return Record.loads(zlib.decompress(packed)) if packed else None

    def scores(self, game: int) -> tuple[int, ...] | None:
        scores = self._one("SELECT scores FROM games WHERE game = ?", game)
        return tuple(json.loads(scores)) if scores else None

    def _one(self, query: str, *values: object) -> Any:
        return (self._db.execute(query, values).fetchone() or [None])[0]


def _spans(games: int, rotations: int) -> Iterator[tuple[int, int]]:
    """So that memory does not grow with the tournament."""
    step = _DEALS_AT_ONCE * rotations
    return ((start, min(start + step, games)) for start in range(0, games, step))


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
            yield Database(db)
    except (sqlite3.Error, zlib.error, json.JSONDecodeError) as error:
        raise HalfsaidError(f"Cannot use {path}: {error}.") from None
