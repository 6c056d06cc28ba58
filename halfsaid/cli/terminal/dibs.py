"""Plays the person's seat of Ultimate Dibs in the terminal, and replays a recorded game.

In each turn a team's "representative" names a thing, and "calls" the spaces of the board whose
category it fits. If the other team challenges a call, the caller insists or withdraws. A "view" is
what the seat may know, a "scene" is that in words, and the "kit" is the bots' models, which also
coach the person. `raise slip(KEY)` shows that message, and the question is asked again.
"""

import select
import sys
import time
from collections.abc import Iterator, Sequence

from halfsaid.agent.dibs.kit import DibsKit
from halfsaid.cli.terminal import dibs_board
from halfsaid.cli.terminal.asking import Commands, is_live, menu, numbers
from halfsaid.cli.terminal.screen import Screen, one_line, percent, quoted, slip, stressed
from halfsaid.cli.terminal.seat import Back, Seat
from halfsaid.engine import DibsView, Match, Move, Space, View, moves
from halfsaid.engine.dibs_view import EventKind
from halfsaid.engine.game import Phase
from halfsaid.engine.text_checks import check_text
from halfsaid.errors import HalfsaidError
from halfsaid.hosting import Snapshot, Thought
from halfsaid.presenter.catalogue import entry, listed, say, worded
from halfsaid.presenter.dibs import DibsScene
from halfsaid.presenter.prompts import Prompt

_HINTS = 5


def _view(view: View) -> DibsView:
    assert isinstance(view, DibsView)
    return view


def _scene(snapshot: Snapshot) -> DibsScene:
    assert isinstance(snapshot.scene, DibsScene)
    return snapshot.scene


