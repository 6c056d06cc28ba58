"""A language's fillers, conjunctions and colours, by which the lab tells that a clue says little.

One language's filler is another's noun, as 'Kind' and 'See' are in German, so each has its own.
"""

import re
import tomllib
from collections.abc import Iterable
from functools import cache

from halfsaid import languages
from halfsaid.models.encoders.emoji_names import in_words

_FILE = "lab.toml"
# The emoji that are a plain disc or square of one colour.
_SWATCHES = re.compile("[🔴🔵⚫⚪⬛⬜🟠-🟫]\\ufe0f?")
_LIST_MARKS = r"[,;/|+&]|[.!?:]\s|\s[-–—]\s"


def words_of(text: str) -> tuple[str, ...]:
    """An emoji counts as its name."""
    return tuple(re.findall(r"\w+(?:['’]\w+)*", in_words(text).casefold()))


class WordLists:
    def __init__(self, lists: dict[str, str]) -> None:
        self.fillers = frozenset(lists["fillers"].split())
        conjunctions, colours, shades, endings = (
            _any_of(lists[name].split())
            for name in ("conjunctions", "colours", "shades", "endings")
        )
        self.list_marks = re.compile(rf"{_LIST_MARKS}|\b{conjunctions}\b", re.IGNORECASE)
        self._colour = re.compile(f"{shades}*{colours}+{shades}*{endings}?")
        self._shade = re.compile(f"{shades}{endings}?")

    def is_a_colour(self, clue: str) -> bool:
        """Whether the clue names a colour and nothing else, as 'mostly dark red' does."""
        rest, swatches = _SWATCHES.subn(" ", clue)
        said = set(words_of(rest)) - self.fillers
        colours = set(filter(self._colour.fullmatch, said))
        return bool(colours or swatches) and all(map(self._shade.fullmatch, said - colours))


def _any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, words))})"


@cache
def word_lists(language: str) -> WordLists:
    """The language's own, or the English one if it has none."""
    code = language if language in languages.shipped(_FILE) else languages.ENGLISH
    return WordLists(tomllib.loads((languages.folder(code) / _FILE).read_text("utf-8")))
