"""Telling the user what an import has left out, and where to look for it."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from halfsaid.cards.importing.frames import Frame

_MM_TO_A_POINT = 25.4 / 72


def listed(numbers: Sequence[int]) -> str:
    """Rising numbers, as in `1, 3-5`."""
    spans = []
    for _, run in itertools.groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        first, *rest = (number for _, number in run)
        spans.append(f"{first}-{rest[-1]}" if rest else str(first))
    return ", ".join(spans)


def blank_cells(numbers: Sequence[int], count: int) -> str:
    return f"blank {_numbered('cell', numbers)} of {count}, counting along the rows"


def printing(sides: Sequence[str]) -> str:
    return f"a title, logo or banner {' and '.join(sides)} the cards"


def stray_picture(kind: str, frame: Frame, page: Frame) -> str:
    level = frame.levelled()
    size = f"{level.width * _MM_TO_A_POINT:.0f} by {level.height * _MM_TO_A_POINT:.0f} mm"
    across = ("left", "centre", "right")[min(int(3 * frame.centre.real / page.width), 2)]
    down = ("top", "middle", "bottom")[min(int(3 * frame.centre.imag / page.height), 2)]
    return f"{kind} of {size} ({down} {across})"


def by_page(things: Mapping[int, Sequence[str]]) -> Iterator[str]:
    """Lines for what each page has lost. What many pages have lost alike is told once."""
    pages = defaultdict(list)
    for number, own in things.items():
        for thing, times in Counter(own).items():
            pages[f"{thing}, {times} times" if times > 1 else thing].append(number)
    together = defaultdict(list)
    for thing, numbers in pages.items():
        together[_numbered("page", numbers)].append(thing)
    for where, lost in together.items():
        yield f"Left out of {where}: {'; '.join(lost)}."


def _numbered(noun: str, numbers: Sequence[int]) -> str:
    return f"{noun}{'s' if len(numbers) > 1 else ''} {listed(numbers)}"
