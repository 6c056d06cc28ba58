"""Finds the source files that a user's plugin is made of, by following its imports."""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path


def gather(root: Path, start: Path, *, package: str | None = None) -> dict[str, bytes]:
    """Read `start`, and every file under `root` that it imports, directly or not.

    The contents are keyed by relative path. With `package`, only imports of that one are followed.

    The imports are read and not run, so that one inside a function is found too.
    """
    found: dict[str, bytes] = {}
    waiting = [start, *_files(root, start.relative_to(root).parent.parts)]
    while waiting:
        path = waiting.pop()
        place = path.relative_to(root)
        if place.as_posix() in found:
            continue
        found[place.as_posix()] = source = path.read_bytes()
        for parts in _imports(source, place.parent.parts):
            is_foreign = parts[0] == "halfsaid" or parts[0] in sys.stdlib_module_names
            if not is_foreign and package in (None, parts[0]):
                waiting += _files(root, parts)
    return dict(sorted(found.items()))


def _imports(source: bytes, within: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """The dotted names that a file imports, split into parts. `within` is the file's package."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        # Importing the file will say what is wrong with it.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            # In a relative import, each dot after the first climbs one package.
            above = within[: max(0, len(within) + 1 - node.level)] if node.level else ()
            module = (*above, *(node.module.split(".") if node.module else ()))
            yield from ((*module, alias.name) for alias in node.names)


def _files(root: Path, parts: tuple[str, ...]) -> list[Path]:
    """The files under `root` that importing a dotted name would run."""
    stems = [root.joinpath(*parts[: depth + 1]) for depth in range(len(parts))]
    paths = (path for s in stems for path in (s / "__init__.py", s.with_name(f"{s.name}.py")))
    return [path for path in paths if path.is_file()]
