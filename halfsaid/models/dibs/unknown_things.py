"""All that the referee needs a model for. Each part is loaded when it is first needed."""

from collections.abc import Container, Sequence
from functools import cached_property

from halfsaid.models.arrays import Floats
from halfsaid.models.dibs.entailment import EntailmentModel
from halfsaid.models.dibs.keys import singulars
from halfsaid.models.dibs.nonsense import NonsenseDetector, is_unspeakable
from halfsaid.models.dibs.regression import Learner
from halfsaid.models.dibs.spelling import Speller
from halfsaid.models.dibs.table import DibsTable
from halfsaid.models.dibs.unknown_categories import UnknownCategories
from halfsaid.models.encoders.sentences import SentenceEncoder
from halfsaid.progress import Progress


class UnknownThings:
    def __init__(
        self,
        table: DibsTable,
        encoder: SentenceEncoder,
        entailment: EntailmentModel,
        progress: Progress,
    ) -> None:
        self._table, self._entailment, self._progress = table, entailment, progress
        self.encoder = encoder

    @cached_property
    def speller(self) -> Speller:
        rows, is_name = self._table.rows, self._table.is_name
        things = [words for words, row in rows.items() if not is_name(row)]
        names = [words for words, row in rows.items() if is_name(row)]
        return Speller(things, names, self.encoder.name)

    @cached_property
    def learner(self) -> Learner:
        return Learner(self._table, self.encoder, self._progress)

    @cached_property
    def detector(self) -> NonsenseDetector:
        return NonsenseDetector(self.speller, self.learner, self._progress)

    @cached_property
    def categories(self) -> UnknownCategories:
        return UnknownCategories(
            self._table, self.learner, self.encoder, self._entailment, self._progress
        )

    def mended(self, words: str, names: Container[str]) -> str:
        """With slips put right. `names` are the words that were typed with a capital."""
        every = words.split()
        whole = self.speller.mended(words, is_name=every[-1] in names)
        return whole or " ".join(self.speller.mended(w, is_name=w in names) or w for w in every)

    def singular(self, words: str) -> str:
        """Where that is a known word."""
        *first, last = words.split()
        *_, last = [last, *(form for form in singulars(last) if form in self.speller.words)]
        return " ".join([*first, last])

    def is_strange(self, word: str) -> bool:
        """Whether a word seems made up, as many names do."""
        if not word.isascii() or self.speller.knows(word):
            return False
        return is_unspeakable(word) or self.detector.is_made_up(word)

    def chances(self, things: Sequence[str]) -> Floats:
        """Bare things from outside the table, by the table's categories."""
        return self.learner.chances(self.learner.embed(list(things), self._progress))
