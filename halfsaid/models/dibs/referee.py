"""Rulings first, then users' labels, then the table, and only then what models make of it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from halfsaid.cards.dibs_cards import DibsCards, built_in
from halfsaid.models.arrays import Floats
from halfsaid.models.device import check_device
from halfsaid.models.dibs.guesswork import Guesswork
from halfsaid.models.dibs.language import LANGUAGE_MODEL
from halfsaid.models.dibs.newcomers import Reading
from halfsaid.models.dibs.nonsense import is_empty
from halfsaid.models.dibs.table import CHANCES, Table
from halfsaid.models.dibs.wording import bare, gist, singulars, without_negation
from halfsaid.models.hub import ModelUnavailable
from halfsaid.models.sentences import full_name
from halfsaid.progress import SILENT, Progress

# What a thing is taken for: a row of the table, other words, or None for nonsense.
_Sense = int | str | None
# A column of the table or a new rule, and whether the category is its opposite.
_Meaning = tuple[int | Reading, bool]
# By thing's key, then by category's: the chance of the category without its negation.
_Verdicts = dict[str, dict[object, float]]


class Referee:
    def __init__(
        self,
        own: DibsCards | None = None,
        encoder: str | None = None,
        device: str | None = None,
        progress: Progress = SILENT,
    ) -> None:
        """`own` holds a user's things, which are never nonsense, and their labels."""
        check_device(device)
        own = own or DibsCards()
        self.table = Table(built_in())
        self.encoder_name = full_name(encoder)
        self._device, self._progress = device, progress
        self._own_things: dict[str, str] = {}
        for thing in own.things:
            key = self.key(thing.name)
            self._own_things |= {bare(name): key for name in (*thing.also, thing.name)}
        self._own_wordings = {gist(w): c.name for c in own.categories for w in c.also}
        self._labels = self._verdicts({(t, c): CHANCES[verdict] for t, c, verdict in own.labels})
        self._mention_strays(own)
        self._rulings: _Verdicts = {}
        self._senses: dict[str, _Sense] = {}
        self._learned: dict[str, Floats] = {}
        self._meanings: dict[str, _Meaning] = {}
        self._failure: ModelUnavailable | None = None
        if self.encoder_name != full_name(None):
            # One that the user has named is checked now, and not in the middle of a game.
            _ = self._guesswork

    def _mention_strays(self, own: DibsCards) -> None:
        """A label for a category that is nowhere is most often a slip."""
        named = {self._category_key(category.name)[0] for category in own.categories}
        for category in dict.fromkeys(label.category for label in own.labels):
            key = self._category_key(category)[0]
            if isinstance(key, str) and key not in named:
                self.notice(f"Your things are labelled for {category!r}, which is on no card.")

    def __getstate__(self) -> dict[str, Any]:
        kept = {name: value for name, value in self.__dict__.items() if name != "_guesswork"}
        return kept | {"_progress": SILENT, "_failure": None}

    @cached_property
    def _guesswork(self) -> Guesswork:
        # Remembered, or every vote would wait for the hub again.
        if self._failure:
            raise self._failure
        try:
            return Guesswork(self.table, self.encoder_name, self._device, self._progress)
        except ModelUnavailable as error:
            self._failure = error
            raise

    @property
    def sources(self) -> tuple[str, ...]:
        """What the answers so far have rested on."""
        readings = [m for m, _ in self._meanings.values() if isinstance(m, Reading)]
        used = {
            "the Dibs table": True,
            self.encoder_name: bool(readings or self._learned),
            LANGUAGE_MODEL: any(reading.claim for reading in readings),
        }
        return tuple(source for source in used if used[source])

    def notice(self, message: str) -> None:
        self._progress.notice(message)

    def warm_up(self) -> None:
        self._guesswork.encoder.load()
        _ = self._guesswork.detector

    def key(self, thing: str) -> str:
        """Equal for one thing in any case or number, or by another name. Needs no model."""
        words = bare(thing)
        for form in singulars(words):
            if form in self._own_things:
                return self._own_things[form]
        row = self.table.row(words)
        return words if row is None else bare(self.table.things[row])

    def same(self, thing: str, other: str) -> bool:
        """Needs no model."""
        ours, theirs = self.key(thing), self.key(other)
        if self.table.row(ours) is not None or self.table.row(theirs) is not None:
            # The table tells 'glasses' from 'glass'.
            return ours == theirs
        return bool(ours) and not set(singulars(ours)).isdisjoint(singulars(theirs))

    def set_rulings(self, rulings: Mapping[tuple[str, str], bool]) -> None:
        self._rulings = self._verdicts({pair: float(upheld) for pair, upheld in rulings.items()})

    def chances(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each (thing, category), the chance that it fits. 0.5 or more is yes."""
        asked: dict[str, list[str]] = {}
        for thing, category in dict.fromkeys(pairs):
            asked.setdefault(category, []).append(thing)
        self._learn([thing for thing, _ in pairs])
        self._understand(list(asked))
        found = {
            (thing, category): float(chance)
            for category, things in asked.items()
            for thing, chance in zip(things, self.grid(things, [category])[:, 0], strict=True)
        }
        return [found[pair] for pair in pairs]

    def grid(self, things: Sequence[str], categories: Sequence[str]) -> Floats:
        """Things by categories."""
        senses = self._learn(things)
        meanings = self._understand(categories)
        real = [at for at, sense in enumerate(senses) if sense is not None]
        grid = np.zeros((len(things), len(categories)))
        if real:
            grid[real] = self._estimates([senses[at] for at in real], meanings)
        for verdicts in filter(None, (self._labels, self._rulings)):
            keys = [self._category_key(category) for category in categories]
            for row, (thing, sense) in enumerate(zip(things, senses, strict=True)):
                meant = self.table.things[sense] if isinstance(sense, int) else sense or thing
                given = verdicts.get(self.key(meant), {}) | verdicts.get(self.key(thing), {})
                for column, (key, negated) in enumerate(keys if given else ()):
                    if key in given:
                        grid[row, column] = abs(negated - given[key])
        return grid.round(2)

    def _estimates(self, senses: Sequence[Any], meanings: Sequence[_Meaning]) -> Floats:
        table = self.table
        rows = np.array(
            [self._learned[s] if type(s) is str else table.chances_of(s) for s in senses]
        )
        outside = {at: sense for at, sense in enumerate(senses) if type(sense) is str}
        vectors = None
        columns = []
        for meaning, negated in meanings:
            if isinstance(meaning, Reading):
                if vectors is None:
                    words = [s if type(s) is str else bare(table.things[s]) for s in senses]
                    vectors = self._guesswork.learner.embed(words, self._progress)
                column = self._guesswork.newcomers.chances(meaning, vectors, rows, outside)
            else:
                column = rows[:, meaning]
            columns.append(1 - column if negated else column)
        return np.column_stack(columns)

    def _learn(self, things: Sequence[str]) -> list[_Sense]:
        for thing in things:
            if thing not in self._senses:
                self._senses[thing] = self._sense(thing)
        senses = [self._senses[thing] for thing in things]
        if new := sorted({s for s in senses if isinstance(s, str) and s not in self._learned}):
            self._learned |= zip(new, self._guesswork.chances(new), strict=True)
        return senses

    def _sense(self, thing: str) -> _Sense:
        words = self.key(thing)
        if (row := self.table.row(words)) is not None:
            return row
        if words and words in self._own_things:
            return words
        if is_empty(words):
            return None
        words = self._guesswork.mended(words)
        if (row := self.table.row(words)) is not None:
            return row
        return None if self._guesswork.is_nonsense(words) else words

    def _understand(self, categories: Sequence[str]) -> list[_Meaning]:
        new = [category for category in categories if category not in self._meanings]
        slow = sum(self.table.column(self._named(category)) is None for category in new)
        done = 0
        for category in new:
            name = self._named(category)
            meaning: _Meaning | None = self.table.column(name)
            if meaning is None:
                newcomers, negated = self._guesswork.newcomers, gist(name)[1]
                self._progress.step("Learning new categories", done, slow)
                positive = without_negation(name) if negated else name
                meaning = newcomers.paraphrased(name) or (newcomers.read(positive), negated)
                done += 1
                self._progress.step("Learning new categories", done, slow)
            self._meanings[category] = meaning
        return [self._meanings[category] for category in categories]

    def _named(self, category: str) -> str:
        return self._own_wordings.get(gist(category), category)

    def _category_key(self, category: str) -> tuple[object, bool]:
        return self.table.column(self._named(category)) or gist(self._named(category))

    def _verdicts(self, chances: Mapping[tuple[str, str], float]) -> _Verdicts:
        verdicts: _Verdicts = {}
        for (thing, category), chance in chances.items():
            key, negated = self._category_key(category)
            verdicts.setdefault(self.key(thing), {})[key] = abs(negated - chance)
        return verdicts
