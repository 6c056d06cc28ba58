"""A hosted game at one moment: whose move it is, and what each person is shown.

A game's "state" is the number of moves made so far, and `PERSON` is the host's seat. An "actor" is
a seat, or the referee who settles tied votes in Ultimate Dibs. A "view" is all that one actor may
know, and a "scene" is a view put into words.
"""

from functools import cached_property
from typing import NamedTuple

from halfsaid.engine import REFEREE, Actor, DibsView, DixitView, Match, Move, Outcome, View, moves
from halfsaid.engine.game import NO_SEAT, Phase
from halfsaid.hosting.characters import CHARACTERS, PERSON, Character
from halfsaid.hosting.families import history_of
from halfsaid.hosting.foreign_clues import foreign_clues
from halfsaid.hosting.history import Thought
from halfsaid.hosting.seating import Seating
from halfsaid.hosting.stand_ins import bot_clues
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
    # The person sends this back with their next move, so that a stale move can be refused.
    state: int
    # The person's DixitView or DibsView.
    view: View
    # The person may move: for their seat, or as the referee of a tie.
    your_turn: bool
    # If so, call `Session.answer`. When it is the person's turn too, let the bots go first.
    bots_due: bool
    outcome: Outcome | None
    # Each seat's name and face.
    characters: tuple[Character, ...]
    thoughts: tuple[Thought, ...]
    # The models and data that the bots see with. These may name the host's files, so a guest gets
    # none.
    sources: tuple[str, ...]
    # A line for the host, while the bots make do with less than they should have.
    notice: str | None
    # The person's latest move and the state that it was made at. If the reply to a move is lost,
    # this tells whether the move was played.
    last_move: tuple[int, Move] | None
    scene: Scene
    # The state at which the open question was put. A move may name any state from then on.
    asked: int


class Question(NamedTuple):
    """What the game is waiting for."""

    state: int
    # The state at which this question was put.
    asked: int
    # The seats of the people who are to move, with any open seats that are waited for.
    people: tuple[int, ...]
    bots_due: bool
    # How many rounds have been revealed.
    revealed: int
    # Seconds to read the last move before a bot makes the next, or None if bots move all at once.
    pause: float | None
    has_small_steps: bool


class Position:
    """It holds for one moment only."""

    def __init__(self, match: Match, seating: Seating | None, referees_ties: bool) -> None:
        self._match, self._seating, self._referees_ties = match, seating, referees_ties
        self.has_begun = not seating or seating.has_begun
        self.state = len(match.record.entries)
        self.due = match.due() if self.has_begun else ()

    def is_of(self, match: Match, seating: Seating | None) -> bool:
        """Whether it still holds."""
        is_same = self._match is match and self._seating is seating
        return is_same and self.state == len(match.record.entries)

    def player_of(self, actor: Actor) -> int | None:
        """The seat of the person who moves for an actor, or None if a bot does."""
        if actor == REFEREE:
            return PERSON if self._referees_ties else None
        return actor if actor in (self._seating.awaited if self._seating else (PERSON,)) else None

    def due_from(self, seat: int | None) -> list[Actor]:
        """The actors whose moves are awaited from this person, or with None from bots."""
        return [actor for actor in self.due if self.player_of(actor) == seat]

    @cached_property
    def asked(self) -> int:
        """The state at which the open question was put.

        Several people and bots may answer at once. Their answers are skipped over here, so that one
        move does not make another stale.
        """
        entries = self._match.record.entries
        state, kind = self.state, _MADE_TOGETHER.get(self._match.view(PERSON).phase)
        while state and type(entries[state - 1].move) is kind:
            state -= 1
        return state

    @cached_property
    def question(self) -> Question:
        people = sorted(seat for seat in map(self.player_of, self.due) if seat is not None)
        history = history_of(self._match)
        return Question(
            state=self.state,
            asked=self.asked,
            people=tuple(people),
            bots_due=bool(self.due_from(None)),
            revealed=len(history.reveals),
            pause=history.pause,
            has_small_steps=history.has_small_steps,
        )

    @cached_property
    def _thoughts(self) -> tuple[Thought, ...]:
        return tuple(history_of(self._match).thoughts())

    @cached_property
    def _foreign_clues(self) -> dict[int, str]:
        return foreign_clues(self._match.record, self._match.view(PERSON))

    def snapshot(
        self, game: str, seat: int, sources: tuple[str, ...], notice: str | None
    ) -> Snapshot:
        """An onlooker has `NO_SEAT`. The bots' `sources` and `notice` reach the host alone."""
        match, is_host = self._match, seat == PERSON
        view, own_actors, outcome = self._view(seat), self.due_from(seat), match.outcome()
        characters = characters_at(self._seating, match.rules.players)
        names = Names(tuple(each.name for each in characters), None if seat == NO_SEAT else seat)
        asked_of = match.view(REFEREE) if REFEREE in own_actors else view
        return Snapshot(
            id=game,
            state=self.state,
            view=view,
            your_turn=bool(own_actors),
            bots_due=bool(self.due_from(None)),
            outcome=outcome,
            characters=characters,
            thoughts=self._thoughts,
            sources=sources if is_host else (),
            notice=notice if is_host and not outcome else None,
            last_move=self._last_move(seat),
            scene=present(asked_of, names, outcome, bot_clues(match.record), self._foreign_clues),
            asked=self.asked,
        )

    def _last_move(self, seat: int) -> tuple[int, Move] | None:
        own_actors = {seat, REFEREE} if self.player_of(REFEREE) == seat else {seat}
        entries = self._match.record.entries
        for state in reversed(range(self.state)):
            if entries[state].actor in own_actors:
                return state, entries[state].move
        return None

    def _view(self, seat: int) -> View:
        view = self._match.view(PERSON if seat == NO_SEAT else seat)
        # Until the game begins, seats may change hands, so the hands stay face down.
        if seat == NO_SEAT or not self.has_begun:
            view = view.public()
        due = self.due
        if not self.due_from(seat):
            # One whose seat a bot is playing is asked nothing.
            due = tuple(actor for actor in due if actor != seat)
        assert isinstance(view, DixitView | DibsView)
        return view._replace(seat=seat, due=due)


def characters_at(seating: Seating | None, players: int) -> tuple[Character, ...]:
    return seating.characters if seating else CHARACTERS[:players]
