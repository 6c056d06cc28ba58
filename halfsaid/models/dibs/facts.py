"""The Dibs facts: the chance that each built-in thing fits each category. Needs no model."""

from collections.abc import Sequence

import numpy as np

from halfsaid.cards.dibs_cards import DibsCards
from halfsaid.cards.dibs_knowledge import Lookalikes
from halfsaid.models.arrays import Floats
from halfsaid.models.dibs.english.normal_forms import bare, gist, names_a_kind, singulars

CHANCES = {"yes": 0.96, "arguable": 0.55, "no": 0.03}
_ARGUABLE = (0.42, 0.72)
_MOST_FOR_A_NO = 0.3
_RIDGE = 30.0
_LABELS = {"yes": 1.0, "arguable": 0.5, "no": 0.0}


class DibsFacts:
    def __init__(self, cards: DibsCards, lookalikes: Sequence[Lookalikes] = ()) -> None:
        names = [(thing.name, *thing.also) for thing in cards.things]
        # The first rows, which were labelled one by one.
        self.everyday = len(names)
        names += [each for group in lookalikes for each in group.names]
        self.things = tuple(name for name, *_ in names)
        self.categories = tuple(category.name for category in cards.categories)
        # Names come after other names, so that they win a clash.
        self.rows = {bare(other): at for at, (_, *also) in enumerate(names) for other in also}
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
            labels[row[thing], self.wordings[category]] = _LABELS[verdict]
        for group in lookalikes:
            shared = labels[row[group.like]].copy() if group.like else np.zeros(labels.shape[1])
            for category, verdict in group.changes.items():
                shared[self.wordings[category]] = _LABELS[verdict]
            labels[[row[name] for name, *_ in group.names]] = shared
        self._percent = np.rint(100 * _graded(labels, self.everyday)).astype(np.uint8)

    @property
    def chances(self) -> Floats:
        """Things by categories."""
        return self._percent / 100

    def chances_of(self, row: int) -> Floats:
        chances: Floats = self._percent[row] / 100
        return chances

    def row(self, words: str) -> int | None:
        """Of a bare thing, in either number, with or without its spaces."""
        for form in singulars(words):
            if (at := self._squashed.get(form.replace(" ", ""))) is not None:
                return at
        # A chip is one of the chips, but a skittle is not one of the Skittles.
        at = self._squashed.get(words.replace(" ", "") + "s")
        return None if at is None or self.is_name(at) else at

    def is_name(self, row: int) -> bool:
        return row >= self.everyday and not self.things[row].islower()

    def column(self, category: str) -> tuple[int, bool] | None:
        """The column that says the same, and whether it says the opposite instead."""
        words, negated = gist(category)
        if names_a_kind(category) and words not in self._kinds:
            return None
        found = self._columns.get(words)
        return (found[0], found[1] != negated) if found else None


def _graded(labels: Floats, everyday: int) -> Floats:
    """Tells near misses from hopeless calls, by what a thing's other labels lead one to expect."""
    centred = labels - labels[:everyday].mean(0)
    taught = centred[:everyday]
    precision = np.linalg.inv(taught.T @ taught + _RIDGE * np.eye(labels.shape[1]))
    # Every column's ridge regression on all the others, in one step.
    expected = np.clip(labels - centred @ precision / np.diag(precision), 0, 1)
    low, high = _ARGUABLE
    arguable = low + (high - low) * np.minimum(1, 1.5 * expected)
    no = CHANCES["no"] + (_MOST_FOR_A_NO - CHANCES["no"]) * expected**2
    return np.where(labels == 1, CHANCES["yes"], np.where(labels > 0, arguable, no))
