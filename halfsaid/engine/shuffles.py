"""A game's only source of chance."""

import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

from halfsaid.engine.errors import RecordError
from halfsaid.languages.message import Message

_T = TypeVar("_T")


class Shuffles:
    """Shuffles when called, and keeps each order so that a replay can use it again.

    The seed alone would not do, since another version of Python may shuffle differently.
    """

    def __init__(self, seed: int, recorded: Iterable[Sequence[int]] = ()) -> None:
        self._rng = random.Random(seed)
        self.orders = [list(order) for order in recorded]
        self.used = 0

    def __call__(self, items: Sequence[_T]) -> list[_T]:
        # The numbers are drawn in a replay too, so that a resumed game goes on as it would have.
        keys = [self._rng.random() for _ in items]
        if self.used == len(self.orders):
            self.orders.append(sorted(range(len(items)), key=keys.__getitem__))
        elif sorted(self.orders[self.used]) != list(range(len(items))):
            raise RecordError(Message("record.shuffle", number=self.used + 1))
        self.used += 1
        return [items[place] for place in self.orders[self.used - 1]]
