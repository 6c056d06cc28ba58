"""Reads a thing such as 'a burning paper boat' as a noun and the words round it, with no model.

The noun is looked up in the *Dibs facts*, a built-in table with a row for each thing, which holds
the chance that it fits each category.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from halfsaid.cards.dibs_knowledge import Modifier
from halfsaid.models.arrays import Floats
from halfsaid.models.dibs.facts import CHANCES, DibsFacts

_PREPOSITIONS = frozenset(
    "of with in on from for at that which who made full wearing riding covered named called "  # noqa: SIM905
    "without under inside after".split()
)
_DETERMINERS = frozenset({"a", "an", "the", "my", "your", "his", "its", "some"})
_LINKS = _DETERMINERS | {"and"}
_MADE_OF = re.compile(r"(.+?) (?:made|built|carved)(?: entirely)? (?:out of|of|from) (.+)")
_ADJECTIVE = re.compile(r"\w{2,}(?:y|ed|ing|ful|ous|ish|less|al|ic|ive|[ai]ble|[ae]nt|est|some)")
_PARTICIPLE = re.compile(r"\w{2,}(?:ed|en|ing)|left|stuck|lost|found|kept|worn|sold|hung|built")
_LONGEST_MODIFIER = 3
_MOST_WORDS = 40


class Phrase(NamedTuple):
    # What is left when the modifiers are taken off.
    rest: str
    # The main noun's row in the Dibs facts, if they have it.
    row: int | None
    # The modifiers that were found, with the nearest to the noun first.
    modifiers: tuple[str, ...]
    # Whether the Dibs facts have a meaning for every word.
    is_whole: bool
    # This is 'bread' for 'a boat made of bread', which unlike 'a bread knife' leaves no doubt.
    material: str = ""


class Phrases:
    """A *modifier*, such as 'burning', overrides some of its noun's chances for categories."""

    def __init__(self, facts: DibsFacts, modifiers: Sequence[Modifier]) -> None:
        self._facts = facts
        self._meanings: dict[str, list[Modifier]] = {}
        for modifier in modifiers:
            for words in modifier.words:
                self._meanings.setdefault(words, []).append(modifier)

    def read(self, words: str) -> Phrase:
        """Take a thing apart. It must be in plain lower case, without its article."""
        facts, material = self._facts, ""
        if (made := _MADE_OF.fullmatch(words)) and made[2] in self._meanings:
            words, material = made.groups()
        left, found = words.split()[:_MOST_WORDS], list[str]()
        while (row := facts.row(" ".join(left))) is None and (split := self._outermost(left)):
            modifier, left = split
            found.insert(0, modifier)
        is_whole = row is not None
        if not is_whole:
            nouns = self.head(" ".join(left))
            for start in range(len(nouns)):
                if (row := facts.row(" ".join(nouns[start:]))) is not None:
                    found[:0] = [w for w in reversed(nouns[:start]) if w in self._meanings]
                    break
        if row is not None:
            noun = facts.chances_of(row)
            is_whole &= all(
                any(self._holds(meaning, noun) for meaning in self._meanings[modifier])
                for modifier in found
            )
        return Phrase(" ".join(left), row, tuple(found), is_whole, material)

    def _outermost(self, words: list[str]) -> tuple[str, list[str]] | None:
        """A modifier from either end, and the words without it."""
        for length in range(min(_LONGEST_MODIFIER, len(words) - 1), 0, -1):
            first, last = " ".join(words[:length]), " ".join(words[-length:])
            if last in self._meanings and words[-length] in _PREPOSITIONS:
                return last, words[:-length]
            # In 'a glass with a crack' the glass is the noun.
            if first in self._meanings and words[length] not in _PREPOSITIONS:
                rest, nouns = words[length:], " ".join(self.head(" ".join(words)))
                # In 'a teddy bear with one eye' the teddy is part of the noun.
                if words[length - 1] not in _PREPOSITIONS and self._facts.row(nouns) is not None:
                    return None
                return first, rest[1:] if rest[0] in _LINKS and rest[1:] else rest
        return None

    def modified(self, noun: Floats, phrase: Phrase) -> Floats:
        """The noun's chances, with what its modifiers override."""
        meanings = [m for w in phrase.modifiers for m in self._meanings[w] if self._holds(m, noun)]
        chances = noun.copy()
        for meaning in (*self._meanings.get(phrase.material, ()), *meanings):
            for category, verdict in meaning.changes.items():
                at = self._facts.wordings[category]
                # What the noun plainly is, a modifier does not make merely arguable.
                least = chances[at] if verdict == "arguable" else 0
                chances[at] = max(least, CHANCES[verdict])
        return chances

    def _holds(self, meaning: Modifier, noun: Floats) -> bool:
        """Whether this meaning of a modifier applies to a noun, by the categories that it fits."""

        def fits(category: str) -> bool:
            return bool(noun[self._facts.wordings[category]] >= 0.5)

        return all(map(fits, meaning.where)) and not any(map(fits, meaning.unless))

    def noun(self, words: str) -> str:
        """The noun without adjectives or trimmings: 'dog' of 'enormous sulky dog in a hat'."""
        rest = self.read(words).rest
        if self._facts.row(rest) is not None or " of " in rest:
            return rest
        left = self.head(rest)
        while left[1:] and self._facts.row(" ".join(left)) is None and self._describes(left[0]):
            del left[0]
        return " ".join(left)

    def _describes(self, word: str) -> bool:
        if word in self._meanings or word in _LINKS or word.isdigit():
            return True
        if (row := self._facts.row(word)) is None:
            return bool(_ADJECTIVE.fullmatch(word))
        # An owner that has lost its apostrophe, as in 'my dads snowman'.
        return word.endswith("s") and row >= self._facts.everyday

    def head(self, words: str) -> list[str]:
        """The words up to the noun: 'big cup' of 'big cup of tea', 'dog' of 'dog chasing cars'."""
        every, row = words.split(), self._facts.row
        for at, word in enumerate(every[1:], 1):
            is_verb = _PARTICIPLE.fullmatch(word) and row(word) is None
            if word in _PREPOSITIONS or (is_verb and row(every[at - 1]) is not None):
                return every[:at]
            if word in _DETERMINERS:
                # The word before is a verb, or a preposition that is not listed.
                return every[: max(1, at - 1)]
        return every
