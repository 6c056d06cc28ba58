"""Rulings first, then users' labels, then the table, and only then what models make of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from halfsaid.cards.dibs_cards import Claim, DibsCards, built_in
from halfsaid.cards.dibs_knowledge import lookalikes, modifiers
from halfsaid.models.arrays import Floats
from halfsaid.models.dibs.entailment import ENTAILMENT_MODEL, EntailmentModel
from halfsaid.models.dibs.keys import (
    as_claim,
    as_premise,
    bare,
    capitalised,
    gist,
    singulars,
    without_negation,
)
from halfsaid.models.dibs.nonsense import is_empty, is_unspeakable
from halfsaid.models.dibs.phrases import Phrase, Phrases
from halfsaid.models.dibs.regression import logit, sigmoid
from halfsaid.models.dibs.table import CHANCES, DibsTable
from halfsaid.models.dibs.unknown_categories import Reading
from halfsaid.models.dibs.unknown_things import UnknownThings
from halfsaid.models.dibs.weighing_reasons import UNHEARD, Hearing, Known, ReasonWeigher
from halfsaid.models.encoders.sentences import SentenceEncoder, full_name
from halfsaid.models.runtime.device import check_device
from halfsaid.models.runtime.hub import ModelUnavailable
from halfsaid.progress import SILENT, Progress

# How far 'a bicycle with a basket' is taken to be simply a bicycle.
_NOUN_WEIGHT = 0.7
# The words round a noun may change anything, so they leave the entailment model room.
_WITH_TRIMMINGS = (0.07, 0.93)
# What a unit of the entailment model's log odds adds to the learner's, and the most that it may.
# Chosen on model-written inventive calls, as docs/dibs.md tells.
_ENTAILMENT_WEIGHT, _ENTAILMENT_REACH = 0.45, 3.2
# A column of the table or a new rule, and whether the category is its opposite.
_Meaning = tuple[int | Reading, bool]
# By thing's key, then by category's: the chance of the category without its negation.
_Verdicts = dict[str, dict[object, float]]


class Sense(NamedTuple):
    """What a thing is taken for."""

    # Bare, with slips put right. Empty for nonsense.
    words: str
    phrase: Phrase
    is_corrected: bool = False
    # A name that the referee has not met, and cannot even take for a word.
    is_strange: bool = False


class Ruling(NamedTuple):
    # With the reason weighed. 0.5 or more is yes.
    chance: float
    hearing: Hearing = UNHEARD
    # The models that it rested on.
    models: tuple[str, ...] = ()


_NONSENSE = Sense("", Phrase("", None, (), True))


@dataclass
class _Loader:
    """Loads the encoder on first need, once for a referee and all its copies."""

    table: DibsTable
    entailment: EntailmentModel
    encoder: str
    device: str | None
    progress: Progress
    # A failure is remembered too, or every vote would wait for the hub again.
    _loaded: UnknownThings | ModelUnavailable | None = None

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"progress": SILENT, "_loaded": None}

    def load(self) -> UnknownThings:
        if self._loaded is None:
            try:
                encoder = SentenceEncoder(self.encoder, self.device, self.progress)
                self._loaded = UnknownThings(self.table, encoder, self.entailment, self.progress)
            except ModelUnavailable as error:
                self._loaded = error
        if isinstance(self._loaded, ModelUnavailable):
            raise self._loaded
        return self._loaded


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
        self.table = DibsTable(built_in(), lookalikes())
        self.entailment = EntailmentModel(device, progress)
        self._phrases = Phrases(self.table, modifiers())
        self._reasons = ReasonWeigher(self.table, self.entailment)
        self.encoder_name = full_name(encoder)
        self._loader = _Loader(self.table, self.entailment, self.encoder_name, device, progress)
        self._own_things: dict[str, str] = {}
        for thing in own.things:
            key = self.key(thing.name)
            self._own_things |= {bare(name): key for name in (*thing.also, thing.name)}
        self._own_wordings = {gist(w): c.name for c in own.categories for w in c.also}
        self._labels = self._verdicts({(t, c): CHANCES[verdict] for t, c, verdict in own.labels})
        self._mention_strays(own)
        self._rulings: _Verdicts = {}
        self._senses: dict[str, Sense] = {}
        self._learned: dict[Sense, Floats] = {}
        self._meanings: dict[str, _Meaning] = {}
        self._is_warm = False
        if self.encoder_name != full_name(None):
            # One that the user has named is checked now, and not in the middle of a game.
            _ = self._unknown

    def _mention_strays(self, own: DibsCards) -> None:
        """A label for a category that is nowhere is most often a slip."""
        named = {self._category_key(category.name)[0] for category in own.categories}
        for category in dict.fromkeys(label.category for label in own.labels):
            key = self._category_key(category)[0]
            if isinstance(key, str) and key not in named:
                self.notice(f"Your things are labelled for {category!r}, which is on no card.")

    @property
    def _unknown(self) -> UnknownThings:
        return self._loader.load()

    @property
    def sources(self) -> tuple[str, ...]:
        """What the answers so far have rested on, and what has been loaded for the next."""
        readings = [m for m, _ in self._meanings.values() if isinstance(m, Reading)]
        used = {
            "the Dibs table": True,
            self.encoder_name: bool(readings or self._learned or self._is_warm),
            ENTAILMENT_MODEL: bool(self.entailment.answered or self.entailment.is_loaded),
        }
        return tuple(source for source in used if used[source])

    def notice(self, message: str) -> None:
        self._loader.progress.notice(message)

    def warm_up(self) -> None:
        try:
            self._unknown.encoder.warm_up()
            _ = self._unknown.detector
            self._is_warm = True
        finally:
            self.entailment.load()

    def key(self, thing: str) -> str:
        """Equal for one thing in any case or number, or by another name. Needs no model."""
        words = bare(thing)
        for form in singulars(words):
            if form in self._own_things:
                return self._own_things[form]
        row = self.table.row(words)
        return words if row is None else bare(self.table.things[row])

    def noun(self, thing: str) -> str:
        """The key of a thing without its adjectives. Needs no model."""
        key = self.key(thing)
        return key if key in self._own_things else self.key(self._phrases.noun(key))

    def same(self, thing: str, other: str) -> bool:
        """Whether naming one rules out the other. Needs no model."""
        ours, theirs = self.noun(thing), self.noun(other)
        if self.table.row(ours) is not None or self.table.row(theirs) is not None:
            # The table tells 'glasses' from 'glass'.
            return ours == theirs
        return bool(ours) and not set(singulars(ours)).isdisjoint(singulars(theirs))

    def set_rulings(self, rulings: Mapping[tuple[str, str], bool]) -> None:
        self._rulings = self._verdicts({pair: float(upheld) for pair, upheld in rulings.items()})

    def chances(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each (thing, category), the chance that it fits. 0.5 or more is yes."""
        return [ruling.chance for ruling in self.rule([Claim(*pair) for pair in pairs])]

    def rule(self, claims: Sequence[Claim], *, may_listen: bool = True) -> list[Ruling]:
        """Without `may_listen`, no model is asked about a reason for a thing in the table."""
        silent = self._in_silence([(claim.thing, claim.category) for claim in claims])
        rulings = [silent[claim.thing, claim.category] for claim in claims]
        # Nothing sways a ruling of the person's, or helps nonsense.
        argued = [at for at, c in enumerate(claims) if c.reason and 0 < rulings[at].chance < 1]
        for at in argued:
            claim, (chance, _, models) = claims[at], rulings[at]
            # A new thing has had a pass already.
            passes = 1 if self.is_new(claim.thing) else 2 * may_listen
            facts = self._by_category([self.sense(claim.thing)])[0]
            hearing = self._reasons.hear(claim, Known(chance, facts, passes))
            swayed = sigmoid(logit(np.array(chance)) + hearing.sway)
            models += (ENTAILMENT_MODEL,) * (hearing.by_model and ENTAILMENT_MODEL not in models)
            rulings[at] = Ruling(float(swayed.clip(0.01, 0.99).round(2)), hearing, models)
        return rulings

    def _in_silence(self, pairs: Sequence[tuple[str, str]]) -> dict[tuple[str, str], Ruling]:
        asked: dict[str, list[str]] = {}
        for thing, category in dict.fromkeys(pairs):
            asked.setdefault(category, []).append(thing)
        self._by_category([self.sense(thing) for thing, _ in pairs])
        meanings = self._understand(list(asked))
        rulings, open_pairs = {}, []
        for (category, things), (meaning, _) in zip(asked.items(), meanings, strict=True):
            for thing, chance in zip(things, self.grid(things, [category])[:, 0], strict=True):
                is_guess = self.is_new(thing) and self.given(thing, category) is None
                rulings[thing, category] = Ruling(
                    float(chance), models=(self.encoder_name,) * is_guess
                )
                # A new category has had the model's opinion already.
                if is_guess and isinstance(meaning, int) and abs(logit(chance)) < _ENTAILMENT_REACH:
                    open_pairs.append((thing, category))
        sentences = [(as_premise(self.taken_as(t)), as_claim(c)) for t, c in open_pairs]
        if sentences and (answers := self.entailment.log_odds(sentences)) is not None:
            learned = logit(np.array([rulings[pair].chance for pair in open_pairs]))
            said = np.clip(
                _ENTAILMENT_WEIGHT * (answers + 1), -_ENTAILMENT_REACH, _ENTAILMENT_REACH
            )
            blended = sigmoid(learned + said).clip(0.02, 0.98).round(2)
            for pair, chance in zip(open_pairs, blended.tolist(), strict=True):
                rulings[pair] = Ruling(chance, models=(self.encoder_name, ENTAILMENT_MODEL))
        return rulings

    def grid(self, things: Sequence[str], categories: Sequence[str]) -> Floats:
        """Things by categories. For speed, no entailment model is asked about a new thing."""
        senses = [self.sense(thing) for thing in things]
        meanings = self._understand(categories)
        real = [at for at, sense in enumerate(senses) if sense.words]
        grid = np.zeros((len(things), len(categories)))
        if real:
            grid[real] = self._estimates([senses[at] for at in real], meanings)
        if self._labels or self._rulings:
            keys = [self._category_key(category) for category in categories]
            for row, thing in enumerate(things):
                given = self._given_for(thing)
                for column, (key, negated) in enumerate(keys if given else ()):
                    if key in given:
                        grid[row, column] = abs(negated - given[key])
        return grid.round(2)

    def given(self, thing: str, category: str, *, as_typed: bool = False) -> float | None:
        """The chance by the person's rulings and labels, if any. `as_typed` needs no model."""
        if not (self._labels or self._rulings):
            return None
        given, (key, negated) = self._given_for(thing, as_typed), self._category_key(category)
        return round(abs(negated - given[key]), 2) if key in given else None

    def _given_for(self, thing: str, as_typed: bool = False) -> dict[object, float]:
        keys = (self.key(thing if as_typed else self.sense(thing).words), self.key(thing))
        return {
            category: chance
            for verdicts in (self._labels, self._rulings)
            for key in keys
            for category, chance in verdicts.get(key, {}).items()
        }

    def _estimates(self, senses: Sequence[Sense], meanings: Sequence[_Meaning]) -> Floats:
        rows = self._by_category(senses)
        everyday = range(self.table.everyday)
        outside = {
            at: sense.words
            for at, sense in enumerate(senses)
            if sense.words != sense.phrase.rest
            or not (sense.phrase.is_whole and sense.phrase.row in everyday)
        }
        vectors = None
        columns = []
        for meaning, negated in meanings:
            if isinstance(meaning, Reading):
                if vectors is None:
                    words = [sense.words for sense in senses]
                    vectors = self._unknown.learner.embed(words, self._loader.progress)
                column = self._unknown.categories.chances(meaning, vectors, rows, outside)
            else:
                column = rows[:, meaning]
            columns.append(1 - column if negated else column)
        return np.column_stack(columns)

    def _by_category(self, senses: Sequence[Sense]) -> Floats:
        """Things by the table's categories."""
        new = [s for s in dict.fromkeys(senses) if not (s.phrase.is_whole or s in self._learned)]
        if new:
            self._learned |= zip(new, self._unknown.chances([s.words for s in new]), strict=True)
        rows = np.zeros((len(senses), len(self.table.categories)))
        for at, sense in enumerate(senses):
            phrase, learned = sense.phrase, self._learned.get(sense)
            noun = learned if phrase.row is None else self.table.chances_of(phrase.row)
            if noun is not None:
                if learned is not None and phrase.row is not None:
                    noun = np.clip(learned + _NOUN_WEIGHT * (noun - learned), *_WITH_TRIMMINGS)
                rows[at] = self._phrases.modified(noun, phrase)
        return rows

    def is_new(self, thing: str) -> bool:
        """Whether models must guess at it. The user's own things are learned once, as a table."""
        sense = self.sense(thing)
        return not (sense.phrase.is_whole or sense.words in self._own_things)

    def taken_as(self, thing: str) -> str:
        """As it was typed, unless a slip was put right."""
        words, phrase, is_corrected, _ = self.sense(thing)
        if not is_corrected:
            return thing
        is_plain = phrase.is_whole and phrase.rest == words and phrase.row is not None
        return self.table.things[phrase.row or 0] if is_plain else words

    def sense(self, thing: str) -> Sense:
        if thing not in self._senses:
            self._senses[thing] = self._sense(thing)
        return self._senses[thing]

    def _sense(self, thing: str) -> Sense:
        words, names = self.key(thing), capitalised(thing)
        if (row := self.table.row(words)) is not None:
            return Sense(words, Phrase(words, row, (), True))
        if words and words in self._own_things:
            return Sense(words, self._phrases.read(words))
        if is_empty(words):
            return _NONSENSE
        if (phrase := self._phrases.read(words)).is_whole and not names >= set(words.split()):
            return Sense(words, phrase)
        mended = self._unknown.mended(words, names)
        if (row := self.table.row(mended)) is not None:
            return Sense(mended, Phrase(mended, row, (), True), is_corrected=True)
        phrase = self._phrases.read(mended)
        # By the main noun: 'a red xqzt' is nothing, but 'a xqzt hat' is a hat.
        nouns = self._phrases.head(phrase.rest)
        noun = next((word for word in reversed(nouns) if not word.isdigit()), "")
        is_strange = self._unknown.is_strange(noun)
        if is_strange and (noun not in names or is_unspeakable(noun)):
            return _NONSENSE
        if names >= {noun, words.split()[0]}:
            # The Pink Panther is a pink panther of a kind, but Tiger Lily is no lily.
            kept = phrase if phrase.is_whole else Phrase(mended, None, (), False)
            phrase = kept._replace(is_whole=False)
        elif phrase.row is None and mended == phrase.rest:
            mended = self._unknown.singular(mended)
            return Sense(mended, phrase, phrase.rest != words, is_strange)
        return Sense(mended, phrase, mended != words, is_strange)

    def _understand(self, categories: Sequence[str]) -> list[_Meaning]:
        new = [category for category in categories if category not in self._meanings]
        slow = sum(self.table.column(self._named(category)) is None for category in new)
        done = 0
        for category in new:
            name = self._named(category)
            meaning: _Meaning | None = self.table.column(name)
            if meaning is None:
                unknown, negated = self._unknown.categories, gist(name)[1]
                self._loader.progress.step("Learning new categories", done, slow)
                positive = without_negation(name) if negated else name
                meaning = unknown.paraphrased(name) or (unknown.read(positive), negated)
                done += 1
                self._loader.progress.step("Learning new categories", done, slow)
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
