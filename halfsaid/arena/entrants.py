"""Users' bots and strategies: checked, hashed and packed before a tournament starts."""

import sys
from pathlib import Path
from typing import NamedTuple

from halfsaid.agent import plugins
from halfsaid.agent.kit import Kit
from halfsaid.arena.guard import LEAST_TIME_TO_LOAD, Failed, Guard, blamed
from halfsaid.arena.schedule import Schedule
from halfsaid.engine import Rules
from halfsaid.errors import HalfsaidError
from halfsaid.progress import Progress


class Plugin(NamedTuple):
    target: str
    files: dict[str, bytes]
    declares_clues: bool

    def load_as(self, name: str) -> None:
        plugins.pin(name, self.target)
        if plugins.source_files(self.target) != self.files:
            raise HalfsaidError(f"A worker's copy of {name} has changed since the run began.")

    def unpacked(self, folder: Path) -> "Plugin":
        """On another machine: written out, to be loaded from there."""
        for path, code in self.files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(code)
        source, _, attribute = self.target.rpartition(":")
        if not source.endswith(".py"):
            sys.path.append(str(folder))
            return self
        # The path may be another system's.
        file = source.replace("\\", "/").rpartition("/")[2]
        return self._replace(target=f"{folder / file}:{attribute}")


def admit(
    kit: Kit, schedule: Schedule, folder: Path | None, time_limit: float, progress: Progress
) -> dict[str, Plugin]:
    """Refuse what cannot be seated, and embed declared clues. No user's code runs in here."""
    admitted = {}
    with Guard(kit, max(time_limit, LEAST_TIME_TO_LOAD)) as guard:
        for name in schedule.names:
            if (target := plugins.locate(name, folder)) is None:
                kit.bot(name, schedule.rules, 0)
                continue
            try:
                files, clues = guard.call(_inspect, schedule.rules, name, target)
            except Failed as failed:
                raise HalfsaidError(f"{failed.failure} (while it was being loaded).") from None
            kit.declare(clues or (), progress)
            admitted[name] = Plugin(target, files, clues is not None)
    return admitted


def _inspect(
    kit: Kit, rules: Rules, name: str, target: str
) -> tuple[dict[str, bytes], tuple[str, ...] | None]:
    with blamed(name):
        try:
            plugins.pin(name, target)
            kit.bot(name, rules, 0)
        except HalfsaidError as error:
            # It names the plugin already.
            refusal = HalfsaidError(str(error))
        else:
            clues = plugins.declared_clues(plugins.load_plugin(name, ()))
            return plugins.source_files(target), clues
    raise refusal
