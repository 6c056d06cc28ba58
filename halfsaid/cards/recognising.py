"""Tells which shipped language a text is in: a deck's notes, a clue, or a thing in Dibs.

A language's *vocabulary* is the words of its own clues, themes and things. These are the words
that players use, with the names and loan words that its speakers know. Its dictionary has far
more, but is slow to load, so it is opened only to confirm what the vocabularies suggest.
"""

import csv
import functools
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from halfsaid.cards.bank import load_bank
from halfsaid.cards.deck_locations import BUILT_IN_FOLDER
from halfsaid.cards.dibs_knowledge import known_things
from halfsaid.cards.lexicon import load_lexicon
from halfsaid.languages import ENGLISH, folder, shipped
from halfsaid.languages.dictionary import is_in_use, is_word, without_accents

# Notes are in a language whose vocabulary has this share of their words.
_LEAST_KNOWN = 0.5
# A shorter word may be a slip of the fingers, or short for something.
_SHORTEST_TELLING = 3
# Of so many words in a clue, one may be a compound or a name that no list has.
_WORDS_FOR_ONE_UNKNOWN = 3
# A language gives its nouns capitals if this share of its phrases has one after the first word.
_MOSTLY = 0.5
# A word belongs to a language that uses it so many times, and so many times as often as another.
_LEAST_USES = 8
_FAR_MORE = 4
_WORD = re.compile(r"[^\W\d_]{2,}")


class Vocabulary:
    def __init__(self, language: str, texts: Iterable[str]) -> None:
        self.language, self._texts = language, tuple(texts)
        self.words = Counter(_words(" ".join(self._texts)))
        self._size = self.words.total()

    def knows(self, word: str) -> bool:
        return word in self.words or is_word(word, self.language)

    def borrows(self, word: str, lender: "Vocabulary") -> bool:
        """Whether the word is far more the lender's, as a word from a foreign title is."""
        uses = lender.words[word]
        most_here = (self.words[word] + 1) / self._size
        return uses >= _LEAST_USES and uses / lender._size > _FAR_MORE * most_here

    def lacks(self, word: str, lender: "Vocabulary") -> bool:
        """Whether the word is unknown, or known only as one of the lender's."""
        if self.borrows(word, lender):
            return not is_in_use(word, self.language)
        return not self.knows(word)

    def has_phrase(self, words: tuple[str, ...]) -> bool:
        """Whether one of its texts is just these words, as loan words and titles are."""
        return all(word in self.words for word in words) and words in self._phrases

    def is_ordinary(self, word: str) -> bool:
        """Whether players use it and it is no name: the dictionary has it, or its two halves."""
        if word not in self.words:
            return False
        cuts = range(_SHORTEST_TELLING, len(word) - _SHORTEST_TELLING)
        is_compound = any({word[:at], word[at:]} <= self.words.keys() for at in cuts)
        return is_compound or is_word(word, self.language)

    def is_title(self, text: str) -> bool:
        """Whether it is a name or a title: by its capitals as typed, or as we have it."""
        if self._has_capital_nouns:
            return False
        return _has_inner_capital(text) or _words(text) in self._titles

    @functools.cached_property
    def _phrases(self) -> set[tuple[str, ...]]:
        return set(map(_words, set(self._texts)))

    @functools.cached_property
    def _has_capital_nouns(self) -> bool:
        phrases = [text for text in self._texts if " " in text]
        return sum(map(_has_inner_capital, phrases)) > _MOSTLY * len(phrases)

    @functools.cached_property
    def _titles(self) -> set[tuple[str, ...]]:
        plain = {text for text in self._texts if text.islower()}
        capitalised = (text for text in self._texts if _has_inner_capital(text) or text.istitle())
        return {_words(text) for text in capitalised if text.lower() not in plain}


def language_of(notes: str) -> str | None:
    """None if they seem to be in none of ours. It takes some dozens of words to be sure."""
    words = _words(notes)
    best = _best_for(words, list(map(vocabulary, shipped("clues"))))
    if best and sum(word in best.words for word in words) > _LEAST_KNOWN * len(words):
        return best.language
    return None


@functools.lru_cache(1024)
def other_language(text: str, language: str) -> str | None:
    """The shipped language that a clue or thing is plainly in, if that is not the game's."""
    return other_among(text, language, {code: vocabulary(code) for code in shipped("clues")})


def other_among(text: str, language: str, vocabularies: Mapping[str, Vocabulary]) -> str | None:
    """The same, by these vocabularies."""
    words, own = _words(text), vocabularies.get(language)
    other = _best_for(words, vocabularies.values())
    if not (own and other) or other is own or other.is_title(text) or own.has_phrase(words):
        return None
    strange = [word for word in words if len(word) >= _SHORTEST_TELLING and own.lacks(word, other)]
    if not any(map(other.is_ordinary, strange)):
        return None
    unknown = [word for word in words if not other.knows(word)]
    is_mixed = len(unknown) > len(words) // _WORDS_FOR_ONE_UNKNOWN or any(map(own.knows, unknown))
    return None if is_mixed else other.language


def _best_for(words: Sequence[str], vocabularies: Collection[Vocabulary]) -> Vocabulary | None:
    """The one that has most of the words. Where two are level, these are names or loan words."""

    def is_native(word: str, to: Vocabulary) -> bool:
        return word in to.words and not any(to.borrows(word, other) for other in vocabularies)

    known = {each: sum(is_native(word, each) for word in words) for each in vocabularies}
    best = [each for each, count in known.items() if count == max(known.values())]
    return best[0] if len(best) == 1 else None


def load_vocabularies() -> None:
    """They take a moment, which a caller may spend before the first text comes."""
    for code in shipped("clues"):
        vocabulary(code)


@functools.cache
def vocabulary(language: str) -> Vocabulary:
    return Vocabulary(language, [*texts_for_any_deck(language), *our_themes(language)])


def texts_for_any_deck(language: str) -> Iterator[str]:
    yield from (clue.text for clue in load_bank(language=language))
    if language in shipped("dibs"):
        yield from (name for thing in known_things(language) for name in (thing.name, *thing.also))
    if language == ENGLISH:
        yield from (clue for motif in load_lexicon() for clue in motif.clues)


def our_themes(language: str) -> Iterator[str]:
    """The themes of our own cards. They are known to be sound, so are read without checks."""
    native = (folder(language) / "themes").glob("*.csv")
    for path in sorted(BUILT_IN_FOLDER.glob("*/cards.csv") if language == ENGLISH else native):
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                yield from map(str.strip, row["themes"].split(";"))


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(without_accents(text.casefold())))


def _has_inner_capital(text: str) -> bool:
    return any(word.istitle() for word in _WORD.findall(text.partition(" ")[2]))
