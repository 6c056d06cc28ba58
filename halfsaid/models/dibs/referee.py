"""The Dibs referee: the chance that a thing fits a category, with or without a player's reason.

The person's own rulings on tied votes come first, then the labels in their files, then the built-in
Dibs facts. Only then does the *learner* guess, from the things that a new one is like.

The *Dibs facts* are a table of chances, things by categories. A `Sense` is what a typed thing is
taken for, and a `Meaning` is the same for a category. A *call* is a player's claim of a fit.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from halfsaid.cards.dibs_cards import Claim, DibsCards
from halfsaid.languages import ENGLISH
from halfsaid.languages.message import Message
from halfsaid.models.arrays import Floats
from halfsaid.models.dibs.facts import CHANCES, DibsFacts
from halfsaid.models.dibs.interpreter import Interpreter, Meaning, Sense
from halfsaid.models.dibs.loading import DibsModels
from halfsaid.models.dibs.regression import logit, sigmoid
from halfsaid.models.dibs.unknown_categories import NewCategory
from halfsaid.models.dibs.weighing_reasons import UNHEARD, Hearing, Known, ReasonWeigher
from halfsaid.models.encoders.sentences import full_name
from halfsaid.models.runtime.device import check_device
from halfsaid.progress import SILENT, Progress

# How far 'a bicycle with a basket' is taken to be simply a bicycle.
_NOUN_WEIGHT = 0.7
# The words round a noun may change anything, so they leave some doubt.
_LIMITS_WITH_TRIMMINGS = (0.07, 0.93)
# No reason makes a call certain.
_LIMITS_WITH_A_REASON = (0.01, 0.99)
# These are keyed by thing and then by category. Each chance is of the category without its
# negation.
_Verdicts = dict[str, dict[object, float]]


class Ruling(NamedTuple):
    # The chance that the thing fits, with the reason weighed. 0.5 or more is yes.
    chance: float
    # What was made of the reason.
    hearing: Hearing = UNHEARD
    # The models that it rested on.
    models: tuple[str, ...] = ()

    def swayed_by(self, hearing: Hearing) -> "Ruling":
        swayed = sigmoid(logit(np.array(self.chance)) + hearing.sway).clip(*_LIMITS_WITH_A_REASON)
        return self._replace(chance=float(swayed.round(2)), hearing=hearing)


class Referee:
    def __init__(
        self,
        own: DibsCards | None = None,
        encoder: str | None = None,
        device: str | None = None,
        progress: Progress = SILENT,
        language: str = ENGLISH,
    ) -> None:
        """`own` holds a user's things, which are never nonsense, and their labels."""
        check_device(device)
        own = own or DibsCards()
        self.facts = DibsFacts(language)
        self.encoder_name = full_name(encoder, is_english=language == ENGLISH)
        self.models = DibsModels(self.facts, self.encoder_name, device, progress)
        self._reasons = ReasonWeigher(self.models)
        self._interpreter = words = Interpreter(self.models, own)
        self.key, self.noun, self.same = words.key, words.noun, words.same
        self.sense, self.taken_as, self.is_new = words.sense, words.taken_as, words.is_new
        self.is_slip = words.is_slip
        self._labels = self._verdicts({(t, c): CHANCES[verdict] for t, c, verdict in own.labels})
        self._mention_strays(own)
        self._rulings: _Verdicts = {}
        self._learned: dict[Sense, Floats] = {}
        self._has_listened = False
        if self.encoder_name != full_name(None, is_english=language == ENGLISH):
            # One that the user has named is checked now, and not in the middle of a game.
            self.models.encoder()

    def _mention_strays(self, own: DibsCards) -> None:
        """Warn of labels for a category that is on no card, since that is most often a slip."""
        named = {self._interpreter.category_key(category.name)[0] for category in own.categories}
        for category in dict.fromkeys(label.category for label in own.labels):
            key = self._interpreter.category_key(category)[0]
            if isinstance(key, str) and key not in named:
                self.notice(Message("dibs.notice.stray", category=repr(category)))

    @property
    def sources(self) -> tuple[str, ...]:
        """What the answers so far have rested on, and what has been loaded for the next."""
        is_learned = (
            self._interpreter.has_read_a_new_category or self._learned or self._has_listened
        )
        used = {
            # The Dibs facts. Tournaments store this name, and a resume must match it.
            Message("seen_with.dibs_facts"): True,
            self.encoder_name: bool(is_learned or self.models.is_warm),
        }
        return tuple(source for source in used if used[source])

    def notice(self, message: str) -> None:
        self.models.progress.notice(message)

    def set_rulings(self, rulings: Mapping[tuple[str, str], bool]) -> None:
        self._rulings = self._verdicts({pair: float(upheld) for pair, upheld in rulings.items()})

    def chances(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each (thing, category), the chance that it fits. 0.5 or more is yes."""
        return [ruling.chance for ruling in self.rule([Claim(*pair) for pair in pairs])]

    def rule(self, claims: Sequence[Claim], *, may_listen: bool = True) -> list[Ruling]:
        """Rule on each claim, with its reason if it has one.

        Without `may_listen`, no model is asked about a reason.
        """
        unargued = self._without_reasons([(claim.thing, claim.category) for claim in claims])
        rulings = [unargued[claim.thing, claim.category] for claim in claims]
        # Nothing sways a ruling of the person's, or helps nonsense.
        argued = [at for at, c in enumerate(claims) if c.reason and 0 < rulings[at].chance < 1]
        for at in argued:
            known = self._known(claims[at], rulings[at].chance)
            hearing = self._reasons.hear(claims[at], known, may_listen=may_listen)
            rulings[at] = rulings[at].swayed_by(hearing)
            if hearing.by_model:
                rulings[at] = rulings[at]._replace(models=(self.encoder_name,))
                self._has_listened = True
        return rulings

    def _known(self, claim: Claim, chance: float) -> Known:
        sense = self.sense(claim.thing)
        ((meaning, negated),) = self._interpreter.meanings([claim.category])
        return Known(
            chance=chance,
            sense=sense,
            chances_of_thing=self.chances_of(claim.thing),
            column=meaning if isinstance(meaning, int) and not negated else None,
            is_denied=chance < 0.5 and self.given(claim.thing, claim.category) is not None,
        )

    def _without_reasons(self, pairs: Sequence[tuple[str, str]]) -> dict[tuple[str, str], Ruling]:
        asked: dict[str, list[str]] = {}
        for thing, category in dict.fromkeys(pairs):
            asked.setdefault(category, []).append(thing)
        # The result is not needed yet: this only learns all the new things in one batch.
        self._by_category([self.sense(thing) for thing, _ in pairs])
        rulings = {}
        for category, things in asked.items():
            for thing, chance in zip(things, self.grid(things, [category])[:, 0], strict=True):
                is_guess = self.is_new(thing) and self.given(thing, category) is None
                models = (self.encoder_name,) if is_guess else ()
                rulings[thing, category] = Ruling(float(chance), models=models)
        return rulings

    def chances_of(self, thing: str) -> Floats:
        """The thing's chance for each category of the Dibs facts, without rulings or labels."""
        chances: Floats = self._by_category([self.sense(thing)])[0]
        return chances

    def grid(self, things: Sequence[str], categories: Sequence[str]) -> Floats:
        """The chances, things by categories."""
        senses = [self.sense(thing) for thing in things]
        meanings = self._interpreter.meanings(categories)
        real = [at for at, sense in enumerate(senses) if sense.words]
        grid = np.zeros((len(things), len(categories)))
        if real:
            grid[real] = self._estimates([senses[at] for at in real], meanings)
        if self._labels or self._rulings:
            keys = [self._interpreter.category_key(category) for category in categories]
            for row, thing in enumerate(things):
                given = self._given_for(thing)
                for column, (key, negated) in enumerate(keys if given else ()):
                    if key in given:
                        grid[row, column] = _negated_if(negated, given[key])
        return grid.round(2)

    def given(self, thing: str, category: str, *, as_typed: bool = False) -> float | None:
        """The chance by the person's rulings and labels, if any. `as_typed` needs no model."""
        if not (self._labels or self._rulings):
            return None
        given, (key, negated) = (
            self._given_for(thing, as_typed),
            self._interpreter.category_key(category),
        )
        return round(_negated_if(negated, given[key]), 2) if key in given else None

    def _given_for(self, thing: str, as_typed: bool = False) -> dict[object, float]:
        keys = (self.key(thing if as_typed else self.sense(thing).words), self.key(thing))
        return {
            category: chance
            for verdicts in (self._labels, self._rulings)
            for key in keys
            for category, chance in verdicts.get(key, {}).items()
        }

    def _estimates(self, senses: Sequence[Sense], meanings: Sequence[Meaning]) -> Floats:
        rows = self._by_category(senses)
        vectors = None
        columns = []
        for meaning, negated in meanings:
            if isinstance(meaning, NewCategory):
                if vectors is None:
                    vectors = self._vectors(senses)
                column = self.models.categories.chances(meaning, vectors, rows)
            else:
                column = rows[:, meaning]
            columns.append(1 - column if negated else column)
        return np.column_stack(columns)

    def _by_category(self, senses: Sequence[Sense]) -> Floats:
        """The chances of these things, a row each, for every category of the Dibs facts."""
        new = [s for s in dict.fromkeys(senses) if not (s.phrase.is_whole or s in self._learned)]
        if new:
            self._learned |= zip(new, self.models.learner.chances(self._vectors(new)), strict=True)
        rows = np.zeros((len(senses), len(self.facts.categories)))
        for at, sense in enumerate(senses):
            phrase, learned = sense.phrase, self._learned.get(sense)
            noun = learned if phrase.row is None else self.facts.chances_of(phrase.row)
            if noun is not None:
                if learned is not None and phrase.row is not None:
                    noun = np.clip(
                        learned + _NOUN_WEIGHT * (noun - learned), *_LIMITS_WITH_TRIMMINGS
                    )
                rows[at] = self._interpreter.phrases.modified(noun, phrase)
        return rows

    def _vectors(self, senses: Sequence[Sense]) -> Floats:
        return self.models.learner.embed([sense.words for sense in senses], self.models.progress)

    def _verdicts(self, chances: Mapping[tuple[str, str], float]) -> _Verdicts:
        verdicts: _Verdicts = {}
        for (thing, category), chance in chances.items():
            key, negated = self._interpreter.category_key(category)
            verdicts.setdefault(self.key(thing), {})[key] = _negated_if(negated, chance)
        return verdicts


def _negated_if(negated: bool, chance: float) -> float:
    return 1 - chance if negated else chance
