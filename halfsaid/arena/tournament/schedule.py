"""Who sits where, and with which seed. It all follows from a game's number."""

import functools
import hashlib
import itertools
import math
from collections import Counter
from dataclasses import dataclass

from halfsaid.agent.llm.bot_names import model_named
from halfsaid.engine import Rules
from halfsaid.seeds import derive_seed

_MOST_LINEUPS = 500


@dataclass(frozen=True)
class Schedule:
    """Games and deals are numbered from 0. A deal is played once for each side."""

    rules: Rules
    bots: tuple[str, ...]
    seed: int

    @property
    def rotations(self) -> int:
        return len(self.rules.sides)

    @functools.cached_property
    def names(self) -> tuple[str, ...]:
        """A name given twice has more seats, and one row of results."""
        return tuple(dict.fromkeys(self.bots))

    @functools.cached_property
    def models(self) -> tuple[str, ...]:
        """The names that are language or vision models."""
        return tuple(filter(model_named, self.names))

    def lineup(self, deal: int) -> list[str]:
        """A bot for each side, in the deal's first game."""
        count = len(self.bots)
        each, spare = divmod(self.rotations, count)
        chosen = [*range(count)] * each + self._choose(spare, deal)
        # Rotation keeps neighbours together, so every deal after the first mixes them anew.
        order = self._shuffled(len(chosen), "order", deal) if deal else range(len(chosen))
        return [self.bots[chosen[at]] for at in order]

    def best_win_rate(self, name: str) -> float:
        """A game has one win to share, so a bot that holds two sides wins on half at most."""
        each, spare = divmod(self.rotations, len(self.bots))
        entries = self.bots.count(name)
        fewest = each * entries + max(0, spare - (len(self.bots) - entries))
        return 1 / max(1, fewest)

    def seating(self, game: int) -> list[tuple[str, int]]:
        """For each seat, a bot and its seed. A bot keeps its tastes as it moves round."""
        deal, turn = divmod(game, self.rotations)
        lineup, seats = self.lineup(deal), []
        for seat in range(self.rules.players):
            member, side = divmod(seat, self.rotations)
            place = (side - turn) % self.rotations
            seats.append((lineup[place], derive_seed(self.seed, "bot", deal, place, member)))
        return seats

    def _choose(self, size: int, deal: int) -> list[int]:
        count = len(self.bots)
        if math.comb(count, size) <= _MOST_LINEUPS:
            groups = _every_group(count, size)
            return list(groups[deal % len(groups)])
        # Too many to visit: go round a shuffled ring until all have played equally often.
        block, step = divmod(deal, count // math.gcd(count, size))
        ring = self._shuffled(count, "ring", block)
        return [ring[(step * size + at) % count] for at in range(size)]

    def _shuffled(self, count: int, *about: object) -> list[int]:
        """Not `random.shuffle`, which may change with Python's version."""
        keys = hashlib.shake_128(repr((self.seed, *about)).encode()).digest(8 * count)
        return sorted(range(count), key=lambda at: keys[8 * at : 8 * at + 8])


@functools.cache
def _every_group(count: int, size: int) -> list[tuple[int, ...]]:
    """Each once, in an order that is nearly even wherever it is cut short."""
    groups = itertools.combinations(range(count), size)
    pairs = {group: list(itertools.combinations(group, 2)) for group in groups}
    played: Counter[int] = Counter()
    met: Counter[tuple[int, int]] = Counter()
    order = []
    while pairs:
        loads = {group: sum(played[bot] for bot in group) for group in pairs}
        least = min(loads.values())
        rested = (group for group, load in loads.items() if load == least)
        group = min(rested, key=lambda group: sum(met[pair] for pair in pairs[group]))
        played.update(group)
        met.update(pairs.pop(group))
        order.append(group)
    return order
