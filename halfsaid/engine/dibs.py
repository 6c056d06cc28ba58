"""The rules of Ultimate Dibs, as a game that moves from phase to phase.

The even seats are team 0 and the odd seats team 1. In a turn, one team's representative names a
thing, and calls the categories on the board that it fits. The other team's challenger accepts or
challenges each call, and everyone votes if neither gives way. A call that stands takes the space,
or may lock one that the team holds already. Three locked spaces in a line win.
"""

from collections.abc import Sequence

from halfsaid.engine import moves
from halfsaid.engine.dibs_view import LINES, SIDE, DibsView, Event, EventKind, Space
from halfsaid.engine.errors import IllegalMove
from halfsaid.engine.game import REFEREE, Actor, Game, Outcome, Phase, shares_of_win
from halfsaid.engine.rules import Rules
from halfsaid.engine.shuffles import Shuffles
from halfsaid.engine.text_checks import check_text, thing_key
from halfsaid.languages.message import Message

# A game that lasts this long ends, and the team with more locked spaces wins.
_MOST_TURNS = 200


class Dibs(Game):
    def __init__(self, rules: Rules, cards: Sequence[str], shuffle: Shuffles) -> None:
        super().__init__(rules, cards)
        self._shuffle = shuffle
        self._pile = shuffle(cards)
        self._discards: list[str] = []
        self._board = [Space(self._pile.pop()) for _ in range(SIDE * SIDE)]
        first = shuffle(range(2))[0] if rules.first is None else rules.first
        # Each team's members, in the order in which they will represent it.
        order = [(first + step) % rules.players for step in range(rules.players)]
        self._queues = [[seat for seat in order if seat % 2 == team] for team in range(2)]
        self._named: tuple[str, ...] = ()
        self._history: tuple[Event, ...] = ()
        self._scores = (0,) * rules.players
        self._line: tuple[int, ...] = ()
        self._turn = 0
        self._begin_turn(first % 2)

    def view(self, actor: Actor) -> DibsView:
        if actor != REFEREE and not (type(actor) is int and 0 <= actor < self.rules.players):
            raise IllegalMove(Message("illegal.no_seat", seat=repr(actor)))
        return DibsView(
            rules=self.rules,
            seat=actor,
            phase=self._phase,
            due=self._due,
            turn=self._turn,
            representative=self._representative,
            challenger=self._challenger,
            board=tuple(self._board),
            thing=self._thing,
            call=self._call,
            ballot=self._ballots.get(actor),
            named=self._named,
            scores=self._scores,
            line=self._line,
            history=self._history,
            as_typed=self._as_typed,
        )

    def _begin_turn(self, team: int) -> None:
        self._turn += 1
        self._team = team
        queue, others = self._queues[team], self._queues[1 - team]
        self._representative = queue[0]
        queue.append(queue.pop(0))
        # A person speaks for their team, if it has one.
        people = (seat for seat in others if seat in self.rules.humans)
        self._challenger = next(people, others[0])
        self._thing: str | None = None
        self._as_typed = False
        self._call: moves.Call | None = None
        self._ballots: dict[Actor, bool] = {}
        self._enter(Phase.NAME, self._representative)

    def _apply(self, actor: Actor, move: moves.Move) -> None:
        # Phases are matched by their text, since an enum's members are slow to look up.
        match self._phase, move:
            case "name", moves.Name(thing, as_typed):
                self._name(thing, as_typed)
            case "name" | "call", moves.Stop():
                self._add_event(actor, EventKind.STOP if self._thing else EventKind.PASS)
                self._end_turn()
            case "call", moves.Call() as call:
                self._make_call(call)
            case "answer" | "press", moves.Accept(reason):
                is_first = self._phase == "answer"
                self._add_argument(
                    actor, EventKind.ACCEPT if is_first else EventKind.CONCEDE, reason
                )
                self._let_call_stand()
            case "answer", moves.Challenge(reason):
                self._add_argument(actor, EventKind.CHALLENGE, reason)
                self._enter(Phase.DEFEND, self._representative)
            case "defend", moves.Withdraw():
                self._add_event(actor, EventKind.WITHDRAW)
                self._end_turn()
            case "defend", moves.Insist(reason):
                self._insist(reason)
            case "press", moves.Challenge(reason):
                self._add_argument(actor, EventKind.PRESS, reason)
                self._enter(Phase.BALLOT, *range(self.rules.players))
            case "ballot", moves.Ballot(upheld):
                self._cast_ballot(actor, upheld)
            case "verdict", moves.Ballot(upheld):
                self._add_event(actor, EventKind.VERDICT, upheld=upheld)
                self._hear_result(upheld)
            case "honour", moves.Ballot(upheld):
                self._add_event(actor, EventKind.HONOUR, upheld=upheld)
                self._settle_challenge(upheld)
            case "lock", moves.Lock(lock):
                self._take_space(EventKind.LOCK if lock else EventKind.KEEP)
            case "penalty", moves.Remove(space):
                self._remove(space)
            case _:
                raise self._misplaced(move)

    def _add_event(
        self,
        actor: Actor,
        kind: EventKind,
        at: int | None = None,
        reason: str = "",
        ballots: tuple[bool, ...] = (),
        upheld: bool | None = None,
    ) -> None:
        if self._call and at is None:
            at = self._call.space
        category = None if at is None else self._board[at].category
        event = Event(
            turn=self._turn,
            actor=actor,
            kind=kind,
            thing=self._thing,
            space=at,
            category=category,
            reason=reason,
            ballots=ballots,
            upheld=upheld,
        )
        self._history += (event,)

    def _add_argument(self, actor: Actor, kind: EventKind, reason: str) -> None:
        if reason:
            check_text(reason, "reason", may_be_empty=True)
        self._add_event(actor, kind, reason=reason)

    def _insist(self, more: str) -> None:
        assert self._call
        self._add_argument(self._representative, EventKind.INSIST, more)
        space, reason = self._call.space, self._call.reason
        self._call = moves.Call(space, "\n".join(filter(None, (reason, more))))
        self._enter(Phase.PRESS, self._challenger)

    def _name(self, thing: str, as_typed: bool) -> None:
        check_text(thing, "thing")
        if (key := thing_key(thing)) in self._named:
            raise IllegalMove(Message("naming.repeated", thing=thing[:80]))
        self._named += (key,)
        self._thing, self._as_typed = thing, as_typed
        self._add_event(self._representative, EventKind.NAME)
        self._enter(Phase.CALL, self._representative)

    def _space(self, at: int) -> Space:
        if at not in range(len(self._board)):
            raise IllegalMove(Message("dibs.refusal.no_space", last=len(self._board) - 1))
        return self._board[at]

    def _make_call(self, call: moves.Call) -> None:
        space = self._space(call.space)
        check_text(call.reason, "reason", may_be_empty=True)
        if space.locked:
            raise IllegalMove(Message("dibs.refusal.locked"))
        if space.category is None:
            raise IllegalMove(Message("dibs.refusal.gone"))
        self._call = call
        self._add_event(self._representative, EventKind.CALL, reason=call.reason)
        self._enter(Phase.ANSWER, self._challenger)

    def _cast_ballot(self, actor: Actor, upheld: bool) -> None:
        self._ballots[actor] = upheld
        if not self._was_last(actor):
            return
        ballots = tuple(self._ballots[seat] for seat in range(self.rules.players))
        self._ballots = {}
        lead = ballots.count(True) - ballots.count(False)
        result = lead > 0 if lead else None
        self._add_event(self._representative, EventKind.VOTE, ballots=ballots, upheld=result)
        if lead:
            self._hear_result(lead > 0)
        else:
            self._enter(Phase.VERDICT, REFEREE)

    def _hear_result(self, upheld: bool) -> None:
        """The only person at a table has the last word on a call that they voted for themselves."""
        caller = self._representative
        vote = next(event for event in reversed(self._history) if event.kind is EventKind.VOTE)
        has_last_word = self.rules.honour and self.rules.humans == (caller,)
        if not upheld and has_last_word and vote.ballots[caller]:
            self._enter(Phase.HONOUR, caller)
        else:
            self._settle_challenge(upheld)

    def _settle_challenge(self, upheld: bool) -> None:
        """Acts on a vote. A lost call ends the turn, and may first cost its team a token."""
        if upheld:
            self._let_call_stand()
        elif self.rules.penalty and self.view(REFEREE).removable_spaces:
            self._enter(Phase.PENALTY, self._challenger)
        else:
            self._end_turn()

    def _remove(self, at: int) -> None:
        space = self._space(at)
        if space.team != self._team or space.locked:
            raise IllegalMove(Message("dibs.refusal.penalty"))
        self._add_event(self._challenger, EventKind.REMOVE, at)
        self._board[at] = Space(space.category)
        self._end_turn()

    def _let_call_stand(self) -> None:
        assert self._call
        holder = self._board[self._call.space].team
        if holder == self._team:
            self._enter(Phase.LOCK, self._representative)
        else:
            self._take_space(EventKind.PLACE if holder is None else EventKind.FLIP)

    def _take_space(self, how: EventKind) -> None:
        """Puts the team's token on the called space. Unless it is locked, its card is discarded.

        The space then has no category until `_end_turn` deals it a new one.
        """
        assert self._call
        at = self._call.space
        category = self._board[at].category
        assert category
        self._add_event(self._representative, how)
        self._call = None
        self._enter(Phase.CALL, self._representative)
        if how is EventKind.LOCK:
            self._board[at] = Space(category, self._team, locked=True)
            self._score_locks()
        else:
            self._board[at] = Space(None, self._team)
            self._discards.append(category)

    def _score_locks(self) -> None:
        locks = [space.team if space.locked else None for space in self._board]
        counts = locks.count(0), locks.count(1)
        self._scores = tuple([counts[seat % 2] for seat in range(self.rules.players)])
        team = self._team
        made = [(a, b, c) for a, b, c in LINES if team == locks[a] == locks[b] == locks[c]]
        if made:
            self._line = made[0]
            standing = [seat % 2 == team for seat in range(self.rules.players)]
            self._finish("three locked spaces in a line", standing)
        # No one can win once every line holds a lock of each team.
        elif all({locks[a], locks[b], locks[c]} >= {0, 1} for a, b, c in LINES):
            self._finish("no line can be made", self._scores)

    def _end_turn(self) -> None:
        for at, space in enumerate(self._board):
            if space.category is None:
                if not self._pile:
                    self._pile, self._discards = self._shuffle(self._discards), []
                self._board[at] = Space(self._pile.pop(), space.team)
        if self._turn == _MOST_TURNS:
            self._call = None
            self._finish(f"{_MOST_TURNS} turns were played", self._scores)
        else:
            self._begin_turn(1 - self._team)

    def _finish(self, reason: str, standing: Sequence[int]) -> None:
        points = {"locking": self._scores}
        won = shares_of_win(self.rules, standing)
        self._end(Outcome(reason, self._scores, won, points))
