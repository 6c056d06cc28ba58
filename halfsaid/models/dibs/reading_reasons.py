"""Reads the words of a reason that a Dibs player gives for a *call*, the claim that a thing fits.

It needs no model, only a language's lists of words. It finds confessions, and takes out what merely
repeats the claim.
"""

import re
import tomllib
from collections.abc import Sequence
from typing import NamedTuple

from halfsaid.cards.dibs_cards import language_folder
from halfsaid.models.dibs.reading.grammar import Grammar

_PUNCTUATION = r"[.,;:!?—–\n]+(?!\d)| - "


class Reading(NamedTuple):
    # What the reason says beyond the claim. It is empty if that is nothing.
    argument: str
    confesses: bool = False


class ReasonReader:
    def __init__(self, grammar: Grammar) -> None:
        self._plain, self._stem = plain, stem = grammar.plain, grammar.stem
        text = (language_folder(grammar.language) / "reasons.toml").read_text("utf-8")
        lists = {name: [*map(plain, each.split(","))] for name, each in tomllib.loads(text).items()}
        self._clause_end = re.compile(f"{_PUNCTUATION}|{_any_of(lists['joints'])}", re.IGNORECASE)
        self._empty = frozenset(map(stem, lists["empty"] + lists["negations"] + lists["joints"]))
        self._negation = re.compile(_any_of(lists["negations"]))
        self._twist = re.compile(_any_of(lists["twists"]))
        self._confession = re.compile(_any_of(lists["confessions"]) + "$")
        self._denials = frozenset(lists["denials"])

    def read(self, thing: str, wordings: Sequence[str], reason: str) -> Reading:
        """`wordings` are the category as it was called, and then its other wordings."""
        own = self._content(thing)
        claims = {wording: self._content(wording) - own for wording in wordings}
        arguments, repeats, denies = [], False, False
        for part in self._clause_end.split(reason):
            clause = self._plain(part)
            if self._confession.search(clause) and not self._negates(clause):
                return Reading("", confesses=True)
            said = self._content(clause) - own
            echoed = next((w for w, claimed in claims.items() if claimed and said == claimed), None)
            if echoed:
                repeats = True
                is_opposite = self._negates(clause) != self._negates(self._plain(echoed))
                denies |= is_opposite and not self._twist.search(clause)
            elif clause in self._denials:
                denies |= not self._negates(self._plain(wordings[0]))
            elif said:
                arguments.append(part.strip())
        if not arguments:
            return Reading("", confesses=denies)
        # Left in, a repeated claim would make any words seem to bear on it. Nor is a denial with an
        # argument a confession: "It isn't hot, but it burns your mouth."
        return Reading(", ".join(arguments) if repeats else " ".join(reason.split()))

    def without(self, thing: str, reason: str) -> str:
        """The reason without the words that name the thing."""
        own = self._content(thing)
        return " ".join(word for word in reason.split() if self._stem(self._plain(word)) not in own)

    def _content(self, text: str) -> set[str]:
        """The stems of the words that say something."""
        return {self._stem(word) for word in self._plain(text).split()} - self._empty

    def _negates(self, clause: str) -> bool:
        return len(self._negation.findall(clause)) % 2 == 1


def _any_of(phrases: Sequence[str]) -> str:
    return rf"\b(?:{'|'.join(phrases)})\b"
