"""The settings that decide a tournament's results, and the checks that a resumed run has the same.

The setup is the deck, models and files that the user chose. The kit is the same once loaded, and
its fingerprint is a hash of their content.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from halfsaid import __version__
from halfsaid.agent.setup import Setup
from halfsaid.arena.isolation.file_watch import digest_of, path_of
from halfsaid.arena.report import versions
from halfsaid.arena.tournament.database import Database
from halfsaid.arena.tournament.games import GameRunner
from halfsaid.arena.tournament.schedule import Schedule
from halfsaid.arena.tournament.summary import Settings
from halfsaid.arena.user_bots import UserBot
from halfsaid.engine.record import StoredSetup
from halfsaid.errors import HalfsaidError
from halfsaid.models.encoders.sentences import full_name

# These fields of the setup are compared by name. The fingerprint covers the rest by content, so
# that files may move.
_BY_NAME = ("llm_model", "llm_picture")
_FILES = (
    "deck",
    "no_notes",
    "memory",
    "clues_file",
    "only_clues_file",
    "categories_file",
    "things_file",
)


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
        "written_files": {},
        "versions": versions("numpy", "choix"),
    }


def other_version(stored: Settings) -> str | None:
    """The version of Halfsaid that played the stored games, or None if it is this one."""
    began = stored["versions"]["halfsaid"]
    return None if began == __version__ else began


def check_options(results: Database, schedule: Schedule, setup: Setup) -> None:
    """Refuses a resume with other options, as far as that shows before any model is loaded."""
    stored, now = results.settings(), setup.to_json()
    changes = _changes(_options(results.schedule, stored["setup"]), _options(schedule, now))
    if not changes and other_version(stored):
        changes = _other_sources(stored["setup"], now)
    if changes:
        raise refusal_to_resume(results.folder, f"it was played with {changes}")


def _options(schedule: Schedule, setup: StoredSetup) -> dict[str, object]:
    named = {name: setup[name] for name in _BY_NAME}
    named["language"] = Setup.from_json(setup).language
    bots = ",".join(schedule.bots)
    return {**schedule.rules.to_json(), "bots": bots, "seed": schedule.seed, **named}


def _other_sources(was: StoredSetup, now: StoredSetup) -> str:
    """The changes of setup that show without the fingerprint, which differs between versions."""
    names = [name for name in _FILES if bool(was.get(name)) != bool(now[name])]
    for name in ("model", "encoder"):
        if was[name] and now[name] and full_name(str(was[name])) != full_name(str(now[name])):
            names.append(name)
    return _changes({name: was.get(name) for name in names}, now)


def resumed_setup(stored: Settings, setup: Setup) -> Setup:
    """The setup, with the stored run's model and encoder wherever the user named none."""
    was = Setup.from_json(stored["setup"])
    return replace(setup, model=setup.model or was.model, encoder=setup.encoder or was.encoder)


def check_resume(
    stored: Settings, now: Settings, user_bots: Mapping[str, UserBot], folder: Path
) -> None:
    """Refuses a resume if the loaded cards or models, or a user's code or data, have changed."""
    if stored["fingerprint"] != now["fingerprint"]:
        if changes := _changes(stored["setup"], now["setup"]):
            raise refusal_to_resume(folder, f"it was played with {changes}")
        raise refusal_to_resume(
            folder, "its cards, notes, clues, memory or models have changed since"
        )
    for name in {**stored["strategies"], **now["strategies"]}:
        was, files = (settings["strategies"].get(name, {}) for settings in (stored, now))
        if bot := user_bots.get(name):
            # These are the files that the bot reads only once it plays.
            later = (file for file in was if file not in files)
            files = files | {file: digest_of(path_of(file, bot.folder)) or "" for file in later}
        watched = [
            file for file in was | files if file not in stored["written_files"].get(name, ())
        ]
        if edited := [file for file in watched if was.get(file) != files.get(file)]:
            raise refusal_to_resume(
                folder, f"{name} has been edited since ({', '.join(edited)} changed)"
            )


def _changes(was: Mapping[str, object], now: Mapping[str, object]) -> str:
    def shown(value: object) -> object:
        if isinstance(value, bool):
            return "on" if value else "off"
        return "unset" if value is None else value

    return "; ".join(
        f"--{name.replace('_', '-')} {shown(value)} (not {shown(now.get(name))})"
        for name, value in was.items()
        if value != now.get(name)
    )


def refusal_to_resume(folder: Path, cause: str) -> HalfsaidError:
    return HalfsaidError(
        f"Cannot resume the tournament in {folder} with other settings: {cause}. "
        "Put that back, or choose another --out."
    )
