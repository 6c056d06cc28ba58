"""Asking each strategy for its clues, and surviving those that fail."""

import contextlib
import functools
import random
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from halfsaid.agent import plugins
from halfsaid.agent.dixit.kit import BOTS, DixitKit
from halfsaid.agent.dixit.turn import tell
from halfsaid.agent.plugin_files import hashes
from halfsaid.arena.guard import LEAST_TIME_TO_LOAD, Failed, Failure, Guard, blamed
from halfsaid.arena.lab.deals import STORYTELLER, Deal
from halfsaid.engine import Tell
from halfsaid.errors import HalfsaidError
from halfsaid.progress import Progress

# Failing on this many hands from the very first is taken to mean failing on all.
_HOPELESS = 3


class Teller(NamedTuple):
    name: str
    # What `DixitKit.bot` takes, or else a function or a whole bot.
    source: Any
    declared: tuple[str, ...] = ()
    # The SHA-256 of the user's file, and of the neighbours that it imports.
    files: Mapping[str, str] | None = None

    @property
    def is_guarded(self) -> bool:
        """An object handed over in Python may live in a notebook, and cannot be sent away."""
        return isinstance(self.source, str) and self.source not in BOTS


class Told(NamedTuple):
    deal: Deal
    move: Tell
    seconds: float | None


@dataclass
class Answers:
    """One strategy's, by the deal's number."""

    told: dict[int, Told] = field(default_factory=dict)
    failures: dict[int, Failure] = field(default_factory=dict)
    stopped: bool = False


def gather(strategies: str | Sequence[Any] | Mapping[str, Any], time_limit: float) -> list[Teller]:
    """Users' code is loaded once here, so that a slip in it is met before any model loads."""
    if isinstance(strategies, str):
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


def _name_of(source: Any) -> str:
    return source if isinstance(source, str) else getattr(source, "__name__", type(source).__name__)


def _examined(teller: Teller, time_limit: float) -> Teller:
    source = teller.source
    if not isinstance(source, str):
        if not (callable(source) or plugins.is_whole_bot(source)):
            raise HalfsaidError(f"{source!r:.80} is not a strategy: a name, a function or a bot.")
        if isinstance(source, type) and not plugins.is_whole_bot(source):
            source = source()
        return teller._replace(source=source, declared=plugins.declared_clues(source) or ())
    if not teller.is_guarded:
        return teller
    try:
        with Guard(None, max(time_limit, LEAST_TIME_TO_LOAD)) as guard:
            declared, files = guard.call(_load, source)
    except Failed as failed:
        why = failed.failure.message
        is_named = failed.failure.kind == "raised" and source.rpartition(":")[0] in why
        raise HalfsaidError(why if is_named else f"Cannot load {source}: {why}") from None
    return teller._replace(declared=declared, files=files)


def _load(_: None, name: str) -> tuple[tuple[str, ...], dict[str, str]]:
    with blamed(name):
        declared = plugins.declared_clues(plugins.load_plugin(name, BOTS)) or ()
        files = plugins.source_files(plugins.locate(name) or name)
    return declared, hashes(files)


@functools.cache
def _pin(name: str) -> None:
    """Once in each guarded process, so that the file is not read again for every hand."""
    plugins.pin(name, plugins.locate(name) or name)


def hear(
    teller: Teller,
    kit: DixitKit,
    deals: Sequence[Deal],
    time_limit: float,
    max_failures: int | None,
    progress: Progress,
) -> Answers:
    answers, task = Answers(), f"Hearing {teller.name}"
    most = len(deals) // 4 + 1 if max_failures is None else max_failures
    ask: Callable[..., tuple[Tell, float]] = functools.partial(_ask, kit)
    with contextlib.ExitStack() as stack:
        if teller.is_guarded:
            ask = functools.partial(stack.enter_context(Guard(kit, time_limit)).call, _ask)
        for done, deal in enumerate(deals):
            progress.step(task, done, len(deals))
            try:
                answers.told[deal.number] = Told(deal, *ask(teller.name, teller.source, deal))
            except Failed as failed:
                answers.failures[deal.number] = failed.failure
                count = len(answers.failures)
                if count > most or (max_failures is None and count == done + 1 == _HOPELESS):
                    answers.stopped = True
                    break
    progress.step(task, len(deals), len(deals))
    answers.stopped |= not answers.told
    return answers


def _ask(kit: DixitKit, name: str, source: Any, deal: Deal) -> tuple[Tell, float]:
    match, rules, seed = deal.start(), deal.rules, deal.seed_of(STORYTELLER)
    if isinstance(source, str) and source not in BOTS:
        # It has loaded once already, and its imports are no part of a clue's time.
        _pin(source)
    with blamed(name):
        if isinstance(source, str):
            bot = kit.bot(source, rules, seed)
        elif plugins.is_whole_bot(source):
            bot = plugins.seat(source, rules, seed)
        else:
            bot = _Storyteller(kit, source, seed)
        began = time.perf_counter()
        match.step(STORYTELLER, bot)
        seconds = time.perf_counter() - began
        move = match.record.entries[0].move
        assert isinstance(move, Tell)
        # Plain strings, since a user's own class could not be read outside the guard.
        return Tell(str(move.clue), str(move.card), str(move.kind)), seconds


class _Storyteller(NamedTuple):
    kit: DixitKit
    strategy: Any
    seed: int

    def act(self, view: Any) -> Tell:
        turn = self.kit.turn(view.rules, view.hand, random.Random(self.seed))
        card, clue, kind, _ = tell(self.strategy, turn)
        return Tell(clue, card, kind)
