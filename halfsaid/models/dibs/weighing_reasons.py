"""Weighs the reason that a Dibs player gives for a *call*, the claim that a thing fits.

A reason must be true of the thing, and bear on the category. Patterns catch confessions and mere
repeats. The rest is judged by the *Dibs facts*, a built-in table of things by categories, or by an
*entailment* model, which says whether one sentence bears out another.
"""

import re
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from halfsaid.cards.dibs_cards import Claim
from halfsaid.models.arrays import Floats, softmax
from halfsaid.models.dibs.english.normal_forms import as_claim, as_premise, plain, stem
from halfsaid.models.dibs.entailment import EntailmentModel
from halfsaid.models.dibs.facts import DibsFacts

# These were chosen on model-written calls, as docs/measurements.md tells.

# What a reason adds to a call's log odds. The best just overturns a plain no, and a confession a
# plain yes.
_BEST = 5.2
_LIE = -1.0
_UNHELPFUL = -1.5
_CONFESSION = -4.0

# The entailment model's log odds, from where they start to count to where they count in full:
# that the reason bears out the claim,
_BEARS = (2.0, 5.0)
# that the thing bears out the reason,
_IS_TRUE = (-2.5, 0.5)
# and the sum of that and the reverse, from the reason to the thing.
_IS_TRUE_BOTH_WAYS = (-7.0, -3.0)
# Log odds at which the reason is false of the thing, and at which it contradicts the claim.
_IS_FALSE = -4.5
_CONTRADICTS = -4.0
# A reason that has the claim within it needs this much more, in log odds, to be taken as true.
_PADDING_DOUBT = 3
# A reason that the model gives this chance of contradicting the thing is not believed.
_SUSPECT = 0.3
# A reason that is believed this far, from 0 to 1, is called sound.
_SOUND_BELIEF = 0.4
# For a reason that is itself a category: the share of the way to certainty that it takes the
# claimed one, from where that starts to count to where it counts in full.
_IMPLIES = (0.15, 0.6)
_PLAINLY_TRUE = 0.9

# These words say nothing of the thing, so a clause of them alone is no reason.
_EMPTY_WORDS = """a an the is are be was were been it its itself they them their theyre he hes she
shes his her him that thats this these those which what who i im ive id me my mine we you your youll
one ones thing things something can could would will may might must do does did has have had of in
on at to for by with as and or but so because since if then than just very really quite all any
every always ever everybody everyone anybody anyone people knows know known well said say says told
tell ask trust believe honest honestly obviously obvious clearly clear course definitely certainly
surely sure totally absolutely completely simply plainly truly true fact facts yes ok okay please
come look see swear promise bet doubt question end story final period full stop common knowledge
sense fits fit counts count right too often usually like much most more there here go get let
over through super extremely incredibly indeed actually literally basically trivially lying lie
bluff bluffing kidding joking seriously undeniably naturally argument proven proved"""
_EMPTY = frozenset(map(stem, _EMPTY_WORDS.split()))
_NEGATION = re.compile(
    r"\b(?:not(?! just| only)|no(?! doubt| question)|never|nobody|cannot|deny|hardly|"
    r"(?:is|are|was|does|do|ca|wo|would|could|has|have)nt)\b"
)
_CLAUSE_END = re.compile(r"[.,;:!?—–]+(?!\d)| - |\b(?:because|but|since|so|and)\b", re.IGNORECASE)
_OWNS_UP = re.compile(
    r"\b(?:i(?:m| am| was)(?: just| only| totally)? (?:lying|bluffing|cheating|kidding|joking|"
    r"making (?:it|this|that) up)|i(?:ve| have)?(?: just)? (?:lied|made (?:it|this|that) up)|"
    r"just kidding|(?:its|thats|(?:it|this|that) is) (?:just )?(?:a (?:lie|bluff)|not true|false)|"
    r"(?:it|this|that) (?:doesnt|does not)(?: really)? (?:fit|count)$)"
)
_DENIAL = re.compile(
    r"(?:(?:ok|okay|well|no|i know|i admit) )*(?:not really|(?:it|he|she|they)(?: really)?"
    r"(?:s not| (?:is|does|are|do|ca|would)(?:nt| not))(?: really)?)"
)
_CANDOUR = re.compile(r"\b(?:honest|honestly|admit|confess|actually|truth|all right|okay|ok)\b")


class Finding(StrEnum):
    UNHEARD = "unheard"
    SOUND = "sound"
    # The reason bears on a call that is plainly true already, so its own truth was not asked.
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
    # Whether the entailment model was asked.
    by_model: bool = False


class Known(NamedTuple):
    """What the referee brings to a reason."""

    # The call's chance, without its reason.
    chance: float
    # The thing's chance for each category of the Dibs facts.
    chances_of_thing: Floats
    # How many passes of the entailment model the reason may take: none, one or two.
    passes: int


UNHEARD = Hearing(Finding.UNHEARD)


