"""Each card's candidate clues, chosen ahead of play so that a move never reads the whole bank."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from halfsaid.agent.dixit.phrasebook import Phrasebook, stems
from halfsaid.engine import Rules
from halfsaid.models.arrays import Floats, Ints
from halfsaid.models.audience import Audience, pull_of

# How far down a card's ranking of the bank a clue may be, as a share of the bank.
_APT_BAND = 0.008
_VAGUE_BAND = (0.2, 0.3)
_LENGTH = 30
_ACTED_LENGTH = 3

# In points. A clue should be seen to fit once the card is shown, yet not name what is in it.
_APTNESS = 0.3
_APT_ENOUGH = 1.4
_NAMING = 0.5
# For each doubling of the cards that a clue is a candidate for: else a few are heard every game.
_WORN = 0.11
_EVENNESS = 0.8
_EACH_WORD_PAST_FOUR = 0.04


class Shortlist(NamedTuple):
    """Cards by candidates, the best first."""

    rows: Ints
    # What a clue is worth besides its points.
    style: Floats


class Shortlists:
    def __init__(self, book: Phrasebook, rules: Rules) -> None:
        self.book = book
        self.audience = Audience(rules, book.sight.trust)
        kinds = np.array([clue.kind for clue in book.bank])
        self._spoken = np.flatnonzero(np.isin(kinds, ("words", "sound")))
        self.allowed: list[int] = np.flatnonzero(np.isin(kinds, rules.clue_kinds)).tolist()
        self._acted = np.setdiff1d(self.allowed, self._spoken)
        self._bands: dict[tuple[int, float, float], Ints] = {}

    def _ranked(self, rows: Ints, start: float, stop: float, least: int) -> Ints:
        """For each card, a band of its ranking of these clues."""
        first = int(start * len(rows))
        band = slice(first, max(first + least, int(stop * len(rows))))
        ranks = (np.argsort(-fit[rows], kind="stable")[band] for fit in self.book.fit.T)
        return np.stack([rows[rank] for rank in ranks])

    @cached_property
    def best(self) -> Ints:
        return self._ranked(self._spoken, 0, 0, _LENGTH)

    @cached_property
    def faint(self) -> Ints:
        return self._ranked(self._spoken, *_VAGUE_BAND, 1)

    def within(self, column: int, low: float, high: float) -> Ints:
        """The clues whose fit to one card lies in a band."""
        if (column, low, high) not in self._bands:
            fit = self.book.fit[self._spoken, column]
            self._bands[column, low, high] = self._spoken[(low <= fit) & (fit <= high)]
        return self._bands[column, low, high]

    @cached_property
    def broad(self) -> list[int]:
        """Clues that many cards fit, for a storyteller who has not seen their hand."""
        fit = self.book.fit[self.allowed]
        order = np.argsort(-np.quantile(fit, 0.85, axis=1), kind="stable")
        return [self.allowed[at] for at in order[: max(_LENGTH, len(order) // 8)]]

    @cached_property
    def spoken(self) -> Shortlist:
        return self._balanced(self._spoken, _LENGTH)

    @cached_property
    def acted(self) -> Shortlist | None:
        """Mimes and songs, where the rules allow them."""
        return self._balanced(self._acted, _ACTED_LENGTH) if len(self._acted) else None

    def _balanced(self, among: Ints, length: int) -> Shortlist:
        book = self.book
        rows = self._ranked(among, 0, _APT_BAND, length)
        fit = np.take_along_axis(book.fit.T, rows, axis=1)
        pull = (pull_of(book.fit).sum(axis=1)[rows] - pull_of(fit)) / max(1, len(rows) - 1)
        style = _APTNESS * np.minimum(fit, _APT_ENOUGH) - self._faults(rows)
        style -= _WORN * np.log2(np.bincount(rows.ravel())[rows])
        worth = self.audience.points(self.audience.share(fit, pull)) + style
        kept = np.argsort(-worth, axis=1, kind="stable")[:, :length]
        style = np.take_along_axis(style, kept, 1)
        # Style chooses among a card's clues. Left whole, it would have the same few cards told.
        style -= _EVENNESS * style.mean(axis=1, keepdims=True)
        return Shortlist(np.take_along_axis(rows, kept, 1), style)

    def _faults(self, rows: Ints) -> Floats:
        texts = self.book.texts
        words = {row: stems(texts[row]) for row in np.unique(rows).tolist()}
        wordy = {row: max(0, len(texts[row].split()) - 4) * _EACH_WORD_PAST_FOUR for row in words}
        faults = []
        for card, candidates in zip(self.book.deck, rows.tolist(), strict=True):
            shown = stems(card.notes.description) if card.notes else set()
            faults.append([wordy[r] + _NAMING * bool(words[r] & shown) for r in candidates])
        return np.array(faults)
