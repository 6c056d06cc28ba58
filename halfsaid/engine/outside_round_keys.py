"""Recognises the keys of a JSON round to be scored, however people and programs spell them.

An unknown key is dropped, unless it looks meant to change the points. Then it is refused, since
ignoring it could give a wrong score.
"""

import difflib
import re
from typing import Any

from halfsaid.engine.errors import MalformedMove
from halfsaid.engine.rules import GAMES, VARIANTS

NEEDED = ("game", "players", "storyteller", "cards", "votes")
# The variants (optional rules) that change a round's points.
SCORING = tuple(name for name, variant in VARIANTS.items() if variant.changes == "points")
_OPTIONAL = ("red", *sorted(SCORING))
# Rules that do not touch a round's points, and room for notes.
_IGNORED = (*VARIANTS, "first", "humans", "clue", "note")
# Parts of an unknown key that suggest it is about the rules.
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
    """Returns the data with its keys in our spelling, and without harmless ones such as a date."""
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
    """Whether an unknown key looks like a rule.

    It does if its value is true or false, if it holds a word of the rules, if it is nearly a
    variant's name, or if its value names a variant.
    """
    variants = [_folded(name) for name in SCORING]
    values = value if isinstance(value, list | dict) else [value]
    return bool(
        isinstance(value, bool)
        or _RULE_WORD.search(key)
        or difflib.get_close_matches(key, variants, 1, 0.75)
        or any(isinstance(each, str) and _folded(each) in variants for each in values)
    )
