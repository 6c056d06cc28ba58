"""Each card's best clues to tell, chosen ahead of play so that a move never reads them all.

A clue's *share* is the part of the simulated voters who find its card, and the *aim* is the share
that the storyteller wants. The phrasebook holds each clue's *fit* to each card, in log odds, with a
row for a clue and a column for a card. Its clues are the *bank*, which is for any card, and then
the *themes* from the cards' notes.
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
    """Each array has a row for each card, which holds its clues with the best first."""

    rows: Ints
    # What each clue is worth in points, apart from its share.
    style: Floats
    # The mean share of the clues at the top of each card's list.
    share: float


class _PlayedOut(NamedTuple):
    """One card's candidate clues, after a round has been simulated with each at many tables."""

    rows: Ints
    share: Floats
    style: Floats


class Shortlists:
    """Makes and keeps the lists of clues for one deck under one set of rules."""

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
        """For each card, the spoken clues of the bank that fit it best, the best first."""
        return list(map(self._texts, candidates.ranked(self._spoken, _BEST, self.book.fit.T)))

    def themes(self, column: int) -> tuple[str, ...]:
        themes, suggested = self._own[column]
        return self._texts([*themes, *suggested])

    @cached_property
    def _own(self) -> list[candidates.OwnClues]:
        spoken = np.isin(self._kinds, _SPOKEN).tolist()

        def rows(clues: tuple[str, ...]) -> list[int]:
            return [row for row in map(self.book.find, clues) if row is not None and spoken[row]]

        themes, suggested = map(rows, self.book.themes), map(rows, self.book.suggested)
        return list(map(candidates.OwnClues, themes, suggested))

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
        """The clues that about `aim` of the voters find: spoken, or else mimes and songs."""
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
        return self._play_out(candidates.of_cards(self.book, self._spoken, self._own))

    @cached_property
    def _played_oblique(self) -> list[_PlayedOut]:
        """The candidates with less direct clues added, for when the usual ones are too easy."""
        if not (any(self.book.deck.clues) and any(self.book.themes)):
            return self._played_spoken
        by_card = candidates.of_cards(self.book, self._spoken, self._own, oblique=True)
        return self._play_out(by_card)

    @cached_property
    def _played_acted(self) -> list[_PlayedOut]:
        none = [candidates.OwnClues()] * len(self.book.deck)
        return self._play_out(candidates.of_cards(self.book, self._acted, none))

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
    # This is how often each clue would be told, were none marked down for it. At 1, a clue is told
    # as often as the average one on a card's shortlist.
    often = [
        count * softmax((each.style + miss) / tuning.CLOSE_ENOUGH)
        for each, miss, count in zip(by_card, misses, counts, strict=True)
    ]
    uses = np.bincount(np.concatenate([each.rows for each in by_card]), np.concatenate(often))
    kept_rows, kept_style, shares = [], [], []
    for (rows, share, style), miss, count in zip(by_card, misses, counts, strict=True):
        style = style + tuning.WORN * np.log2(1 + uses[rows])
        # A card with a shorter list repeats its best clues, so that all rows are of one length.
        kept = np.resize(np.argsort(-(style + miss), kind="stable")[:count], max(counts))
        kept_rows.append(rows[kept])
        # Part of the card's mean is taken off, or the same few cards would always be told.
        kept_style.append(style[kept] - tuning.EVENNESS * style[kept].mean())
        shares.append(share[kept[: tuning.LEAST_SHORTLISTED]].mean())
    return Shortlist(np.stack(kept_rows), np.stack(kept_style), float(np.mean(shares)))
