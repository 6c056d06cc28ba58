"""Keeps two versions of a user's bot out of one tournament, where they differ in a data file.

Each game's result lists the files that the bots read for it. A file's hash is stored with the
settings when it is first read, and must be the same ever after. A bot may also turn to another
file, such as its latest checkpoint, which only shows when it plays a stored game again.
"""

import itertools
import queue
from collections.abc import Iterable

from halfsaid.arena.isolation.file_watch import FilesUsed
from halfsaid.arena.tournament.database import Database
from halfsaid.arena.tournament.pools.local import Pool, Receipt
from halfsaid.arena.tournament.settings import refusal_to_resume
from halfsaid.errors import HalfsaidError


class DataFiles:
    def __init__(self, database: Database) -> None:
        self._database, self._settings = database, database.settings()

    def check(self, games: Iterable[FilesUsed]) -> None:
        """Raises if a file has changed. Call it before these games are stored."""
        news = [
            self._note(bot, file, digest)
            for used in games
            for bot, files in used.items()
            for file, digest in files.items()
        ]
        if any(news):
            self._database.revise(self._settings)

    def check_by_replaying(self, pool: Pool) -> None:
        """Raises if a bot now plays its first stored games otherwise, from a file that is new.

        Neither sign is enough alone: a bot may draw on chance, or read a cache that it has made.
        """
        database, receipts = self._database, queue.SimpleQueue[Receipt]()
        schedule, stored = database.schedule, database.games()
        for bot in self._settings["strategies"]:
            own = (game for game in stored if bot in schedule.lineup(game // schedule.rotations))
            if not (games := list(itertools.islice(own, schedule.rotations))):
                continue
            pool.submit(games, receipts.put)
            results = receipts.get()().results
            new = [change for each in results for change in self._new_in(each.files)]
            if new and not all(map(database.holds, results)):
                raise refusal_to_resume(database.folder, new[0])
            self.check(each.files for each in results)

    def _new_in(self, used: FilesUsed) -> list[str]:
        """A clause for each file that a bot read, and had never opened before."""
        known, written = self._settings["strategies"], self._settings["written_files"]
        return [
            f"{bot} now reads {file}, and plays differently"
            for bot, files in used.items()
            for file, digest in files.items()
            if digest and file not in known[bot] and file not in written.get(bot, ())
        ]

    def _note(self, bot: str, file: str, digest: str | None) -> bool:
        """Returns whether the settings have changed."""
        known, written = self._settings["strategies"][bot], self._settings["written_files"]
        if file in written.get(bot, ()) or (digest and known.get(file) == digest):
            return False
        if digest is None:
            known.pop(file, None)
            written[bot] = sorted([*written.get(bot, ()), file])
        elif file in known:
            raise HalfsaidError(
                f"Stopped, since {bot} has changed during the tournament ({file} changed). The "
                "games of the earlier version are kept. Put that back, or choose another --out."
            )
        else:
            self._settings["strategies"][bot] = dict(sorted({**known, file: digest}.items()))
        return True
