"""Writes a tournament's rounds.csv, which has a row for each round of each game.

The file can be asked for after games have been played. Their rounds are then recovered first, so
that it never covers only some of the games.
"""

import zlib
from collections.abc import Iterator
from pathlib import Path

from halfsaid.arena.failures import TIME_LIMIT, Failed
from halfsaid.arena.isolation.worker import WorkerProcess
from halfsaid.arena.tournament.database import Database
from halfsaid.arena.tournament.games import GameRunner, packed_rounds
from halfsaid.cards.round_rows import COLUMNS
from halfsaid.engine import Match
from halfsaid.errors import HalfsaidError
from halfsaid.files.spreadsheets import write_lines
from halfsaid.progress import Progress

FILE = "rounds.csv"


def write_rounds(database: Database, folder: Path) -> None:
    write_lines(folder / FILE, COLUMNS, map(zlib.decompress, database.counted_rounds()))


def start_keeping(database: Database, runner: GameRunner | None, progress: Progress) -> None:
    """Stores the rounds of the games so far, each from its record or else by playing it again.

    `runner` is None if another version of Halfsaid played the games, which cannot then be repeated.
    """
    with WorkerProcess(runner, runner.time_limit if runner else TIME_LIMIT) as worker:

        def again(game: int) -> bytes:
            cause = "another version's bots played it"
            if runner:
                try:
                    (result,) = worker.call(GameRunner.results, [game])
                except Failed as failed:
                    cause = f"when it was played again, {failed.failure}"
                else:
                    if result.rounds and database.holds(result):
                        return result.rounds
                    cause = "it ends differently when it is played again"
            raise HalfsaidError(
                f"Cannot write {FILE}: the record of game {game} was not kept, and {cause}. "
                "Leave out --write-rounds, or choose another --out."
            )

        def each() -> Iterator[tuple[int, bytes]]:
            count = database.count()
            for done, game in enumerate(database.games(), 1):
                record = database.record(game)
                yield game, packed_rounds(Match.replay(record)) if record else again(game)
                progress.step("Gathering the rounds played so far", done, count)

        database.keep_rounds(each())
