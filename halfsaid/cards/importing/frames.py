"""Rectangles that may be tilted. A point is x + yj, in points from a page's top left corner."""

import cmath
import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

QUARTER_TURN = math.pi / 2
_SLIGHT_ANGLE = math.radians(0.5)
# Sides or shapes that differ by less than this are the same.
_NEARLY = 1.12
_STEPS = np.linspace(-0.45, 0.45, 10)


class Frame(NamedTuple):
    centre: complex
    width: float
    height: float
    # Clockwise, in radians.
    angle: float = 0

    @classmethod
    def around(cls, points: Sequence[complex], angle: float = 0) -> Self:
        turn = cmath.rect(1, angle)
        level = np.array(points) / turn
        low = complex(level.real.min(), level.imag.min())
        size = complex(level.real.max(), level.imag.max()) - low
        return cls((low + size / 2) * turn, size.real, size.imag, angle)

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def sides(self) -> tuple[float, float]:
        """The short one, and the long one."""
        return min(self.width, self.height), max(self.width, self.height)

    @property
    def is_tilted(self) -> bool:
        return abs(math.remainder(self.angle, QUARTER_TURN)) > _SLIGHT_ANGLE

    def levelled(self) -> "Frame":
        """The same rectangle, with the side that is nearest the page's top as its top."""
        quarters = round(self.angle / QUARTER_TURN)
        size = (self.height, self.width) if quarters % 2 else (self.width, self.height)
        return Frame(self.centre, *size, self.angle - quarters * QUARTER_TURN)

    def cropped(self, outline: Sequence[complex]) -> "Frame":
        """To what shows through an outline. A photo may be tilted behind a level one."""
        turn, window = cmath.rect(1, self.angle), Frame.around(outline, self.angle)
        offset = (window.centre - self.centre) / turn
        x, width = _shared(self.width, window.width, offset.real)
        y, height = _shared(self.height, window.height, offset.imag)
        shown = Frame(self.centre + complex(x, y) * turn, width, height, self.angle)
        level = Frame.around(outline)
        if self.is_tilted and level.area < shown.area and self.covers(level) == 1:
            return level
        return shown

    def covers(self, other: "Frame") -> float:
        """The share of the other that lies within this one."""
        reach = (self.width + self.height + other.width + other.height) / 2
        if abs(other.centre - self.centre) > reach:
            return 0
        spots = np.add.outer(_STEPS * other.width, _STEPS * other.height * 1j)
        on_page = other.centre + spots * cmath.rect(1, other.angle)
        own = (on_page - self.centre) / cmath.rect(1, self.angle)
        return float(np.mean((abs(own.real) < self.width / 2) & (abs(own.imag) < self.height / 2)))

    def is_parallel_to(self, other: "Frame") -> bool:
        return not self._replace(angle=self.angle - other.angle).is_tilted

    def is_sized_like(self, other: "Frame") -> bool:
        """Whichever way up they are."""
        return all(map(_nearly, self.sides, other.sides))

    def is_scaled_like(self, other: "Frame") -> bool:
        """Whether they have a side or their shape in common, as photos on one page do."""
        (short, long), (other_short, other_long) = self.sides, other.sides
        has_side = any(_nearly(own, side) for own in self.sides for side in other.sides)
        return has_side or _nearly(long / short, other_long / other_short)


def _shared(length: float, other: float, offset: float) -> tuple[float, float]:
    """The middle and length of the overlap of two spans, one about 0 and one about `offset`."""
    start, end = max(-length / 2, offset - other / 2), min(length / 2, offset + other / 2)
    return (start + end) / 2, max(end - start, 0)


def _nearly(one: float, other: float) -> bool:
    return max(one, other) <= _NEARLY * min(one, other)
