"""The bots for Dibs. Each move follows from the view and the seed alone.

Two teams, the even seats and the odd, try to lock three spaces in a line on a board of categories.
A team's *representative* names a thing, and *calls* the spaces whose categories it fits. The other
team may challenge a call, which can end in a vote by *ballot*. `Knowledge` has a row for each thing
that bots can name, with the referee's chance that it fits each category.
"""

import functools
import math
import random
import zlib
from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from halfsaid.agent.dibs import call_values
from halfsaid.agent.dibs.knowledge import Knowledge, as_named
from halfsaid.engine import DibsView, Move, Reasoned, Space, moves
from halfsaid.models.arrays import Floats, Ints
from halfsaid.models.dibs.referee import Ruling
from halfsaid.models.dibs.regression import sigmoid
from halfsaid.models.dibs.weighing_reasons import Finding, Hearing


class Level(NamedTuple):
    """How a bot of one strength plays."""

    # The share of the built-in things that the bot knows.
    knows: float
    # How many of those come to mind in a turn.
    recalls: int
    # The most calls that it makes in a turn, unless one more would win.
    calls: int
    # The weight of the other team's lines against its own.
    blocking: float
    # How often it goes on when its plain calls are spent: with an argument, a long shot or a bluff.
    cheek: float
    # The spread of its own opinions round the referee's, in log odds.
    quirk: float
    # How far it falls for a reason that the referee does not believe.
    gullibility: float


LEVELS = {
    "easy": Level(0.15, 4, 3, 0.2, 0.45, 0.8, 0.7),
    "balanced": Level(0.6, 20, 5, 0.6, 0.35, 0.65, 0),
    "hard": Level(1.0, 100_000, 16, 0.8, 0.3, 0.5, 0),
}
LEVELS["normal"] = LEVELS["balanced"]

# A *belief* is a bot's own chance that a thing fits a category. Below this, it makes no call.
_HOPELESS = 0.15
# Below this belief, it challenges a call.
_DOUBTFUL = 0.45
# When the representative insists, a challenger presses for a vote only below this belief.
_SURELY_NOT = 0.4
# How much better a built-in thing must be to be named before one of the user's.
_OWN_FAVOUR = 1.6
# The share of turns in which only inventive things come to mind.
_WHIMSY = 0.3
# The share of its cheeky turns that a bot ends with a bluff, and of bluffs that it stands by when a
# person challenges.
_BLUFFS = 0.4
_NERVE = 0.5
# In a vote, this is added to the log odds of a teammate's call. It turns only an arguable one.
_LOYALTY = 0.8
_NORMAL = NormalDist()
# Opinions are drawn from a normal distribution, with this share cut off at each end.
_TAIL = 0.005
# The chance of fitting at which a call stands half the time, and how fast its log odds rise.
_STANDS_HALF_THE_TIME = 0.47
_STANDING_STEEPNESS = 10

_Note = dict[str, float | str | list[str]]


def _stands(chances: Floats) -> Floats:
    """The chance that a call goes unchallenged or wins its vote."""
    return sigmoid(_STANDING_STEEPNESS * (chances - _STANDS_HALF_THE_TIME)) * (chances > 0)


_STANDS_BY_PERCENT = _stands(np.arange(101) / 100)


def best_things(
    knowledge: Knowledge, view: DibsView, rows: Ints, blocking: float, count: int
) -> list[str]:
    """The names of the `count` things in `rows` that would help the representative's team most."""
    stands = _STANDS_BY_PERCENT.take(knowledge.on_board(rows, view.board))
    worths = call_values.turn_worths(view, blocking, stands)
    if knowledge.own_things:
        worths[rows < knowledge.own_things] *= _OWN_FAVOUR
    best = rows[(-worths).argsort(kind="stable")[:count]]
    return [knowledge.things[row].name for row in best]


def unnamed(knowledge: Knowledge, view: DibsView) -> Ints:
    """The rows of the things that may still be named in this game."""
    is_free = np.ones(len(knowledge.things), bool)
    is_free[knowledge.ruled_out(_named(view))] = False
    return is_free.nonzero()[0]


