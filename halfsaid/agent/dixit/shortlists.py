"""Each card's candidate clues, chosen ahead of play so that a move never reads the whole bank.

A clue's *share* is the part of the table that would find its card, and the *aim* is the share that
the storyteller wants. A clue is a row of the phrasebook's fits, and a card is a column.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from halfsaid.agent.dixit import candidates
from halfsaid.agent.dixit.phrasebook import Phrasebook
from halfsaid.engine import Rules
from halfsaid.engine.text_checks import is_mime
from halfsaid.models import tuning
from halfsaid.models.arrays import Floats, Ints, softmax
from halfsaid.models.audience import Audience, evenly_among

_SPOKEN = ("words", "sound")
_BEST = 30
# A clue's breadth is this quantile of its fits to the cards. One clue in so many counts as broad.
_BREADTH_QUANTILE = 0.85
_BROAD_ONE_IN = 8
# There is a shortlist for each multiple of this share.
_AIM_STEP = 0.025


class Shortlist(NamedTuple):
    """Cards by candidates, the best first."""

    rows: Ints
    # What a clue is worth besides its share.
    style: Floats
    # The mean, of those that are told most.
    share: float


class _PlayedOut(NamedTuple):
    """One card's candidates, after a round with each at many tables."""

    rows: Ints
    share: Floats
    style: Floats


class Shortlists:
    def __init__(self, book: Phrasebook, rules: Rules) -> None:
        self.book = book
        self.audience = Audience(rules)
        self._kinds = np.array([clue.kind for clue in book.bank])
        # These three are of the bank alone: a theme is told only for its own card.
        kinds = self._kinds[: book.themes_from]
        self._spoken = np.flatnonzero(np.isin(kinds, _SPOKEN))
        allowed = np.flatnonzero(np.isin(kinds, rules.clue_kinds))
        self.allowed = self._texts(allowed)
        self._acted = np.setdiff1d(allowed, self._spoken)
        self.may_act = bool(len(self._acted))
        self._clue_kinds = rules.clue_kinds
        self._bands: dict[tuple[int, float, float], tuple[str, ...]] = {}
        self._shortlists: dict[tuple[int, bool], Shortlist] = {}

    def kind_of(self, clue: str) -> str:
        row = self.book.row.get(clue)
        kind = self.book.bank[row].kind if row is not None else "mime" if is_mime(clue) else "words"
        return kind if kind in self._clue_kinds else "words"

    def _texts(self, rows: Ints | list[int]) -> tuple[str, ...]:
        return tuple(map(self.book.texts.__getitem__, np.asarray(rows).tolist()))

    @cached_property
    def best(self) -> list[tuple[str, ...]]:
        return list(map(self._texts, candidates.ranked(self._spoken, _BEST, self.book.fit.T)))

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
        breadth = np.quantile(self.book.fits(self.allowed), _BREADTH_QUANTILE, axis=1)
        order = np.argsort(-breadth, kind="stable")
        return tuple(self.allowed[at] for at in order[: max(_BEST, len(order) // _BROAD_ONE_IN)])

    def shortlist(self, aim: float, *, acted: bool = False) -> Shortlist:
        """Of clues in words, or of mimes and songs, that about this share of the table finds."""
        steps = round(aim / _AIM_STEP)
        if (steps, acted) not in self._shortlists:
            aim = steps * _AIM_STEP
            made = _nearest(self._played_acted if acted else self._played_spoken, aim)
            if not acted and made.share > aim + tuning.TOO_PLAIN:
                made = _nearest(self._played_oblique, aim)
            self._shortlists[steps, acted] = made
        return self._shortlists[steps, acted]

    @cached_property
    def _played_spoken(self) -> list[_PlayedOut]:
        return self._play_out(candidates.of_cards(self.book, self._spoken, self._themes))

    @cached_property
    def _played_oblique(self) -> list[_PlayedOut]:
        if not (any(self.book.deck.clues) and any(self._themes)):
            return self._played_spoken
        by_card = candidates.of_cards(self.book, self._spoken, self._themes, oblique=True)
        return self._play_out(by_card)

    @cached_property
    def _played_acted(self) -> list[_PlayedOut]:
        return self._play_out(candidates.of_cards(self.book, self._acted, [[]] * len(self._themes)))

    def _play_out(self, by_card: list[candidates.Candidates]) -> list[_PlayedOut]:
        fit, pile, played = self.book.fit, evenly_among(len(by_card)), []
        for column, (rows, style) in enumerate(by_card):
            others = fit[np.ix_(rows, pile[pile != column])]
            share = self.audience.share(fit[rows, column, None], others)
            played.append(_PlayedOut(rows, share[:, 0], style))
        return played


def _nearest(by_card: list[_PlayedOut], aim: float) -> Shortlist:
    """For each card, the clues that are worth most: well worded, near the aim and not worn out."""
    misses = [tuning.OFF_AIM * (each.share - aim) ** 2 for each in by_card]
    counts = [max(tuning.LEAST_SHORTLISTED, int(tuning.SHORTLISTED * len(m))) for m in misses]
    # How often each clue would be told, were none marked down for it. 1 is as often as any other
    # on one card's shortlist.
    often = [
        count * softmax((each.style + miss) / tuning.CLOSE_ENOUGH)
        for each, miss, count in zip(by_card, misses, counts, strict=True)
    ]
    uses = np.bincount(np.concatenate([each.rows for each in by_card]), np.concatenate(often))
    kept_rows, kept_style, shares = [], [], []
    for (rows, share, style), miss, count in zip(by_card, misses, counts, strict=True):
        style = style + tuning.WORN * np.log2(1 + uses[rows])
        # A card with fewer has its best ones again.
        kept = np.resize(np.argsort(-(style + miss), kind="stable")[:count], max(counts))
        kept_rows.append(rows[kept])
        kept_style.append(style[kept] - tuning.EVENNESS * style[kept].mean())
        shares.append(share[kept[: tuning.LEAST_SHORTLISTED]].mean())
    return Shortlist(np.stack(kept_rows), np.stack(kept_style), float(np.mean(shares)))
