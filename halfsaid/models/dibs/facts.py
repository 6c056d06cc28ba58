"""The Dibs facts: the chance that each built-in thing fits each category. Needs no model.

They are made from labels: yes, arguable or no. Each thing has a row, and each category a column.

Dibs is a game of naming a thing and claiming the categories that it fits. The *everyday* things
have labels of their own, and the rest share those of a group of *lookalikes*.
"""

from collections.abc import Sequence

import numpy as np

from halfsaid.cards.dibs_cards import DibsCards
from halfsaid.cards.dibs_knowledge import Lookalikes
from halfsaid.models.arrays import Floats
from halfsaid.models.dibs.english.normal_forms import bare, gist, names_a_kind, singulars
from halfsaid.models.dibs.ways import Ways

CHANCES = {"yes": 0.96, "arguable": 0.55, "no": 0.03}
# An arguable call's chance, and a no's, rise with how far the thing's other labels suggest a yes.
_LEAST_FOR_ARGUABLE = 0.42
_MOST_FOR_ARGUABLE = 0.72
_ARGUABLE_STEEPNESS = 1.5
_MOST_FOR_A_NO = 0.3
_RIDGE = 30.0
_LABELS = {"yes": 1.0, "arguable": 0.5, "no": 0.0}


class DibsFacts:
    def __init__(self, cards: DibsCards, lookalikes: Sequence[Lookalikes] = ()) -> None:
        names = [(thing.name, *thing.also) for thing in cards.things]
        # How many of the first rows were labelled one by one. The rest copy a lookalike's labels.
        self.everyday = len(names)
        names += [each for group in lookalikes for each in group.names]
        self.things = tuple(name for name, *_ in names)
        self.categories = tuple(category.name for category in cards.categories)
        self.ways = Ways(self.things, cards.categories)
        # A thing's main name is entered last, so that it wins a clash with another's alias.
        self.rows = {bare(other): at for at, (_, *also) in enumerate(names) for other in also}
        self.rows |= {bare(name): at for at, name in enumerate(self.things)}
        self._rows_without_spaces = {name.replace(" ", ""): at for name, at in self.rows.items()}
        self.wordings = {
            wording: at
            for at, category in enumerate(cards.categories)
            for wording in (*category.also, category.name)
        }
        # These are keyed by *gist*: the words that carry a wording's meaning. A column comes with
        # whether that wording is negated.
        self._columns = {gist(w)[0]: (at, gist(w)[1]) for w, at in self.wordings.items()}
        self._kinds = {gist(wording)[0] for wording in self.wordings if names_a_kind(wording)}
        self._rows_as_spelt = row = {name: at for at, name in enumerate(self.things)}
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
        """All the chances, with a row for each thing and a column for each category."""
        return self._percent / 100

    def chances_of(self, row: int) -> Floats:
        chances: Floats = self._percent[row] / 100
        return chances

    def row(self, words: str) -> int | None:
        """The row of a thing given without its article: singular or plural, spaced or not."""
        for form in singulars(words):
            if (at := self._rows_without_spaces.get(form.replace(" ", ""))) is not None:
                return at
        # A chip is one of the chips, but a skittle is not one of the Skittles.
        at = self._rows_without_spaces.get(words.replace(" ", "") + "s")
        return None if at is None or self.is_name(at) else at

    def row_as_spelt(self, name: str) -> int | None:
        """The row of a thing given exactly by its main name, as the bots give it."""
        return self._rows_as_spelt.get(name)

    def is_name(self, row: int) -> bool:
        """Whether it is a proper name, such as Skittles."""
        return row >= self.everyday and not self.things[row].islower()

    def wordings_of(self, category: str) -> list[str]:
        """The category itself, and then the built-in wordings that mean the same."""
        column = self.column(category)
        return [category, *(w for w, at in self.wordings.items() if (at, False) == column)]

    def column(self, category: str) -> tuple[int, bool] | None:
        """The column that has a category's meaning, and whether the category is its opposite."""
        words, negated = gist(category)
        # 'Is a fly' has the gist of 'flies', and must not take that column.
        if names_a_kind(category) and words not in self._kinds:
            return None
        found = self._columns.get(words)
        return (found[0], found[1] != negated) if found else None


def _graded(labels: Floats, everyday: int) -> Floats:
    """Turn labels into chances. A near miss scores above a hopeless pair, by the other labels."""
    centred = labels - labels[:everyday].mean(0)
    taught = centred[:everyday]
    precision = np.linalg.inv(taught.T @ taught + _RIDGE * np.eye(labels.shape[1]))
    # This is every column's ridge regression on all the others, in one step.
    expected = np.clip(labels - centred @ precision / np.diag(precision), 0, 1)
    rise = np.minimum(1, _ARGUABLE_STEEPNESS * expected)
    arguable = _LEAST_FOR_ARGUABLE + (_MOST_FOR_ARGUABLE - _LEAST_FOR_ARGUABLE) * rise
    no = CHANCES["no"] + (_MOST_FOR_A_NO - CHANCES["no"]) * expected**2
    return np.where(labels == 1, CHANCES["yes"], np.where(labels > 0, arguable, no))
