"""Reads the words of a reason that a Dibs player gives for a *call*, the claim that a thing fits.

It needs no model, only a language's lists of words. It finds confessions, and takes out what merely
repeats the claim. A confession costs the call, so a clause is one only if it says nothing else.
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from halfsaid.cards.dibs_cards import language_folder
from halfsaid.models.dibs.reading.grammar import Grammar

_PUNCTUATION = r"[.,;:!?—–\n]+(?!\d)| - "


class Called(NamedTuple):
    thing: str
    # The category as it was called, and then its other wordings.
    wordings: Sequence[str]
    # It is None for a new or a negated category.
    category_id: str | None
    # For such a call, another wording is an argument: paper is sharp because it can cut.
    is_known_true: bool = False


class Reading(NamedTuple):
    # What the reason says beyond the claim. It is empty if that is nothing.
    argument: str
    confesses: bool = False
    # This is 'bones' for 'Actually bones are tough', which confesses if they stand for the thing.
    conceded_of: str = ""


class _Clause(Enum):
    """What a clause does."""

    NOTHING = auto()
    ARGUES = auto()
    REPEATS = auto()
    # These two are 'It cannot fly' and 'It cannot'.
    DENIES = auto()
    SAYS_NO = auto()
    RETRACTS = auto()
    CONFESSES = auto()


class ReasonReader:
    def __init__(self, grammar: Grammar) -> None:
        self._plain, self._stem = grammar.plain, grammar.stem
        text = (language_folder(grammar.language) / "reasons.toml").read_text("utf-8")
        tables = tomllib.loads(text)
        lists, self._opposites = (
            {name: [*map(grammar.plain, each.split(","))] for name, each in tables[table].items()}
            for table in ("words", "opposites")
        )
        self._clause_end = re.compile(f"({_PUNCTUATION}|{_any_of(lists['joints'])})", re.IGNORECASE)
        self._empty = frozenset(
            map(self._stem, lists["empty"] + lists["negations"] + lists["joints"])
        )
        self._being = frozenset(lists["being"])
        self._negation = re.compile(_any_of(lists["negations"]))
        self._twist = re.compile(_any_of(lists["twists"]))
        self._concession = re.compile(_any_of(lists["concessions"]))
        self._aside = re.compile(_any_of(lists["concessions"] + lists["asides"]))
        self._confession, self._retraction, self._denial, self._plea = (
            re.compile("|".join(tables["clauses"][name].strip().splitlines()))
            for name in ("confessions", "retractions", "denials", "pleas")
        )

    def read(self, called: Called, reason: str, *, is_reply: bool = False) -> Reading:
        """A reason `is_reply` if it follows a challenge, so that a bare no may answer that."""
        concedes = bool(self._concession.search(self._plain(reason)))
        arguments, done, is_retracted = [], set[_Clause](), False
        for part, is_question in self._clauses(reason):
            does = self._what_it_does(called, self._plain(part), is_question)
            if does is _Clause.ARGUES:
                arguments.append(part.strip())
            if does in (_Clause.ARGUES, _Clause.REPEATS):
                is_retracted = False
            elif does is _Clause.RETRACTS and done & {_Clause.DENIES, _Clause.SAYS_NO}:
                # "It can't fly. Just kidding!"
                does = _Clause.REPEATS
            is_retracted |= does is _Clause.RETRACTS
            done.add(does)
        if is_retracted or _Clause.CONFESSES in done:
            return Reading("", confesses=True)
        if not arguments:
            says_no = _Clause.SAYS_NO in done and (concedes or not is_reply)
            denies = says_no or _Clause.DENIES in done
            return Reading("", confesses=denies and _Clause.REPEATS not in done)
        # Left in, a repeated claim would make any words seem to bear on it. Nor is a denial with an
        # argument a confession: "It isn't hot, but it burns your mouth."
        if done & {_Clause.REPEATS, _Clause.DENIES}:
            return Reading(", ".join(arguments))
        subjects = self._said_to_be_opposite(called, self._plain(arguments[0])) or []
        is_conceded = concedes and len(arguments) == len(subjects) == 1 and "?" not in reason
        return Reading(" ".join(reason.split()), conceded_of=subjects[0] if is_conceded else "")

    def _clauses(self, reason: str) -> Iterator[tuple[str, bool]]:
        """Each clause, and whether its sentence is a question."""
        pieces = self._clause_end.split(reason)
        for at in range(0, len(pieces), 2):
            stop = re.search("[.!?]+", "".join(pieces[at + 1 :: 2]))
            yield pieces[at], bool(stop and "?" in stop[0])

    def _what_it_does(self, called: Called, clause: str, is_question: bool) -> _Clause:
        core, own = self._without_asides(clause), self._content(called.thing)
        said = self._content(core) - own
        claims = {wording: self._content(wording) - own for wording in called.wordings}
        # 'Just a joke' is no confession where the thing is a joke.
        is_about_the_call = self._content(core) & own.union(*claims.values())
        if not (is_question or is_about_the_call):
            if self._confession.fullmatch(core):
                return _Clause.CONFESSES
            if self._retraction.fullmatch(core):
                return _Clause.RETRACTS
            if self._denial.fullmatch(core) and not self._negates(self._plain(called.wordings[0])):
                return _Clause.SAYS_NO
        if echoed := next((w for w, claimed in claims.items() if claimed and said == claimed), ""):
            if not is_question and self._denies(clause, self._plain(echoed)):
                return _Clause.DENIES
            argues = called.is_known_true and echoed != called.wordings[0]
            return _Clause.ARGUES if argues else _Clause.REPEATS
        if not is_question and self._said_to_be_opposite(called, clause) == []:
            return _Clause.DENIES
        return _Clause.ARGUES if said and not self._plea.fullmatch(core) else _Clause.NOTHING

    def _denies(self, clause: str, wording: str) -> bool:
        """Whether a clause that has the words of a claim says the contrary."""
        twists = {*self._twist.findall(self._concession.sub("", clause))} - {*wording.split()}
        return not twists and self._negates(clause) != self._negates(wording)

    def _said_to_be_opposite(self, called: Called, clause: str) -> list[str] | None:
        """If a clause has the category's opposite, its other words but for the thing and 'is'."""
        opposites = self._opposites.get(called.category_id or "")
        core = self._without_asides(clause)
        if not (opposites and (found := re.search(_any_of(opposites), core))):
            return None
        own = self._content(called.thing)
        rest = core.replace(found[0], " ").split()
        return [word for word in rest if word not in self._being and self._stem(word) not in own]

    def without(self, thing: str, reason: str) -> str:
        """The reason without the words that name the thing."""
        own = self._content(thing)
        return " ".join(word for word in reason.split() if self._stem(self._plain(word)) not in own)

    def _without_asides(self, clause: str) -> str:
        return " ".join(self._aside.sub("", clause).split())

    def _content(self, text: str) -> set[str]:
        """The stems of the words that say something."""
        return {self._stem(word) for word in self._plain(text).split()} - self._empty

    def _negates(self, clause: str) -> bool:
        return len(self._negation.findall(clause)) % 2 == 1


def _any_of(phrases: Sequence[str]) -> str:
    """The longest phrase is tried first."""
    return rf"\b(?:{'|'.join(sorted(phrases, key=len, reverse=True))})\b"
