"""The Dibs facts: the chance that each built-in thing fits each category. Needs no model.

They are made from labels: yes, arguable or no. Each thing has a row, and each category a column.

Dibs is a game of naming a thing and claiming the categories that it fits. The *everyday* things
have labels of their own, and the rest share those of a group of *lookalikes*. The table is the same
in every language, but for its last rows, which are the things that only that language knows.
"""

import numpy as np

from halfsaid.cards.dibs_cards import built_in_categories
from halfsaid.cards.dibs_knowledge import everyday, lookalikes, native_things
from halfsaid.models.arrays import Floats
from halfsaid.models.dibs.reading.category_words import category_words
from halfsaid.models.dibs.reading.grammar import grammar_of
from halfsaid.models.dibs.reading.thing_names import thing_names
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
    def __init__(self, language: str) -> None:
        self.language, self.grammar = language, grammar_of(language)
        self.names, self.category_words = thing_names(language), category_words(language)
        self.things, self.categories = self.names.main, self.category_words.cards
        self.row, self.column = self.names.row, self.category_words.column
        # How many of the first rows were labelled one by one. The rest copy a lookalike's labels.
        self.everyday = len(everyday())
        self.category_ids = tuple(category.id for category in built_in_categories(language))
        self.column_of_id = {each: at for at, each in enumerate(self.category_ids)}
        row_of_id = {each: at for at, each in enumerate(self.names.ids)}
        self.ways = Ways(row_of_id, self.column_of_id)
        self._rows_as_spelt = {name: at for at, name in enumerate(self.things)}
        labels = np.zeros((len(self.things), len(self.categories)))
        for ids, like, changes in (*everyday(), *lookalikes(), *native_things(language)):
            shared = labels[row_of_id[like]].copy() if like else np.zeros(labels.shape[1])
            for category, verdict in changes.items():
                shared[self.column_of_id[category]] = _LABELS[verdict]
            labels[[row_of_id[each] for each in ids]] = shared
        self._percent = np.rint(100 * _graded(labels, self.everyday)).astype(np.uint8)

    @property
    def chances(self) -> Floats:
        """All the chances, with a row for each thing and a column for each category."""
        return self._percent / 100

    def chances_of(self, row: int) -> Floats:
        chances: Floats = self._percent[row] / 100
        return chances

    def row_as_spelt(self, name: str) -> int | None:
        """The row of a thing given exactly by its main name, as the bots give it."""
        return self._rows_as_spelt.get(name)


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
