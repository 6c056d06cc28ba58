"""Asks each strategy in the lab for a clue in every deal, and records those that fail.

A deal is a storyteller's hand, the same for all strategies. A user's strategy that is given by name
runs in a worker process, so that a hang or a crash costs only that clue. The kit is the loaded deck
and models.
"""

import functools
import os
import random
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from halfsaid.agent import plugins
from halfsaid.agent.dixit.kit import BOTS, DixitKit
from halfsaid.agent.dixit.turn import tell
from halfsaid.arena.failures import Failed, Failure
from halfsaid.arena.isolation.call_tracking import UserCode
from halfsaid.arena.isolation.worker import WorkerProcess
from halfsaid.arena.lab.deals import STORYTELLER, Deal, seed_for
from halfsaid.arena.user_bots import UserBot, inspect_bot
from halfsaid.cards.reading.file_kinds import SPREADSHEET_SUFFIXES
from halfsaid.engine import DixitView, Tell
from halfsaid.errors import HalfsaidError
from halfsaid.progress import Progress

# Failing on this many hands from the very first is taken to mean failing on all.
_HOPELESS = 3

Strategies = str | Path | Sequence[object] | Mapping[str, object]


class Teller(NamedTuple):
    """A strategy as it was entered in the lab."""

    name: str
    # A bot's name, a spreadsheet's path, a function or a whole bot.
    source: Any
    # The clues that it says it may tell, which are read before play.
    declared: tuple[str, ...] = ()
    # This is set if it runs in a worker. A strategy given as an object does not, since it may be
    # defined in a notebook, which a worker cannot import.
    user_bot: UserBot | None = None

    @property
    def spreadsheet(self) -> Path | None:
        """Its file, if its clues were made elsewhere."""
        is_named = isinstance(self.source, str | Path)
        if not (is_named and Path(self.source).suffix.lower() in SPREADSHEET_SUFFIXES):
            return None
        return Path(os.path.expanduser(self.source))  # noqa: PTH111


class Told(NamedTuple):
    deal: Deal
    move: Tell
    seconds: float | None


@dataclass
class Answers:
    """One strategy's clues and failures, by the deal's number."""

    told: dict[int, Told] = field(default_factory=dict)
    failures: dict[int, Failure] = field(default_factory=dict)
    # Whether it failed so often that it is not judged.
    stopped: bool = False
    # For clues that were read from a file: which, and how many of its rows are this strategy's.
    file: str | None = None
    rows: int = 0
    # The cards that it has clues for, if its rows name no deals. A card may then be swapped in.
    cards: frozenset[str] | None = None


def gather(strategies: Strategies, time_limit: float) -> list[Teller]:
    """Checks the strategies. Users' code is loaded now, so a slip shows before any model loads."""
    if isinstance(strategies, Path) or (isinstance(strategies, str) and _is_a_file(strategies)):
        strategies = [strategies]
    elif isinstance(strategies, str):
        strategies = [name for part in strategies.split(",") if (name := part.strip())]
    if isinstance(strategies, Mapping):
        tellers = [Teller(str(name), source) for name, source in strategies.items()]
    elif callable(strategies):
        raise HalfsaidError("Give the strategies as a list, even if there is only one.")
    else:
        tellers = [Teller(_name_of(source), source) for source in strategies]
    names = [teller.name for teller in tellers]
    if not names:
        raise HalfsaidError("Name at least one strategy, such as balanced.")
    for name in names:
        if names.count(name) > 1:
            raise HalfsaidError(f"Two of the strategies are called {name}.")
    return [_examined(teller, time_limit) for teller in tellers]


def _is_a_file(name: str) -> bool:
    """A file's name may hold a comma, and must not then be split as a list of strategies."""
    return os.path.isfile(name)  # noqa: PTH113  (Path's raises for a very long name)


def _name_of(source: object) -> str:
    if isinstance(source, str | Path):
        return str(source)
    return str(getattr(source, "__name__", type(source).__name__))


def _examined(teller: Teller, time_limit: float) -> Teller:
    source = teller.source
    if teller.spreadsheet:
        return teller
    if not isinstance(source, str):
        if not (callable(source) or plugins.is_whole_bot(source)):
            raise HalfsaidError(
                f"{source!r:.80} is not a strategy: a name, spreadsheet, function or bot."
            )
        if isinstance(source, type) and not plugins.is_whole_bot(source):
            source = source()
        return teller._replace(source=source, declared=plugins.declared_clues(source) or ())
    if source in BOTS:
        return teller
    bot = inspect_bot(source, plugins.target_of(source, BOTS), time_limit)
    return teller._replace(declared=bot.clues or (), user_bot=bot)


def most_failures(hands: int, max_failures: int | None) -> int:
    """How many hands a strategy may fail on: by default, just over a quarter of them."""
    return hands // 4 + 1 if max_failures is None else max_failures


def collect_clues(
    teller: Teller,
    kit: DixitKit,
    deals: Sequence[Deal],
    *,
    time_limit: float,
    max_failures: int | None,
    progress: Progress,
) -> Answers:
    answers, task = Answers(), f"Hearing {teller.name}"
    most = most_failures(len(deals), max_failures)
    asker = _ClueAsker(kit, teller)
    # The process starts on the first call, so a strategy that runs here never starts one.
    with WorkerProcess(asker, time_limit) as worker:
        ask = functools.partial(worker.call, _ClueAsker.ask) if teller.user_bot else asker.ask
        for done, deal in enumerate(deals):
            progress.step(task, done, len(deals))
            try:
                answers.told[deal.number] = Told(deal, *ask(deal))
            except Failed as failed:
                answers.failures[deal.number] = failed.failure
                count = len(answers.failures)
                is_hopeless = max_failures is None and count == done + 1 == _HOPELESS
                if count > most or is_hopeless:
                    answers.stopped = True
                    break
    progress.step(task, len(deals), len(deals))
    answers.stopped |= not answers.told
    return answers


@dataclass
class _ClueAsker:
    """Asks one strategy for its clues, either in this process or as a copy in a worker."""

    kit: DixitKit
    teller: Teller
    is_loaded: bool = False

    def ask(self, deal: Deal) -> tuple[Tell, float]:
        name, source, _, user_bot = self.teller
        if user_bot and not self.is_loaded:
            # It has been checked already, and its imports are no part of a clue's time.
            user_bot.load()
            self.is_loaded = True
        match, rules, seed = deal.start(), deal.rules, seed_for(deal.seed, deal.number, STORYTELLER)
        with UserCode(name):
            if isinstance(source, str):
                bot = self.kit.bot(source, rules, seed)
            elif plugins.is_whole_bot(source):
                bot = self.kit.seat(source, rules, seed)
            else:
                bot = _Storyteller(self.kit, source, seed)
            began = time.perf_counter()
            match.step(STORYTELLER, bot)
            seconds = time.perf_counter() - began
            move = match.record.entries[0].move
            assert isinstance(move, Tell)
            # The move is rebuilt from plain strings, since a user's own class could not be
            # unpickled outside the worker.
            return Tell(str(move.clue), str(move.card), str(move.kind)), seconds


class _Storyteller(NamedTuple):
    """Wraps a strategy function as a bot that can only tell."""

    kit: DixitKit
    strategy: Any
    seed: int

    def act(self, view: DixitView) -> Tell:
        turn = self.kit.turn(view.rules, view.hand, random.Random(self.seed))
        card, clue, kind, _ = tell(self.strategy, turn)
        return Tell(clue, card, kind)
