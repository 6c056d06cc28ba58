"""Runs a tournament between bots, from the start or from where it stopped, and writes its files.

A deal is one shuffle, played several times with the bots moved round. The setup is the deck, models
and files that the user chose, and the kit is the same once loaded. A pool of worker processes plays
the games, and results are stored in a database as they come in.
"""

import contextlib
import functools
import importlib.util
import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import filelock

from halfsaid import __version__
from halfsaid.agent.families import kit_class, load_kit
from halfsaid.agent.kit import Kit
from halfsaid.agent.llm.bot_names import model_named
from halfsaid.agent.plugins import locate
from halfsaid.agent.setup import Setup
from halfsaid.arena.failures import FAILURE_LOG, TIME_LIMIT, check_limits
from halfsaid.arena.report import make_folder
from halfsaid.arena.tournament import database, model_replies, outputs, rounds_csv, settings
from halfsaid.arena.tournament.data_files import DataFiles
from halfsaid.arena.tournament.database import Database
from halfsaid.arena.tournament.duel import MARGIN, Duel, check_duel
from halfsaid.arena.tournament.games import KEEPING, GameRunner
from halfsaid.arena.tournament.pools.dispatch import dispatch, too_many
from halfsaid.arena.tournament.pools.local import LocalPool, Pool, cores, room_for
from halfsaid.arena.tournament.schedule import Schedule
from halfsaid.arena.tournament.summary import Summary
from halfsaid.arena.user_bots import UserBot, inspect_bot
from halfsaid.engine.rules import Rules, rule_set
from halfsaid.errors import HalfsaidError
from halfsaid.progress import SILENT, Progress

_LOCK = ".lock"
_MOST_GAMES = 10**9
_MOST_NAMES = 100


def run_tournament(
    bots: Sequence[str] | str,
    *,
    out: str | os.PathLike[str],
    game: str = "dixit",
    players: int | None = None,
    games: int = 1000,
    until_decided: bool = False,
    margin: float | None = None,
    seed: int = 0,
    variants: Mapping[str, int | None] | None = None,
    setup: Setup | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    keep_records: str = "sample",
    time_limit: float = TIME_LIMIT,
    max_failures: int | None = None,
    retry_failed: bool = False,
    write_rounds: bool = False,
    bots_folder: Path | None = None,
    progress: Progress = SILENT,
) -> Summary:
    """Play or resume, write the files, and return what summary.json holds.

    The arguments are the options of `halfsaid tournament`. Strategy files are looked for from
    `bots_folder`, or else from the current folder.
    """
    seats = rule_set(game).usual_players if players is None else players
    rules = Rules.from_json({**(variants or {}), "game": game, "players": seats})
    schedule, folder = Schedule(rules, _names(bots), seed), Path(out).expanduser()
    _check_numbers(games, seed, workers)
    check_limits(time_limit, max_failures)
    if margin is not None and not until_decided:
        raise HalfsaidError("--margin is for --until-decided.")
    margin = MARGIN if margin is None else margin
    if until_decided:
        check_duel(schedule, margin)
    if keep_records not in KEEPING:
        raise HalfsaidError(f"--keep-records is none, sample or all, not {keep_records!r}.")
    if write_rounds and not rules.kind.uses_deck:
        raise HalfsaidError(f"--write-rounds is for clues and cards. {rules.kind.title} has none.")
    if scheduler == "":
        raise HalfsaidError("--scheduler needs an address, such as tcp://HOST:8786.")
    if scheduler is not None and not importlib.util.find_spec("distributed"):
        raise HalfsaidError("--scheduler needs Dask: pip install 'halfsaid[cluster]'.")
    with _locked(folder), database.opened(folder) as results:
        setup = setup or Setup()
        duel = Duel(results, games, margin) if until_decided else None
        starts_rounds = write_rounds and not results.keeps_rounds()
        stored = results.settings() if results.has_begun() else None
        if starts_rounds:
            _check_free(folder / rounds_csv.FILE)
        if schedule.models and not stored:
            _check_free(folder / model_replies.FILE)
        if stored:
            settings.check_options(results, schedule, setup)
            setup = settings.resumed_setup(stored, setup)
            if games < results.reach():
                raise HalfsaidError(
                    f"The tournament in {folder} has reached {results.reach()} games, so --games "
                    f"cannot be lowered to {games}. Raise it, or choose another --out."
                )
            # Another version's bots play differently, so its tournament can only be written out.
            if began := settings.other_version(stored):
                _check_finished(results, games, retry_failed, began)
                progress.notice(f"Halfsaid {began} played these games. Writing their files again.")
                if starts_rounds:
                    rounds_csv.start_keeping(results, None, progress)
                return _conclude(results, games, duel, max_failures, progress)
        if schedule.models:
            kit_class(rules).check_table(rules, setup, schedule.models)
        kit = load_kit(rules, setup, progress)
        user_bots = _check_bots(kit, schedule, bots_folder, time_limit, progress)
        keeps_rounds = write_rounds or results.keeps_rounds()
        runner = GameRunner(
            kit=kit,
            schedule=schedule,
            user_bots=user_bots,
            keep_records=keep_records,
            keep_rounds=keeps_rounds,
            time_limit=time_limit,
        )
        now = settings.describe(runner)
        if stored and not results.count() and stored["strategies"] != now["strategies"]:
            # A strategy that failed at once has been mended, and there are no games to mix.
            stored["strategies"] = now["strategies"]
            results.revise(stored)
            results.forget_failures()
        if stored:
            settings.check_resume(stored, now, user_bots, folder)
            progress.notice(f"Resuming: {results.count():,} of {games:,} games are played.")
        _say_what_is_unused(schedule, kit, setup, progress)
        with contextlib.closing(_open_pool(runner, workers, scheduler, folder, progress)) as pool:
            if not stored:
                results.begin(now)
            if starts_rounds:
                rounds_csv.start_keeping(results, runner, progress)
            if retry_failed:
                results.forget_failures()
            if user_bots and scheduler is None and any(results.unplayed(games)):
                DataFiles(results).check_by_replaying(pool)
            # The rating library takes a second to import, which can pass while the workers play.
            threading.Thread(target=importlib.import_module, args=["choix"]).start()
            dispatch(pool, results, games, max_failures=max_failures, duel=duel, progress=progress)
        return _conclude(results, games, duel, max_failures, progress)


