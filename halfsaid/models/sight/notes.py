"""How well clues fit what is written about each card, by meaning and by spelling."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from halfsaid.cards.bank import reference_clues
from halfsaid.cards.decks import Notes
from halfsaid.models.arrays import Floats, Ints, batches
from halfsaid.models.encoders.meanings import Meanings, standard, standardised
from halfsaid.models.encoders.sentences import NO_ENCODER
from halfsaid.models.runtime import cache
from halfsaid.models.sight.reading import as_read
from halfsaid.models.sight.scores import Scores
from halfsaid.models.similarity.clue_likeness import Spellings
from halfsaid.progress import Progress

# Raise it with any change to the arithmetic, which cached and shipped results depend on.
_METHOD = 2
_CELLS_AT_ONCE = 4_000_000
# Spellings so alike are the same words, and that theme's vote counts so many times. People's clues
# are guessed as well with any weight. With less, looking a clue up in the notes beats the fit.
_SAME_WORDS, _QUOTED = 0.9, 4.0


class NotesSource:
    """With no `meanings` it needs no model. Every constant was chosen on people's rounds."""

    def __init__(
        self,
        notes: Sequence[Notes | None],
        meanings: Meanings | None,
        name: str,
        progress: Progress,
    ) -> None:
        self.name = f"{name} ({meanings.encoder.name if meanings else NO_ENCODER})"
        self.meanings = meanings
        self._noted = [at for at, note in enumerate(notes) if note]
        written = [note for note in notes if note]
        # Each half of the notes stands in for the other where it is empty.
        self._descriptions = [note.description or ", ".join(note.themes[:12]) for note in written]
        self.themes = list(map(_themes_of, written))
        # For each card, how many themes it has. Without notes it scores 0 for every clue.
        self.counts: Ints = np.zeros(len(notes), int)
        self.counts[self._noted] = list(map(len, self.themes))
        self.content_key = cache.key_of(
            _METHOD, self.counts.tolist(), self._descriptions, self.themes, reference_clues()
        )
        self.key = cache.key_of(self.content_key, meanings.key if meanings else None)
        self._halves: Floats | None = None
        if meanings:
            arrays = cache.cached_arrays(
                "notes", self.key, lambda: self._read(meanings, progress), progress
            )
            self._halves, self._norms = arrays["vectors"], arrays["norms"]

    def __getstate__(self) -> dict[str, Any]:
        """Only a new clue needs the large arrays, and they are soon made again."""
        remade = ("texts", "_vectors", "_spellings", "_shares")
        return {name: value for name, value in vars(self).items() if name not in remade}

    def _read(self, meanings: Meanings, progress: Progress) -> cache.Arrays:
        vectors = meanings.of(self.texts, progress, "Reading the cards' notes")
        self._halves = vectors.astype(np.float16)
        return {"vectors": self._halves, "norms": self._norms}

    @cached_property
    def texts(self) -> list[str]:
        """The descriptions, and then each different theme, as an encoder reads them."""
        themes = dict.fromkeys(theme for some in self.themes for theme in some)
        return [*self._descriptions, *map(as_read, themes)]

    @cached_property
    def _vectors(self) -> Floats:
        return np.asarray(self._halves, np.float32)

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self.texts)

    @cached_property
    def _shares(self) -> Any:
        """Sparse, halves by themes: two rows for each card, which take its themes in turn.

        A half's shares add up to 1, and the first themes count most.
        """
        from scipy import sparse

        column = dict.fromkeys(theme for some in self.themes for theme in some)
        column = {theme: at for at, theme in enumerate(column)}
        halves = [some[start::2] or some for some in self.themes for start in (0, 1)]
        columns = [column[theme] for half in halves for theme in half]
        shares = [1 / (10 + np.arange(len(half), dtype=np.float32)) for half in halves]
        ends = np.cumsum([0, *map(len, shares)])
        return sparse.csr_array((np.concatenate([s / s.sum() for s in shares]), columns, ends))

    @cached_property
    def _norms(self) -> Floats:
        """For each card: its usual pull, its usual likeness and spread, and its usual evidence."""
        by_half, described = self._likeness(reference_clues())
        pull = np.log(by_half.mean(axis=0))
        norms = np.vstack([pull.mean(axis=0), standard(described), np.zeros(len(self._noted))])
        # Longer notes speak louder. With half of that taken off, they win their fair share.
        usual = np.log(np.exp(self._weighed(by_half, described, norms).fit).mean(axis=0))
        norms[-1] = (usual - usual.mean()) / 2
        return norms.astype(np.float32)

    def scores(self, texts: Sequence[str]) -> Scores:
        seen = self._weighed(*self._likeness(texts), self._norms)
        whole = np.zeros((len(seen), len(texts), len(self.counts)), np.float32)
        whole[..., self._noted] = seen
        return Scores(*whole)

    def _likeness(self, texts: Sequence[str]) -> tuple[Floats, Floats]:
        """The mean vote of each half of each card's themes, and likeness to its description.

        A theme's vote grows steeply with its likeness, so the log of a mean is a soft maximum.
        """
        cards, spelt = len(self._noted), self._spellings.of(texts)
        meant = self.meanings.of(texts) if self.meanings else None
        by_half = np.empty((2, len(texts), cards), np.float32)
        described = np.empty((len(texts), cards), np.float32)
        for rows in batches(len(texts), max(1, _CELLS_AT_ONCE // len(self.texts))):
            alike = (spelt[rows] @ self._spellings.by_piece).toarray()
            if meant is None:
                described[rows] = alike[:, :cards]
                votes = 15 * np.expm1(7 * np.tanh(alike[:, cards:] / 0.8)) + 1
            else:
                cosines = meant[rows] @ self._vectors.T
                described[rows] = cosines[:, :cards]
                votes = np.exp(15 * np.tanh(cosines[:, cards:] / 0.6 + alike[:, cards:] / 2))
                votes[alike[:, cards:] > _SAME_WORDS] *= _QUOTED
            by_half[:, rows] = (self._shares @ votes.T).reshape(cards, 2, -1).transpose(1, 2, 0)
        return by_half, described

    def _weighed(self, by_half: Floats, described: Floats, norms: Floats) -> Scores:
        """More themes are better evidence, and leave less for the description to add."""
        counts = self.counts[self._noted]
        pulls = np.log([by_half.mean(axis=0), *by_half]) - norms[0]
        if self.meanings:
            described = standardised(described, norms[1:3])
            # A faint likeness says little: nonsense has one to some card or other.
            themed = 0.15 * counts**0.18 * (0.35 * pulls + 0.65 * np.logaddexp(0, pulls - 1))
        else:
            # Most clues share no letters with a description, so there is no spread to go by.
            described = 12 * described
            themed = 0.2 * counts**0.22 * pulls
        by_all, by_first, by_second = themed
        fit = by_all + np.maximum(0, 0.19 - 0.045 * np.log(counts)) * described - norms[3]
        return Scores(fit - fit.mean(axis=1, keepdims=True), described, (by_first - by_second) / 2)


def _themes_of(notes: Notes) -> tuple[str, ...]:
    """The listed clues count too, since listeners know all that a storyteller knows."""
    return tuple(dict.fromkeys([*(notes.themes or [notes.description]), *notes.clues]))
