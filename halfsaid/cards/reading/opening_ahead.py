"""Decodes pictures in the background, ahead of whatever works through them."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PIL import Image

from halfsaid.cards.pictures import open_picture
from halfsaid.cards.reading.file_kinds import THREADS

# This covers an ordinary deck, and bounds the RAM for a large one.
_MOST_AHEAD = 96


def open_ahead(paths: Sequence[Path], longest: int) -> Iterator[Image.Image]:
    """The pictures, in order. The work begins at once, before the first is asked for."""
    pool = ThreadPoolExecutor(THREADS)
    coming = deque(pool.submit(open_picture, path, longest) for path in paths[:_MOST_AHEAD])

    def in_order() -> Iterator[Image.Image]:
        try:
            for path in paths[_MOST_AHEAD:]:
                coming.append(pool.submit(open_picture, path, longest))
                yield coming.popleft().result()
            while coming:
                yield coming.popleft().result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    return in_order()
