"""What decides a tournament's results. It is stored with them, and a resume must match it."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from halfsaid import __version__
from halfsaid.agent.setup import Setup
from halfsaid.arena.report import versions
from halfsaid.arena.tournament.games import GameRunner
from halfsaid.arena.tournament.schedule import Schedule
from halfsaid.arena.tournament.summary import Settings
from halfsaid.engine import Rules
from halfsaid.errors import HalfsaidError
from halfsaid.models.encoders.sentences import full_name

# The kit's fingerprint covers the rest of the setup, by content, so that files may move.
_BY_NAME = ("llm_model", "llm_picture")
_FILES = ("deck", "memory", "clues_file", "only_clues_file", "categories_file", "things_file")


def describe(runner: GameRunner) -> Settings:
    kit, schedule = runner.kit, runner.schedule
    return {
        "rules": schedule.rules.to_json(),
        "bots": list(schedule.bots),
        "seed": schedule.seed,
        "setup": kit.setup.to_json(),
        "sources": list(kit.sources),
        "fingerprint": kit.fingerprint,
        "strategies": {name: bot.hashes for name, bot in runner.user_bots.items()},
        "versions": versions("numpy", "choix"),
    }


def schedule_of(settings: Settings) -> Schedule:
    return Schedule(Rules.from_json(settings["rules"]), tuple(settings["bots"]), settings["seed"])


def other_version(stored: Settings) -> str | None:
    """The version that played these games, unless it is this one. Its bots were not ours."""
    began = stored["versions"]["halfsaid"]
    return None if began == __version__ else began


def check_options(stored: Settings, schedule: Schedule, setup: Setup, folder: Path) -> None:
    """The checks that need no model."""

    def options(schedule: Schedule, setup: Mapping[str, Any]) -> dict[str, Any]:
        named = {name: setup[name] for name in _BY_NAME}
        bots = ",".join(schedule.bots)
        return schedule.rules.to_json() | {"bots": bots, "seed": schedule.seed} | named

    was = options(schedule_of(stored), stored["setup"])
    if changes := _changes(was, options(schedule, setup.to_json())):
        raise _refusal(folder, f"it was played with {changes}")
    if other_version(stored) and (changes := _other_sources(stored["setup"], setup.to_json())):
        raise _refusal(folder, f"it was played with {changes}")


def _other_sources(was: Mapping[str, Any], now: Mapping[str, Any]) -> str:
    """What shows without a fingerprint, which another version would work out differently."""
    names = [name for name in _FILES if bool(was[name]) != bool(now[name])]
    for name in ("model", "encoder"):
        if was[name] and now[name] and full_name(was[name]) != full_name(now[name]):
            names.append(name)
    return _changes({name: was[name] for name in names}, now)


def resumed_setup(stored: Settings, setup: Setup) -> Setup:
    """With the defaults as they were settled."""
    settled = {name: getattr(setup, name) or stored["setup"][name] for name in ("model", "encoder")}
    return replace(setup, **settled)


def check_resume(stored: Settings, now: Settings, folder: Path) -> None:
    if stored["fingerprint"] != now["fingerprint"]:
        if changes := _changes(stored["setup"], now["setup"]):
            raise _refusal(folder, f"it was played with {changes}")
        raise _refusal(folder, "its cards, notes, clues, memory or models have changed since")
    for name in {**stored["strategies"], **now["strategies"]}:
        was, files = (settings["strategies"].get(name, {}) for settings in (stored, now))
        if edited := [file for file in was | files if was.get(file) != files.get(file)]:
            raise _refusal(folder, f"{name} has been edited since ({', '.join(edited)} changed)")


def _changes(was: Mapping[str, Any], now: Mapping[str, Any]) -> str:
    def shown(value: object) -> object:
        if isinstance(value, bool):
            return "on" if value else "off"
        return "unset" if value is None else value

    return "; ".join(
        f"--{name.replace('_', '-')} {shown(value)} (not {shown(now.get(name))})"
        for name, value in was.items()
        if value != now.get(name)
    )


def _refusal(folder: Path, cause: str) -> HalfsaidError:
    return HalfsaidError(
        f"Cannot resume the tournament in {folder} with other settings: {cause}. "
        "Put that back, or choose another --out."
    )
