"""The rules of Dixit, Odyssey, Party and Team, as one game that moves from phase to phase.

In a round the storyteller tells a clue, the others give cards, and then they vote. In Team,
partners first confer, and choose which of them gives. In Party (`with_crowd`) the storyteller tells
before seeing their hand, and then gives and votes like everyone else.
"""

from collections.abc import Sequence

from halfsaid.engine.dixit_view import STRENGTHS, DixitView, Reveal
from halfsaid.engine.errors import IllegalMove
from halfsaid.engine.game import Actor, Game, Outcome, Phase, shares_of_win
from halfsaid.engine.moves import Choose, Confer, Give, Move, Tell, Vote
from halfsaid.engine.rules import Rules
from halfsaid.engine.scoring import SOURCE_OF, check_vote, score_round, totals
from halfsaid.engine.shuffles import Shuffles
from halfsaid.engine.text_checks import check_clue
from halfsaid.languages.message import Message

# An enum's members are slow to look up, and every move needs these.
_TELL, _GIVE, _VOTE, _CONFER, _CHOOSE = map(Phase, ("tell", "give", "vote", "confer", "choose"))


class Dixit(Game):
    def __init__(self, rules: Rules, cards: Sequence[str], shuffle: Shuffles) -> None:
        super().__init__(rules, cards)
        self._shuffle = shuffle
        self._seats = range(rules.players)
        self._in_pairs = rules.kind.teams == "pairs"
        self._pile = shuffle(cards)
        self._discards: list[str] = []
        self._hands: list[list[str]] = [[] for _ in self._seats]
        self._scores = (0,) * rules.players
        self._history: tuple[Reveal, ...] = ()
        self._refill(0)
        self._begin_round(shuffle(self._seats)[0] if rules.first is None else rules.first)

    def view(self, actor: Actor) -> DixitView:
        if type(actor) is not int or actor not in self._seats:
            raise IllegalMove(Message("illegal.no_seat", seat=repr(actor)))
        rules = self.rules
        is_hand_hidden = (
            self._phase is _TELL and actor == self._storyteller and rules.kind.with_crowd
        )
        strengths: tuple[str | None, str | None] = (None, None)
        giver = None
        if self._in_pairs:
            strengths = self._strengths.get(actor), self._strengths.get(rules.partner(actor))
            giver = self._givers.get(actor % len(rules.sides))
        return DixitView(
            rules=rules,
            seat=actor,
            phase=self._phase,
            due=self._due,
            storyteller=self._storyteller,
            hand=() if is_hand_hidden else tuple(self._hands[actor]),
            clue=self._clue,
            clue_kind=self._clue_kind,
            table=self._table,
            given=self._given.get(actor, ()),
            vote=self._votes.get(actor),
            strengths=strengths,
            giver=giver,
            scores=self._scores,
            pile_size=len(self._pile),
            history=self._history,
        )

    def _begin_round(self, storyteller: int) -> None:
        self._storyteller = storyteller
        # The other seats in turn, starting with the one after the storyteller.
        self._others = [*self._seats[storyteller + 1 :], *self._seats[:storyteller]]
        self._clue: str | None = None
        self._clue_kind: str | None = None
        self._table: tuple[str, ...] = ()
        self._given: dict[int, tuple[str, ...]] = {}
        self._votes: dict[int, Vote] = {}
        self._strengths: dict[int, str] = {}
        # In Team, the seat that gives a card for each pair, by the pair's number.
        self._givers: dict[int, int] = {}
        self._enter(_TELL, storyteller)

    def _apply(self, actor: Actor, move: Move) -> None:
        assert isinstance(actor, int)
        phase = self._phase
        if phase is _GIVE and isinstance(move, Give):
            self._give(actor, move)
        elif phase is _VOTE and isinstance(move, Vote):
            self._vote(actor, move)
        elif phase is _TELL and isinstance(move, Tell):
            self._tell(actor, move)
        elif phase is _CONFER and isinstance(move, Confer):
            self._confer(actor, move)
        elif phase is _CHOOSE and isinstance(move, Choose):
            self._choose(actor, move)
        else:
            raise self._misplaced(move)

    def _tell(self, seat: int, move: Tell) -> None:
        rules = self.rules
        check_clue(move.clue, move.kind, rules.clue_kinds)
        if rules.kind.with_crowd:
            if move.card is not None:
                raise IllegalMove(Message("illegal.card_in_party"))
        elif move.card is None:
            raise IllegalMove(Message("illegal.no_card"))
        else:
            self._lay(seat, (move.card,))
        self._clue, self._clue_kind = move.clue, move.kind
        if self._in_pairs:
            self._givers[seat % len(rules.sides)] = partner = rules.partner(seat)
            self._enter(_CONFER, *(other for other in self._others if other != partner))
        elif rules.kind.with_crowd:
            self._enter(_GIVE, seat, *self._others)
        else:
            self._enter(_GIVE, *self._others)

    def _confer(self, seat: int, move: Confer) -> None:
        if move.strength not in STRENGTHS:
            raise IllegalMove(Message("illegal.strength"))
        self._strengths[seat] = move.strength
        if self._was_last(seat):
            # Partners sit opposite, so these seats hold one member of each pair but the
            # storyteller's.
            firsts = self._others[: len(self.rules.sides) - 1]
            self._enter(_CHOOSE, *map(self._decider, firsts))

    def _decider(self, first: int) -> int:
        """Who chooses for a pair: the first in turn, unless only the other is human."""
        humans, partner = self.rules.humans, self.rules.partner(first)
        return partner if partner in humans and first not in humans else first

    def _choose(self, seat: int, move: Choose) -> None:
        if move.giver not in (seat, self.rules.partner(seat)):
            raise IllegalMove(Message("illegal.giver"))
        self._givers[seat % len(self.rules.sides)] = move.giver
        if self._was_last(seat):
            self._enter(_GIVE, *(s for s in self._others if s in self._givers.values()))

    def _give(self, seat: int, move: Give) -> None:
        wanted = self.rules.decoys_each
        if len(move.cards) != wanted or len(set(move.cards)) != wanted:
            raise IllegalMove(
                Message("illegal.give_one") if wanted == 1 else Message("illegal.give_two")
            )
        self._lay(seat, move.cards)
        if not self._was_last(seat):
            return
        # The cards are taken in seat order, so that the table does not depend on who was quickest.
        laid = [card for _, cards in sorted(self._given.items()) for card in cards]
        self._table = tuple(self._shuffle(laid))
        if self.rules.kind.with_crowd:
            self._enter(_VOTE, self._storyteller, *self._others)
        elif self._in_pairs:
            self._enter(_VOTE, *(other for other in self._others if other not in self._given))
        else:
            self._enter(_VOTE, *self._others)

    def _lay(self, seat: int, cards: tuple[str, ...]) -> None:
        hand = self._hands[seat]
        for card in cards:
            if card not in hand:
                raise IllegalMove(Message("illegal.not_in_hand", card=repr(card)[:80]))
        for card in cards:
            hand.remove(card)
        self._given[seat] = cards

    def _vote(self, seat: int, move: Vote) -> None:
        own = self._given.get(seat, ())
        check_vote(self.rules, move, self._table, own, telling=seat == self._storyteller)
        self._votes[seat] = move
        if self._was_last(seat):
            self._reveal()
            self._next_round()

    def _reveal(self) -> None:
        assert self._clue is not None and self._clue_kind is not None
        teller, crowd = self._storyteller, self.rules.kind.with_crowd
        votes = {seat: self._votes[seat].cards for seat in sorted(self._votes)}
        red = self._votes[teller].red if crowd else None
        awards = sorted(score_round(self.rules, teller, self._given, votes, red))
        points = totals(len(self._seats), awards)
        self._scores = tuple(map(int.__add__, self._scores, points))
        owner = {card: seat for seat, cards in self._given.items() for card in cards}
        reveal = Reveal(
            storyteller=teller,
            clue=self._clue,
            clue_kind=self._clue_kind,
            card=None if crowd else self._given[teller][0],
            table=self._table,
            owners=tuple([owner[card] for card in self._table]),
            votes=tuple([votes.get(seat, ()) for seat in self._seats]),
            red=red,
            awards=tuple(awards),
            points=points,
            scores=self._scores,
        )
        self._history += (reveal,)

    def _next_round(self) -> None:
        rules, next_teller = self.rules, self._others[0]
        self._discards += self._table
        self._refill(next_teller)
        if rules.kind.with_crowd:
            # Each hand passes to the next seat.
            self._hands.insert(0, self._hands.pop())
        self._begin_round(next_teller)
        if rules.ends_with_pile and not self._pile:
            self._finish("the last card was drawn")
        elif rules.winning_score and max(self._scores) >= rules.winning_score:
            self._finish(f"{rules.winning_score} points were reached")
        elif len(self._history) == rules.last_round:
            self._finish("the last round was played")

    def _refill(self, first: int) -> None:
        size = self.rules.hand_size
        for hand in self._hands[first:] + self._hands[:first]:
            while len(hand) < size:
                if not self._pile:
                    if self.rules.ends_with_pile:
                        return
                    self._pile, self._discards = self._shuffle(self._discards), []
                hand.append(self._pile.pop())

    def _finish(self, reason: str) -> None:
        """Ends the game, with each score split into points for telling, finding and fooling."""
        points = {source: [0] * len(self._seats) for source in SOURCE_OF.values()}
        for reveal in self._history:
            for seat, why, gained in reveal.awards:
                points[SOURCE_OF[why]][seat] += gained
        split = {source: tuple(gained) for source, gained in points.items()}
        self._end(Outcome(reason, self._scores, shares_of_win(self.rules, self._scores), split))