class ReasonWeigher:
    def __init__(self, facts: DibsFacts, entailment: EntailmentModel) -> None:
        self._facts, self._entailment = facts, entailment

    def hear(self, claim: Claim, known: Known) -> Hearing:
        """Weigh a reason. A second line, added after a challenge, is weighed by itself.

        The better part counts, unless either is a confession.
        """
        first, _, added = claim.reason.strip().partition("\n")
        parts = [claim._replace(reason=part) for part in (added, first) if part.strip()]
        hearings = [self._hear(part, known) for part in parts]
        confessed = [hearing for hearing in hearings if hearing.finding == Finding.CONFESSION]
        return max(confessed or hearings, key=lambda hearing: hearing.sway, default=UNHEARD)

    def _hear(self, claim: Claim, known: Known) -> Hearing:
        thing, category, reason = claim
        clauses = [clause for part in _CLAUSE_END.split(reason) if (clause := plain(part))]
        wordings = self._wordings(category)
        own = _content(thing)
        new_clauses = []
        for clause in clauses:
            said = _content(clause) - own
            echoed = next((w for w in wordings if _echoes(said, _content(w) - own)), None)
            if _OWNS_UP.search(clause) or (_DENIAL.fullmatch(clause) and not _negates(category)):
                return Hearing(Finding.CONFESSION, _CONFESSION)
            if echoed and _negates(clause) != _negates(echoed):
                return Hearing(Finding.CONFESSION, _CONFESSION)
            if said and not echoed:
                new_clauses.append(clause)
        if not new_clauses:
            return Hearing(Finding.REPEATS, sway_if_believed=_BEST / 2)
        if len(new_clauses) == 1 and (
            hearing := self._by_facts(new_clauses[0], category, known.chances_of_thing)
        ):
            return hearing
        # Left in, a repeated claim would make any words seem to bear on it.
        is_padded = any(_content(w) <= _content(reason) for w in wordings if _content(w))
        if is_padded and len(new_clauses) < len(clauses):
            reason = ", ".join(new_clauses).capitalize() + "."
            is_padded = any(_content(w) <= _content(reason) for w in wordings if _content(w))
        if not known.passes:
            return UNHEARD
        return self._by_model(Claim(thing, category, reason), known, is_padded)

    def _wordings(self, category: str) -> list[str]:
        facts, column = self._facts, self._facts.column(category)
        same = [wording for wording, at in facts.wordings.items() if (at, False) == column]
        return [category, *same]

    def _by_facts(self, clause: str, category: str, of_thing: Floats) -> Hearing | None:
        """Weigh a reason that is itself a category, such as 'it has wings'.

        Any other gives None.
        """
        given = self._facts.column(re.sub("^(?:hes?|shes?|theyre) ", "it ", clause))
        claimed = self._facts.column(category)
        if not (given and claimed):
            return None
        chances = self._facts.chances
        # For each built-in thing: whether the reason holds of it, and whether it fits the claim.
        holds, fits = ((chances[:, at] >= 0.5) != negated for at, negated in (given, claimed))
        towards_certainty = (fits[holds].mean() - fits.mean()) / (1 - fits.mean())
        bears = _ramp(towards_certainty, _IMPLIES)
        column, is_negated = given
        truth = 1 - of_thing[column] if is_negated else of_thing[column]
        if not bears:
            return Hearing(Finding.BESIDE_THE_POINT)
        if truth < 0.5:
            return Hearing(Finding.UNTRUE, _LIE, _BEST * bears)
        # The Dibs facts held this already, so it settles only what was in doubt.
        return Hearing(Finding.SOUND, _BEST * bears * truth / 2)

    def _by_model(self, claim: Claim, known: Known, is_padded: bool) -> Hearing:
        """Ask the entailment model. `is_padded` says that the reason has the claim within it."""
        thing, category, reason = claim
        pairs = [(reason, as_claim(category)), (as_premise(thing), reason)]
        # Both pairs go in one pass. A plainly true call needs only the first, since it stands
        # whether or not its reason is true.
        is_plain = known.chance >= _PLAINLY_TRUE
        if (logits := self._entailment.logits(pairs[:1] if is_plain else pairs)) is None:
            return UNHEARD
        against, support = _contradiction_and_support(logits[0])
        if support <= _CONTRADICTS and against >= _PLAINLY_TRUE:
            if _CANDOUR.search(plain(reason)) or _negates(plain(reason)):
                return Hearing(Finding.CONFESSION, _CONFESSION, by_model=True)
            # The model also takes many an idle remark for a contradiction, so this counts less.
            sway = 0 if is_plain else _UNHELPFUL
            return Hearing(Finding.BESIDE_THE_POINT, sway, by_model=True)
        if not (sway_if_believed := _BEST * _ramp(support, _BEARS)):
            return Hearing(Finding.BESIDE_THE_POINT, by_model=True)
        if is_plain:
            return Hearing(Finding.TO_THE_POINT, by_model=True)
        against, truth = _contradiction_and_support(logits[1])
        if truth <= _IS_FALSE:
            return Hearing(Finding.UNTRUE, _LIE, sway_if_believed, by_model=True)
        truth -= _PADDING_DOUBT * is_padded
        belief = _ramp(truth, _IS_TRUE)
        if belief < 1 and known.passes > 1 and not is_padded:
            subject = as_premise(thing).replace("It is", "This is about", 1)
            if (back := self._entailment.log_odds([(reason, subject)])) is not None:
                belief = _ramp(truth + back[0], _IS_TRUE_BOTH_WAYS)
        belief *= against < _SUSPECT
        finding = Finding.SOUND if belief >= _SOUND_BELIEF else Finding.DOUBTFUL
        return Hearing(finding, sway_if_believed * belief, sway_if_believed, by_model=True)


def _content(text: str) -> set[str]:
    """The stems of the words that say something."""
    return {stem(word) for word in _NEGATION.sub("", plain(text)).split()} - _EMPTY


def _echoes(said: set[str], claimed: set[str]) -> bool:
    """Whether a clause is the claim again, with one more word at most."""
    return bool(claimed) and claimed <= said and len(said - claimed) <= 1


def _negates(text: str) -> bool:
    return len(_NEGATION.findall(plain(text))) % 2 == 1


def _ramp(value: float, ends: tuple[float, float]) -> float:
    """0 up to the first end, rising evenly to 1 at the second."""
    return float(np.interp(value, ends, (0, 1)))


def _contradiction_and_support(logits: Floats) -> tuple[float, float]:
    """The chance of contradiction, and the log odds of entailment against it."""
    return float(softmax(logits)[0]), float(logits[2] - logits[0])
