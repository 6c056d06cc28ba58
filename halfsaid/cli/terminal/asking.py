"""Asks questions in the terminal until the answer will do, and runs the /commands typed at them.

Wording is looked up by key in the "catalogue" of messages, with `say` and `entry`. `raise
slip(KEY)` shows that message, and the question is asked again.
"""

import contextlib
import importlib
import io
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from rich.table import Table

from halfsaid.cli.terminal.screen import Screen, one_line, slip
from halfsaid.errors import HalfsaidError
from halfsaid.presenter.catalogue import entry, listed, say

_T = TypeVar("_T")
# The /commands, by their keys in the catalogue's `terminal.command`. A key up to any underscore is
# the command's name. Each function takes what was typed after the name.
Commands = Mapping[str, Callable[[str], object]]


class Leave(Exception):
    """The person has had enough, or their input has ended."""


def is_live() -> bool:
    """Whether someone is typing and watching."""
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()


def numbers(answer: str, count: int) -> list[int]:
    """Read an answer such as "2" or "2, 5" as places counted from 0, out of `count` options."""
    places = {str(place + 1): place for place in range(count)}
    # The language's " and " may also separate the numbers.
    joint = listed((1, 2)).strip("12")
    words = re.findall(r"[^\s,;&+\[\]]+", answer.replace(joint, " "))
    if not words or any(word not in places for word in words):
        raise slip("number", count=count)
    return [places[word] for word in words]


def menu(options: Iterable[str]) -> str:
    return "  ".join(f"[{number}]\xa0{name}" for number, name in enumerate(options, 1))


def _leave(_: str) -> None:
    raise Leave


class Asker:
    def __init__(self, screen: Screen, commands: Commands) -> None:
        self._screen = screen
        self._commands = {**commands, "quit": _leave}
        if isinstance(sys.stdin, io.TextIOWrapper):
            with contextlib.suppress(io.UnsupportedOperation):
                sys.stdin.reconfigure(errors="replace")
        if is_live():
            # Importing it gives `input` arrow keys and a history. Windows has its own.
            with contextlib.suppress(ImportError):
                importlib.import_module("readline")

    def ask(
        self,
        question: str,
        read: Callable[[str], _T],
        *,
        in_words: bool = False,
        commands: Commands | None = None,
        passed_on: Sequence[str] = (),
    ) -> _T:
        """Ask until `read` accepts an answer. It refuses one by raising `HalfsaidError`.

        The /commands in `passed_on` go to `read` like any answer. Unless the answer is free text
        (`in_words`), a command needs no slash.
        """
        offered = {**(commands or {}), **self._commands}
        known = {f"/{key.partition('_')[0]}": key for key in offered}
        while True:
            self._screen.say(question, style="bold")
            answer = self._line()
            word, _, rest = answer.partition(" ")
            word = word.casefold()
            slashed = word if in_words or word.startswith("/") else f"/{word}"
            try:
                if slashed in ("/help", "/?"):
                    self._help(known)
                elif slashed in known and slashed not in passed_on:
                    offered[known[slashed]](rest.strip())
                elif re.fullmatch("/[a-z]+", word) and word not in passed_on:
                    raise slip("command", word=word[:20])
                else:
                    return read(answer)
            except HalfsaidError as error:
                self._screen.say(one_line(error), style="yellow")

    def choose(self, question: str, options: Mapping[str, _T]) -> _T:
        """Ask for one of the options, which is chosen by its number or by the start of its name."""

        def read(answer: str) -> _T:
            found = [
                value
                for number, (name, value) in enumerate(options.items(), 1)
                if answer == str(number) or name.casefold().startswith(answer.casefold())
            ]
            if len(found) != 1:
                raise slip("option", options=listed(options, "or"))
            return found[0]

        together = len(question) + len(menu(options)) + 2 <= self._screen.console.width
        return self.ask(question + ("  " if together else "\n") + menu(options), read)

    def agrees(self, question: str, yes: str = "yes", no: str = "no") -> bool:
        words = entry("terminal.word")
        return self.choose(question, {words[yes]: True, words[no]: False})

    def pause(self, after: str) -> None:
        """Wait for Enter, to keep what was just shown in sight. With piped input, do not wait."""
        if is_live():
            self.ask(say(f"terminal.pause.{after}"), str)

    def _line(self) -> str:
        try:
            if not sys.stdin:
                raise EOFError
            answer = input("> ")
        except EOFError:
            print()
            raise Leave from None
        if not sys.stdin.isatty():
            print(one_line(answer))
        # Piped input may begin with a byte order mark.
        return " ".join(answer.lstrip("\ufeff").split())

    def _help(self, known: Mapping[str, str]) -> None:
        table, about = Table.grid(padding=(0, 2)), entry("terminal.command")
        table.add_column(style="cyan", no_wrap=True)
        for name, key in known.items():
            table.add_row(f"{name} {about['takes'].get(name[1:], '')}".rstrip(), about[key])
        self._screen.console.print(table)
