"""Keeps two versions of a user's bot out of one tournament, where they differ in a data file.

Each game's result lists the files that the bots read for it. A file's hash is stored with the
settings when it is first read, and must be the same ever after.
"""

from collections.abc import Iterable

from halfsaid.arena.isolation.file_watch import FilesUsed
from halfsaid.arena.tournament.database import Database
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
