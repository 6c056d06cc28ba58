"""Tells a rare word from a made-up one, by its letters and by what the encoder makes of it.

The Dibs referee uses this to refuse a named thing that is nonsense.
"""

import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from string import ascii_lowercase

import numpy as np

from halfsaid.models.arrays import Floats
from halfsaid.models.dibs.reading.spelling import Speller
from halfsaid.models.dibs.regression import Learner, kernel
from halfsaid.progress import SILENT, Progress

# Made-up words are built of syllables: a start, a vowel and an end.
_ONSETS = "b bl br d dr f fl fr g gl gr j k kl m n p pl qu sk sn spl sw t thr v w wr x y z zh"
_VOWELS = "a e i o u u oo ar or ur"
_CODAS = "b bb bble f ff g gle k le m mp n nk nt p rp sh t v x z zz zzle"
_EXAMPLES = 600
# Made-up words score about -1 and real ones about 1. A doubtful word is let through.
_LEAST_SENSE = -0.1
_RIDGE = 0.3
# Added to the counts of three letters and of their first two, so that none is impossible.
_TRIPLE_SMOOTHING = 0.05
_PAIR_SMOOTHING = 2


class NonsenseDetector:
    """Learns from rare real words, labelled 1, and words that it makes up, labelled -1."""

    def __init__(self, speller: Speller, learner: Learner, progress: Progress) -> None:
        self._learner = learner
        self._triples = Counter(t for word in speller.words for t in _triples(word))
        self._pairs = Counter(t[:2] for t in self._triples.elements())
        real, invented = examples(speller)
        made_up = [word for word in invented if not speller.knows(word)]
        self._vectors = learner.embed(real + made_up, progress)
        sense = np.repeat([1.0, -1.0], [len(real), len(made_up)])
        inverse = np.linalg.inv(kernel(self._vectors, self._vectors) + _RIDGE * np.eye(len(sense)))
        self._weights = inverse @ sense
        # Each word is scored as if it had been left out, or the encoder would be trusted too far.
        left_out = sense - self._weights / np.diag(inverse)
        signs = self._signs(real + made_up, left_out)
        self._mix = np.linalg.lstsq(signs, sense)[0]

    def _signs(self, words: Sequence[str], by_encoder: Floats) -> Floats:
        """A row for each word: how real it seems to the encoder and by its letters, and a 1."""
        by_letters = [np.mean(list(map(self._log_chance, _triples(word)))) for word in words]
        return np.column_stack([by_encoder, by_letters, np.ones(len(words))])

    def _log_chance(self, triple: str) -> float:
        """The log chance that a triple's last letter follows its first two, in real words."""
        seen, seen_start = self._triples[triple], self._pairs[triple[:2]]
        return math.log((seen + _TRIPLE_SMOOTHING) / (seen_start + _PAIR_SMOOTHING))

    def is_made_up(self, word: str) -> bool:
        vector = self._learner.embed([word], SILENT)
        signs = self._signs([word], kernel(vector, self._vectors) @ self._weights)
        return bool((signs @ self._mix)[0] < _LEAST_SENSE)


def examples(speller: Speller) -> tuple[list[str], list[str]]:
    """Rare real words, and invented ones, of which a few may happen to be real."""
    real = sorted(word for word in speller.words - speller.common if word.isalpha())
    return real[:: 1 + len(real) // (2 * _EXAMPLES)], list(_made_up(speller.keyboard))


def _triples(word: str) -> Iterable[str]:
    padded = f"^^{word}$"
    return [padded[at : at + 3] for at in range(len(word) + 1)]


def _made_up(keyboard: Sequence[str]) -> Iterator[str]:
    """Make up words: a sixth of random letters, a sixth from one row of keys, most of syllables."""
    rng = random.Random(0)

    def pick(options: Sequence[str]) -> str:
        # Of the generator's methods, only this one is promised to stay the same.
        return options[int(rng.random() * len(options))]

    for number in range(_EXAMPLES):
        length = 4 + number % 7
        if number % 6 == 0:
            yield "".join(pick(ascii_lowercase) for _ in range(length))
        elif number % 6 == 1:
            row = pick(keyboard)
            yield "".join(pick(row) for _ in range(length))
        elif number % 24 == 2:
            # A finger run along the keys.
            yield (pick(keyboard) + pick(keyboard))[number % 5 :][:length]
        else:
            parts = [_ONSETS, _VOWELS, _CODAS] * 2
            yield "".join(pick(part.split()) for part in parts[: 3 if length < 6 else 6])
