"""Each card's candidate clues, chosen ahead of play so that a move never reads the whole bank."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from halfsaid.agent.dixit.phrasebook import Phrasebook, stems
from halfsaid.cards.bank import load_bank
from halfsaid.cards.decks import Card
from halfsaid.engine import Rules
from halfsaid.engine.text_checks import is_mime
from halfsaid.models.arrays import Floats, Ints
from halfsaid.models.audience import Audience, pull_of
from halfsaid.models.sight.bank_scores import bank_kin

_SPOKEN = ("words", "sound")
# How far down a card's ranking of the bank a clue may be, as a share of the bank.
_APT_BAND = 0.003
_LEAST_APT = 12
# A clue that fits while all its kin do not is likely a fluke, and makes no sense to people.
_KIN = 1.5
# A memory ranks clues better, so the band may reach this much further.
_FURTHER_WITH_MEMORY = 0.4
# The fit at which a clue that the user added is a candidate.
_PLAIN = 0.9
_LENGTH = 30
# A card with many themes keeps this share of its candidates, where that is more.
_KEPT_SHARE = 1 / 3
_LONGEST = 120
_ACTED_LENGTH = 3

# In points, for the square of the distance from half the table.
_AIM = 6.0
# In points. A clue should be seen to fit once the card is shown, yet not name what is in it.
_APTNESS = 0.15
_APT_ENOUGH = 1.4
_NAMING = 0.4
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
        self.audience = Audience(rules, book.sight.evidence)
        self._kinds = np.array([clue.kind for clue in book.bank])
        # These three are of the bank alone: a theme is told only for its own card.
        kinds = self._kinds[: book.themes_from]
        self._spoken = np.flatnonzero(np.isin(kinds, _SPOKEN))
        allowed = np.flatnonzero(np.isin(kinds, rules.clue_kinds))
        self.allowed = self._texts(allowed)
        self._acted = np.setdiff1d(allowed, self._spoken)
        self._clue_kinds = rules.clue_kinds
        self._bands: dict[tuple[int, float, float], tuple[str, ...]] = {}

    def kind_of(self, clue: str) -> str:
        row = self.book.row.get(clue)
        kind = self.book.bank[row].kind if row is not None else "mime" if is_mime(clue) else "words"
        return kind if kind in self._clue_kinds else "words"

    def _texts(self, rows: Ints | list[int]) -> tuple[str, ...]:
        return tuple(map(self.book.texts.__getitem__, np.asarray(rows).tolist()))

    def _ranked(self, rows: Ints, count: int, fits: Iterable[Floats] = ()) -> list[Ints]:
        """For each card, so many of these clues, the best first."""
        return [
            rows[np.argsort(-fit[rows], kind="stable")[:count]] for fit in fits or self.book.fit.T
        ]

    def _supported(self) -> Iterator[Floats]:
        """For each card, each of the bank's fits, drawn towards those of the clue's kin."""
        has_bank = self.book.texts[: len(load_bank())] == tuple(clue.text for clue in load_bank())
        kin = bank_kin()[: None if has_bank else 0]
        for fit in self.book.fit[: self.book.themes_from].T:
            yield fit + _KIN * np.concatenate([fit[kin].mean(axis=1), fit[len(kin) :] / 2])

    @cached_property
    def best(self) -> list[tuple[str, ...]]:
        return list(map(self._texts, self._ranked(self._spoken, _LENGTH)))

    def themes(self, column: int) -> tuple[str, ...]:
        return self._texts(self._themes[column])

    @cached_property
    def _themes(self) -> list[list[int]]:
        spoken = np.isin(self._kinds, _SPOKEN).tolist()
        found = (map(self.book.find, themes) for themes in self.book.themes)
        return [[row for row in rows if row is not None and spoken[row]] for rows in found]

    def within(self, column: int, low: float, high: float) -> tuple[str, ...]:
        """The clues whose fit to one card lies in a band."""
        if (column, low, high) not in self._bands:
            fit = self.book.fit[self._spoken, column]
            self._bands[column, low, high] = self._texts(self._spoken[(low <= fit) & (fit <= high)])
        return self._bands[column, low, high]

    @cached_property
    def broad(self) -> tuple[str, ...]:
        """Clues that many cards fit, for a storyteller who has not seen their hand."""
        order = np.argsort(-np.quantile(self.book.fits(self.allowed), 0.85, axis=1), kind="stable")
        return tuple(self.allowed[at] for at in order[: max(_LENGTH, len(order) // 8)])

    @cached_property
    def spoken(self) -> Shortlist:
        candidates = zip(self._candidates(self._spoken, _LEAST_APT), self._themes, strict=True)
        return self._balanced([list(dict.fromkeys(a + b)) for a, b in candidates], _LENGTH)

    @cached_property
    def acted(self) -> Shortlist | None:
        """Mimes and songs, where the rules allow them."""
        if not len(self._acted):
            return None
        return self._balanced(self._candidates(self._acted, _ACTED_LENGTH), _ACTED_LENGTH)

    def _candidates(self, among: Ints, least: int) -> list[list[int]]:
        """For each card: the clues that its notes list, or else those that fit it best."""
        book, allowed = self.book, set(among.tolist())
        band = _APT_BAND * (1 + _FURTHER_WITH_MEMORY * book.sight.evidence.trust)
        lists = [
            [row for row in map(book.find, clues) if row is not None and row in allowed]
            for clues in book.deck.clues
        ]
        # Clues from the user's file are on no list, and would seldom outrank the whole bank.
        unlisted = allowed.intersection(book.added).difference(*lists)
        added = self._ranked(np.array(sorted(unlisted), int), least)
        if not all(lists):
            fitting = self._ranked(among, max(least, int(band * len(among))), self._supported())
            lists = [listed or best.tolist() for listed, best in zip(lists, fitting, strict=True)]
        return [
            list(dict.fromkeys(listed + theirs[fit[theirs] >= _PLAIN].tolist()))
            for listed, theirs, fit in zip(lists, added, book.fit.T, strict=True)
        ]

    def _balanced(self, candidates: list[list[int]], least: int) -> Shortlist:
        book = self.book
        counts = [max(least, min(int(len(rows) * _KEPT_SHARE), _LONGEST)) for rows in candidates]
        pulls, uses = pull_of(book.fit).sum(axis=1), np.bincount(np.concatenate(candidates))
        kept_rows, kept_style = [], []
        for column, (card, rows) in enumerate(zip(book.deck, candidates, strict=True)):
            fit = book.fit[rows, column]
            pull = (pulls[rows] - pull_of(fit)) / max(1, len(book.deck) - 1)
            style = _APTNESS * np.minimum(fit, _APT_ENOUGH) - _WORN * np.log2(uses[rows])
            style -= _faults(card, [book.texts[row] for row in rows])
            share = self.audience.share(fit, pull)
            worth = self.audience.points(share) - _AIM * (share - 0.5) ** 2 + style
            # A card with too few has its best ones again.
            kept = np.resize(np.argsort(-worth, kind="stable")[: counts[column]], max(counts))
            kept_rows.append(np.array(rows)[kept])
            # Style chooses among a card's clues. Left whole, it would have the same few cards told.
            kept_style.append(style[kept] - _EVENNESS * style[kept].mean())
        return Shortlist(np.stack(kept_rows), np.stack(kept_style))


def _faults(card: Card, clues: list[str]) -> NDArray[np.float64]:
    shown = stems(card.notes.description) if card.notes else set()
    # Stemming is slow, and few clues hold any of these even as part of a word.
    may_name = re.compile("|".join(shown)).search
    names = np.array([bool(may_name(clue.casefold()) and stems(clue) & shown) for clue in clues])
    words = np.array([len(clue.split()) for clue in clues])
    return np.asarray(_EACH_WORD_PAST_FOUR * np.maximum(0, words - 4) + _NAMING * names)
