"""The person's part in Ultimate Dibs."""

import select
import sys
import time

from halfsaid.agent.dibs.kit import DibsKit
from halfsaid.cli.terminal import board
from halfsaid.cli.terminal.asking import Command, is_live, numbers
from halfsaid.cli.terminal.backstage import Backstage
from halfsaid.cli.terminal.screen import Screen, listed, one_line, percent
from halfsaid.cli.terminal.seat import Back, Seat
from halfsaid.engine import DibsView, Move, Space, moves
from halfsaid.engine.words import check_text
from halfsaid.errors import HalfsaidError
from halfsaid.solo import PERSON, Session, Sight
from halfsaid.solo.dibs_guide import Guide, guide

_HINTS = 5


def _view(sight: Sight) -> DibsView:
    assert isinstance(sight.view, DibsView)
    return sight.view


class DibsSeat(Seat):
    def __init__(self, session: Session, screen: Screen, backstage: Backstage) -> None:
        super().__init__(session, screen, backstage)
        assert isinstance(session.kit, DibsKit)
        self._kit = session.kit
        view = _view(session.sight())
        # A resumed game begins with the turn that is being played.
        self._told = sum(event.turn < view.turn for event in view.history)
        self._begun = 0
        self._in_sight: tuple[Space, ...] = ()
        self._is_introduced = False
        self._lets_pass = is_live()
        # The coach's figures, which stay on the board through the turn.
        self._chances: list[float | None] = []

    def commands(self) -> list[Command]:
        def show(_: str) -> None:
            board.show_board(self.screen, _view(self.session.sight()), self._chances)

        def switch(_: str) -> None:
            self._lets_pass = is_live() and not self._lets_pass
            self.screen.say(f"Plain calls {'pass' if self._lets_pass else 'wait for you'} now.")

        return [
            Command("/board", "Show the board again.", show),
            Command("/wait", "Whether plainly true calls wait for your answer.", switch),
        ]

    def _guide(self, sight: Sight) -> Guide:
        names = [character.name for character in sight.characters]
        return guide(_view(sight), self._kit, names, has_moved=bool(sight.last_move))

    def catch_up(self, sight: Sight) -> None:
        view = _view(sight)
        if not self._is_introduced and (introduction := self._guide(sight).introduction):
            self.screen.heading("Your first game")
            for paragraph in introduction:
                self.screen.say(paragraph)
            self.asker.pause("Press Enter to begin.")
        self._is_introduced = True
        for event in view.history[self._told :]:
            if isinstance(event.actor, int):
                self._begin_turn(event.turn, event.actor)
            board.show_event(self.screen, event)
        self._told = len(view.history)
        if sight.outcome:
            board.show_board(self.screen, view)
        elif view.phase == "name" and view.representative == PERSON:
            self._begin_turn(view.turn, PERSON)

    def _begin_turn(self, turn: int, representative: int) -> None:
        if turn > self._begun:
            self._begun, self._in_sight, self._chances = turn, (), []
            board.show_turn(self.screen, turn, representative)

    def decide(self, sight: Sight) -> Move:
        view = _view(sight)
        needs_board = view.phase in ("name", "call", "penalty") or not self._in_sight
        if needs_board and view.board != self._in_sight:
            self._in_sight = view.board
            board.show_board(self.screen, view, self._chances)
        hint = [Command("/hint", "Ask the coach for ideas.", lambda _: self._hint(view))]
        if view.phase == "name":
            return self.asker.ask(
                "Name a thing. (/hint for ideas, /pass to pass)",
                lambda answer: moves.Stop() if _is_pass(answer) else self._name(view, answer),
                in_words=True,
                commands=[*hint, Command("/pass", "Give up this turn.", str)],
                own=["/pass"],
            )
        if view.phase == "call":
            return self.asker.ask(
                f"Call dibs for “{one_line(view.thing)}”: a space's number and why, or stop.",
                lambda answer: _call(view, answer),
                commands=hint,
                own=["/stop"],
            )
        if view.phase == "penalty":
            spaces = listed(f"[{at + 1}]" for at in view.removable_spaces).replace(" and ", " or ")
            return self.asker.ask(
                f"Which of their tokens do you take off: {spaces}?",
                lambda answer: moves.Remove(_space(view, answer)),
            )
        return self._weigh_call(view, self._guide(sight))

    def _name(self, view: DibsView, thing: str) -> Move:
        check_text(thing, "thing")
        with self.backstage.thinking():
            warning = self._kit.naming(thing, view).warning
        if warning and not self.asker.choose(
            one_line(warning), {"keep": True, "type again": False}
        ):
            raise Back
        return moves.Name(thing)

    def _weigh_call(self, view: DibsView, advice: Guide) -> Move:
        assert view.call
        at, choose = view.call.space, self.asker.choose
        claim = f"“{one_line(view.thing)}”: {one_line(view.board[at].category)}?"
        if view.phase == "answer":
            if advice.passes_in and self._lets_pass:
                self.screen.say(f"{advice.stake} Press Enter to object.", style="dim")
                if not _objects_within(advice.passes_in):
                    return moves.Accept()
            else:
                self.screen.say(advice.stake, style="dim")
            return choose(claim, {"accept": moves.Accept(), "challenge": moves.Challenge()})
        if view.phase == "press":
            options = {"let it stand": moves.Accept(), "vote": moves.Challenge()}
            return choose("Let it stand, or put it to the vote?", options)
        if view.phase == "defend":
            return self.asker.ask(
                f"Do you stand by it?{' A lost vote costs a token.' * advice.risks_token}\n"
                "[1]\xa0insist  [2]\xa0withdraw  (To add to your reason: 1 and then your words.)",
                _defence,
            )
        if view.phase == "lock":
            question = f"Lock [{at + 1}] for good?"
            return choose(question, {"yes": moves.Lock(True), "no": moves.Lock(False)})
        if view.phase == "verdict":
            self.screen.say("You referee this tie, and the bots will remember your ruling.")
        title = "Your ruling" if view.phase == "verdict" else "Your vote"
        return choose(f"{title}. {claim}", {"yes": moves.Ballot(True), "no": moves.Ballot(False)})

    def _hint(self, view: DibsView) -> None:
        with self.backstage.thinking():
            self.session.briefed_kit()
            if view.thing is None:
                ideas = listed(f"“{one_line(thing)}”" for thing in self._kit.suggest(view))
                lines = [f"Worth naming: {ideas}." if ideas else "Every thing I know is named."]
            else:
                self._chances = self._kit.chances(view)
                chance = {at: known for at, known in enumerate(self._chances) if known is not None}
                lines = [
                    f"{percent(chance[at]):>4} for [{at + 1}] {one_line(view.board[at].category)}"
                    for at in sorted(chance, key=lambda at: -chance[at])[:_HINTS]
                ]
        for line in lines:
            self.screen.say(("Coach", "bold green"), f": {line}")

    def explain(self) -> None:
        sight = self.session.sight()
        if not sight.thoughts:
            raise HalfsaidError("The bots keep their thoughts secret until a turn is over.")
        turn = sight.thoughts[-1].round
        self.screen.say(f"In turn {turn}:")
        board.show_thinking(
            self.screen,
            [event for event in _view(sight).history if event.turn == turn],
            [thought for thought in sight.thoughts if thought.round == turn],
        )


