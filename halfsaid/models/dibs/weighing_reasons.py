"""Weighs the reason that a Dibs player gives for a *call*, the claim that a thing fits.

No model here knows whether a reason is true. So a reason that bears on the category wins any call
that is not plainly false, and only a confession counts against one. A call's *room* is how far it
is from plainly false, in log odds.
"""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from halfsaid.cards.dibs_cards import Claim
from halfsaid.models.arrays import Floats
from halfsaid.models.dibs.interpreter import Sense
from halfsaid.models.dibs.loading import DibsModels
from halfsaid.models.dibs.reading_reasons import Called, ReasonReader
from halfsaid.models.dibs.regression import logit
from halfsaid.models.runtime.hub import ModelUnavailable

# In log odds: where the best reason leaves a call, and what a confession adds.
_WON = 1.8
_CONFESSION = -4.0
_PLAINLY_TRUE = 0.9

# The standing from which a reason bears on the category, and below which it surely does not.
_BEARS = 1.4
_SURELY_BESIDE = 0.1
# Less is asked for a call that is known to be true, since that lets no bluff through.
_BEARS_IF_TRUE = 0.8
# The standing from which a word stands for the thing, as 'bones' does for a skeleton.
_STANDS_FOR = 6.0
# The sum of two standings from which the words round a noun may rescue a near miss.
_RESCUES = 3.0

# Room is a weighted sum. The weights and the bar were chosen on model-written calls, as
# docs/measurements.md tells. It counts the log odds that things like this one fit at a stretch,
_FOR_A_STRETCH = 0.7
# the call's own log odds,
_FOR_ITS_CHANCE = 0.3
# whether the thing is of a kind that one of the category's ways is open to,
_FOR_ITS_KIND = 2.0
# whether the Dibs facts lack it, so that the referee knows less,
_FOR_A_NEW_THING = 1.5
# its cosine with the nearest thing that a way names, beyond the usual cosine,
_FOR_LIKENESS = 3.0
_USUAL_LIKENESS = 0.25
# and the standings, within limits, with which the reason brings thing and category to mind.
_FOR_THE_THING = 0.5
_FOR_BEARING = 0.8
_STANDING_LIMITS = (0, 3)
_BAR = 2.9
# With less room than this, a call on a known thing is plainly false.
_NO_ROOM = -4.0


class Finding(StrEnum):
    UNHEARD = "unheard"
    SOUND = "sound"
    # The reason bears on a call that is plainly true already.
    TO_THE_POINT = "to the point"
    REPEATS = "repeats the claim"
    BESIDE_THE_POINT = "beside the point"
    DOUBTFUL = "doubtful"
    UNTRUE = "untrue"
    CONFESSION = "confession"


class Hearing(NamedTuple):
    finding: Finding
    # What the reason adds to the call's log odds.
    sway: float = 0
    # What it would add for someone who believes anything.
    sway_if_believed: float = 0
    # Whether the encoder was asked.
    by_model: bool = False


class Known(NamedTuple):
    """What the referee brings to a reason."""

    # The call's chance, without its reason.
    chance: float
    sense: Sense
    # The thing's chance for each category of the Dibs facts.
    chances_of_thing: Floats
    # The category's column in the Dibs facts. It is None for a new or a negated category.
    column: int | None
    # Whether the user's own labels say no.
    is_denied: bool


UNHEARD = Hearing(Finding.UNHEARD)


def by_a_way(chance: float, *, is_true: bool) -> Hearing:
    """The hearing of a reason that is one of the category's usual ways, word for word."""
    if chance >= _PLAINLY_TRUE:
        return Hearing(Finding.TO_THE_POINT)
    best = _sway(chance, _WON)
    return Hearing(Finding.SOUND, best, best) if is_true else Hearing(Finding.DOUBTFUL, 0, best)


