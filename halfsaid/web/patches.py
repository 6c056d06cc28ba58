"""Works out what has changed from one reply to the page to the next, as a JSON Patch (RFC 6902).

Libraries for this compare JSON, and making the JSON of every seat's whole reply is costly. This
compares the Python values, and has `plain` make JSON data of only the parts that changed.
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
        # A named tuple becomes a JSON object, so it is compared field by field.
        if hasattr(new, "_fields"):
            return _within(path, zip(new._fields, old, new, strict=True))
        if isinstance(new, tuple | list) and old and new[: len(old)] == old:
            # The list has only grown. In a patch, "/-" means the end of a list.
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
