"""Decides which bot sits where in each game of a tournament, and with which seed.

It all follows from the game's number, so games can be played in any order. A deal is one shuffle of
the cards. It is played once for each side (a player, or a team), with the bots moved round by one
each time, so that all get the same luck.
"""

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
    """Games and deals are numbered from 0, and the games of a deal are consecutive."""

    rules: Rules
    bots: tuple[str, ...]
    seed: int

    @property
    def rotations(self) -> int:
        """How many games a deal has."""
        return len(self.rules.sides)

    @functools.cached_property
    def names(self) -> tuple[str, ...]:
        """The distinct bots. A name given twice has more seats, but one row of results."""
        return tuple(dict.fromkeys(self.bots))

    @functools.cached_property
    def models(self) -> tuple[str, ...]:
        """The names that are language or vision models."""
        return tuple(filter(model_named, self.names))

    @property
    def cycle(self) -> int:
        """After each so many deals, every entry in `bots` has had the spare sides equally often."""
        count = len(self.bots)
        spare = self.rotations % count
        groups = math.comb(count, spare)
        return groups if groups <= _MOST_LINEUPS else count // math.gcd(count, spare)

    @property
    def referee_votes(self) -> bool:
        """Whether the referee casts every seat's ballots, as it must where the teams are unequal.

        The larger team would otherwise win every vote, just by voting for itself.
        """
        return self.rules.kind.has_referee and self.rules.players % 2 == 1

    def lineup(self, deal: int) -> list[str]:
        """A bot for each side, in the deal's first game."""
        count = len(self.bots)
        each, spare = divmod(self.rotations, count)
        # Every bot gets `each` sides, and the bots take turns at the `spare` ones.
        chosen = [*range(count)] * each + self._choose(spare, deal)
        # Rotation keeps neighbours together, so every deal after the first mixes them anew.
        order = self._shuffled(len(chosen), "order", deal) if deal else range(len(chosen))
        return [self.bots[chosen[at]] for at in order]

    def best_win_rate(self, name: str) -> float:
        """The highest win rate possible: a bot that always holds two sides wins on half at most."""
        each, spare = divmod(self.rotations, len(self.bots))
        entries = self.bots.count(name)
        fewest = each * entries + max(0, spare - (len(self.bots) - entries))
        return 1 / max(1, fewest)

    def seating(self, game: int) -> list[tuple[str, int]]:
        """For each seat, a bot and its seed. Within a deal, the seed moves round with the bot."""
        deal, turn = divmod(game, self.rotations)
        lineup, seats = self.lineup(deal), []
        for seat in range(self.rules.players):
            member, side = divmod(seat, self.rotations)
            place = (side - turn) % self.rotations
            seats.append((lineup[place], derive_seed(self.seed, "bot", deal, place, member)))
        return seats

    def _choose(self, size: int, deal: int) -> list[int]:
        """The indices of the `size` bots that get a spare side in this deal."""
        count = len(self.bots)
        if math.comb(count, size) <= _MOST_LINEUPS:
            groups = _every_group(count, size)
            return list(groups[deal % len(groups)])
        # There are too many groups to visit them all. So the deals go round a shuffled ring of the
        # bots until all have played equally often, and then the ring is shuffled anew.
        block, step = divmod(deal, count // math.gcd(count, size))
        ring = self._shuffled(count, "ring", block)
        return [ring[(step * size + at) % count] for at in range(size)]

    def _shuffled(self, count: int, *about: object) -> list[int]:
        """Shuffles `range(count)` by a hash, as `random.shuffle` may differ between Pythons."""
        keys = hashlib.shake_128(repr((self.seed, *about)).encode()).digest(8 * count)
        return sorted(range(count), key=lambda at: keys[8 * at : 8 * at + 8])


@functools.cache
def _every_group(count: int, size: int) -> list[tuple[int, ...]]:
    """Every group of `size` bots out of `count`, in an order that is nearly even if cut short.

    Each next group is the one whose bots have played least, and then have met each other least.
    """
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
