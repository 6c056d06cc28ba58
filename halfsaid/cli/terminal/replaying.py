"""A recorded game, round by round. Of an unfinished one, only what the whole table has seen."""

import contextlib
from collections import Counter

from halfsaid.cards.decks import Deck
from halfsaid.cli.terminal import board, reveals
from halfsaid.cli.terminal.asking import Asker, Command, Leave
from halfsaid.cli.terminal.screen import Screen
from halfsaid.cli.terminal.summary import show_outcome, show_table
from halfsaid.engine import DibsView, DixitView, Match, Name, Record, Stop
from halfsaid.solo.thoughts import open_thoughts


class Replay:
    def __init__(
        self, match: Match, deck: Deck | None, pictures: str, *, thinking: bool, pausing: bool
    ) -> None:
        self._match = match
        self._screen = screen = Screen(_names(match.record), deck, pictures)
        self._thoughts = open_thoughts(match) if thinking else ()
        self._asker = None
        if pausing:
            look = Command("/look N", "Enlarge a card.", screen.look)
            self._asker = Asker(screen, [look] if deck else [])

    def show(self) -> None:
        match, screen = self._match, self._screen
        sources = match.record.about.get("sources")
        show_table(screen, match.rules, sources if isinstance(sources, list) else ())
        with contextlib.suppress(Leave):
            view = match.view(0)
            if isinstance(view, DixitView):
                self._rounds(view)
            elif isinstance(view, DibsView):
                self._turns(view)
            if outcome := match.outcome():
                show_outcome(screen, match.rules, outcome)
            else:
                screen.say("\nThe game has got no further.", style="bold")

    def _pause(self) -> None:
        if self._asker:
            self._asker.pause("Enter to go on, or /quit.")

    def _rounds(self, view: DixitView) -> None:
        for number, reveal in enumerate(view.history, 1):
            self._screen.heading(f"Round {number}")
            reveals.show_reveal(self._screen, view.rules, reveal)
            thoughts = [thought for thought in self._thoughts if thought.round == number]
            reveals.show_thinking(self._screen, reveal, thoughts)
            self._pause()

    def _turns(self, view: DibsView) -> None:
        record = self._match.record
        # Each of these moves is one of these events, and every turn begins with one.
        moves = (at for at, entry in enumerate(record.entries) if type(entry.move) in (Name, Stop))
        openers = (event for event in view.history if event.kind in ("name", "pass", "stop"))
        for at, opener in zip(moves, openers, strict=True):
            if opener.kind == "stop":
                continue
            before = Match.replay(record, at).view(0)
            assert isinstance(before, DibsView)
            board.show_turn(self._screen, before.turn, before.representative)
            board.show_board(self._screen, before)
            events = [event for event in view.history if event.turn == before.turn]
            for event in events:
                board.show_event(self._screen, event)
            thoughts = [thought for thought in self._thoughts if thought.round == before.turn]
            board.show_thinking(self._screen, events, thoughts)
            self._pause()
        board.show_board(self._screen, view)


def _names(record: Record) -> list[str]:
    """Copies of one bot are told apart by their seats."""
    names = record.about.get("names")
    if not isinstance(names, list) or len(names) != record.rules.players:
        names = ["Seat"] * record.rules.players
    copies = Counter(map(str, names))
    return [f"{name} {at}" if copies[name] > 1 else name for at, name in enumerate(map(str, names))]
