"""Finding one picture that is saved under one name in two formats."""

import contextlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from halfsaid.cards.card_and_deck import Card
from halfsaid.cards.reading.file_kinds import THREADS
from halfsaid.errors import HalfsaidError
from halfsaid.home import cache_dir
from halfsaid.languages.message import Message
from halfsaid.progress import Progress

# Stricter than for near-duplicates, since one of the two is left out.
_SAME_LOOK = 0.98

_Look = NDArray[np.float32]


def conversions_among(
    namesakes: Sequence[Sequence[Card]], progress: Progress
) -> Iterator[tuple[Card, Card]]:
    """Within each set of namesakes, the pairs that look the same."""
    looks = _looks([card for some in namesakes for card in some], progress)
    for some in namesakes:
        seen = [card for card in some if card.digest in looks]
        vectors = np.array([looks[card.digest] for card in seen], ndmin=2)
        for first, second in np.argwhere(np.triu(vectors @ vectors.T >= _SAME_LOOK, 1)):
            if seen[first].path.suffix != seen[second].path.suffix:
                yield seen[first], seen[second]


def _looks(cards: Sequence[Card], progress: Progress) -> dict[str, _Look]:
    """By digest. They are remembered, so that later loads decode nothing."""
    folder = cache_dir() / "thumbprints-1"
    looks = {}
    for card in cards:
        with contextlib.suppress(OSError, ValueError, EOFError):
            looks[card.digest] = np.load(folder / f"{card.digest}.npy")
    if not (new := [card for card in cards if card.digest not in looks]):
        return looks
    from halfsaid.cards.pictures import thumbprint

    def look_at(card: Card) -> None:
        # A picture that will not open matches none, and a lost cache only costs time.
        with contextlib.suppress(HalfsaidError, OSError):
            looks[card.digest] = thumbprint(card.path)
            folder.mkdir(parents=True, exist_ok=True)
            np.save(folder / f"{card.digest}.npy", looks[card.digest])

    with ThreadPoolExecutor(THREADS) as pool:
        for done, _ in enumerate(pool.map(look_at, new), 1):
            progress.step(Message("deck.comparing"), done, len(new))
    return looks
