"""Reads and checks a user's bot or clue strategy before a run, so that workers can load it.

A worker is a separate process, which can be ended if the user's code hangs or crashes.
"""

import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from halfsaid.agent import plugins
from halfsaid.agent.plugin_files import named_weights
from halfsaid.arena.failures import Failed
from halfsaid.arena.isolation.call_tracking import UserCode
from halfsaid.arena.isolation.file_watch import FileWatch, digest_of
from halfsaid.arena.isolation.worker import WorkerProcess
from halfsaid.errors import HalfsaidError

# A file may import torch, which is slow whatever the limit on a move.
_LEAST_TIME_TO_LOAD = 60.0


class UserBot(NamedTuple):
    name: str
    # Where its code is, as FILE.py:NAME or MODULE:NAME.
    target: str
    # Its file and the neighbours that it imports, by relative path.
    files: dict[str, bytes]
    # Where those paths start from.
    folder: Path
    # The SHA-256 of each data file that it reads as it loads.
    data: dict[str, str]
    # The clues that it says it may tell, or None if it does not say.
    clues: tuple[str, ...] | None

    @property
    def hashes(self) -> dict[str, str]:
        return dict(sorted((self.data | hashes(self.files)).items()))

    def load(self) -> None:
        """Loads the code, so that bots can be made by this name in this process."""
        plugins.pin(self.name, self.target)
        if plugins.source_files(self.target) != self.files:
            raise HalfsaidError(f"A worker's copy of {self.name} has changed since the run began.")

    def unpacked(self, folder: Path) -> "UserBot":
        """Writes the files in `folder` on another machine, and returns a bot that loads there."""
        for path, code in self.files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(code)
        source, _, attribute = self.target.rpartition(":")
        if not source.endswith(".py"):
            sys.path.append(str(folder))
            return self
        # The path may come from another operating system, so both kinds of slash are allowed for.
        file = source.replace("\\", "/").rpartition("/")[2]
        return self._replace(target=f"{folder / file}:{attribute}")


def hashes(files: dict[str, bytes]) -> dict[str, str]:
    return {path: hashlib.sha256(content).hexdigest() for path, content in files.items()}


def inspect_bot(
    name: str, target: str, time_limit: float, seat: Callable[[], object] | None = None
) -> UserBot:
    """Loads the bot in a worker, never in this process.

    `seat` makes the bot as a game would. If it is given, it is tried in the worker too.
    """
    try:
        with WorkerProcess(seat, max(time_limit, _LEAST_TIME_TO_LOAD)) as worker:
            return worker.call(_inspect, name, target)
    except Failed as failed:
        raise HalfsaidError(f"{failed.failure} (while it was being loaded).") from None


def _inspect(seat: Callable[[], object] | None, name: str, target: str) -> UserBot:
    with UserCode(name):
        try:
            folder = plugins.source_folder(target)
            watch = FileWatch({name: target})
            plugins.pin(name, target)
            plugin = plugins.load_plugin(name, ())
            if seat:
                seat()
        except HalfsaidError as error:
            # The error names the bot already. It is raised after the block, since `UserCode` would
            # turn it into a failure that names the bot again.
            refusal = HalfsaidError(str(error))
        else:
            clues, code = plugins.declared_clues(plugin), plugins.source_files(target)
            named = {file: digest_of(folder / file) for file in named_weights(folder, code)}
            used = named | watch.take().get(name, {})
            data = {file: digest for file, digest in used.items() if digest}
            return UserBot(name, target, code, folder, data, clues)
    raise refusal
