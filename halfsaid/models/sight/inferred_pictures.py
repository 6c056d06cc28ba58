"""CLIP's answer to a clue, inferred from its answers to the bank.

CLIP would take many minutes over a deck's themes. And beside rich notes it has so small a say that
it is not worth loading for a new clue.
"""

from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from halfsaid.cards.bank import clue_key, load_bank
from halfsaid.models.arrays import Floats
from halfsaid.models.encoders.emoji_names import in_words
from halfsaid.models.encoders.meanings import Meanings
from halfsaid.models.runtime import cache
from halfsaid.models.sight.pictures import PictureSource
from halfsaid.models.similarity.clue_likeness import spelling_vectors
from halfsaid.progress import SILENT, Progress


class InferredPictures:
    """A ridge regression from a clue's meaning, or with no `reader` from its spelling."""

    def __init__(
        self,
        pictures: PictureSource,
        reader: Meanings | None,
        only: Iterable[str] | None,
        progress: Progress,
    ) -> None:
        """With `only`, CLIP reads all other clues itself."""
        self._pictures, self._reader = pictures, reader
        self._only = None if only is None else set(map(clue_key, only))
        self.infers_all = only is None
        bank = [in_words(clue.meaning) for clue in load_bank()]
        self.key = cache.key_of(pictures.key, reader and reader.key, bank)

        def build() -> cache.Arrays:
            pictures.meanings.encoder.embed(bank, progress, "Reading the clue bank")
            known = self._vectors(bank, progress)
            ridge = known.T @ known + np.eye(known.shape[1], dtype=np.float32)
            return {"weights": np.linalg.solve(ridge, known.T @ pictures.likeness(bank))}

        self._weights = cache.cached_arrays("inferred", self.key, build, progress)["weights"]

    def infers(self, text: str) -> bool:
        return self._only is None or clue_key(text) in self._only

    def likeness(self, texts: Sequence[str]) -> Floats:
        """As `PictureSource.likeness`."""
        likeness = np.empty((len(texts), self._weights.shape[1]), np.float32)
        is_inferred = np.array(list(map(self.infers, texts)))
        if inferred := list(compress(texts, is_inferred)):
            likeness[is_inferred] = self._vectors(inferred) @ self._weights
        if read := list(compress(texts, ~is_inferred)):
            likeness[~is_inferred] = self._pictures.likeness(read)
        return likeness

    def _vectors(self, texts: Sequence[str], progress: Progress = SILENT) -> Floats:
        if self._reader:
            return self._reader.of(texts, progress, "Reading the clue bank")
        return spelling_vectors(texts)
