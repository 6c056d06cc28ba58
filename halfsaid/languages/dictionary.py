"""Whether a word is real in a language, by the word lists that come with pyspellchecker."""

import functools
import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")


def is_word(word: str, language: str) -> bool:
    """Case and accents make no difference. A language's list takes a moment to load, once.

    The lists have inflected forms and many names, but few of the compounds that a language allows.
    """
    return without_accents(word.casefold()) in _words(language)


def lacks_accents(word: str, language: str) -> bool:
    """Whether a word in lower case is real only once it is given accents."""
    return _words(language).get(word) is False


def without_accents(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))


@functools.cache
def _words(language: str) -> dict[str, bool]:
    """Each word, with True, and its form without accents, with False unless that is a word too."""
    from spellchecker import SpellChecker

    if language not in SpellChecker.languages():
        return {}
    words = {word.casefold(): True for word in SpellChecker(language=language)}
    return {without_accents(word): False for word in words if not word.isascii()} | words
