"""Texts as unit vectors, on one scale whichever encoder reads them.

An encoder's vectors are centred and partly whitened against the *reference clues*, a fixed list of
ordinary ones. So no constant elsewhere depends on the encoder.
"""

from collections.abc import Sequence

import numpy as np

from halfsaid.cards.bank import reference_clues
from halfsaid.languages.message import Message
from halfsaid.models.arrays import Floats, batches, unit
from halfsaid.models.encoders.base import Encoder
from halfsaid.models.runtime import cache
from halfsaid.progress import SILENT, Progress

# This many times the mean variance is added to each direction's, so that whitening is mild. It was
# chosen on people's rounds.
_SHRINKAGE = 8
_ROWS_AT_ONCE = 4096
_LEAST_SPREAD = 1e-6


class Meanings:
    """Damps the directions in which all clues vary, which say least about any one card."""

    def __init__(self, encoder: Encoder, progress: Progress) -> None:
        self.encoder = encoder
        self.key = cache.key_of(encoder.key, reference_clues(), _SHRINKAGE)

        def build() -> cache.Arrays:
            reference = encoder.embed(
                reference_clues(), progress, Message("model.reading_reference")
            )
            return {"centre": reference.mean(axis=0), "whiten": whitening(reference, _SHRINKAGE)}

        self._arrays = cache.cached_arrays("meanings", self.key, build, progress)
        self.width = len(self._arrays["centre"])

    def of(
        self, texts: Sequence[str], progress: Progress = SILENT, task: str = "Reading"
    ) -> Floats:
        vectors = self.encoder.embed(texts, progress, task)
        # This works in place, since the texts of many rounds can fill half a gigabyte.
        for some in (vectors[rows] for rows in batches(len(vectors), _ROWS_AT_ONCE)):
            some[:] = unit((some - self._arrays["centre"]) @ self._arrays["whiten"])
        return vectors


def whitening(vectors: Floats, shrinkage: float) -> Floats:
    """A matrix that damps the directions in which these vary most. Shrinkage makes it milder."""
    variances, axes = np.linalg.eigh(np.cov(vectors.T))
    scales = np.sqrt(np.maximum(variances, 0) + shrinkage * variances.mean() + 1e-12)
    # The result is rotated back, since the axes differ from one machine to the next.
    return np.asarray((axes / scales) @ axes.T, np.float32)


def mean_and_spread(reference_scores: Floats) -> tuple[Floats, Floats]:
    """The mean and standard deviation of each card's scores, given as reference clues by cards."""
    return reference_scores.mean(axis=0), np.maximum(reference_scores.std(axis=0), _LEAST_SPREAD)


def standardised(scores: Floats, mean: Floats, spread: Floats) -> Floats:
    """Scores in each card's own standard deviations, so that no card attracts every clue."""
    return np.asarray((scores - mean) / spread, np.float32)