def _named(view: DibsView) -> Sequence[str]:
    """The things named so far. A person's capitals may mark a name, so theirs are as typed."""
    return as_named(view) if view.rules.humans else view.named


def _calls_made(view: DibsView) -> int:
    """How many calls have been made in this turn."""
    made = 0
    for event in reversed(view.history):
        if event.turn != view.turn:
            break
        made += event.kind == "call"
    return made


def _last_retort(view: DibsView) -> str:
    retorts = (e.reason for e in reversed(view.history) if e.kind not in ("call", "insist"))
    return next(filter(None, retorts), "")


def _dice(seed: int, *about: object) -> random.Random:
    """A generator that always gives the same numbers for the same seed and occasion."""
    return random.Random(repr((seed, *about)))


@functools.lru_cache(maxsize=32)
def _mind(seed: int, things: int) -> tuple[int, Floats]:
    """A bot's 64 random bits, and how obscure it finds each thing.

    The result is cached, since a tournament seats each seed twice.
    """
    entropy = _dice(seed).getrandbits(64)
    return entropy, np.random.default_rng(entropy).random(things)


def _moved(chance: float, log_odds: float) -> float:
    """The chance, with so much added to its log odds."""
    return 1 / (1 + (1 / chance - 1) * math.exp(-log_odds))


def _called(view: DibsView) -> tuple[str, str]:
    """The thing and the category of the open call."""
    assert view.thing and view.call
    return view.thing, view.board[view.call.space].category or ""


def _loyalty(view: DibsView) -> float:
    teammates = range(view.representative % 2, view.rules.players, 2)
    is_for_a_teammate = view.seat in teammates and view.seat != view.representative
    return _LOYALTY * is_for_a_teammate


def _note(belief: float, ruling: Ruling | None = None) -> _Note:
    note: _Note = {"belief": round(belief, 3)}
    if ruling and ruling.hearing.finding != Finding.UNHEARD:
        note["reason"] = ruling.hearing.finding.value
    if ruling and ruling.models:
        note["models"] = list(ruling.models)
    return note


