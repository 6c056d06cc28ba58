"""Words messages for the reader: the one person for whom a scene, a reply or a screen is made.

The server and the terminal say who that is, with `reading_in`. Elsewhere it is someone who reads
English. A layer that does not know its reader returns a `Message` instead, for `worded`.
"""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import Any, ParamSpec, TypeVar

from halfsaid.languages import ENGLISH
from halfsaid.languages.conventions import Joint
from halfsaid.languages.wording import Listing, Translatable, Wording, wording
from halfsaid.languages.wording import Marked as Marked

_Given = ParamSpec("_Given")
_Made = TypeVar("_Made")

_language = ContextVar("the reader's language", default=ENGLISH)


@contextlib.contextmanager
def reading_in(language: str) -> Iterator[None]:
    """Sets the reader's language for this block. A new thread does not inherit it."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def reader() -> Wording:
    """The messages of the reader's language, whose `code` names it."""
    return wording(_language.get())


def cached_by_language(size: int) -> Callable[[Callable[_Given, _Made]], Callable[_Given, _Made]]:
    """Like `lru_cache`, for a function whose result is worded for the reader."""

    def decorate(function: Callable[_Given, _Made]) -> Callable[_Given, _Made]:
        cached: Callable[..., _Made] = functools.lru_cache(size)(
            lambda _reader, /, *given, **named: function(*given, **named)
        )

        @functools.wraps(function)
        def for_reader(*given: _Given.args, **named: _Given.kwargs) -> _Made:
            return cached(reader(), *given, **named)

        return for_reader

    return decorate


def entry(key: str) -> Any:
    return reader().entry(key)


def marked(key: str, /, **values: Any) -> Marked:
    return reader().marked(key, **values)


def say(key: str, /, **values: Any) -> str:
    return reader().say(key, **values)


def worded(text: object) -> str:
    return reader().worded(text)


def worded_throughout(data: Any) -> Any:
    """Words every `Message` among the values of some JSON data."""

    def word(part: Any) -> Any:
        if isinstance(part, dict):
            return {key: word(value) for key, value in part.items()}
        if isinstance(part, list):
            return list(map(word, part))
        return worded(part) if isinstance(part, Translatable) else part

    return data if reader().code == ENGLISH else word(data)


def listed(words: Iterable[object], joint: Joint = "and") -> Listing:
    return reader().listed(words, joint)
