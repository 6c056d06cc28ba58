"""Finds the files that a user's plugin is made of, by reading its code."""

import ast
import contextlib
import glob
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

# Libraries open such files in compiled code, where Python cannot see it happen.
_WEIGHTS = (".safetensors", ".onnx", ".h5", ".hdf5", ".gguf", ".tflite", ".ubj", ".pt")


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


def named_weights(root: Path, code: Mapping[str, bytes]) -> list[str]:
    """The files of weights under `root` that the code mentions, by relative path.

    It may spell out the end of a file's name, as f"{run}-best.onnx" does, or its folder.
    """
    texts = {text for source in code.values() for text in _texts(source)}
    found: set[Path] = set()
    for text in texts:
        # A text may be no path at all.
        with contextlib.suppress(OSError, ValueError):
            name = Path(text).name
            if name.endswith(_WEIGHTS) and name not in _WEIGHTS:
                for depth in ("", "*/"):
                    found.update(root.glob(f"{depth}*{glob.escape(name)}"))
            if name and not Path(text).is_absolute() and ".." not in text:
                named = (root / text, *(root / text).glob("*"))
                found.update(path for path in named if path.suffix in _WEIGHTS)
    return sorted(path.relative_to(root).as_posix() for path in found)


def _texts(source: bytes) -> Iterator[str]:
    for node in _nodes(source):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def _nodes(source: bytes) -> Iterator[ast.AST]:
    # Importing the file will say what is wrong with it.
    with contextlib.suppress(SyntaxError, ValueError):
        yield from ast.walk(ast.parse(source))


def _imports(source: bytes, within: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """The dotted names that a file imports, split into parts. `within` is the file's package."""
    for node in _nodes(source):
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