def _check_free(path: Path) -> None:
    if path.exists():
        raise HalfsaidError(
            f"{path} is not this tournament's, and would be overwritten. Move it, or choose "
            "another --out."
        )


def _check_bots(
    kit: Kit, schedule: Schedule, folder: Path | None, time_limit: float, progress: Progress
) -> dict[str, UserBot]:
    """Refuse what cannot be seated, and embed the clues that users' bots declare."""
    user_bots = {}
    for name in schedule.names:
        seat = functools.partial(kit.bot, name, schedule.rules, 0)
        if target := locate(name, folder):
            user_bots[name] = inspect_bot(name, target, time_limit, seat)
            kit.declare(user_bots[name].clues or (), progress)
        else:
            seat()
    return user_bots


def _check_finished(results: Database, games: int, retry: bool, began: str) -> None:
    """Refuses to add games to a tournament that `began`, another version of Halfsaid, played."""
    if not (any(results.unplayed(games)) or (retry and results.failures())):
        return
    message = (
        f"Cannot add games to the tournament in {results.folder}: it was played with Halfsaid "
        f"{began}, and the bots of {__version__} play differently. Choose another --out."
    )
    if (reach := results.reach()) and not any(results.unplayed(reach)):
        without_retry = ", without --retry-failed," if retry else ""
        message += f" --games {reach}{without_retry} writes its files again."
    raise HalfsaidError(message)


