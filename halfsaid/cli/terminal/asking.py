"""Questions that are asked until the answer will do, and the /commands allowed at any of them."""

import contextlib
import importlib
import io
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from rich.table import Table

from halfsaid.cli.terminal.screen import Screen, one_line
from halfsaid.errors import HalfsaidError

_T = TypeVar("_T")


class Leave(Exception):
    """The person has had enough, or their input has ended."""


class Command(NamedTuple):
    # As it is typed, such as "/look N".
    usage: str
    help: str
    # Takes what was typed after the command's name.
    run: Callable[[str], object]

    @property
    def name(self) -> str:
        return self.usage.split()[0]


def is_live() -> bool:
    """Whether someone is typing and watching."""
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()


def numbers(answer: str, count: int) -> list[int]:
    """Places from 0, for an answer such as "2" or "2, 5"."""
    places = {str(place + 1): place for place in range(count)}
    words = re.findall(r"[^\s,;&+\[\]]+", answer.replace(" and ", " "))
    if not words or any(word not in places for word in words):
        raise HalfsaidError(f"Type a number from 1 to {count}, or /help.")
    return [places[word] for word in words]


def _leave(_: str) -> None:
    raise Leave


class Asker:
    def __init__(self, screen: Screen, commands: Sequence[Command]) -> None:
        self._screen = screen
        self._commands = [*commands, Command("/quit", "Leave.", _leave)]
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
        commands: Sequence[Command] = (),
        own: Sequence[str] = (),
    ) -> _T:
        """`read` raises to ask again. It is given the /commands in `own` like any other answer.

        Unless the answer is `in_words`, a command needs no slash.
        """
        known = {command.name: command for command in (*commands, *self._commands)}
        while True:
            self._screen.say(question, style="bold")
            answer = self._line()
            word, _, rest = answer.partition(" ")
            word = word.casefold()
            slashed = word if in_words or word.startswith("/") else f"/{word}"
            try:
                if slashed in ("/help", "/?"):
                    self._help(list(known.values()))
                elif slashed in known and slashed not in own:
                    known[slashed].run(rest.strip())
                elif re.fullmatch("/[a-z]+", word) and word not in own:
                    raise HalfsaidError(f"There is no {word:.20} here. /help lists the commands.")
                else:
                    return read(answer)
            except HalfsaidError as error:
                self._screen.say(one_line(error), style="yellow")

    def choose(self, question: str, options: Mapping[str, _T]) -> _T:
        """By number, or by the start of an option's name."""

        def read(answer: str) -> _T:
            found = [
                value
                for number, (name, value) in enumerate(options.items(), 1)
                if answer == str(number) or name.casefold().startswith(answer.casefold())
            ]
            if len(found) != 1:
                raise HalfsaidError(f"Type {' or '.join(options)}, or its number.")
            return found[0]

        menu = "  ".join(f"[{number}]\xa0{name}" for number, name in enumerate(options, 1))
        together = len(question) + len(menu) + 2 <= self._screen.console.width
        return self.ask(question + ("  " if together else "\n") + menu, read)

    def pause(self, question: str) -> None:
        """Keeps what was just shown in sight. Piped input spends no line on it."""
        if is_live():
            self.ask(question, str)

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
        return " ".join(answer.lstrip("\ufeff").split())

    def _help(self, commands: Sequence[Command]) -> None:
        table = Table.grid(padding=(0, 2))
        table.add_column(style="cyan", no_wrap=True)
        for command in commands:
            table.add_row(command.usage, command.help)
        self._screen.console.print(table)
