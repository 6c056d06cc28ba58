"""Embeddings measured from the reference clues, so that no constant depends on an encoder."""

from collections.abc import Sequence

import numpy as np

from halfsaid.cards.bank import reference_clues
from halfsaid.models.arrays import Floats, batches, unit
from halfsaid.models.encoders.base import Encoder
from halfsaid.models.runtime import cache
from halfsaid.progress import SILENT, Progress

# How little to whiten. Chosen on people's rounds.
_SHRINKAGE = 8
_ROWS = 4096


class Meanings:
    """Damps the directions in which all clues vary, which say least about any one card."""

    def __init__(self, encoder: Encoder, progress: Progress) -> None:
        self.encoder = encoder
        self.key = cache.key_of(encoder.key, reference_clues(), _SHRINKAGE)

        def build() -> cache.Arrays:
            reference = encoder.embed(reference_clues(), progress, "Reading the reference clues")
            variances, axes = np.linalg.eigh(np.cov(reference.T))
            scales = np.sqrt(np.maximum(variances, 0) + _SHRINKAGE * variances.mean() + 1e-12)
            # Rotated back, since the axes themselves differ from one machine to the next.
            whiten = ((axes / scales) @ axes.T).astype(np.float32)
            return {"centre": reference.mean(axis=0), "whiten": whiten}

        self._arrays = cache.cached_arrays("meanings", self.key, build, progress)
        self.width = len(self._arrays["centre"])

    def of(
        self, texts: Sequence[str], progress: Progress = SILENT, task: str = "Reading"
    ) -> Floats:
        vectors = self.encoder.embed(texts, progress, task)
        # In place, since a large memory's texts fill half a gigabyte.
        for some in (vectors[rows] for rows in batches(len(vectors), _ROWS)):
            some[:] = unit((some - self._arrays["centre"]) @ self._arrays["whiten"])
        return vectors


def standard(reference_scores: Floats) -> Floats:
    """Each card's mean and spread over the reference clues, for `standardised`."""
    return np.stack([reference_scores.mean(axis=0), np.maximum(reference_scores.std(axis=0), 1e-6)])


def standardised(scores: Floats, norms: Floats) -> Floats:
    """No card then attracts every clue."""
    return np.asarray((scores - norms[0]) / norms[1], np.float32)
