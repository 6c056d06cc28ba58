"""A language's rules for the words of Dibs, and keys that are equal for ways of writing one thing.

Players type things such as 'my two Dogs'. The rules are data, in the language's `grammar.toml`, and
the English file explains each.
"""

import functools
import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from halfsaid.cards.dibs_cards import language_folder
from halfsaid.languages.dictionary import without_accents

_WORD = re.compile(r"[^\W_][\w'’]*")


class Rewrites:
    """Patterns, each with its replacement."""

    def __init__(self, rules: Iterable[tuple[str, str]]) -> None:
        self._rules = [(re.compile(pattern), new) for pattern, new in rules]

    def in_turn(self, text: str) -> str:
        for pattern, new in self._rules:
            text = pattern.sub(new, text)
        return text

    def each(self, text: str) -> Iterator[str]:
        """What each rule that applies makes of the text."""
        return (pattern.sub(new, text) for pattern, new in self._rules if pattern.search(text))


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.casefold().split())


class Grammar:
    def __init__(self, language: str) -> None:
        self.language = language
        text = (language_folder(language) / "grammar.toml").read_text("utf-8")
        # The file's tables. Each reader takes what it needs from them.
        self.tables: dict[str, dict[str, Any]] = tomllib.loads(text)
        words, things = self.tables["words"], self.tables["things"]
        self.capitalises_nouns: bool = words["capitalises_nouns"]
        self._foreign_letter = re.compile(f"[^\\x00-\\x7f{self.tables['letters']['kept']}]")
        self._singulars = Rewrites(words["singulars"])
        self._not_plural = re.compile(words["not_plural"])
        self._plural_endings: list[str] = words["plural_endings"].split()
        self._uninflected, self._stem = Rewrites(words["uninflected"]), Rewrites(words["stem"])
        self._empty = word_set(words["empty"])
        self._lead = re.compile(f"^{things['lead']}")
        self._owned = [re.compile(pattern) for pattern in things["owned"]]
        self._definite_articles = word_set(things["definite_articles"])
        self._frame: str = things["frame"]

    def plain(self, text: str) -> str:
        """The text in lower case, without punctuation, or accents that the language can spare."""
        if not text.isascii():
            text = unicodedata.normalize("NFKC", text).casefold()
            text = self._foreign_letter.sub(lambda letter: without_accents(letter[0]), text)
        return " ".join(re.sub(r"[\W_]+", " ", re.sub("['’]", "", text.casefold())).split())

    def bare(self, thing: str) -> str:
        """The thing in plain form and without its article."""
        return self._lead.sub("", self.plain(thing), count=1)

    def singulars(self, words: str) -> Iterator[str]:
        """The words themselves, then what they might be the plural or the diminutive of."""
        yield words
        if not self._not_plural.search(words):
            yield from self._singulars.each(words)

    def plurals(self, words: str) -> list[str]:
        """What the regular plural might be."""
        return [words + ending for ending in self._plural_endings]

    def uninflected(self, adjective: str) -> list[str]:
        """The word itself, then what it might be an inflected form of."""
        return [adjective, *self._uninflected.each(adjective)]

    def stem(self, word: str) -> str:
        """A rough stem, which is equal for 'fly' and 'flies', or 'wall' and 'walls'."""
        return self._stem.in_turn(word)

    def is_empty(self, words: str) -> bool:
        """Whether the words name nothing, being only punctuation, numbers or filler."""
        return (len(words) < 2 and words.isascii()) or all(
            word in self._empty or re.fullmatch(r"\d+|(.)\1{2,}", word) for word in words.split()
        )

    def is_title(self, thing: str) -> bool:
        """Whether it is written like 'the Big Dipper', whose adjective is part of its name."""
        first, *rest = thing.split() or [""]
        has_article = first.casefold() in self._definite_articles
        return has_article and len(rest) > 1 and all(word.istitle() for word in rest)

    def is_indefinite(self, thing: str) -> bool:
        """Whether it is written like 'a big bird' or 'my big bird', which is then no name."""
        first, *rest = thing.split() or [""]
        # Where nouns have capitals anyway, only the adjective's shows a name.
        is_capitalised = bool(rest) and rest[0].istitle()
        has_lead = self.bare(thing) != self.plain(thing)
        return has_lead and first.casefold() not in self._definite_articles and not is_capitalised

    def owners(self, thing: str) -> Iterator[tuple[str, str]]:
        """Each way to read it as an owner and what they own: "my dad" and "snowman"."""
        matches = (pattern.fullmatch(thing.strip()) for pattern in self._owned)
        return ((match["owner"], match["thing"]) for match in matches if match)

    def capitalised(self, thing: str) -> set[str]:
        """The plain forms of the words that begin with a capital, unless all is in capitals."""
        words = _WORD.findall(thing)
        return {self.plain(word) for word in words if word[0].isupper() and not thing.isupper()}

    def with_words_replaced(self, text: str, by_plain_form: Mapping[str, str]) -> str:
        return _WORD.sub(lambda word: by_plain_form.get(self.plain(word[0]), word[0]), text)

    def framed(self, thing: str) -> str:
        """The thing as it is put to an encoder."""
        return self._frame.format(thing)


@functools.cache
def grammar_of(language: str) -> Grammar:
    return Grammar(language)
