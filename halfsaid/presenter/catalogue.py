"""The catalogue: the words said at the table, looked up by key in `messages/LANGUAGE.toml`.

A key is a dotted path, such as `dibs.turn`. A message may have {slots} to fill in, and *asterisks*
round what is stressed. English stands in for any message that a language lacks.
"""

import functools
import os
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

# Text in pieces: plain, stressed, plain and so on.
Marked = list[str]

_FOLDER = Path(__file__).with_name("messages")


@functools.cache
def _read(language: str) -> dict[str, Any]:
    files = {path.stem: path for path in _FOLDER.glob("*.toml")}
    return tomllib.loads(files[language].read_text("utf-8")) if language in files else {}


def _merged(english: Any, own: Any) -> Any:
    """Lays a language's messages over the English ones.

    A message's set of forms, known by its key `other`, is taken whole, since a language may need
    fewer forms than English.
    """
    if not (isinstance(english, dict) and isinstance(own, dict)) or "other" in own:
        return own
    return english | {key: _merged(english.get(key), value) for key, value in own.items()}


@functools.cache
def _completed(language: str) -> dict[str, Any]:
    own = _read(language)
    locale = language.replace("_", "-") if own and language != "en" else "en-GB"
    return {**_merged(_read("en"), own), "locale": locale}


def messages() -> dict[str, Any]:
    """All the messages in the chosen language, with the `locale` that they are in."""
    return _completed(os.environ.get("HALFSAID_LANGUAGE", "en"))


@functools.cache
def entry(key: str) -> Any:
    """Returns what the catalogue has at this key, unfilled: a message, or a list or group."""
    return functools.reduce(dict.__getitem__, key.split("."), messages())


def _form(key: str, values: dict[str, Any]) -> str:
    """A message may have forms for `you`, for a `count` of one and for `other` cases.

    A list of wordings is taken in turn, by the value `nth`.
    """
    found = entry(key)
    if isinstance(found, dict):
        fits = {"you": values.get("you"), "one": values.get("count") == 1}
        found = found[next((form for form in fits if fits[form] and form in found), "other")]
    return str(found[values["nth"] % len(found)] if isinstance(found, list) else found)


def marked(key: str, **values: Any) -> Marked:
    """Returns the filled-in message in pieces, which are plain and stressed by turns.

    It is cut at its asterisks before it is filled in, so that a player's own stay as they are.
    """
    return [piece.format(**values) for piece in _form(key, values).split("*")]


def say(key: str, **values: Any) -> str:
    """The message with its {slots} filled in."""
    return "*".join(marked(key, **values))


def listed(words: Iterable[object], joint: str = "and") -> str:
    """Joins words as a sentence would: "a, b and c"."""
    *few, last = list(map(str, words)) or [""]
    return say(f"list.{joint}", few=", ".join(few), last=last) if few else last
