"""The keys of a round to score, as people and other programs spell them."""

import difflib
import re
from typing import Any

from halfsaid.engine.errors import MalformedMove
from halfsaid.engine.rules import GAMES, VARIANTS

NEEDED = ("game", "players", "storyteller", "cards", "votes")
SCORING = tuple(name for name, variant in VARIANTS.items() if variant.changes == "points")
_OPTIONAL = ("red", *sorted(SCORING))
# Rules that do not touch a round's points, and room for notes.
_IGNORED = (*VARIANTS, "first", "humans", "clue", "note")
_RULE_WORD = re.compile(
    "lone|finder|threeplayer|3player|variant|rule|option|setting|scoring|bonus|redtoken|redcard"
)


def _folded(name: object) -> str:
    return re.sub(r"[\W_]+", "", str(name)).casefold()


_KEYS = {_folded(key): key for key in (*NEEDED, *_OPTIONAL, *_IGNORED)}
_GAMES = {
    _folded(name): game
    for game, kind in GAMES.items()
    for name in (game, kind.title, f"Dixit {game}")
}


def known_keys(data: dict[str, Any]) -> dict[str, Any]:
    """In their own spelling. Others, such as an id or a date, are dropped if they are harmless."""
    known: dict[str, Any] = {}
    for given, value in data.items():
        key = _KEYS.get(_folded(given))
        if key in known:
            raise MalformedMove(f"{key!r} is given twice.")
        if key:
            known[key] = value
        elif _may_change_points(_folded(given), value):
            raise MalformedMove(
                f"There is no key called {given!r:.80}, and it may be meant to change the points. "
                f"The optional keys are {', '.join(_OPTIONAL)}. Anything else can go under 'note'."
            )
    if isinstance(game := known.get("game"), str):
        known["game"] = _GAMES.get(_folded(game), game)
    return known


def _may_change_points(key: str, value: object) -> bool:
    """A switch, a word of the rules, a slip for an optional key, or a variant given as a value."""
    variants = [_folded(name) for name in SCORING]
    values = value if isinstance(value, list | dict) else [value]
    return bool(
        isinstance(value, bool)
        or _RULE_WORD.search(key)
        or difflib.get_close_matches(key, variants, 1, 0.75)
        or any(isinstance(each, str) and _folded(each) in variants for each in values)
    )
