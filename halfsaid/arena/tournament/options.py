"""A tournament's options, from a TOML file and from the command line."""

import difflib
import re
import tomllib
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args, get_type_hints

from halfsaid.agent.setup import Setup
from halfsaid.cards.sources import BUILT_IN
from halfsaid.engine import Rules
from halfsaid.errors import HalfsaidError
from halfsaid.files.text import read_text

_OWN: dict[str, Any] = {
    **dict.fromkeys(("game", "scheduler", "keep_records"), str),
    **dict.fromkeys(("players", "games", "seed", "workers", "max_failures"), int),
    "bots": list | str,
    "out": Path,
    "time_limit": float | int,
    **dict.fromkeys(("retry_failed", "write_rounds"), bool),
}
_SETUP = {field.name for field in fields(Setup)}
_VARIANTS = {field.name for field in fields(Rules)} - {"game", "players", "humans"}
_TYPES = {
    name: get_args(kind) or (kind,)
    for name, kind in (get_type_hints(Setup) | get_type_hints(Rules) | _OWN).items()
    if name != "humans"
}
_BACKSLASHES = (
    r"In double quotes a backslash starts an escape. Put a Windows path in single quotes, as "
    r"'C:\Users\me', or write it with forward slashes."
)
_WORDS = {int: "a whole number", float: "a number", bool: "true or false", list: "a list of names"}


def gather_options(path: Path | None, given: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of `run_tournament`. What is `given` overrides the file."""
    options = (_read(path) if path else {}) | dict(given)
    for name in ("bots", "out"):
        if name not in options:
            raise HalfsaidError(f"A tournament needs --{name}, as an option or in a TOML file.")
    return {name: value for name, value in options.items() if name in _OWN} | {
        "setup": Setup(**{name: options[name] for name in _SETUP & options.keys()}),
        "variants": {name: options[name] for name in _VARIANTS & options.keys()},
        "bots_folder": path.parent if path and "bots" not in given else None,
    }


def _read(path: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(read_text(path))
    except ValueError as error:
        hint = f" {_BACKSLASHES}" if re.search(r"hex value|'\\'|[Ee]scape", str(error)) else ""
        raise HalfsaidError(f"{path} is not TOML: {error}.{hint}") from None
    options = {}
    for key, value in table.items():
        name = key.replace("-", "_").lower()
        if name in options:
            raise HalfsaidError(f"{path}: {name} is given twice.")
        if name not in _TYPES:
            near = difflib.get_close_matches(name, _TYPES, 1)
            hint = f"Did you mean {near[0]}?" if near else "Its keys are the options' names."
            raise HalfsaidError(f"{path}: there is no setting called {key!r}. {hint}")
        # "C:\temp" is sound TOML, with a tab in it.
        for text in value if isinstance(value, list) else [value]:
            if isinstance(text, str) and re.search("[\b\t\n\f\r\x1b]", text):
                raise HalfsaidError(f"{path}: {key} holds a control character. {_BACKSLASHES}")
        if name == "deck":
            decks = value if isinstance(value, list) else [value]
            if not all(isinstance(deck, str) for deck in decks):
                raise HalfsaidError(f"{path}: {key} must be text in quotes, or a list of such.")
            value = [None if d == BUILT_IN else path.parent / Path(d).expanduser() for d in decks]
        elif Path in _TYPES[name] and isinstance(value, str):
            value = path.parent / Path(value).expanduser()
        elif type(value) not in _TYPES[name]:
            wanted = _WORDS.get(_TYPES[name][0], "text in quotes")
            raise HalfsaidError(f"{path}: {key} must be {wanted}, not {value!r:.80}.")
        elif name in ("model", "encoder") and (path.parent / value).is_dir():
            # A model's folder, unless the word has its own meaning.
            value = value if value == "notes" else str(path.parent / value)
        options[name] = value
    return options