class DibsSeat(Seat):
    # How many events have been shown, and the last turn whose heading has.
    _events_shown: int | None = None
    _turn_shown = 0
    # Whether even plainly true calls wait for an answer.
    _always_asks = False
    # Whether they pass at once, until the person's next turn.
    _is_hurrying = False
    _board_shown: tuple[Space, ...] = ()
    # The coach's chance that the thing fits each space. These stay on the board through the turn.
    _chances: Sequence[float | None] = ()

    @staticmethod
    def replay(screen: Screen, match: Match, thoughts: Sequence[Thought]) -> Iterator[None]:
        view, entries = _view(match.view(0)), enumerate(match.record.entries)
        # These moves match these events one for one, and every turn begins with a NAME or a PASS.
        # Pairing them gives the place in the record at which each turn began.
        places = (at for at, each in entries if type(each.move) in (moves.Name, moves.Stop))
        kinds = (EventKind.NAME, EventKind.PASS, EventKind.STOP)
        for at, opener in zip(places, (e for e in view.history if e.kind in kinds), strict=True):
            if opener.kind is EventKind.STOP:
                continue
            before = _view(Match.replay(match.record, at).view(0))
            dibs_board.show_turn(screen, before.turn, before.representative)
            dibs_board.show_board(screen, before)
            for event in view.history:
                if event.turn == before.turn:
                    dibs_board.show_event(screen, event)
            dibs_board.show_thinking(screen, view, thoughts, before.turn)
            yield
        dibs_board.show_board(screen, view)

    @property
    def kit(self) -> DibsKit:
        assert isinstance(self.session.kit, DibsKit)
        return self.session.kit

    def commands(self) -> Commands:
        def show(_: str) -> None:
            dibs_board.show_board(self.screen, _view(self.session.snapshot().view), self._chances)

        def switch(_: str) -> None:
            self._always_asks = not (is_live() and self._always_asks)
            self.screen.tell(f"dibs.plain_calls.{'wait' if self._always_asks else 'pass'}")

        def hurry(_: str) -> None:
            self._is_hurrying = True
            self.screen.tell("dibs.hurrying")

        return {"board": show, "wait": switch, "hurry": hurry}

    def introduce(self) -> None:
        snapshot = self.session.snapshot()
        if (guide := self.session.guide(snapshot)) and guide.is_newcomer:
            self.screen.heading(say("terminal.dibs.first"))
            self.screen.say("\n".join(_scene(snapshot).introduction))
            self.asker.pause("begin")
        else:
            super().introduce()

    def catch_up(self, snapshot: Snapshot) -> None:
        view, scene = _view(snapshot.view), _scene(snapshot)
        if self._events_shown is None:
            # A resumed game begins with the turn that is being played.
            self._events_shown = sum(event.turn < view.turn for event in view.history)
        for event in view.history[self._events_shown :]:
            if isinstance(event.actor, int):
                self._begin_turn(event.turn, event.actor)
            dibs_board.show_event(self.screen, event)
        self._events_shown = len(view.history)
        if scene.ending:
            dibs_board.show_board(self.screen, view)
        elif scene.prompt and view.phase is Phase.NAME:
            self._begin_turn(view.turn, view.representative)

    def _begin_turn(self, turn: int, representative: int) -> None:
        if turn > self._turn_shown:
            self._turn_shown = turn
            self._board_shown, self._chances = (), []
            dibs_board.show_turn(self.screen, turn, representative)

    def decide(self, snapshot: Snapshot, prompt: Prompt) -> Move:
        view = _view(snapshot.view)
        # `compose` is the kind of move that the person must put together, if it is not a plain
        # choice.
        compose, question = prompt.choices.compose, one_line(prompt.question)
        needs_board = compose or not self._board_shown
        if needs_board and view.board != self._board_shown:
            self._board_shown = view.board
            dibs_board.show_board(self.screen, view, self._chances)
        hint = {"hint": lambda _: self._hint(view)}
        if compose == "name":
            self._is_hurrying = False
            return self.asker.ask(
                question,
                lambda answer: moves.Stop() if _is_pass(answer) else self._name(view, answer),
                in_words=True,
                # "pass" is listed only for /help, so `str` is never called.
                commands={**hint, "pass": str},
                passed_on=["/pass"],
            )
        if compose == "call":
            return self.asker.ask(
                question, lambda a: _call(view, a), commands=hint, passed_on=["/stop"]
            )
        if compose == "remove":
            return self.asker.ask(question, lambda answer: moves.Remove(_space(view, answer)))
        if view.phase is Phase.DEFEND:
            words = [answer.word for answer in prompt.answers]
            question += f"\n{menu(words)}  {say('terminal.dibs.more')}"
            return self.asker.ask(question, lambda answer: _defence(answer, *words))
        return self._answer_or_let_pass(view, prompt)

    def _answer_or_let_pass(self, view: DibsView, prompt: Prompt) -> Move:
        """A plainly true call is accepted after a moment, unless the person objects."""
        guide = self.session.guide(self.session.snapshot())
        if guide and guide.passes_in and self._is_hurrying:
            return moves.Accept()
        if guide and guide.passes_in and is_live() and not self._always_asks:
            self.screen.say(stressed(prompt.advice), " ", say("terminal.dibs.object"), style="dim")
            if not _objects_within(guide.passes_in):
                return moves.Accept()
        elif view.phase in (Phase.ANSWER, Phase.VERDICT, Phase.HONOUR):
            self.screen.say(stressed(prompt.advice), style="dim")
        return self.answer(prompt)

    def _name(self, view: DibsView, thing: str) -> Move:
        check_text(thing, "thing")
        with self.loader.thinking():
            taken_as, warning, is_slip = self.kit.naming(thing, view)
        if not (is_slip or self.means_to_play(thing)):
            raise Back
        if taken_as != thing:
            if self.asker.agrees(one_line(worded(warning)), "yes", "keep"):
                return moves.Name(taken_as)
            if is_slip and not self.means_to_play(thing):
                raise Back
            return moves.Name(thing, as_typed=True)
        if warning and not self.asker.agrees(one_line(worded(warning)), "keep", "again"):
            raise Back
        return moves.Name(thing)

    def _hint(self, view: DibsView) -> None:
        with self.loader.thinking():
            # This call makes the kit recall the person's latest rulings on tied votes.
            self.session.current_kit()
            if view.thing is None:
                ideas = listed(map(quoted, self.kit.suggest(view)))
                lines = [say("coach.ideas" if ideas else "coach.no_ideas", things=ideas)]
            else:
                self._chances = self.kit.chances(view)
                chance = {at: known for at, known in enumerate(self._chances) if known is not None}
                best = sorted(chance, key=lambda at: -chance[at])[:_HINTS]
                lines = [_odds(view, at, chance[at]) for at in best]
        for line in lines:
            self.advise(line)

    def explain(self) -> None:
        snapshot = self.session.snapshot()
        if not snapshot.thoughts:
            raise slip("secret_turn")
        turn = snapshot.thoughts[-1].round
        self.screen.tell("thinking.in.turn", number=turn)
        dibs_board.show_thinking(self.screen, _view(snapshot.view), snapshot.thoughts, turn)


def _odds(view: DibsView, at: int, chance: float) -> str:
    category = one_line(view.board[at].category)
    return say("coach.chance", share=f"{percent(chance):>4}", space=at + 1, category=category)


def _is_pass(answer: str) -> bool:
    return answer.casefold() in ("/pass", say("terminal.word.pass"))


def _space(view: DibsView, answer: str) -> int:
    at, *more = numbers(answer, len(view.board))
    if more:
        raise slip("spaces")
    return at


def _call(view: DibsView, answer: str) -> Move:
    if _is_pass(answer) or answer.casefold() in ("/stop", "0", *entry("terminal.word.stop")):
        return moves.Stop()
    number, _, reason = answer.partition(" ")
    if reason and all(word.isdecimal() for word in reason.replace(",", " ").split()):
        raise slip("spaces")
    try:
        return moves.Call(_space(view, number.rstrip(".:")), reason)
    except HalfsaidError:
        raise slip("call", count=len(view.board)) from None


def _defence(answer: str, insist: str, withdraw: str) -> Move:
    word, _, more = answer.partition(" ")
    word = word.casefold().rstrip(".,:")
    if word == "1" or (word and insist.casefold().startswith(word)):
        return moves.Insist(more)
    if not more and (word == "2" or (word and withdraw.casefold().startswith(word))):
        return moves.Withdraw()
    raise slip("defence")


def _objects_within(seconds: float) -> bool:
    """Return whether Enter is pressed in time. That line is read, so it answers nothing else."""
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
