"""Tells "plainly not" from "nobody thought of it" in the Dibs facts. Needs no model.

The *Dibs facts* are a table of things by categories, in which most pairs are a no only for want of
a yes. A *way* is one usual manner of fitting a category. It names things that fit so, and kinds of
thing that might. A *near miss* looks as if it might fit, and plainly does not.
"""

import functools
from collections.abc import Mapping

import numpy as np

from halfsaid.cards.dibs_ways import Kind, Way, near_misses, ways
from halfsaid.models.arrays import Floats


class Ways:
    def __init__(self, rows: Mapping[str, int], columns: Mapping[str, int]) -> None:
        """Both are by id."""
        self._rows, self._columns = rows, columns
        # The ways of each column's category.
        self.of: list[list[Way]] = [[] for _ in columns]
        for way in ways():
            self.of[self._columns[way.category]].append(way)

    @functools.cached_property
    def _by_pair(self) -> dict[tuple[int, int], Way]:
        # Where several ways name a thing, the first is the most usual.
        return {
            (self._rows[thing], self._columns[way.category]): way
            for way in reversed(ways())
            for thing in way.things
        }

    @functools.cached_property
    def named(self) -> np.typing.NDArray[np.bool_]:
        """Whether a way names the thing, as a table of things by categories."""
        named = np.zeros((len(self._rows), len(self._columns)), bool)
        named[tuple(zip(*self._by_pair, strict=True))] = True
        return named

    def naming(self, row: int | None, column: int) -> Way | None:
        """The way in which this thing is known to fit this category, if there is one."""
        return None if row is None else self._by_pair.get((row, column))

    def is_near_miss(self, row: int | None, column: int) -> bool:
        things = near_misses().get(self.of[column][0].category, ())
        return any(self._rows[thing] == row for thing in things)

    def open_to(self, of_thing: Floats, column: int) -> list[Way]:
        """The ways in which a thing might fit, by its chances for all the categories."""
        return [w for w in self.of[column] if any(self.is_of(kind, of_thing) for kind in w.kinds)]

    def is_of(self, kind: Kind, of_thing: Floats) -> bool:
        at = self._columns
        fits = all(of_thing[at[category]] >= 0.5 for category in kind.fits)
        return fits and all(of_thing[at[category]] < 0.5 for category in kind.misses)