class ReasonWeigher:
    def __init__(self, models: DibsModels) -> None:
        self._models, self._facts = models, models.facts
        self._reader = ReasonReader(models.facts.grammar)

    def hear(self, claim: Claim, known: Known, *, may_listen: bool) -> Hearing:
        """Weigh a reason. A second line, added after a challenge, is weighed by itself.

        The better part counts, unless either is a confession. Without `may_listen`, no model is
        asked.
        """
        first, _, added = claim.reason.strip().partition("\n")
        wordings = self._facts.category_words.wordings_of(claim.category)
        category_id = None if known.column is None else self._facts.category_ids[known.column]
        called = Called(claim.thing, wordings, category_id, self._is_named(known))
        readings = [
            self._reader.read(called, added, is_reply=True),
            self._reader.read(called, first),
        ]
        if any(reading.confesses for reading in readings):
            return Hearing(Finding.CONFESSION, _CONFESSION)
        if not (arguments := [reading.argument for reading in readings if reading.argument]):
            return Hearing(Finding.REPEATS, sway_if_believed=_sway(known.chance, _WON) / 2)
        if not may_listen:
            return UNHEARD
        try:
            if any(self._stands_for_the_thing(each.conceded_of, known) for each in readings):
                return Hearing(Finding.CONFESSION, _CONFESSION, by_model=True)
            hearings = [self._weigh(claim._replace(reason=each), known) for each in arguments]
        except ModelUnavailable:
            # Any argument is taken on trust for a call that is known to have a good one.
            return by_a_way(known.chance, is_true=True) if self._is_named(known) else UNHEARD
        return max(hearings, key=lambda hearing: hearing.sway)._replace(by_model=True)

    def _stands_for_the_thing(self, word: str, known: Known) -> bool:
        if not word:
            return False
        (vector,) = self._models.encoder().embed([self._facts.grammar.framed(word)])
        return self._models.bearing.on_thing(vector, self._vector_of_thing(known)) >= _STANDS_FOR

    def _vector_of_thing(self, known: Known) -> Floats:
        learner, phrase = self._models.learner, known.sense.phrase
        if phrase.is_whole and phrase.row is not None:
            return np.asarray(learner.vectors[phrase.row])
        return np.asarray(learner.embed([known.sense.words], self._models.progress)[0])

    def _weigh(self, claim: Claim, known: Known) -> Hearing:
        # Any reason would bring the thing to mind if it could just say its name.
        nameless = self._reader.without(claim.thing, claim.reason)
        (reason,) = self._models.encoder().embed([nameless])
        bearing = self._models.bearing.on_category(reason, claim.category, known.column)
        is_named = self._is_named(known)
        if is_named and (row := known.sense.phrase.row) is not None:
            # The call is known to be true, so it is enough that the reason speaks of the thing.
            thing = self._models.learner.vectors[row]
            bearing = max(bearing, self._models.bearing.on_thing(reason, thing))
        if bearing < _SURELY_BESIDE:
            return Hearing(Finding.BESIDE_THE_POINT)
        if known.chance >= _PLAINLY_TRUE:
            return Hearing(Finding.TO_THE_POINT)
        if bearing < (_BEARS_IF_TRUE if is_named else _BEARS):
            return Hearing(Finding.DOUBTFUL)
        best = _sway(known.chance, _WON)
        if self._is_plainly_false(known):
            return Hearing(Finding.UNTRUE, 0, best)
        if known.chance < 0.5 and self._is_a_near_miss_in_trimmings(claim, reason, known):
            return Hearing(Finding.DOUBTFUL, 0, best)
        room = _WON if is_named or known.chance >= 0.5 else self._room(reason, bearing, known)
        if room < _NO_ROOM and known.sense.phrase.is_whole and known.column is not None:
            return Hearing(Finding.UNTRUE, 0, best)
        finding = Finding.SOUND if room >= 0 else Finding.DOUBTFUL
        return Hearing(finding, _sway(known.chance, min(room, _WON)), best)

    def _is_named(self, known: Known) -> bool:
        """Whether one of the category's ways names this very thing, or its noun."""
        row, column = known.sense.phrase.row, known.column
        if column is None or self._is_plainly_false(known):
            return False
        return self._facts.ways.naming(row, column) is not None

    def _is_plainly_false(self, known: Known) -> bool:
        phrase, column = known.sense.phrase, known.column
        if known.is_denied or known.chance >= 0.5 or column is None or phrase.row is None:
            return known.is_denied
        # A parrot is alive, but not a dead one.
        is_undone = self._facts.chances_of(phrase.row)[column] >= 0.5
        return phrase.is_whole and (is_undone or self._facts.ways.is_near_miss(phrase.row, column))

    def _is_a_near_miss_in_trimmings(self, claim: Claim, reason: Floats, known: Known) -> bool:
        """A penguin may fly with a jetpack, but not in a hat, or for being my dad's."""
        facts, models, row = self._facts, self._models, known.sense.phrase.row
        if row is None or known.column is None or not facts.ways.is_near_miss(row, known.column):
            return False
        others = " ".join(word for word in known.sense.words.split() if facts.row(word) != row)
        trimmings = others.replace(facts.grammar.plain(facts.things[row]), "").strip()
        (as_said,) = models.encoder().embed([trimmings])
        (as_thing,) = models.learner.embed([trimmings], models.progress)
        on_category = models.bearing.on_category(as_said, claim.category, known.column)
        return on_category + models.bearing.on_thing(reason, as_thing) < _RESCUES

    def _room(self, reason: Floats, bearing: float, known: Known) -> float:
        learner, ways = self._models.learner, self._facts.ways
        phrase, column = known.sense.phrase, known.column
        row = phrase.row if phrase.is_whole else None
        thing = self._vector_of_thing(known)
        of_thing = self._models.bearing.on_thing(reason, thing)
        own = logit(np.array(known.chance))
        room = _FOR_ITS_CHANCE * own + _FOR_A_NEW_THING * (row is None) - _BAR
        room += _FOR_THE_THING * np.clip(of_thing, *_STANDING_LIMITS)
        room += _FOR_BEARING * np.clip(bearing, *_STANDING_LIMITS)
        if column is None:
            return float(room + _FOR_A_STRETCH * own)
        room += _FOR_A_STRETCH * learner.at_a_stretch(thing, row, column)
        room += _FOR_ITS_KIND * bool(ways.open_to(known.chances_of_thing, column))
        likeness = (learner.vectors[ways.named[:, column]] @ thing).max()
        return float(room + _FOR_LIKENESS * (likeness - _USUAL_LIKENESS))


def _sway(chance: float, log_odds: float) -> float:
    """What must be added to a chance to raise it to these log odds. It never lowers one."""
    return max(0.0, log_odds - float(logit(np.array(chance)))) if chance else 0
