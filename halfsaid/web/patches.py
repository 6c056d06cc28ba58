"""What has changed from one reply to the next, as a JSON Patch (RFC 6902).

Libraries compare JSON. Making the JSON of every seat's whole reply is the cost that this avoids.
"""

from collections.abc import Iterable
from typing import Any

from halfsaid.engine.game import plain

Operation = dict[str, Any]


def patch(old: Any, new: Any, path: str = "") -> list[Operation]:
    if old is new or old == new:
        return []
    if type(old) is type(new):
        if isinstance(new, dict):
            gone = [{"op": "remove", "path": _below(path, key)} for key in old if key not in new]
            fresh = [_add(_below(path, key), new[key]) for key in new if key not in old]
            kept = ((_escaped(key), old[key], new[key]) for key in new if key in old)
            return gone + fresh + _within(path, kept)
        if hasattr(new, "_fields"):
            return _within(path, zip(new._fields, old, new, strict=True))
        if isinstance(new, tuple | list) and old and new[: len(old)] == old:
            return [_add(f"{path}/-", item) for item in new[len(old) :]]
    return [{"op": "replace", "path": path, "value": plain(new)}]


def _within(path: str, parts: Iterable[tuple[str, object, object]]) -> list[Operation]:
    return [
        operation
        for name, old, new in parts
        if old is not new and old != new
        for operation in patch(old, new, f"{path}/{name}")
    ]


def _add(path: str, value: object) -> Operation:
    return {"op": "add", "path": path, "value": plain(value)}


def _below(path: str, key: str) -> str:
    return f"{path}/{_escaped(key)}"


def _escaped(key: str) -> str:
    return key.replace("~", "~0").replace("/", "~1")