class DibsBot:
    def __init__(
        self, knowledge: Knowledge, level: Level, seed: int, explain: bool, heard: Sequence[str]
    ) -> None:
        self._knowledge, self._level, self._seed, self._explain = knowledge, level, seed, explain
        self._entropy, obscurity = _mind(seed, len(knowledge.things))
        self._knows = obscurity < level.knows
        self._knows[: knowledge.own_things] = True
        if heard:
            self._knows[knowledge.rows(heard)] = False
        # No opinion lifts a chance below this to one that is worth a call.
        self._least_chance = _moved(_HOPELESS, level.quirk * _NORMAL.inv_cdf(_TAIL))
        # A turn's calls all look at the same spaces, so they are judged once for each thing.
        self._judged: dict[Space, tuple[float, float]] = {}
        self._judged_for = "", knowledge.revision

    def act(self, view: DibsView) -> Move | Reasoned:
        match view.phase:
            case "name":
                return self._name(view)
            case "call":
                return self._call(view)
            case "penalty":
                team = view.representative % 2
                return moves.Remove(
                    call_values.best_removal(view.board, team, view.removable_spaces)
                )
            case "honour":
                # A stand-in cannot give a person's word.
                return moves.Ballot(False)
            case "lock":
                # A lock always pays: even one that blocks the last line leaves eight spaces each,
                # which is a draw.
                return moves.Lock()
        ruling = self._knowledge.ruling(view)
        leaning = self._credulity(ruling.hearing) + _loyalty(view)
        belief = self._belief(*_called(view), ruling.chance, leaning)
        if view.phase == "ballot" and not view.rules.humans:
            # A stray vote against its own side would reward a rival that always votes for itself.
            belief = ruling.chance
        move = self._answer(view, ruling, belief)
        return Reasoned(move, _note(belief, ruling)) if self._explain else move

    def _credulity(self, hearing: Hearing) -> float:
        """What a reason adds for this bot beyond what it adds for the referee, in log odds."""
        if hearing.sway_if_believed <= max(hearing.sway, 0):
            return 0
        return self._level.gullibility * (hearing.sway_if_believed - hearing.sway)

    def _answer(self, view: DibsView, ruling: Ruling, belief: float) -> Move:
        assert view.call
        if view.phase == "defend":
            return moves.Insist() if belief >= 0.5 or self._has_nerve(view) else moves.Withdraw()
        if view.phase == "ballot":
            return moves.Ballot(belief >= 0.5 or self._has_nerve(view))
        bar = _DOUBTFUL if view.phase == "answer" else _SURELY_NOT
        # With the game at stake, any doubt at all is worth a vote.
        if call_values.would_win(view.board, view.representative % 2, view.call.space):
            bar = 0.5
        accepts, finding = belief >= bar, ruling.hearing.finding
        if finding == Finding.UNHEARD:
            return moves.Accept() if accepts else moves.Challenge()
        # The bot is taken in if it accepts only because it fell for the reason.
        is_taken_in = accepts and self._belief(*_called(view), ruling.chance) < bar
        replies = self._knowledge.voice.replies(finding, accepts=accepts, is_taken_in=is_taken_in)
        fresh = [reply for reply in replies if reply != _last_retort(view)]
        words = _dice(self._seed, len(view.history)).choice(fresh or [""])
        # A reason is answered once, unless something has been added to it.
        if view.phase == "press" and view.history and not view.history[-1].reason:
            words = ""
        return moves.Accept(words) if accepts else moves.Challenge(words)

    def _has_nerve(self, view: DibsView) -> bool:
        """Whether it stands by its own doubtful call, in the hope that a person backs down."""
        is_tested = view.seat == view.representative and view.challenger in view.rules.humans
        return is_tested and _dice(self._seed, view.turn, "nerve").random() < _NERVE

    def _belief(self, thing: str, category: str, chance: float, leaning: float = 0) -> float:
        """The referee's chance, moved by an opinion that stays the same all game."""
        if chance in (0, 1):
            return chance
        draw = zlib.crc32(f"({thing!r}, {self._entropy}, {category!r})".encode("utf-8", "replace"))
        # A CRC is linear, so unmixed it would tie two bots' opinions together.
        uniform = ((draw * (self._entropy | 1)) % 2**64 >> 32) / 2**32
        opinion = self._level.quirk * _NORMAL.inv_cdf(_TAIL + (1 - 2 * _TAIL) * uniform)
        return _moved(chance, opinion + leaning)

    def _name(self, view: DibsView) -> Move:
        rows = unnamed(self._knowledge, view)
        known = rows[self._knows.take(rows)]
        rows = known if len(known) else rows
        rng = np.random.default_rng([self._entropy, view.turn])
        rng.shuffle(rows)
        # As many of the user's things come to mind as of the others.
        own, recalls = rows < self._knowledge.own_things, self._level.recalls
        inventive = rows >= self._knowledge.first_inventive
        others = inventive if rng.random() < _WHIMSY and inventive.any() else ~own
        rows = np.concatenate((rows[own][:recalls], rows[others][:recalls]))
        best = best_things(self._knowledge, view, rows, self._level.blocking, 1)
        return moves.Name(best[0]) if best else moves.Stop()

    def _call(self, view: DibsView) -> Move | Reasoned:
        assert view.thing
        beliefs, stands = self._judge_board(view)
        calls, is_bluff = self._worth_calling(view, beliefs)
        if not calls:
            return moves.Stop()
        at = call_values.best_call(view, self._level.blocking, stands, calls)
        voice, category = self._knowledge.voice, view.board[at].category or ""
        dice = _dice(self._seed, view.turn, at)
        if is_bluff:
            reason = dice.choice(voice.ways(category))
        else:
            reason = voice.backing(self._knowledge.thing(view.thing), category, beliefs[at], dice)
        call = moves.Call(at, reason)
        if not self._explain:
            return call
        is_argued = not is_bluff and reason in voice.ways(category)
        # With an argument, it may be far surer than it was without.
        argued = self._knowledge.ruling(view._replace(call=call)).chance if is_argued else 0
        return Reasoned(call, _note(max(beliefs[at], argued)))

    def _judge_board(self, view: DibsView) -> Iterator[tuple[float, ...]]:
        """Two tuples by space: the bot's beliefs in its thing, and the chances that calls stand."""
        assert view.thing
        thing, knowledge = view.thing, self._knowledge
        if self._judged_for != (thing, knowledge.revision):
            self._judged, self._judged_for = {}, (thing, knowledge.revision)
        judged = self._judged
        if new := [s for s in view.board if s not in judged and s.category and not s.locked]:
            beliefs = [
                self._belief_in_reach(thing, space, view.representative % 2) for space in new
            ]
            stands = _stands(np.array(beliefs)).tolist()
            judged |= zip(new, zip(beliefs, stands, strict=True), strict=True)
        return zip(*[judged.get(space, (0, 0)) for space in view.board], strict=True)

    def _belief_in_reach(self, thing: str, space: Space, team: int) -> float:
        """The bot's belief, or 0 for a hopeless call that can be part of no win."""
        category = space.category or ""
        chance = self._knowledge.belief(thing, category)
        if chance < self._least_chance and space.team != team:
            return 0
        return self._belief(thing, category, chance)

    def _worth_calling(self, view: DibsView, beliefs: Sequence[float]) -> tuple[list[int], bool]:
        """The spaces to choose among, and whether a call on one is a bluff."""
        calls = [at for at, belief in enumerate(beliefs) if belief >= 0.5]
        only_to_win = _calls_made(view) >= self._level.calls
        if not calls:
            # A doubtful call comes last, when withdrawing it costs nothing.
            calls = [at for at, belief in enumerate(beliefs) if belief >= _HOPELESS]
            luck = 1 if only_to_win else _dice(self._seed, view.turn).random() / self._level.cheek
            only_to_win = luck >= 1
            if luck < _BLUFFS and (bluffs := self._bluffs(view)):
                return bluffs, True
            if not only_to_win:
                calls = self._arguable(view) or calls
        if only_to_win:
            team = view.representative % 2
            calls = [at for at in calls if call_values.would_win(view.board, team, at)]
        return calls, False

    def _arguable(self, view: DibsView) -> list[int]:
        """The spaces that the thing is known to fit in some way."""
        thing, way = view.thing or "", self._knowledge.way
        return [at for at in view.callable_spaces if way(thing, view.board[at].category or "")]

    def _bluffs(self, view: DibsView) -> list[int]:
        """The likeliest space that has a usual way of fitting, which is not true of the thing."""
        thing, knowledge = view.thing or "", self._knowledge
        chances = {
            at: knowledge.belief(thing, category)
            for at in view.callable_spaces
            if knowledge.voice.ways(category := view.board[at].category or "")
            and not knowledge.voice.way(thing, category)
        }
        doubtful = [at for at in chances if 0 < chances[at] < _DOUBTFUL]
        return [max(doubtful, key=chances.__getitem__)] if doubtful else []


class RandomBot:
    """Any legal move."""

    def __init__(self, knowledge: Knowledge, seed: int) -> None:
        self._things, self._seed = knowledge.things, seed

    def act(self, view: DibsView) -> Move:
        dice = _dice(self._seed, len(view.history))
        return view.random_move(dice, lambda: dice.choice(self._things).name)


class RefereeBot:
    """Settles tied votes, with no opinions of its own."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge

    def act(self, view: DibsView) -> Reasoned:
        ruling = self._knowledge.ruling(view)
        return Reasoned(moves.Ballot(ruling.chance >= 0.5), _note(ruling.chance, ruling))
