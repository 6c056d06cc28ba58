"""What bots can say, as numbers: every clue's fit to every card, worked out once.

A *fit* is in log odds. Each clue has a row, and each card a column. The *bank* is the list of clues
that are for any card, and *themes* come from the cards' notes. *Twins* are clues that say the same.
"""

import re
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from halfsaid.cards.bank import clue_key, load_bank
from halfsaid.cards.decks import Deck
from halfsaid.cards.repertoire import Repertoire
from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message
from halfsaid.models.arrays import Floats, unit
from halfsaid.models.sight.bank_scores import BankScorer
from halfsaid.models.sight.reading import as_read
from halfsaid.models.sight.scores import Scores
from halfsaid.models.sight.sight import Sight
from halfsaid.progress import SILENT, Progress

# A clue from outside the bank has a twin where their fits to the cards have this cosine.
_TWIN_BY_FIT = 0.85
_MOST_NEW_CLUES = 20_000
_STEM_LENGTH = 6
_SMALL_WORDS = {"the", "and", "with", "from", "into", "over", "under", "its", "his", "her", "while"}


def stems(text: str) -> set[str]:
    """The rough stems of a text's words, by which to tell whether two texts share one."""
    words = re.findall(r"\w{3,}", text.casefold())
    return {word.removesuffix("s")[:_STEM_LENGTH] for word in words if word not in _SMALL_WORDS}


def _as_list(texts: Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def _check_texts(clues: Iterable[object]) -> None:
    if wrong := [clue for clue in clues if not isinstance(clue, str)]:
        raise HalfsaidError(f"A clue is text, and {wrong[0]!r:.80} is not.")


class Phrasebook:
    """The bank's clues and then the cards' themes. Only a clue that is new needs an encoder."""

    def __init__(
        self, deck: Deck, repertoire: Repertoire, sight: Sight, progress: Progress
    ) -> None:
        self.deck, self.sight = deck, sight
        self.bank, self.themes_from, self.themes, self.suggested = repertoire
        self.texts = tuple(clue.text for clue in self.bank)
        self.column = {card: at for at, card in enumerate(deck.ids)}
        self.row = {text: at for at, text in enumerate(self.texts)}
        self._row_by_key = {clue_key(text): at for at, text in enumerate(self.texts)}
        usual = {clue.text for clue in load_bank(language=deck.language)}
        # The rows of the user's own clues.
        self.added = [at for at in range(self.themes_from) if self.texts[at] not in usual]
        scorer = BankScorer(sight, repertoire)
        self.key, self.sources = scorer.key, sight.sources
        if scorer.shipped_by not in (None, sight.encoder):
            self.sources += (Message("seen_with.shipped_notes", model=scorer.shipped_by),)
        # `_surface` is the fit to what is plainly in the picture. `_lean` is how much better the
        # fit is by one half of a card's themes.
        self.fit, self._surface, self._lean, self._twins = scorer.scores(progress)
        self._new_clues: dict[str, Scores] = {}
        # The first so many of `_new_clues` are kept when the rest are cleared out.
        self._declared = 0
        self._twins_found: dict[str, tuple[int, ...]] = {}

    @cached_property
    def stems(self) -> set[str]:
        """The stems of every word that bots can say."""
        return stems(" ".join(self.texts))

    def _meaning(self, clue: str) -> str:
        return as_read(self.bank[self.row[clue]].meaning if clue in self.row else clue)

    def prepare(self, clues: Iterable[str], progress: Progress = SILENT) -> None:
        """Embed in one batch those clues that are new."""
        new = [c for c in dict.fromkeys(clues) if c not in self.row and c not in self._new_clues]
        if new:
            seen = self.sight.see(list(map(as_read, new)), progress)
            self._new_clues |= zip(new, map(Scores, *seen), strict=True)

    def declare(self, clues: Iterable[str], progress: Progress) -> None:
        """Prepare clues, and keep them for good."""
        self.prepare(clues, progress)
        self._declared = len(self._new_clues)

    def scores(self, clue: str) -> Scores:
        """Score one clue against the whole deck."""
        if (at := self.row.get(clue)) is not None:
            return Scores(self.fit[at], self._surface[at], self._lean[at])
        if clue not in self._new_clues:
            if len(self._new_clues) > self._declared + _MOST_NEW_CLUES:
                self._new_clues = dict(list(self._new_clues.items())[: self._declared])
            self.prepare([clue])
        return self._new_clues[clue]

    def fit_of(self, clue: str) -> Floats:
        at = self.row.get(clue)
        return self.scores(clue).fit if at is None else self.fit[at]

    def fits(self, clues: Iterable[str]) -> Floats:
        """The fits, with a row for each of these clues and a column for each card of the deck."""
        clues = _as_list(clues)
        if all(map(self.row.__contains__, clues)):
            return self.fit.take([*map(self.row.__getitem__, clues)], axis=0)
        _check_texts(clues)
        self.prepare(clues)
        return np.array(list(map(self.fit_of, clues)))

    def columns(self, cards: Iterable[str]) -> list[int]:
        try:
            return [*map(self.column.__getitem__, _as_list(cards))]
        except KeyError as error:
            raise HalfsaidError(
                f"The deck has no card {error.args[0]!r:.80}. Its ids are text, such as "
                f"{self.deck.ids[0]!r}."
            ) from None

    def vectors(self, clues: Iterable[str]) -> Floats:
        """Unit vectors for comparing clues with each other.

        'Icarus' and 'icarus' get the same, though the bank's explanation is for only one spelling.
        """
        known = (clue if (at := self.find(clue)) is None else self.texts[at] for clue in clues)
        return self.sight.vectors(list(map(self._meaning, known)))

    def picture_vectors(self, cards: Iterable[str]) -> Floats:
        return unit(self.sight.picture_vectors(self.deck.cards)[self.columns(cards)])

    def clue_vectors(self, clues: Iterable[str]) -> Floats:
        if not (clues := _as_list(clues)):
            return self.picture_vectors([])
        _check_texts(clues)
        return unit(self.sight.clue_vectors(clues))

    def find(self, clue: str) -> int | None:
        """A clue's row, however it is capitalised or punctuated."""
        at = self.row.get(clue)
        return self._row_by_key.get(clue_key(clue)) if at is None else at

    def twins(self, clue: str) -> tuple[int, ...]:
        """The rows that say the same as a clue, its own among them."""
        if found := self._twins_found.get(clue):
            return found
        if (at := self.find(clue)) is None:
            return ()
        found = at, *(row for row in self._twins[at].tolist() if row >= 0)
        if clue in self.row:
            self._twins_found[clue] = found
        return found

    def echoes(self, row: int, said: Iterable[str]) -> bool:
        """Whether the clue in `row` is a near twin of any in `said`, which have no rows."""
        for clue in said:
            pair = unit(np.stack([self.fit[row], self.fit_of(clue)]))
            if pair[0] @ pair[1] >= _TWIN_BY_FIT:
                return True
        return False
