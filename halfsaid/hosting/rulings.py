"""Keeps the host's rulings in Ultimate Dibs from game to game, in a JSON file.

A player "calls" that a thing fits a category. When the vote on a call ties, the host may referee,
and when only bots vote their call down, they may give their word. The bots follow such a ruling in
later games, in any language. `thing_key` makes "A Cat!" and "cat" one thing.
"""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock

from halfsaid.engine import Ballot, DibsView, Move, View
from halfsaid.engine.text_checks import thing_key
from halfsaid.errors import HalfsaidError, refused_as, system_cause
from halfsaid.home import data_dir, write_atomically
from halfsaid.hosting.characters import PERSON
from halfsaid.languages import ENGLISH
from halfsaid.languages.message import Message

_VERSION = 2
_FIELDS = ("thing", "category", "language", "upheld")

# Whether a call was upheld, by its thing, its category and the language of both.
Rulings = dict[tuple[str, str, str], bool]


def _path() -> Path:
    return data_dir() / "dibs-rulings.json"


def load_rulings() -> Rulings:
    """The oldest comes first."""
    path = _path()
    try:
        data = json.loads(path.read_bytes())
        if data["version"] > _VERSION:
            raise HalfsaidError(Message("dibs.rulings.too_new", path=path))
        # Version 1 is from when every game was in English.
        added = {"language": ENGLISH} if data["version"] == 1 else {}
        rows = [tuple((row | added)[field] for field in _FIELDS) for row in data["rulings"]]
        # The types are checked by hand: importing pydantic would slow Dibs' start in the terminal.
        if any(tuple(map(type, row)) != (str, str, str, bool) for row in rows):
            raise TypeError
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        refusal = Message("file.cannot_read", path=path, cause=system_cause(error))
        raise HalfsaidError(refusal) from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise HalfsaidError(Message("dibs.rulings.damaged", path=path)) from None
    return {(thing, category, language): upheld for thing, category, language, upheld in rows}


def remember_ruling(thing: str, category: str, upheld: bool, language: str = ENGLISH) -> None:
    with _changing() as rulings:
        # The ruling moves to the end, so that it overrides rulings on other spellings.
        rulings.pop((thing_key(thing), category, language), None)
        rulings[thing_key(thing), category, language] = bool(upheld)


def forget_ruling(thing: str, category: str) -> bool:
    """Delete a ruling, and return whether there was one."""
    with _changing() as rulings:
        wanted = (thing_key(thing), category.casefold())
        found = [call for call in rulings if (thing_key(call[0]), call[1].casefold()) == wanted]
        for call in found:
            del rulings[call]
    return bool(found)


@contextlib.contextmanager
def _changing() -> Iterator[Rulings]:
    """Yield the rulings under a lock, and write them back afterwards."""
    path = _path()
    with refused_as("file.cannot_write", path=path):
        path.parent.mkdir(parents=True, exist_ok=True)
        # Two games may be open at once.
        with FileLock(path.with_suffix(".lock")):
            rulings = load_rulings()
            yield rulings
            rows = [
                dict(zip(_FIELDS, (*call, upheld), strict=True)) for call, upheld in rulings.items()
            ]
            content = json.dumps({"version": _VERSION, "rulings": rows}, indent=1)
            write_atomically(path, content.encode())


def remember_verdict(view: View, verdict: Move, language: str) -> None:
    """Keep the host's verdict, or word of honour, as a ruling. Call it once the move is saved."""
    assert isinstance(view, DibsView) and isinstance(verdict, Ballot) and view.thing and view.call
    # The representative is the player who made the call. A guest's call is not the host's to keep.
    if view.representative != PERSON and view.representative in view.rules.humans:
        return
    category = view.board[view.call.space].category or ""
    try:
        remember_ruling(view.thing, category, verdict.upheld, language)
    except HalfsaidError as error:
        raise HalfsaidError(Message("dibs.rulings.not_kept", error=error)) from None


def forget_rulings() -> None:
    with refused_as("file.cannot_delete", path=_path()):
        _path().unlink(missing_ok=True)
