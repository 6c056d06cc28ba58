"""Tidies the names that people type, and tells which of them look alike."""

import itertools
import re
import unicodedata
from collections.abc import Iterable

# Format characters show nothing themselves, but these join letters or emoji, or make a flag.
_SHAPING = re.compile("[\u200c\u200d\U000e0020-\U000e007f]")
# Unicode counts these as letters or symbols: the Hangul fillers, the empty Braille cell and the
# null notehead.
_BLANKS = re.compile("[\u115f\u1160\u3164\uffa0\u2800\U0001d159]")
# Marks that show nothing, such as variation selectors.
_UNSEEN_MARKS = re.compile("[\u034f\u17b4\u17b5\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_FORMAT = "Cf"
# The classes of letters, numbers, punctuation and symbols.
_SEEN_ALONE = ("L", "N", "P", "S")


def tidied(name: str) -> str:
    """Among what goes are the direction controls, which would turn the words nearby backwards."""
    kept = (c for c in name if unicodedata.category(c) != _FORMAT or _SHAPING.match(c))
    return unicodedata.normalize("NFC", " ".join(_BLANKS.sub(" ", "".join(kept)).split()))


def is_blank(name: str) -> bool:
    return not any(unicodedata.category(c).startswith(_SEEN_ALONE) for c in tidied(name))


def unlike(name: str, taken: Iterable[str]) -> str:
    """Return the name, with a number after it if it looks like one that is taken."""
    looks = set(map(_look, taken))
    names = itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))
    return next(each for each in names if _look(each) not in looks)


def _look(name: str) -> str:
    seen = tidied(_UNSEEN_MARKS.sub("", _SHAPING.sub("", name)))
    return unicodedata.normalize("NFKC", seen).casefold()
