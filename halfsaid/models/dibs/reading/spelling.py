"""Which words are known, and which known thing a slip of the finger was meant to be.

This mends what players type in the game Dibs. The known things are the built-in ones and a list of
rare words. The known words also include the dictionaries', and the sentence encoder's vocabulary.
"""

import json
import re
from collections.abc import Container, Iterator
from difflib import SequenceMatcher
from string import ascii_lowercase

from halfsaid.cards.dibs_knowledge import rare_words
from halfsaid.languages import ENGLISH
from halfsaid.languages.dictionary import (
    is_in_dictionaries,
    is_word,
    lacks_accents,
    without_accents,
)
from halfsaid.models.dibs.facts import DibsFacts
from halfsaid.models.dibs.reading.compounds import Compounds
from halfsaid.models.dibs.reading.grammar import Rewrites
from halfsaid.models.runtime import hub

# Shorter words have too many real neighbours.
_SHORTEST = 4
_SHORTEST_BY_EAR = 7
_LONGEST = 40
# Words that sound alike must also share so much of their spelling: Zendaya is no sundae.
_LEAST_IN_COMMON = 0.6
# So many neighbouring keys in a row are no word.
_KEY_RUN = 5


class Speller:
    def __init__(self, facts: DibsFacts, encoder_name: str) -> None:
        self._language, self._singulars = facts.language, facts.grammar.singulars
        self._compounds = Compounds(facts)
        letters = facts.grammar.tables["letters"]
        self._alphabet: str = ascii_lowercase + letters["kept"]
        self._vowel = re.compile(f"[{letters['vowels']}]")
        self._confused: list[str] = letters["confused"]
        self.keyboard: list[str] = letters["keyboard"]
        self._sounds = Rewrites(letters["sounds"])
        self._unspeakable = re.compile(letters["unspeakable"])
        rows, is_name = facts.names.rows, facts.names.is_name
        things = [*rare_words(facts.language), *(w for w, row in rows.items() if not is_name(row))]
        names = [words for words, row in rows.items() if is_name(row)]
        self._things = {thing.replace(" ", ""): thing for thing in things}
        self._names = {name.replace(" ", ""): name for name in names}
        self._by_ear = {self._heard(squashed): thing for squashed, thing in self._things.items()}
        self._respelt = {self._sounds.in_turn(s): thing for s, thing in self._things.items()}
        self._unaccented = {
            without_accents(s): t for s, t in self._things.items() if not s.isascii()
        }
        self.common = _vocabulary(encoder_name)
        in_things = {word for thing in self._things.values() for word in thing.split()}
        self.words = self.common | in_things
        self._in_things = in_things | {w for name in self._names.values() for w in name.split()}

    def knows(self, word: str) -> bool:
        """Whether it may be real, though it may yet be a slip."""
        return self._is_ours(word) or any(
            form in self.common or self._compounds.may_be_one(form)
            for form in self._singulars(word)
        )

    def _is_ours(self, word: str) -> bool:
        """Whether it is a word of this language. 'Aardbij' is a compound only by chance."""
        if self._is_listed(word):
            return True
        is_misheard = self._sounds.in_turn(word) in self._respelt and word not in self._things
        return not is_misheard and any(map(self._is_compound, self._singulars(word)))

    def _is_listed(self, word: str) -> bool:
        """An encoder of many languages lists 'gitar' too, so only the English one is asked."""
        return any(
            form in self._in_things
            or (form in self.common and self._language == ENGLISH)
            or is_in_dictionaries(form, self._language)
            for form in self._singulars(word)
        )

    def _is_compound(self, word: str) -> bool:
        """Even where compounds are not free, a word may be run on to a thing, as in 'hairnet'."""
        return self._compounds.is_one(word) or any(
            word[at:] in self._things and self._may_begin_a_compound(word[:at])
            for at in range(3, min(len(word) - 2, _LONGEST))
        )

    def _may_begin_a_compound(self, word: str) -> bool:
        is_common = len(word) >= _SHORTEST and word in self.common and is_word(word, self._language)
        return is_common or word in self._things

    def is_unspeakable(self, word: str) -> bool:
        """Whether a word is so garbled that it cannot even be a name."""
        runs = (
            row[at : at + _KEY_RUN]
            for row in self.keyboard
            for at in range(len(row) - _KEY_RUN + 1)
        )
        return bool(self._unspeakable.search(word)) or any(run in word for run in runs)

    def singular(self, words: str) -> str:
        """Put the last word in the singular, where that is a known word."""
        *first, last = words.split()
        *_, last = [last, *(form for form in self._singulars(last) if form in self.words)]
        return " ".join([*first, last])

    def mended(self, words: str, names: Container[str]) -> str:
        """The words with their slips put right. `names` are those that are part of a name."""
        each = (self._meant(word, is_name=word in names) or word for word in words.split())
        return self._meant(words, is_name=False) or " ".join(each)

    def _meant(self, words: str, *, is_name: bool) -> str | None:
        """The known thing that is one slip away. A real word is never taken for a slip.

        Nor is part of a name, except for another name, or for a long word with two letters swapped.
        """
        squashed = words.replace(" ", "")
        if squashed in self._unaccented and lacks_accents(squashed, self._language):
            return self._unaccented[squashed]
        if not _SHORTEST <= len(squashed) <= _LONGEST or all(map(self._is_ours, words.split())):
            return None
        for form in self._singulars(squashed):
            for meant in _swaps(form) if is_name else self._slips(form):
                if meant in self._things and (not is_name or len(form) >= _SHORTEST_BY_EAR):
                    return self._things[meant]
            respelt = self._respelt.get(self._sounds.in_turn(form))
            if respelt and not is_name and len(form) > _SHORTEST:
                return respelt
            if len(form) >= _SHORTEST_BY_EAR:
                heard = "" if is_name else self._by_ear.get(self._heard(form), "")
                if SequenceMatcher(None, form, heard).ratio() >= _LEAST_IN_COMMON:
                    return heard
                if meant_name := next(filter(None, map(self._names.get, self._slips(form))), None):
                    return meant_name
        return None

    def _slips(self, word: str) -> Iterator[str]:
        """What might have been meant, likeliest first."""
        cuts = _cuts(word)
        yield from _swaps(word)
        # These double a letter, and then undo a doubling.
        yield from (left + left[-1] + right for left, right in (*cuts, (word, "")))
        yield from (left + right[1:] for left, right in cuts if left[-1] == right[0])
        if len(word) > _SHORTEST:
            # These add a letter, and then change one.
            yield from (a + new + b for a, b in (*cuts, (word, "")) for new in self._alphabet)
            yield from (a + new + b[1:] for a, b in cuts for new in self._mistaken_for(b[0], word))
        if len(word) > _SHORTEST + 1:
            yield from (left + right[1:] for left, right in cuts)

    def _mistaken_for(self, letter: str, word: str) -> str:
        """What may have been meant: like sounds and near keys, or any in a long word."""
        if len(word) > _SHORTEST_BY_EAR:
            return self._alphabet
        beside = (row[max(0, row.find(letter) - 1) : row.find(letter) + 2] for row in self.keyboard)
        return "".join(group for group in (*self._confused, *beside) if letter in group)

    def _heard(self, word: str) -> str:
        """A key for how a word sounds, which is equal for 'rinoserus' and 'rhinoceros'."""
        word = self._sounds.in_turn(word)
        return re.sub(r"(.)\1+", r"\1", word[:1] + self._vowel.sub("a", word[1:]))


def _vocabulary(encoder_name: str) -> set[str]:
    """The whole words in the encoder's tokenizer, read without loading it."""
    folder = hub.folder_of(encoder_name)
    try:
        pieces = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
    except (OSError, ValueError, KeyError, RecursionError):
        return set()
    # Tokenizers mark the start of a word with ▁ or Ġ, and some list each piece with a score.
    words = ((p if isinstance(p, str) else p[0]).lstrip("▁Ġ").casefold() for p in pieces)
    return {w for w in words if re.fullmatch("[a-z]{3,}", w) and re.search("[aeiouy]", w)}


def _cuts(word: str) -> list[tuple[str, str]]:
    """Each way to cut a word in two after its first letter, which people seldom get wrong."""
    return [(word[:at], word[at:]) for at in range(1, len(word))]


def _swaps(word: str) -> Iterator[str]:
    return (left + right[1] + right[0] + right[2:] for left, right in _cuts(word)[:-1])
