"""Whether a word is real in a language, by the word lists of pyspellchecker and simplemma."""

import functools
import re
import unicodedata
from collections.abc import Container
from typing import NamedTuple

_ACCENTS = re.compile("[\u0300-\u036f]")
# The lists were counted in subtitles, where the commonest foreign words have a share below this.
_LEAST_SHARE_IN_USE = 3e-7


class _WordList(NamedTuple):
    # How often each word was counted, and each word with accents under its form without them.
    counts: dict[str, int]
    bare_counts: dict[str, int]
    total: int

    def count(self, word: str) -> int:
        bare = without_accents(word.casefold())
        return self.counts.get(bare, 0) + self.bare_counts.get(bare, 0)


def is_word(word: str, language: str) -> bool:
    """Case and accents make no difference. A language's list takes a moment to load, once.

    The lists have inflected forms and many names, but few of the compounds that a language allows.
    """
    return _word_list(language).count(word) > 0


def is_in_use(word: str, language: str) -> bool:
    """Whether a word is listed, and not so rare that it may have strayed in from abroad."""
    listed = _word_list(language)
    return listed.count(word) > _LEAST_SHARE_IN_USE * listed.total


def is_in_dictionaries(word: str, language: str) -> bool:
    """Like `is_word`, and it also knows words that dictionaries have and subtitles lack."""
    forms = word.lower(), word.capitalize()
    return is_word(word, language) or any(form in _headwords(language) for form in forms)


def lacks_accents(word: str, language: str) -> bool:
    """Whether a word in lower case is real only once it is given accents."""
    listed = _word_list(language)
    return word in listed.bare_counts and word not in listed.counts


def without_accents(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))


@functools.cache
def _headwords(language: str) -> Container[str]:
    """With their inflected forms. They are searched in packed form, and take a few megabytes."""
    from simplemma.strategies.dictionaries import StreamDictionaryFactory

    try:
        return StreamDictionaryFactory().get_dictionary(language)
    except ValueError:
        # It lacks the language.
        return ()


@functools.cache
def _word_list(language: str) -> _WordList:
    from spellchecker import SpellChecker

    if language not in SpellChecker.languages():
        return _WordList({}, {}, 0)
    listed = SpellChecker(language=language).word_frequency
    counts = {word.casefold(): count for word, count in listed.items()}
    bare = {without_accents(word): count for word, count in counts.items() if not word.isascii()}
    return _WordList(counts, bare, listed.total_words)
