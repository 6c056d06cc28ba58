"""Scores clues by each card's *associations*: a description and a weighted list of themes.

This file finds how alike a clue is to each of those texts, and `notes_fit` turns that into log
odds. The *reference clues* are a fixed list of ordinary ones, which show how a card usually scores.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from halfsaid.cards.bank import reference_clues
from halfsaid.languages.message import Message
from halfsaid.models.arrays import Floats, batches
from halfsaid.models.encoders.meanings import Meanings
from halfsaid.models.runtime import cache
from halfsaid.models.sight import notes_fit
from halfsaid.models.sight.associations import Associations
from halfsaid.models.sight.notes_fit import Baselines, Likeness, Scales
from halfsaid.models.sight.reading import as_read
from halfsaid.models.sight.scores import Scores
from halfsaid.models.similarity.clue_likeness import Spellings
from halfsaid.progress import Progress

# So many pairs of a clue and a text of the notes are compared at once, to bound the RAM.
_PAIRS_AT_ONCE = 4_000_000


class NotesSource:
    """`meanings` turns texts into vectors. With none, it goes by spelling and needs no model."""

    def __init__(
        self,
        notes: Sequence[Associations | None],
        meanings: Meanings | None,
        scales: Scales,
        progress: Progress,
    ) -> None:
        self.meanings, self._scales = meanings, scales
        self._noted_cards = [at for at, note in enumerate(notes) if note]
        # These two are of the noted cards alone.
        self._descriptions = [note.description for note in notes if note]
        self._themes = [note.themes for note in notes if note]
        # How many written themes each card's are worth.
        self.theme_counts: Floats = np.array([note.worth if note else 0 for note in notes], float)
        # This key covers the notes alone, whichever encoder reads them.
        self.content_key = cache.key_of(
            notes_fit.METHOD,
            tuple(scales),
            self.theme_counts.tolist(),
            self._descriptions,
            self._themes,
            reference_clues(),
        )
        self.key = cache.key_of(self.content_key, meanings.key if meanings else None)
        self._float16_vectors: Floats | None = None
        if meanings:
            arrays = cache.cached_arrays(
                "notes", self.key, lambda: self._encode(meanings, progress), progress
            )
            self._float16_vectors, self._baselines = arrays["vectors"], arrays["norms"]

    def __getstate__(self) -> dict[str, Any]:
        """Only a new clue needs the large arrays, and they are soon made again."""
        remade = ("texts", "_vectors", "_spellings", "_theme_weights")
        return {name: value for name, value in vars(self).items() if name not in remade}

    def scores(self, clues: Sequence[str]) -> Scores:
        """Clues by cards. A card without notes scores 0 for every clue."""
        of_noted = notes_fit.scores_of(
            self._likeness(clues),
            Baselines(*self._baselines),
            self.theme_counts[self._noted_cards],
            has_encoder=bool(self.meanings),
        )
        of_all = np.zeros((len(of_noted), len(clues), len(self.theme_counts)), np.float32)
        of_all[..., self._noted_cards] = of_noted
        return Scores(*of_all)

    def _likeness(self, clues: Sequence[str]) -> Likeness:
        cards = len(self._noted_cards)
        # In `texts`, the descriptions come first and the themes after them.
        descriptions, themes = slice(None, cards), slice(cards, None)
        clue_spellings = self._spellings.of(clues)
        clue_meanings = self.meanings.of(clues) if self.meanings else None
        by_half = np.empty((2, len(clues), cards), np.float32)
        to_description = np.empty((len(clues), cards), np.float32)
        for rows in batches(len(clues), max(1, _PAIRS_AT_ONCE // len(self.texts))):
            by_spelling = (clue_spellings[rows] @ self._spellings.by_piece).toarray()
            if clue_meanings is None:
                to_description[rows] = by_spelling[:, descriptions]
                matches = notes_fit.match_by_spelling(by_spelling[:, themes])
            else:
                by_meaning = clue_meanings[rows] @ self._vectors.T
                to_description[rows] = by_meaning[:, descriptions]
                matches = notes_fit.match_by_meaning(
                    by_meaning[:, themes], by_spelling[:, themes], self._scales
                )
            cards_by_halves_by_clues = (self._theme_weights @ matches.T).reshape(cards, 2, -1)
            by_half[:, rows] = cards_by_halves_by_clues.transpose(1, 2, 0)
        return Likeness(matches=by_half, description=to_description)

    def _encode(self, meanings: Meanings, progress: Progress) -> cache.Arrays:
        vectors = meanings.of(self.texts, progress, Message("sight.reading_notes"))
        self._float16_vectors = vectors.astype(np.float16)
        return {"vectors": self._float16_vectors, "norms": self._baselines}

    @cached_property
    def texts(self) -> list[str]:
        """The descriptions, and then each different theme, as an encoder reads them."""
        return [*self._descriptions, *map(as_read, self._different_themes())]

    def _different_themes(self) -> list[str]:
        return list(dict.fromkeys(theme for of_card in self._themes for theme in of_card))

    @cached_property
    def _vectors(self) -> Floats:
        return np.asarray(self._float16_vectors, np.float32)

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self.texts)

    @cached_property
    def _theme_weights(self) -> Any:
        """A sparse matrix of weights, with two rows for each card and a column for each theme.

        A card's themes are dealt in turn into two halves, and each row is one half.

        Bots know a card by one half or the other, which keeps them from all voting alike.
        """
        from scipy import sparse

        column = {theme: at for at, theme in enumerate(self._different_themes())}
        lists = [list(of_card.items()) for of_card in self._themes]
        # A lone theme is in both halves.
        halves = [dict(of_card[start::2] or of_card) for of_card in lists for start in (0, 1)]
        weights = np.concatenate([_shares(half.values()) for half in halves])
        columns = [column[theme] for half in halves for theme in half]
        row_starts = np.cumsum([0, *map(len, halves)])
        return sparse.csr_array((weights, columns, row_starts))

    @cached_property
    def _baselines(self) -> Floats:
        """How each noted card scores on a fixed list of ordinary clues."""
        return notes_fit.baselines_of(
            self._likeness(reference_clues()),
            self.theme_counts[self._noted_cards],
            has_encoder=bool(self.meanings),
        )


def _shares(weights: Iterable[float]) -> Floats:
    shares = np.fromiter(weights, np.float32)
    return np.asarray(shares / shares.sum())
