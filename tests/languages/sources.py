"""Reads the strings out of the package's Python and JavaScript."""

import ast
import functools
import re
from pathlib import Path
from typing import NamedTuple

import halfsaid

PACKAGE = Path(halfsaid.__file__).parent
# It stands for whatever an f-string or a template puts in.
GAP = "\0"

_SCRIPT_PART = re.compile(
    r"""//.* | /\*[\s\S]*?\*/
    | (?:(?<=[(=,\[]) | (?<=[(=,\[]\s) | (?<=\n\s\s)) /(?:\[(?:\\.|[^\]\n])*\] | \\. | [^/\n])+/
    | (?:(?P<call>[\w#]+)\(\s*)? (?: "(?P<plain>(?:\\.|[^"\n])*)"
      | `(?P<template>(?:\$\{(?:[^{}]|\{[^{}]*\})*\} | [^`])*)` ) (?P<is_alone>\s*\))?""",
    re.VERBOSE,
)
_TEMPLATE_GAP = re.compile(r"\$\{((?:[^{}]|\{[^{}]*\})*)\}")


class Literal(NamedTuple):
    file: str
    text: str
    # The functions within whose arguments it stands, the innermost first.
    calls: tuple[str, ...]
    is_first_argument: bool
    # The names of the values that go with it. None if the source does not show them all.
    values: frozenset[str] | None


@functools.cache
def literals():
    found = []
    for path in sorted(PACKAGE.rglob("*.py")):
        tree = ast.parse(path.read_text("utf-8"))
        found += in_python(path.relative_to(PACKAGE).as_posix(), tree)
    for path in sorted(PACKAGE.glob("web/static/js/**/*.js")):
        found += in_script(path.relative_to(PACKAGE).as_posix(), path.read_text("utf-8"))
    return found


def in_script(file, code):
    for part in _SCRIPT_PART.finditer(code):
        text = part["plain"] or part["template"] or ""
        if part["template"]:
            for inner in _TEMPLATE_GAP.findall(text):
                yield from in_script(file, inner)
            text = _TEMPLATE_GAP.sub(GAP, text)
        if text:
            calls = (part["call"],) if part["call"] else ()
            yield Literal(file, text, calls, bool(calls), frozenset() if part["is_alone"] else None)


def in_python(file, node, calls=()):
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if isinstance(node, ast.Call):
        name = getattr(node.func, "attr", getattr(node.func, "id", ""))
        calls = (name, *calls)
    for child in () if is_docstring else ast.iter_child_nodes(node):
        text = _text_of(child)
        if text and not isinstance(node, ast.JoinedStr):
            is_first = isinstance(node, ast.Call) and node.args[:1] == [child]
            names = frozenset(each.arg for each in node.keywords) if is_first else {None}
            yield Literal(file, text, calls, is_first, None if None in names else names)
        yield from in_python(file, child, calls)


def _text_of(node):
    if isinstance(node, ast.JoinedStr):
        return "".join(_text_of(part) or GAP for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None
