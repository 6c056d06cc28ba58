"""Checks the text that players may say: clues, and the things and reasons of Ultimate Dibs."""

import re
import unicodedata
from collections.abc import Container

from halfsaid.engine.errors import IllegalMove
from halfsaid.languages import ENGLISH
from halfsaid.languages.message import Message
from halfsaid.languages.wording import wording

LONGEST_TEXT = 2000

# Control characters would drive a terminal; lone surrogates cannot be saved.
CONTROL_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
# Characters that show nothing: the soft hyphen, zero-width and direction marks, and emoji tags.
_UNSEEN = "\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff\U000e0020-\U000e007f"
_INVISIBLE = re.compile(f"[{_UNSEEN}]")
_VISIBLE = re.compile(f"[^\\s{_UNSEEN}]")
# Matches a run of keycaps (a digit, # or * in a box), other emoji, their joiners and spaces.
_EMOJI_ONLY = re.compile(
    "(?:[0-9#*]\ufe0f?\u20e3|[\\s\u200d\ufe0f\u00a9\u00ae\u203c\u2049\u2122\u2139\u2194-\u21aa"
    "\u231a-\u23ff\u24c2\u25aa-\u27bf\u2934\u2935\u2b05-\u2b55\u3030\u303d\u3297\u3299"
    "\U0001f000-\U0001faff\U000e0020-\U000e007f])+"
)
_ARTICLES = ("a", "an", "the")
_PUNCTUATION = " .,;:!?\"'‘’“”"


def check_text(text: str, what: str, *, may_be_empty: bool = False) -> None:
    if len(text) > LONGEST_TEXT:
        raise IllegalMove(
            Message("text.too_long", what=_subject(what), count=LONGEST_TEXT, given=len(text))
        )
    if not (may_be_empty or _VISIBLE.search(text)):
        raise IllegalMove(Message("text.empty", what=_subject(what)))
    if CONTROL_CHARACTER.search(text):
        raise IllegalMove(Message("text.controls", what=_subject(what)))


def _subject(what: str) -> str:
    """The texts that only batch commands read have no message."""
    is_worded = what in wording(ENGLISH).entry("text.what")
    return Message(f"text.what.{what}") if is_worded else f"A {what}"


def check_clue(clue: str, kind: str, kinds: tuple[str, ...]) -> None:
    check_text(clue, "clue")
    if kind not in kinds:
        raise IllegalMove(
            Message("illegal.clue_kind", kinds=", ".join(kinds), kind=repr(kind)[:40])
        )
    if kind == "mime" and not is_mime(clue):
        raise IllegalMove(Message("illegal.mime"))


def is_mime(text: str) -> bool:
    """Whether the text can be a mime, which is a clue made of emoji only."""
    return bool(_EMOJI_ONLY.fullmatch(text) and _VISIBLE.search(text))


def without_article(words: str, also: Container[str] = ()) -> str:
    """Turns 'the cat' into 'cat', given lower case and single spaces. `also` adds articles."""
    first, _, rest = words.partition(" ")
    return rest if rest and (first in _ARTICLES or first in also) else words


def thing_key(thing: str) -> str:
    """A key that is equal for 'A Cat!' and 'cat', so that a thing cannot be named twice."""
    words = unicodedata.normalize("NFKC", _INVISIBLE.sub("", thing)).casefold().split()
    phrase = " ".join(words).strip(_PUNCTUATION)
    return without_article(phrase, also=("some",)).strip(_PUNCTUATION)
