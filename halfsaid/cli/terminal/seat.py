"""The person's seat: what every game's questions have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, Generic, TypeVar

from halfsaid.cli.terminal.asking import Asker, Commands
from halfsaid.cli.terminal.model_loader import ModelLoader
from halfsaid.cli.terminal.opening_and_ending import show_rules
from halfsaid.cli.terminal.screen import Screen, one_line
from halfsaid.engine import Match, Move, Rules
from halfsaid.hosting import Session, Thought
from halfsaid.presenter.catalogue import say
from halfsaid.presenter.prompts import Prompt

_View = TypeVar("_View")
_Scene = TypeVar("_Scene")
_Kit = TypeVar("_Kit")


class Back(Exception):
    """The person takes back the first half of a move."""


def back(_: str) -> None:
    raise Back


class Seat(ABC, Generic[_View, _Scene, _Kit]):
    def __init__(self, session: Session, kit: _Kit, screen: Screen, loader: ModelLoader) -> None:
        self.session, self.kit, self.screen, self.loader = session, kit, screen, loader
        self.rules = rules = session.rules
        shared = {"why": lambda _: self.explain(), "rules": lambda _: show_rules(screen, rules)}
        self.asker = Asker(screen, {**self.commands(), **shared})

    def now(self) -> tuple[_View, _Scene]:
        snapshot: Any = self.session.snapshot()
        return snapshot.view, snapshot.scene

    def answer(self, prompt: Prompt) -> Move:
        options = {one_line(answer.word): answer.move for answer in prompt.answers}
        return self.asker.choose(one_line(prompt.question), options)

    def advise(self, words: str) -> None:
        self.screen.say((say("coach.name"), "bold green"), f": {words}")

    @staticmethod
    @abstractmethod
    def replay(screen: Screen, match: Match, thoughts: Sequence[Thought]) -> Iterator[None]:
        """Show a recorded game, yielding after each round or turn."""

    @abstractmethod
    def commands(self) -> Commands:
        """Those that work at every question."""

    @abstractmethod
    def catch_up(self, view: _View, scene: _Scene) -> None:
        """Show what has happened since the last call."""

    @abstractmethod
    def decide(self, view: _View, scene: _Scene, prompt: Prompt) -> Move:
        """Ask for a move. May raise `Back`, to be asked again."""

    @abstractmethod
    def explain(self) -> None:
        """Show the bots' thinking in the last round or turn that is over."""


def seat_for(rules: Rules) -> Any:
    """The `Seat` class of their family."""
    return rules.kind.family.part("halfsaid.cli.terminal.{family}:{Family}Seat")
