"""Shows a recorded game in the terminal, round by round.

Of an unfinished game, it shows only what every player has seen.
"""

import contextlib
from collections import Counter

from halfsaid.cards.decks import Deck
from halfsaid.cli.terminal.asking import Asker, Leave
from halfsaid.cli.terminal.families import seat_class
from halfsaid.cli.terminal.opening_and_ending import show_ending, show_players
from halfsaid.cli.terminal.screen import Screen
from halfsaid.engine import Match, Record
from halfsaid.hosting.characters import CHARACTERS, PERSON
from halfsaid.hosting.families import history_of
from halfsaid.presenter.catalogue import say
from halfsaid.presenter.endings import ending
from halfsaid.presenter.names import Names


class Replay:
    def __init__(
        self, match: Match, deck: Deck | None, pictures: str, *, thinking: bool, pausing: bool
    ) -> None:
        self._match = match
        self._screen = screen = Screen(_names(match.record), deck, pictures)
        self._thoughts = tuple(history_of(match).thoughts()) if thinking else ()
        self._asker = Asker(screen, {"look_back": screen.look} if deck else {}) if pausing else None

    def show(self) -> None:
        match, screen = self._match, self._screen
        sources = match.record.about.get("sources")
        show_players(screen, match.rules, sources if isinstance(sources, list) else ())
        with contextlib.suppress(Leave):
            for _ in seat_class(match.rules.kind.family).replay(screen, match, self._thoughts):
                if self._asker:
                    self._asker.pause("replay")
            if outcome := match.outcome():
                show_ending(screen, match.rules, ending(match.rules, outcome, screen.names))
            else:
                screen.say("\n", say("terminal.unfinished"), style="bold")


def _names(record: Record) -> Names:
    """Return the players' names. Those that repeat, as a bot's may, get their seat's number."""
    names = record.about.get("names")
    if not isinstance(names, list) or len(names) != record.rules.players:
        names = [say("name.seat")] * record.rules.players
    copies = Counter(map(str, names))
    apart = [
        f"{name} {at}" if copies[name] > 1 else name for at, name in enumerate(map(str, names))
    ]
    return Names(tuple(apart), PERSON if apart[PERSON] == CHARACTERS[PERSON].name else None)
