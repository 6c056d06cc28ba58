"""The clue bank as numbers: every clue's fit to every card, worked out once."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from halfsaid.cards.bank import Clue, clue_key, load_bank
from halfsaid.cards.decks import Deck
from halfsaid.models import cache
from halfsaid.models.acquaintance import Acquaintance, Impression
from halfsaid.models.arrays import Floats, unit
from halfsaid.models.neighbours import find_twins
from halfsaid.models.senses import Scores
from halfsaid.models.sight import Sight
from halfsaid.models.wording import in_words
from halfsaid.progress import SILENT, Progress

# Clues whose meanings have this cosine say the same thing.
_TWIN = 0.5
# The same test for a clue from outside the bank, on its fits to the cards.
_TWIN_BY_FIT = 0.85
_MOST_STRANGERS = 20_000
_SMALL_WORDS = {"the", "and", "with", "from", "into", "over", "under", "its", "his", "her", "while"}


def stems(text: str) -> set[str]:
    words = re.findall(r"\w{3,}", text.casefold())
    return {word.removesuffix("s")[:6] for word in words if word not in _SMALL_WORDS}


class Phrasebook:
    """Only a clue that is new needs an encoder."""

    def __init__(self, deck: Deck, bank: Sequence[Clue], sight: Sight, progress: Progress) -> None:
        self.deck, self.bank, self.sight = deck, bank, sight
        self.texts = tuple(clue.text for clue in bank)
        self.column = {card: at for at, card in enumerate(deck.ids)}
        self.row = {text: at for at, text in enumerate(self.texts)}
        self._row_by_key = {clue_key(text): at for at, text in enumerate(self.texts)}
        usual = {clue.text for clue in load_bank()}
        # The rows of the user's own clues.
        self.added = [at for at, text in enumerate(self.texts) if text not in usual]
        meanings = [clue.meaning for clue in bank]
        self.key = cache.key_of(sight.key, meanings, _TWIN)

        def build() -> cache.Arrays:
            read = [in_words(meaning) for meaning in meanings]
            seen = sight.see(read, progress, "Reading the clue bank")
            return {**seen._asdict(), "twins": find_twins(sight.meanings.of(read), _TWIN)}

        arrays = cache.cached_arrays("bank", self.key, build, progress)
        self.fit, self.surface, self._twins = arrays["fit"], arrays["surface"], arrays["twins"]
        self._strangers: dict[str, Scores] = {}
        self._declared = 0
        self._acquaintance: Acquaintance | None = None
        self._recalled: dict[str, Floats] = {}

    def _meaning(self, clue: str) -> str:
        return in_words(self.bank[self.row[clue]].meaning if clue in self.row else clue)

    def prepare(self, clues: Iterable[str], progress: Progress = SILENT) -> None:
        """Embed in one batch those clues that are new."""
        new = [c for c in dict.fromkeys(clues) if c not in self.row and c not in self._strangers]
        if new:
            seen = self.sight.see([in_words(clue) for clue in new], progress)
            self._strangers |= zip(new, map(Scores, *seen), strict=True)

    def declare(self, clues: Iterable[str], progress: Progress = SILENT) -> None:
        """Prepare clues, and keep them for good."""
        self.prepare(clues, progress)
        self._declared = len(self._strangers)

    def scores(self, clue: str) -> Scores:
        """One clue against the whole deck."""
        if (at := self.row.get(clue)) is not None:
            return Scores(self.fit[at], self.surface[at])
        if clue not in self._strangers:
            if len(self._strangers) > self._declared + _MOST_STRANGERS:
                self._strangers = dict(list(self._strangers.items())[: self._declared])
            self.prepare([clue])
        return self._strangers[clue]

    def recall(self, clue: str) -> Floats | None:
        """What the person has shown of this clue before, in log odds for each card."""
        acquaintance, recalled = self._acquaintance, self._recalled
        if acquaintance is None:
            return None
        if clue not in recalled:
            meaning = self.sight.meanings.of([self._as_remembered(clue)])[0]
            recalled[clue] = acquaintance.recall(meaning, len(self.deck))
        return recalled[clue]

    def _as_remembered(self, clue: str) -> str:
        # 'Icarus' and 'icarus' are one clue, though only one of them has the bank's gloss.
        at = self.find(clue)
        return self._meaning(clue if at is None else self.texts[at])

    def acquaint(self, impressions: Sequence[Impression]) -> None:
        kept = [impression for impression in impressions if impression.card in self.column]
        self._recalled, self._acquaintance = {}, None
        if kept:
            self._acquaintance = Acquaintance(
                self.sight.meanings.of([self._as_remembered(each.clue) for each in kept]),
                [self.column[each.card] for each in kept],
                [each.how for each in kept],
            )

    def find(self, clue: str) -> int | None:
        """A clue's row, however it is capitalised or punctuated."""
        at = self.row.get(clue)
        return self._row_by_key.get(clue_key(clue)) if at is None else at

    def twins(self, clue: str) -> list[int]:
        """The rows that say the same as a clue, its own among them."""
        at = self.find(clue)
        return [] if at is None else [at, *self._twins[at].tolist()]

    def echoes(self, row: int, said: Iterable[str]) -> bool:
        """Whether a clue of the bank is a near twin of one from outside it."""
        for clue in said:
            if clue not in self.row:
                pair = unit(np.stack([self.fit[row], self.scores(clue).fit]))
                if pair[0] @ pair[1] >= _TWIN_BY_FIT:
                    return True
        return False
