"""One state of a game with people in it: whose move it is, and what each of them is shown."""

from functools import cached_property
from typing import Any, NamedTuple, cast

from halfsaid.engine import REFEREE, Actor, Match, Move, Outcome, View, moves
from halfsaid.engine.game import NO_SEAT, Phase
from halfsaid.hosting.characters import CHARACTERS, PERSON, Character
from halfsaid.hosting.families import history_of
from halfsaid.hosting.history import Thought
from halfsaid.hosting.seating import Seating
from halfsaid.presenter.families import Scene, present
from halfsaid.presenter.names import Names

# The phases in which several may be due at once, and what they answer with.
_MADE_TOGETHER = {
    Phase.CONFER: moves.Confer,
    Phase.CHOOSE: moves.Choose,
    Phase.GIVE: moves.Give,
    Phase.VOTE: moves.Vote,
    Phase.BALLOT: moves.Ballot,
}


class Snapshot(NamedTuple):
    """All that one person may know. `engine.game.plain` makes it JSON."""

    id: str
    # Name this in the next move.
    state: int
    # The person's DixitView or DibsView.
    view: View
    # The person may move: for their seat, or as the referee of a tie.
    your_turn: bool
    # Call `answer`. Both may be due at once; let the bots go first.
    bots_due: bool
    outcome: Outcome | None
    # One a seat.
    characters: tuple[Character, ...]
    thoughts: tuple[Thought, ...]
    # What the bots see with. It may name the host's files, so a guest gets none.
    sources: tuple[str, ...]
    # One line, while that is less than they should have.
    notice: str | None
    # The person's latest move, after the state that it was made at. It settles a lost reply.
    last_move: tuple[int, Move] | None
    scene: Scene
    # The state at which the open question was put. A move may name any state from then on.
    asked: int


class Question(NamedTuple):
    """What the game is waiting for."""

    state: int
    # As in a snapshot.
    asked: int
    # The seats of the people who are to move.
    people: tuple[int, ...]
    bots_due: bool
    # Rounds that have been revealed.
    revealed: int
    # Seconds to read the last move before a bot makes the next, or None if bots move all at once.
    pause: float | None


class Position:
    """Make another after each move."""

    def __init__(self, match: Match, seating: Seating | None, referees_ties: bool) -> None:
        self._match, self._seating, self._referees_ties = match, seating, referees_ties
        self.has_begun = not seating or seating.has_begun
        self.state = len(match.record.entries)
        self.due = match.due() if self.has_begun else ()

    def player_of(self, actor: Actor) -> int | None:
        """The seat of the person who moves for an actor, or None if a bot does."""
        if actor == REFEREE:
            return PERSON if self._referees_ties else None
        return actor if actor in (self._seating.people if self._seating else (PERSON,)) else None

    def due_from(self, seat: int | None) -> list[Actor]:
        """The actors whose moves are awaited from this person, or with None from bots."""
        return [actor for actor in self.due if self.player_of(actor) == seat]

    @cached_property
    def asked(self) -> int:
        """The moves since then answered the same question, so they make no one's answer stale."""
        entries = self._match.record.entries
        state, kind = self.state, _MADE_TOGETHER.get(self._match.view(PERSON).phase)
        while self._seating and state and type(entries[state - 1].move) is kind:
            state -= 1
        return state

    def question(self) -> Question:
        people = sorted(seat for seat in map(self.player_of, self.due) if seat is not None)
        bots_due, history = bool(self.due_from(None)), history_of(self._match)
        revealed = len(history.reveals)
        return Question(self.state, self.asked, tuple(people), bots_due, revealed, history.pause)

    @cached_property
    def _thoughts(self) -> tuple[Thought, ...]:
        return tuple(history_of(self._match).thoughts())

    def snapshot(
        self, game: str, seat: int, sources: tuple[str, ...], notice: str | None
    ) -> Snapshot:
        """An onlooker has `NO_SEAT`. The bots' `sources` and `notice` reach the host alone."""
        match, own, view = self._match, self.due_from(seat), self._view(seat)
        entries, outcome = match.record.entries, match.outcome()
        mine = {seat, REFEREE} if self.player_of(REFEREE) == seat else {seat}
        states = (at for at in reversed(range(self.state)) if entries[at].actor in mine)
        characters = characters_at(self._seating, match.rules.players)
        reader = Names(tuple(each.name for each in characters), None if seat == NO_SEAT else seat)
        return Snapshot(
            game,
            self.state,
            view,
            bool(own),
            bool(self.due_from(None)),
            outcome,
            characters,
            self._thoughts,
            sources if seat == PERSON else (),
            notice if seat == PERSON and not outcome else None,
            next(((at, entries[at].move) for at in states), None),
            present(match.view(REFEREE) if REFEREE in own else view, reader, outcome),
            self.asked,
        )

    def _view(self, seat: int) -> View:
        view = self._match.view(max(seat, PERSON))
        # Until the game begins, seats may change hands, so the hands stay face down.
        shown: Any = view if self.has_begun and seat != NO_SEAT else view.public()
        # One whose seat a bot is playing is asked nothing.
        due = self.due if self.due_from(seat) else tuple(a for a in self.due if a != seat)
        return cast(View, shown._replace(seat=seat, due=due))


def characters_at(seating: Seating | None, players: int) -> tuple[Character, ...]:
    return seating.characters if seating else CHARACTERS[:players]
