"""The person's seat in the terminal: it shows what happens, and asks for their moves.

This is the base class, with a subclass for the picture games and one for Ultimate Dibs. The
`Session` is the saved game, a `Snapshot` is what the person may see of it now, and a `Prompt` is
the question that they must answer.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from halfsaid.cards.recognising import other_language
from halfsaid.cli.terminal.asking import Asker, Commands
from halfsaid.cli.terminal.model_loader import ModelLoader
from halfsaid.cli.terminal.opening_and_ending import show_rules
from halfsaid.cli.terminal.screen import Screen, one_line
from halfsaid.engine import Match, Move
from halfsaid.hosting import Session, Snapshot, Thought
from halfsaid.presenter.catalogue import entry, say
from halfsaid.presenter.prompts import Prompt


class Back(Exception):
    """The person takes back the first half of a move."""


class SwitchLanguage(Exception):
    """The person leaves this game for a new one in another language."""

    def __init__(self, language: str) -> None:
        self.language = language


def back(_: str) -> None:
    raise Back


class Seat(ABC):
    def __init__(self, session: Session, screen: Screen, loader: ModelLoader) -> None:
        self.session, self.screen, self.loader = session, screen, loader
        self.rules = rules = session.rules
        shared = {"why": lambda _: self.explain(), "rules": lambda _: show_rules(screen, rules)}
        self.asker = Asker(screen, {**self.commands(), **shared})

    def introduce(self) -> None:
        show_rules(self.screen, self.rules)

    def answer(self, prompt: Prompt) -> Move:
        options = {one_line(answer.word): answer.move for answer in prompt.answers}
        return self.asker.choose(one_line(prompt.question), options)

    def means_to_play(self, text: str) -> bool:
        """If a clue or thing is plainly in another language, say so. May raise `SwitchLanguage`."""
        game = self.session.chosen.language
        if not (other := other_language(text, game)):
            return True
        for line in (
            say("foreign.warning", game=game, other=other),
            say("foreign.host", other=other),
        ):
            self.screen.say(line, style="yellow")
        options = {word: name for name, word in entry("foreign.word").items()}
        choice: str = self.asker.choose(say("foreign.question"), options)
        if choice == "switch":
            raise SwitchLanguage(other)
        return choice == "play"

    def advise(self, words: str) -> None:
        self.screen.say((say("coach.name"), "bold green"), f": {one_line(words)}")

    @staticmethod
    @abstractmethod
    def replay(screen: Screen, match: Match, thoughts: Sequence[Thought]) -> Iterator[None]:
        """Show a recorded game, yielding after each round or turn."""

    def tips(self) -> list[str]:
        """Return tips on using the terminal game, to show at its start."""
        return [say("terminal.tip.help")]

    @abstractmethod
    def commands(self) -> Commands:
        """Return the /commands of this game that work at every question."""

    @abstractmethod
    def catch_up(self, snapshot: Snapshot) -> None:
        """Show what has happened since the last call."""

    @abstractmethod
    def decide(self, snapshot: Snapshot, prompt: Prompt) -> Move:
        """Ask for a move. May raise `Back`, to be asked again."""

    @abstractmethod
    def explain(self) -> None:
        """Show the bots' thinking in the last round or turn that is over."""
