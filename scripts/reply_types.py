"""Writes the type of a game's reply for tsc, from the annotations of the server's own classes.

So a field that is renamed on one side alone fails `npm run check`, which runs this first. Each
type is translated to the JSON that `engine.game.plain` makes of its values.
"""

import dataclasses
import inspect
import json
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from halfsaid.engine import Move, View, moves
from halfsaid.engine.dibs_view import DibsView
from halfsaid.engine.dixit_view import DixitView
from halfsaid.hosting import Snapshot
from halfsaid.web.game_reply import ReplyExtras
from halfsaid.web.tables.status import TableStatus

TARGET = Path(__file__).parents[1] / "halfsaid/web/static/js/reply.d.ts"
HEADING = "// The server's types. scripts/reply_types.py writes this file.\n"

SCALARS = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    NoneType: "null",
    Any: "any",
}
MOVES = [
    kind
    for name, kind in inspect.getmembers(moves, inspect.isclass)
    if issubclass(kind, Move) and kind is not Move and not name.startswith("_")
]
# Annotations that stand for any one of several classes.
ALTERNATIVES: dict[object, Iterable[type]] = {View: (DixitView, DibsView), Move: MOVES}
# Those that their module imports only for mypy.
FORWARD_REFERENCES = {"TableStatus": TableStatus}


class Declarations:
    """Translates annotations, and gathers a declaration for each class that they name."""

    def __init__(self) -> None:
        self.by_class: dict[type, str] = {}

    def translate(self, hint: Any) -> str:
        origin, parts = get_origin(hint), get_args(hint)
        if hint in SCALARS:
            return SCALARS[hint]
        if origin in (Union, UnionType):
            return self._union(parts)
        if origin is Literal:
            return _one_of(parts)
        if origin in (list, Sequence) or (origin is tuple and ... in parts):
            return f"Array<{self.translate(parts[0])}>"
        if origin is tuple:
            return f"[{', '.join(map(self.translate, parts))}]"
        if origin in (dict, Mapping):
            return f"Record<string, {self.translate(parts[1])}>"
        if hint not in self.by_class:
            self.by_class[hint] = self._declare(hint)
        return str(hint.__name__)

    def _union(self, hints: Iterable[object]) -> str:
        return " | ".join(map(self.translate, hints))

    def _declare(self, kind: type) -> str:
        if kind in ALTERNATIVES:
            return f"export type {kind.__name__} = {self._union(ALTERNATIVES[kind])};"
        if issubclass(kind, Enum):
            return f"export type {kind.__name__} = {_one_of(each.value for each in kind)};"
        if not (hasattr(kind, "_fields") or dataclasses.is_dataclass(kind)):
            raise TypeError(f"A reply holds a {kind}, whose JSON form is not known here.")
        fields = "".join(f"  {field};\n" for field in self._fields(kind))
        # Not an interface: two of those with one name would be merged, where these are an error.
        return f"export type {kind.__name__} = {{\n{fields}}};"

    def _fields(self, kind: type) -> Iterable[str]:
        optional = []
        if issubclass(kind, Move):
            yield f'type: "{kind.__name__.lower()}"'
            optional = [
                field.name
                for field in dataclasses.fields(kind)
                if field.default is not dataclasses.MISSING
            ]
        for name, hint in get_type_hints(kind, localns=FORWARD_REFERENCES).items():
            yield f"{name}{'?' if name in optional else ''}: {self.translate(hint)}"


def _one_of(values: Iterable[object]) -> str:
    return " | ".join(map(json.dumps, values))


def main() -> None:
    declarations = Declarations()
    reply = " & ".join(map(declarations.translate, (Snapshot, ReplyExtras)))
    parts = [HEADING, f"export type Reply = {reply};", *declarations.by_class.values()]
    TARGET.write_text("\n".join(parts) + "\n", "utf-8")


if __name__ == "__main__":
    main()