def _conclude(
    results: Database, games: int, duel: Duel | None, max_failures: int | None, progress: Progress
) -> Summary:
    """Writes the files, and reports any failed deals. It raises if there were too many."""
    summary = outputs.write_all(results, games, duel)
    if failed := summary["failed_deals"]:
        first, played = results.failures()[0][1], results.count() // results.schedule.rotations
        see = f"The tracebacks are in {results.folder / FAILURE_LOG}."
        if not summary["games"] or too_many(failed, played, max_failures):
            message = (
                f"Stopped, since too many deals failed ({failed:,}). First, {first}\n{see} "
                "Finished games are kept. --max-failures allows more; --retry-failed tries "
                "those deals again, perhaps with a longer --time-limit."
            )
            if results.count():
                message += " An edited strategy needs another --out."
            raise HalfsaidError(message)
        progress.notice(f"Deals left out because a bot failed in them: {failed:,}. {see}")
    return summary


def _say_what_is_unused(schedule: Schedule, kit: Kit, setup: Setup, progress: Progress) -> None:
    rules = schedule.rules
    if rules.kind.with_crowd:
        progress.notice(outputs.NO_TELLING)
    if schedule.referee_votes:
        progress.notice(outputs.REFEREE_VOTES)
    for name in ("deck", "memory", "clues_file", "categories_file", "things_file"):
        if getattr(setup, name) and name not in kit.FILES:
            progress.notice(f"--{name.replace('_', '-')} is not used in {rules.kind.title}.")


def _names(bots: object) -> tuple[str, ...]:
    names = bots.split(",") if isinstance(bots, str) else bots
    if not (isinstance(names, Sequence) and names) or not all(
        isinstance(name, str) and name.strip() and name.isprintable() for name in names
    ):
        raise HalfsaidError(
            f"--bots takes names, such as balanced,random,FILE.py:NAME; not {bots!r:.200}."
        )
    if len(set(names)) > _MOST_NAMES:
        raise HalfsaidError(f"A tournament takes {_MOST_NAMES} bots at most.")
    # A model's name is checked now, since a later refusal may repeat the names, and one of them may
    # hold a password.
    for name in names:
        if named := model_named(name.strip()):
            named.check()
    return tuple(name.strip() for name in names)


def _check_numbers(games: object, seed: object, workers: object) -> None:
    if not (type(games) is int and 1 <= games <= _MOST_GAMES):
        raise HalfsaidError(f"--games must be from 1 to {_MOST_GAMES:,}, not {games!r}.")
    if type(seed) is not int:
        raise HalfsaidError(f"--seed must be a whole number, not {seed!r}.")
    if not (workers is None or (type(workers) is int and workers >= 1)):
        raise HalfsaidError(f"--workers must be a whole number from 1, not {workers!r}.")


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Keeps other tournaments out of the folder. The system frees the lock if this process dies."""
    is_new, results = not folder.exists(), folder / database.FILE
    for name in outputs.FILES:
        if (folder / name).exists() and not results.exists():
            raise HalfsaidError(
                f"{folder} has a {name} but no tournament to resume. Choose another --out."
            )
    make_folder(folder)
    lock = filelock.FileLock(folder / _LOCK)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise HalfsaidError(f"Another tournament is already running in {folder}.") from None
    except OSError as error:
        raise HalfsaidError(f"Cannot write in {folder}: {error.strerror or error}.") from None
    try:
        yield
    finally:
        # A run that was refused before it began leaves nothing behind.
        with contextlib.suppress(OSError):
            if not results.stat().st_size:
                results.unlink()
        lock.release()
        if is_new and not results.exists():
            with contextlib.suppress(OSError):
                (folder / _LOCK).unlink(missing_ok=True)
                folder.rmdir()


def _open_pool(
    runner: GameRunner, workers: int | None, scheduler: str | None, folder: Path, progress: Progress
) -> Pool:
    if scheduler is not None:
        from halfsaid.arena.tournament.pools.cluster import ClusterPool

        if workers:
            progress.notice("--workers is not used with --scheduler: the cluster's own are.")
        return ClusterPool(runner, scheduler, folder)
    wanted, room = workers or cores(), room_for(runner)
    if room < wanted:
        notice = f"Memory allows {room} of the {wanted} workers."
        if runner.user_bots:
            notice += " A strategy that declares its `clues` spares each an encoder."
        progress.notice(notice)
    return LocalPool(runner, min(wanted, room))
