"""The built-in labels as chances. Needs no model."""

import numpy as np

from halfsaid.cards.dibs_cards import DibsCards
from halfsaid.models.arrays import Floats
from halfsaid.models.dibs.wording import bare, gist, names_a_kind, singulars

CHANCES = {"yes": 0.96, "arguable": 0.55, "no": 0.03}
_ARGUABLE = (0.42, 0.72)
_MOST_FOR_A_NO = 0.3
_RIDGE = 30.0


class Table:
    def __init__(self, cards: DibsCards) -> None:
        self.things = tuple(thing.name for thing in cards.things)
        self.categories = tuple(category.name for category in cards.categories)
        # Names come after other names, so that they win a clash.
        self.rows = {bare(n): at for at, thing in enumerate(cards.things) for n in thing.also}
        self.rows |= {bare(name): at for at, name in enumerate(self.things)}
        self._squashed = {name.replace(" ", ""): at for name, at in self.rows.items()}
        self.wordings = {
            wording: at
            for at, category in enumerate(cards.categories)
            for wording in (*category.also, category.name)
        }
        self._columns = {gist(w)[0]: (at, gist(w)[1]) for w, at in self.wordings.items()}
        self._kinds = {gist(wording)[0] for wording in self.wordings if names_a_kind(wording)}
        row = {name: at for at, name in enumerate(self.things)}
        labels = np.zeros((len(self.things), len(self.categories)))
        for thing, category, verdict in cards.labels:
            labels[row[thing], self.wordings[category]] = 1 if verdict == "yes" else 0.5
        self._percent = np.rint(100 * _graded(labels)).astype(np.uint8)

    @property
    def chances(self) -> Floats:
        """Things by categories."""
        return self._percent / 100

    def chances_of(self, row: int) -> Floats:
        chances: Floats = self._percent[row] / 100
        return chances

    def row(self, words: str) -> int | None:
        """Of a bare thing, in either number, with or without its spaces."""
        for form in (*singulars(words), words + "s"):
            if (at := self._squashed.get(form.replace(" ", ""))) is not None:
                return at
        return None

    def column(self, category: str) -> tuple[int, bool] | None:
        """The column that says the same, and whether it says the opposite instead."""
        words, negated = gist(category)
        if names_a_kind(category) and words not in self._kinds:
            return None
        found = self._columns.get(words)
        return (found[0], found[1] != negated) if found else None


def _graded(labels: Floats) -> Floats:
    """Tells near misses from hopeless calls, by what a thing's other labels lead one to expect."""
    centred = labels - labels.mean(0)
    precision = np.linalg.inv(centred.T @ centred + _RIDGE * np.eye(labels.shape[1]))
    # Every column's ridge regression on all the others, in one step.
    expected = np.clip(labels - centred @ precision / np.diag(precision), 0, 1)
    low, high = _ARGUABLE
    arguable = low + (high - low) * np.minimum(1, 1.5 * expected)
    no = CHANCES["no"] + (_MOST_FOR_A_NO - CHANCES["no"]) * expected**2
    return np.where(labels == 1, CHANCES["yes"], np.where(labels > 0, arguable, no))
