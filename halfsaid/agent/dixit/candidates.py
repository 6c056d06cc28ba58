"""The clues that plainly suit each card, from which a storyteller's shortlists are chosen.

The phrasebook holds each clue's *fit* to each card: how well it suits, in log odds. A clue is a row
there, and a card is a column. The first rows are the *bank*, the clues that are for any card. From
`themes_from` on, they are themes from the cards' written notes, which may also *list* clues.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from halfsaid.agent.dixit.phrasebook import Phrasebook, stems
from halfsaid.cards.bank import load_bank, versatile_clues
from halfsaid.models import tuning
from halfsaid.models.arrays import Floats, Ints
from halfsaid.models.sight.bank_scores import bank_synonyms


class OwnClues(NamedTuple):
    """The rows that are told for one card alone."""

    themes: Sequence[int] = ()
    # These are from the lexicon, and suit the card only if CLIP has seen rightly.
    suggested: Sequence[int] = ()


class Candidates(NamedTuple):
    """The clues that may be told for one card."""

    rows: Ints
    # What each is worth in points, apart from how many would find the card by it.
    style: Floats


def ranked(rows: Ints, count: int, fits: Iterable[Floats]) -> list[Ints]:
    """For each card's fits, the `count` best of the clues in `rows`, the best first."""
    return [rows[np.argsort(-fit[rows], kind="stable")[:count]] for fit in fits]


def of_cards(
    book: Phrasebook, among: Ints, own: Sequence[OwnClues], *, oblique: bool = False
) -> list[Candidates]:
    """For each card: its own clues, and of the rows `among` those it lists, or else that suit it.

    With `oblique`, a card that has themes also takes the bank's best beyond its list. They suit it
    less surely, so fewer find it.
    """
    allowed = set(among.tolist())
    lists = [
        [row for row in map(book.find, clues) if row is not None and row in allowed]
        for clues in book.deck.clues
    ]
    # Clues from the user's file are on no list, and would seldom outrank the whole bank.
    unlisted = allowed.intersection(book.added).difference(*lists)
    added = ranked(np.array(sorted(unlisted), int), tuning.LEAST_FROM_BANK, book.fit.T)
    # In some languages every noun has a capital.
    capitals_mark_titles = 2 * sum(map(str.islower, book.texts)) > len(book.texts)
    from_bank, found = _FromBank(book, among), []
    for column, (listed, (themes, suggested)) in enumerate(zip(lists, own, strict=True)):
        plain = added[column][book.fit[added[column], column] >= tuning.PLAIN_FIT].tolist()
        sure = tuning.SURE_BY_LEXICON if book.sight.sightings[column] else tuning.SURELY_SUITS
        suiting = dict.fromkeys([*listed, *plain, *themes], sure)
        if not listed or (oblique and themes):
            by_fit = {row: book.fit.item(row, column) + tuning.SUGGESTED for row in suggested}
            suiting = from_bank.surest(column, more=len(listed)) | by_fit | suiting
        doubt = np.maximum(sure - np.array(list(suiting.values())), 0)
        rows = list(suiting)
        style = _wording(book, column, rows, capitals_mark_titles) + tuning.MAY_NOT_SUIT * doubt
        found.append(Candidates(np.array(rows), style))
    return found


class _FromBank:
    """Finds clues in the bank for a card, by their fit and by that of their near synonyms."""

    def __init__(self, book: Phrasebook, among: Ints) -> None:
        self._fit, self._among = book.fit[: book.themes_from], among
        language = book.deck.language
        built_in = tuple(clue.text for clue in load_bank(language=language))
        has_bank = book.texts[: len(built_in)] == built_in
        # The synonyms are rows of the built-in bank, so are of no use if the user has replaced it.
        self._synonyms = bank_synonyms(language)[: None if has_bank else 0]
        is_versatile = map(versatile_clues(language).__contains__, book.texts[: book.themes_from])
        self._bonus = tuning.VERSATILE * np.fromiter(is_versatile, bool)
        self._count = int(
            np.clip(tuning.BANK_SHARE * len(among), tuning.LEAST_FROM_BANK, tuning.MOST_FROM_BANK)
        )

    def surest(self, column: int, more: int) -> dict[int, float]:
        """The rows that are surest to suit a card, and how sure each is, as a fit."""
        fit, synonyms = self._fit[:, column], self._synonyms
        # A user's clue has no known synonyms, and they are taken to fit half as well.
        support = np.concatenate([fit[synonyms].mean(axis=1), fit[len(synonyms) :] / 2])
        suiting = fit + tuning.BY_SYNONYMS * (support - fit) + self._bonus
        (best,) = ranked(self._among, self._count + more, [suiting])
        return dict(zip(best.tolist(), suiting[best].tolist(), strict=True))


def _wording(book: Phrasebook, column: int, rows: list[int], capitals_mark_titles: bool) -> Floats:
    """What these clues are worth for a card, by their words alone."""
    notes, clues = book.deck.cards[column].notes, [book.texts[row] for row in rows]
    shown = stems(notes.description if notes else " ".join(book.sight.sightings[column]))
    # Stemming is slow, and few clues hold any of these even as part of a word.
    may_name = re.compile("|".join(shown) or "^$").search
    names = np.array([bool(may_name(clue.casefold()) and stems(clue) & shown) for clue in clues])
    # A theme that no one listed as a clue is often a bare thing, unless a capital marks a title.
    is_bare = np.array(rows) >= book.themes_from
    if capitals_mark_titles:
        is_bare &= [clue.islower() for clue in clues]
    too_many = np.maximum(0, np.array([len(clue.split()) for clue in clues]) - tuning.SHORT_ENOUGH)
    return np.asarray(tuning.NAMING * names + tuning.BARE_THING * is_bare + tuning.LONG * too_many)
