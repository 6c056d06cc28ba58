"""How like each picture CLIP would find a clue, inferred from what it finds of the bank's clues.

CLIP would take many minutes over all that bots can say of a deck. And beside rich notes it has so
small a say that it is not worth loading for a new clue.

CLIP is the model that compares texts with pictures. The *bank* is the built-in list of clues, and
*themes* are those in a deck's written notes. `meanings` gives a sentence encoder's vectors.
"""

from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from halfsaid.cards.bank import clue_key, load_bank, reference_clues
from halfsaid.cards.lexicon import load_lexicon
from halfsaid.languages.message import Message
from halfsaid.models.arrays import Floats
from halfsaid.models.encoders.base import Encoder
from halfsaid.models.encoders.clip_files import LARGE_CLIP
from halfsaid.models.encoders.emoji_names import in_words
from halfsaid.models.encoders.meanings import Meanings
from halfsaid.models.runtime import cache
from halfsaid.models.sight.pictures import PictureSource
from halfsaid.models.similarity.clue_likeness import spelling_vectors
from halfsaid.progress import SILENT, Progress


def read_by(clip: Encoder) -> list[str]:
    """The texts that CLIP itself reads, and from which its answers to others are inferred."""
    if clip.name == LARGE_CLIP:
        # It would take an hour over the bank.
        return [*reference_clues(), *(motif.name for motif in load_lexicon())]
    return [in_words(clue.meaning) for clue in load_bank()]


class InferredPictures:
    """A ridge regression to CLIP's answers from a clue's meaning, or else from its spelling."""

    def __init__(
        self,
        pictures: PictureSource,
        meanings: Meanings | None,
        only: Iterable[str] | None,
        progress: Progress,
    ) -> None:
        """With `only`, CLIP itself reads all other clues, and those whose vectors are shipped."""
        self._pictures, self._meanings = pictures, meanings
        self._clip = clip = pictures.meanings.encoder
        bank = read_by(clip)
        self.infers_all = only is None
        self._only, self._read = set(map(clue_key, only or ())), set(bank)
        self.key = cache.key_of(pictures.key, meanings and meanings.key, bank)

        def build() -> cache.Arrays:
            clip.embed(bank, progress, Message("sight.reading_bank"))
            inputs, answers = self._vectors(bank, progress), pictures.likeness(bank)
            ridge = np.eye(inputs.shape[1], dtype=np.float32)
            return {"weights": np.linalg.solve(inputs.T @ inputs + ridge, inputs.T @ answers)}

        self._weights = cache.cached_arrays("inferred", self.key, build, progress)["weights"]

    def infers(self, texts: Sequence[str]) -> NDArray[np.bool]:
        """For each text, whether CLIP is spared reading it."""
        if self.infers_all:
            return np.ones(len(texts), bool)
        may_infer = [text not in self._read and clue_key(text) in self._only for text in texts]
        return np.logical_and(may_infer, ~self._clip.are_shipped(texts))

    def likeness(self, texts: Sequence[str]) -> Floats:
        """Clues by cards, in standard deviations from each card's usual likeness."""
        likeness = np.empty((len(texts), self._weights.shape[1]), np.float32)
        is_inferred = self.infers(texts)
        if inferred := list(compress(texts, is_inferred)):
            likeness[is_inferred] = self._vectors(inferred) @ self._weights
        if read := list(compress(texts, ~is_inferred)):
            likeness[~is_inferred] = self._pictures.likeness(read)
        return likeness

    def _vectors(self, texts: Sequence[str], progress: Progress = SILENT) -> Floats:
        if self._meanings:
            return self._meanings.of(texts, progress, Message("sight.reading_bank"))
        return spelling_vectors(texts)
