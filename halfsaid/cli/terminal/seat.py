"""The person's seat: what every game's questions have in common."""

from abc import ABC, abstractmethod

from halfsaid.cli.terminal.asking import Asker, Command
from halfsaid.cli.terminal.backstage import Backstage
from halfsaid.cli.terminal.screen import Screen
from halfsaid.cli.terminal.summary import rules_in_brief
from halfsaid.engine import Move
from halfsaid.solo import Session, Sight


class Back(Exception):
    """The person takes back the first half of a move."""


def _back(_: str) -> None:
    raise Back


BACK = Command("/back", "Pick again.", _back)


class Seat(ABC):
    def __init__(self, session: Session, screen: Screen, backstage: Backstage) -> None:
        self.session, self.screen, self.backstage = session, screen, backstage
        self.rules = session.rules
        brief = rules_in_brief(self.rules)
        shared = [
            Command("/why", "What the bots were thinking last time.", lambda _: self.explain()),
            Command("/rules", "The rules in brief.", lambda _: screen.say(brief)),
        ]
        self.asker = Asker(screen, [*self.commands(), *shared])

    @abstractmethod
    def commands(self) -> list[Command]:
        """Those that work at every question."""

    @abstractmethod
    def catch_up(self, sight: Sight) -> None:
        """Show what has happened since the last call."""

    @abstractmethod
    def decide(self, sight: Sight) -> Move:
        """Ask for a move. May raise `Back`, to be asked again."""

    @abstractmethod
    def explain(self) -> None:
        """Show the bots' thinking in the last round or turn that is over."""
