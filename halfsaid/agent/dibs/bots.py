"""The Dibs bots. Each move follows from the view and the seed alone."""

import math
import random
import zlib
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from halfsaid.agent.dibs import call_values
from halfsaid.agent.dibs.knowledge import Knowledge
from halfsaid.agent.dibs.reasons import reason, reply
from halfsaid.engine import DibsView, Move, Reasoned, moves
from halfsaid.models.arrays import Floats, Ints
from halfsaid.models.dibs.referee import Ruling
from halfsaid.models.dibs.regression import sigmoid
from halfsaid.models.dibs.weighing_reasons import Finding


class Level(NamedTuple):
    # The share of the table that the bot knows, and how many of those come to mind in a turn.
    knows: float
    recalls: int
    # The most calls that it makes in a turn, unless one more would win.
    calls: int
    # The weight of the other team's lines against its own.
    blocking: float
    # How often it ends a turn with a call that it doubts itself.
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

_HOPELESS = 0.15
_DOUBTFUL = 0.45
# A challenger who is less sure than this lets an insistent representative have it.
_SURELY_NOT = 0.4
# How much better a built-in thing must be to be named before one of the user's.
_OWN_FAVOUR = 1.6
# In events: sixteen calls, each taken to the referee.
_LONGEST_TURN = 120
_NORMAL = NormalDist()

_Note = dict[str, float | str | list[str]]


def _stands(chances: Floats) -> Floats:
    """The chance that a call goes unchallenged or wins its vote."""
    return sigmoid(10 * (chances - 0.47)) * (chances > 0)


def best_things(
    knowledge: Knowledge, view: DibsView, rows: Ints, blocking: float, count: int
) -> list[str]:
    """For the representative's team."""
    stands = _stands(knowledge.on_board(rows, view.board))
    worths = call_values.turn_worths(view.board, view.representative % 2, blocking, stands)
    worths *= np.where(rows < knowledge.own_things, _OWN_FAVOUR, 1)
    best = rows[np.argsort(-worths, kind="stable")[:count]]
    return [knowledge.things[row].name for row in best]


def unnamed(knowledge: Knowledge, view: DibsView) -> Ints:
    return np.delete(np.arange(len(knowledge.things)), knowledge.ruled_out(view.named))


def _dice(seed: int, *about: object) -> random.Random:
    return random.Random(repr((seed, *about)))


def _called(view: DibsView) -> tuple[str, str]:
    assert view.thing and view.call
    return view.thing, view.board[view.call.space].category or ""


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
        self._entropy = _dice(seed).getrandbits(64)
        self._known = np.random.default_rng(self._entropy).random(len(knowledge.things))
        self._known[: knowledge.own_things] = 0
        self._known[knowledge.rows(heard)] = 1

    def act(self, view: DibsView) -> Move | Reasoned:
        move, note = self._decide(view)
        return Reasoned(move, note) if self._explain and note else move

    def _decide(self, view: DibsView) -> tuple[Move, _Note | None]:
        team = view.representative % 2
        if view.phase == "name":
            return self._name(view), None
        if view.phase == "call":
            return self._call(view)
        if view.phase == "penalty":
            space = call_values.best_removal(view.board, team, view.removable_spaces)
            return moves.Remove(space), None
        assert view.call
        if view.phase == "lock":
            # It always pays: even the lock that blocks the last line leaves eight each, a draw.
            return moves.Lock(), None
        return self._weigh(view)

    def _weigh(self, view: DibsView) -> tuple[Move, _Note]:
        assert view.call
        ruling = self._knowledge.ruling(view)
        finding, sway, pull, _ = ruling.hearing
        credulity = self._level.gullibility * (pull - sway) if pull > max(sway, 0) else 0
        belief = self._belief(*_called(view), ruling.chance, credulity)
        note = _note(belief, ruling)
        if view.phase == "defend":
            return moves.Insist() if belief >= 0.5 else moves.Withdraw(), note
        if view.phase == "ballot":
            return moves.Ballot(belief >= 0.5), note
        bar = _DOUBTFUL if view.phase == "answer" else _SURELY_NOT
        # With the game at stake, any doubt at all is worth a vote.
        if call_values.would_win(view.board, view.representative % 2, view.call.space):
            bar = 0.5
        accepts = belief >= bar
        if finding == Finding.UNHEARD:
            return moves.Accept() if accepts else moves.Challenge(), note
        is_taken_in = accepts and self._belief(*_called(view), ruling.chance) < bar
        dice = _dice(self._seed, len(view.history))
        words = reply(finding, accepts=accepts, is_taken_in=is_taken_in, rng=dice)
        # A reason is answered once, unless something has been added to it.
        if view.phase == "press" and view.history and not view.history[-1].reason:
            words = ""
        return moves.Accept(words) if accepts else moves.Challenge(words), note

    def _belief(self, thing: str, category: str, chance: float, credulity: float = 0) -> float:
        """The referee's chance, moved by an opinion that stays the same all game."""
        if chance in (0, 1):
            return chance
        draw = zlib.crc32(repr((thing, self._entropy, category)).encode("utf-8", "replace"))
        # A CRC is linear, so unmixed it would tie two bots' opinions together.
        uniform = ((draw * (self._entropy | 1)) % 2**64 >> 32) / 2**32
        opinion = self._level.quirk * _NORMAL.inv_cdf(0.005 + 0.99 * uniform)
        return 1 / (1 + (1 / chance - 1) * math.exp(-opinion - credulity))

    def _name(self, view: DibsView) -> Move:
        rows = unnamed(self._knowledge, view)
        known = rows[self._known[rows] < self._level.knows]
        rows = np.random.default_rng([self._entropy, view.turn]).permutation(
            known if len(known) else rows
        )
        # As many of the user's things come to mind as of the others.
        own = rows < self._knowledge.own_things
        rows = np.concatenate([part[: self._level.recalls] for part in (rows[own], rows[~own])])
        best = best_things(self._knowledge, view, rows, self._level.blocking, 1)
        return moves.Name(best[0]) if best else moves.Stop()

    def _call(self, view: DibsView) -> tuple[Move, _Note | None]:
        assert view.thing
        team = view.representative % 2
        beliefs = np.zeros(len(view.board))
        for at in view.callable_spaces:
            pair = view.thing, view.board[at].category or ""
            beliefs[at] = self._belief(*pair, self._knowledge.belief(*pair))
        order = call_values.call_order(view.board, team, self._level.blocking, _stands(beliefs))
        # A stretch comes last, when withdrawing it costs nothing.
        cheeky = _dice(self._seed, view.turn).random() < self._level.cheek
        calls = [at for at in order if beliefs[at] >= 0.5] or [
            at
            for at in order
            if beliefs[at] >= _HOPELESS and (cheeky or call_values.would_win(view.board, team, at))
        ]
        made = sum(e.kind == "call" and e.turn == view.turn for e in view.history[-_LONGEST_TURN:])
        if made >= self._level.calls:
            calls = [at for at in calls if call_values.would_win(view.board, team, at)]
        if not calls:
            return moves.Stop(), None
        at, belief = calls[0], float(beliefs[calls[0]])
        lines = self._knowledge.reasons.get(view.board[at].category or "", ())
        dice = _dice(self._seed, view.turn, at)
        words = reason(lines, self._knowledge.phrase(view.thing), belief, dice)
        return moves.Call(at, words), _note(belief)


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