def _is_pass(answer: str) -> bool:
    return answer.casefold().removeprefix("/") == "pass"


def _space(view: DibsView, answer: str) -> int:
    at, *more = numbers(answer, len(view.board))
    if more:
        raise HalfsaidError("One space at a time.")
    return at


def _call(view: DibsView, answer: str) -> Move:
    if answer.casefold().removeprefix("/") in ("s", "stop", "pass", "done", "0"):
        return moves.Stop()
    number, _, reason = answer.partition(" ")
    if reason and all(word.isdecimal() for word in reason.replace(",", " ").split()):
        raise HalfsaidError("One space at a time.")
    try:
        return moves.Call(_space(view, number.rstrip(".:")), reason)
    except HalfsaidError:
        raise HalfsaidError("Type a space from 1 to 16, as in: 7 it gleams. Or stop.") from None


def _defence(answer: str) -> Move:
    word, _, more = answer.partition(" ")
    word = word.casefold().rstrip(".,:")
    if word == "1" or (word and "insist".startswith(word)):
        return moves.Insist(more)
    if not more and (word == "2" or (word and "withdraw".startswith(word))):
        return moves.Withdraw()
    raise HalfsaidError("Type insist or withdraw, or its number, as in: 1 it has a pouch.")


def _objects_within(seconds: float) -> bool:
    """Whether Enter is pressed in time. The line is then spent."""
    if sys.platform == "win32":
        import msvcrt

        deadline = time.monotonic() + seconds
        while not (is_pressed := msvcrt.kbhit()) and time.monotonic() < deadline:
            time.sleep(0.05)
    else:
        is_pressed = bool(select.select([sys.stdin], [], [], seconds)[0])
    if is_pressed:
        sys.stdin.readline()
    return is_pressed
