"""The two sources that need no rounds: a card's picture, through CLIP, and its notes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from halfsaid.cards.bank import reference_clues
from halfsaid.cards.decks import Card, Notes
from halfsaid.models import cache
from halfsaid.models.arrays import Floats
from halfsaid.models.clip import Clip
from halfsaid.models.meanings import Meanings, standard, standardised
from halfsaid.progress import Progress

# Chosen on people's rounds.
_THEME_SOFTNESS = 0.1
_THEME_WEIGHT = 0.7


class Scores(NamedTuple):
    """Clues by cards, standardised."""

    fit: Floats
    # Only what is plainly in the picture.
    surface: Floats


class PictureSense:
    def __init__(self, clip: Clip, cards: Sequence[Card], progress: Progress) -> None:
        self.name = f"CLIP ({clip.name})"
        self.meanings = Meanings(clip, progress)
        self.key = cache.key_of(self.meanings.key, [card.digest for card in cards])
        self._pictures = clip.look(cards, progress)
        self._norms = standard(clip.embed(reference_clues(), progress) @ self._pictures.T)

    def scores(self, texts: Sequence[str]) -> Scores:
        fit = standardised(self.meanings.encoder.embed(texts) @ self._pictures.T, self._norms)
        return Scores(fit, fit)


class NotesSense:
    """A card without notes scores 0 for every clue."""

    def __init__(
        self, meanings: Meanings, notes: Sequence[Notes | None], name: str, progress: Progress
    ) -> None:
        self.name = f"{name} ({meanings.encoder.name})"
        self.meanings = meanings
        self._cards = len(notes)
        self._noted = [at for at, note in enumerate(notes) if note]
        written = [note for note in notes if note]
        # Each half of the notes stands in for the other where it is empty.
        descriptions = [note.description or ", ".join(note.themes) for note in written]
        themes = [note.themes or (note.description,) for note in written]
        self._starts = np.cumsum([0, *map(len, themes[:-1])])
        self.key = cache.key_of(
            meanings.key, self._cards, self._noted, descriptions, themes, _THEME_SOFTNESS,
            _THEME_WEIGHT,
        )  # fmt: skip

        def build() -> cache.Arrays:
            texts = [*descriptions, *(theme for some in themes for theme in some)]
            vectors = meanings.of(texts, progress, "Reading the cards' notes")
            raw = self._raw(vectors, meanings.of(reference_clues()))
            return {"vectors": vectors, "norms": np.stack([standard(part) for part in raw])}

        arrays = cache.cached_arrays("notes", self.key, build, progress)
        self._vectors, self._norms = arrays["vectors"], arrays["norms"]

    def _raw(self, vectors: Floats, clues: Floats) -> tuple[Floats, Floats]:
        """Likeness to the description, and a soft maximum of likeness to the themes."""
        likeness, count = clues @ vectors.T, len(self._noted)
        pull = np.add.reduceat(np.exp(likeness[:, count:] / _THEME_SOFTNESS), self._starts, axis=1)
        return likeness[:, :count], np.log(pull)

    def scores(self, texts: Sequence[str]) -> Scores:
        raw = self._raw(self._vectors, self.meanings.of(texts))
        described, themed = map(standardised, raw, self._norms)
        fit, surface = np.zeros((2, len(texts), self._cards), np.float32)
        fit[:, self._noted] = _THEME_WEIGHT * themed + (1 - _THEME_WEIGHT) * described
        surface[:, self._noted] = described
        return Scores(fit, surface)
