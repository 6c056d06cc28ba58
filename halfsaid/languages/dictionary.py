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


def without_accents(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))


@functools.cache
def _words(language: str) -> frozenset[str]:
    from spellchecker import SpellChecker

    if language not in SpellChecker.languages():
        return frozenset()
    return frozenset(without_accents(word.casefold()) for word in SpellChecker(language=language))
