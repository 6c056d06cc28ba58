"""Reads a thing such as 'a burning paper boat' as a noun and the words round it, with no model.

The noun is looked up in the *Dibs facts*, a built-in table with a row for each thing, which holds
the chance that it fits each category.
"""

import re
from itertools import zip_longest
from typing import NamedTuple

from halfsaid.cards.dibs_knowledge import Modifier, modifiers
from halfsaid.models.arrays import Floats
from halfsaid.models.dibs.facts import CHANCES, DibsFacts
from halfsaid.models.dibs.reading.compounds import Compounds
from halfsaid.models.dibs.reading.grammar import word_set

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

    def __init__(self, facts: DibsFacts) -> None:
        self._facts, self._grammar = facts, facts.grammar
        self._compounds = Compounds(facts)
        rules = facts.grammar.tables["things"]
        self._prepositions = word_set(rules["prepositions"])
        self._determiners = word_set(rules["determiners"])
        self._links = self._determiners | word_set(rules["conjunctions"])
        self._of: str = rules["of"]
        self._made_of = re.compile(rules["made_of"])
        self._adjective = re.compile(rules["adjective"])
        self._participle = re.compile(rules["participle"])
        self._meanings: dict[str, list[Modifier]] = {}
        for modifier in modifiers(facts.language):
            for words in dict.fromkeys(map(facts.grammar.plain, modifier.words)):
                self._meanings.setdefault(words, []).append(modifier)

    def read(self, words: str) -> Phrase:
        """Take a thing apart. It must be in plain lower case, without its article."""
        facts, material = self._facts, ""
        if (made := self._made_of.fullmatch(words)) and made[2] in self._meanings:
            words, material = made.groups()
        left, found = words.split()[:_MOST_WORDS], list[str]()
        if facts.row(words) is None:
            left = self._with_plain_modifiers(left)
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
            if row is None and nouns:
                row = self._compounds.head_row(nouns[-1])
        if row is not None:
            noun = facts.chances_of(row)
            is_whole &= all(
                any(self._holds(meaning, noun) for meaning in self._meanings[modifier])
                for modifier in found
            )
        return Phrase(" ".join(left), row, tuple(found), is_whole, material)

    def read_as_no_name(self, words: str) -> Phrase | None:
        """Read 'big bird' as a bird, and not as Big Bird. It is None unless that makes sense."""
        first, _, rest = words.partition(" ")
        modifier = self._modifier_among(self._grammar.uninflected(first))
        row = self._facts.row(rest)
        if modifier is None or row is None or self._facts.names.is_shared_name(row):
            return None
        return Phrase(rest, row, (modifier,), is_whole=True)

    def _with_plain_modifiers(self, words: list[str]) -> list[str]:
        """Take the endings off modifiers, and part them from the compounds that they begin."""
        plain = []
        for word, following in zip_longest(words, words[1:]):
            is_before_noun = following and following not in self._prepositions
            forms = self._grammar.uninflected(word) if is_before_noun else []
            modifier = self._modifier_among(forms)
            plain += [modifier] if modifier else self._compounds.parted(word)
        return plain

    def _modifier_among(self, forms: list[str]) -> str | None:
        return next((form for form in forms if form in self._meanings), None)

    def _outermost(self, words: list[str]) -> tuple[str, list[str]] | None:
        """A modifier from either end, and the words without it."""
        for length in range(min(_LONGEST_MODIFIER, len(words) - 1), 0, -1):
            first, last = " ".join(words[:length]), " ".join(words[-length:])
            if last in self._meanings and words[-length] in self._prepositions:
                return last, words[:-length]
            # In 'a glass with a crack' the glass is the noun.
            if first in self._meanings and words[length] not in self._prepositions:
                rest, nouns = words[length:], " ".join(self.head(" ".join(words)))
                # In 'a teddy bear with one eye' the teddy is part of the noun.
                if (
                    words[length - 1] not in self._prepositions
                    and self._facts.row(nouns) is not None
                ):
                    return None
                return first, rest[1:] if rest[0] in self._links and rest[1:] else rest
        return None

    def modified(self, noun: Floats, phrase: Phrase) -> Floats:
        """The noun's chances, with what its modifiers override."""
        meanings = [m for w in phrase.modifiers for m in self._meanings[w] if self._holds(m, noun)]
        chances = noun.copy()
        for meaning in (*self._meanings.get(phrase.material, ()), *meanings):
            for category, verdict in meaning.changes.items():
                at = self._facts.column_of_id[category]
                # What the noun plainly is, a modifier does not make merely arguable.
                least = chances[at] if verdict == "arguable" else 0
                chances[at] = max(least, CHANCES[verdict])
        return chances

    def _holds(self, meaning: Modifier, noun: Floats) -> bool:
        """Whether this meaning of a modifier applies to a noun, by the categories that it fits."""

        def fits(category: str) -> bool:
            return bool(noun[self._facts.column_of_id[category]] >= 0.5)

        return all(map(fits, meaning.where)) and not any(map(fits, meaning.unless))

    def noun(self, words: str) -> str:
        """The noun without adjectives or trimmings: 'dog' of 'enormous sulky dog in a hat'."""
        rest = self.read(words).rest
        if self._facts.row(rest) is not None or self._of in rest.split()[1:-1]:
            return rest
        left = self.head(rest)
        while left[1:] and self._facts.row(" ".join(left)) is None and self.describes(left[0]):
            del left[0]
        return " ".join(left)

    def is_modifier(self, word: str) -> bool:
        return self._modifier_among(self._grammar.uninflected(word)) is not None

    def describes(self, word: str) -> bool:
        """Whether a word in front of a noun is no part of its name."""
        if self.is_modifier(word) or word in self._links or word.isdigit():
            return True
        if (row := self._facts.row(word)) is None:
            return bool(self._adjective.fullmatch(word))
        # An owner that has lost its apostrophe, as in 'my dads snowman'.
        return word.endswith("s") and row >= self._facts.everyday

    def head(self, words: str) -> list[str]:
        """The words up to the noun: 'big cup' of 'big cup of tea', 'dog' of 'dog chasing cars'."""
        every, row = words.split(), self._facts.row
        for at, word in enumerate(every[1:], 1):
            is_verb = self._participle.fullmatch(word) and row(word) is None
            if word in self._prepositions or (is_verb and row(every[at - 1]) is not None):
                return every[:at]
            if word in self._determiners:
                # The word before is a verb, or a preposition that is not listed.
                return every[: max(1, at - 1)]
        return every
