"""Finds *twins*: clues or pictures whose vectors are nearly the same.

faiss runs in a process of its own, since its OpenMP runtime and torch's crash together on macOS.
"""

import io
import subprocess
import sys
from pathlib import Path

import numpy as np

from halfsaid.cards.decks import Card, Deck
from halfsaid.errors import HalfsaidError
from halfsaid.models.arrays import Floats, Ints

_MOST_TWINS = 12


def find_twins(vectors: Floats, least_cosine: float) -> Ints:
    """For each unit vector, the rows of others that are at least so near, padded with -1."""
    question = io.BytesIO()
    np.save(question, vectors.astype(np.float32, copy=False))
    script = Path(__file__).with_name("faiss_search.py")
    # Without -P, the modules beside the script would shadow libraries of the same names.
    command = [sys.executable, "-P", str(script), str(_MOST_TWINS + 1), str(least_cosine)]
    answer = subprocess.run(command, input=question.getbuffer(), capture_output=True, check=False)
    if answer.returncode:
        cause = answer.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise HalfsaidError(f"The faiss search failed: {cause or f'exit {answer.returncode}'}")
    twins: Ints = np.load(io.BytesIO(answer.stdout))
    return twins


def twin_pictures(deck: Deck) -> list[tuple[Card, Card]]:
    """The pairs of cards that show the same picture, such as a copy or a resized one."""
    from halfsaid.cards.pictures import SAME_PICTURE, thumbprint

    if len(deck) < 2:
        return []
    twins = find_twins(np.stack([thumbprint(card.path) for card in deck]), SAME_PICTURE)
    pairs = {(min(a, b), max(a, b)) for a, row in enumerate(twins.tolist()) for b in row if b >= 0}
    return [(deck.cards[first], deck.cards[second]) for first, second in sorted(pairs)]
