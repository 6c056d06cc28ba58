"""Gathers and checks a tournament's options, from a TOML file and from the command line."""

import difflib
import re
import reprlib
import tomllib
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import TypedDict, cast, get_args, get_origin, get_type_hints

from halfsaid.agent.setup import Setup
from halfsaid.cards.deck_locations import built_in_decks
from halfsaid.engine import Rules
from halfsaid.engine.record import StoredSetup
from halfsaid.errors import HalfsaidError
from halfsaid.files.text import read_text


class _Own(TypedDict, total=False):
    """The options that belong neither to the `Setup` (deck and models) nor to the variants."""

    bots: list[str] | str
    out: Path | str
    game: str
    players: int
    games: int
    until_decided: bool
    margin: float | int
    seed: int
    workers: int
    scheduler: str
    keep_records: str
    time_limit: float | int
    max_failures: int
    retry_failed: bool
    write_rounds: bool


class TournamentOptions(_Own):
    """The arguments of `run_tournament`."""

    setup: Setup
    variants: dict[str, int | None]
    bots_folder: Path | None


_OWN = get_type_hints(_Own)
_SETUP = {field.name for field in fields(Setup)}
_VARIANTS = {field.name for field in fields(Rules)} - {"game", "players", "humans"}
# Each option's allowed types, from the annotations: `list[str] | str` gives [list, str].
_TYPES = {
    name: [get_origin(each) or each for each in get_args(kind) or (kind,)]
    for name, kind in (get_type_hints(Setup) | get_type_hints(Rules) | _OWN).items()
    if name != "humans"
}
_BACKSLASHES = (
    r"In double quotes a backslash starts an escape. Put a Windows path in single quotes, as "
    r"'C:\Users\me', or write it with forward slashes."
)
_WORDS = {int: "a whole number", float: "a number", bool: "true or false", list: "a list of names"}


def gather_options(path: Path | None, given: Mapping[str, object]) -> TournamentOptions:
    """Merges the file at `path` with the options `given` on the command line, which override it."""
    options = (_read(path) if path else {}) | dict(given)
    for name in ("bots", "out"):
        if name not in options:
            raise HalfsaidError(f"A tournament needs --{name}, as an option or in a TOML file.")
    own, setup, variants = (
        {name: options[name] for name in options if name in group}
        for group in (_OWN, _SETUP, _VARIANTS)
    )
    own |= {"setup": Setup.from_json(StoredSetup(setup)), "variants": variants}
    own["bots_folder"] = path.parent if path and "bots" not in given else None
    # Typer has checked the types of what is given, and `_read` those of the file.
    return cast(TournamentOptions, own)


def _read(path: Path) -> dict[str, object]:
    """The file's options, checked. Paths in it are relative to the file's own folder."""
    try:
        written = tomllib.loads(read_text(path))
    except ValueError as error:
        hint = f" {_BACKSLASHES}" if re.search(r"hex value|'\\'|[Ee]scape", str(error)) else ""
        raise HalfsaidError(f"{path} is not TOML: {error}.{hint}") from None
    except RecursionError:
        raise HalfsaidError(f"{path} has lists or tables nested too deeply to read.") from None
    options = {}
    for key, value in written.items():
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
            value = [built_in_decks().get(d, path.parent / Path(d).expanduser()) for d in decks]
        elif Path in _TYPES[name] and isinstance(value, str):
            value = path.parent / Path(value).expanduser()
        elif type(value) not in _TYPES[name]:
            wanted = _WORDS.get(_TYPES[name][0], "text in quotes")
            raise HalfsaidError(f"{path}: {key} must be {wanted}, not {reprlib.repr(value)}.")
        elif isinstance(value, list) and not all(isinstance(each, str) for each in value):
            raise HalfsaidError(f"{path}: {key} must be {_WORDS[list]}, each in quotes.")
        elif name in ("model", "encoder") and (path.parent / value).is_dir():
            # The name is a model's folder beside the file, unless it is "notes", which means no
            # model.
            value = value if value == "notes" else str(path.parent / value)
        options[name] = value
    return options
