"""A bot for every role in Dixit, Odyssey, Party and Team."""

import random

from halfsaid.agent.dixit import strategies, votes
from halfsaid.agent.dixit.shortlists import Shortlists
from halfsaid.agent.dixit.tastes import Tastes, Temperament
from halfsaid.agent.dixit.turn import Strategy, Turn, kind_of, tell
from halfsaid.engine import Choose, Confer, DixitView, Give, Move, Reasoned, Tell, Vote
from halfsaid.engine.dixit_view import STRENGTHS
from halfsaid.models.arrays import Floats

# The fits, in log odds, from which a match is fair and strong.
_FAIR, _STRONG = 0.5, 1.0


class Player:
    """Keeps nothing between moves but its seed, so a game can be resumed with new bots."""

    def __init__(
        self,
        lists: Shortlists,
        strategy: Strategy,
        temperament: Temperament,
        seed: int,
        *,
        explain: bool = False,
        stale: frozenset[int] = frozenset(),
    ) -> None:
        self._lists, self._book = lists, lists.book
        self._strategy = strategy
        self._tastes = Tastes(lists.book, temperament, seed)
        self._rng = random.Random(seed)
        self._explain = explain
        self._stale = stale

    def act(self, view: DixitView) -> Move | Reasoned:
        if view.clue is None:
            return self._tell(view)
        if view.phase == "vote":
            return self._vote(view, view.clue)
        if view.phase == "choose":
            own, partner = (STRENGTHS.index(said or "weak") for said in view.strengths)
            return Choose(view.seat if own >= partner else view.rules.partner(view.seat))
        sensed = self._tastes.sense(view.clue, view.hand, giving=True)
        if view.phase == "confer":
            return Confer(STRENGTHS[(max(sensed) >= _FAIR) + (max(sensed) >= _STRONG)])
        ranked = sorted(zip(sensed, view.hand, strict=True), reverse=True)
        return Give(tuple([card for _, card in ranked[: view.rules.decoys_each]]))

    def _turn(self, view: DixitView) -> Turn:
        heard = [reveal.clue for reveal in view.history]
        gone = discards(view, len(self._book.deck))
        return Turn(self._lists, view.rules, view.hand, self._rng, heard, gone, self._stale)

    def _tell(self, view: DixitView) -> Move | Reasoned:
        turn = self._turn(view)
        if not view.hand:
            clue = strategies.any_clue(turn, self._lists.broad)
            return Tell(clue, None, kind_of(clue, turn))
        card, clue, kind = tell(self._strategy, turn)
        move = Tell(clue, card, kind)
        if not self._explain:
            return move
        passed = [other for other in dict.fromkeys(turn._weighed(card)) if other != clue]
        aimed, *shares = _rounded(turn.share([clue, *passed])[:, view.hand.index(card)])
        others = [{"clue": c, "share": share} for c, share in zip(passed, shares, strict=True)]
        return Reasoned(move, {"aimed": aimed, "passed": others})

    def _vote(self, view: DixitView, clue: str) -> Move | Reasoned:
        cards = view.votable
        sensed = self._tastes.sense(clue, cards)
        if view.rules.kind.with_crowd:
            move = votes.with_crowd(view, sensed)
        elif view.rules.most_votes == 2:
            move = votes.one_or_two(view, cards, self._tastes.chances(clue, sensed))
        else:
            move = Vote((cards[sensed.index(max(sensed))],))
        if not self._explain:
            return move
        chances = dict(zip(cards, _rounded(self._tastes.chances(clue, sensed)), strict=True))
        return Reasoned(move, {"chances": [chances.get(card, 0.0) for card in view.table]})


class RandomPlayer(Player):
    """Any legal move, though no clue twice."""

    def act(self, view: DixitView) -> Move | Reasoned:
        if view.clue is not None:
            return view.random_move(self._rng, str)
        turn = self._turn(view)
        clue = strategies.any_clue(turn, self._lists.allowed)
        return Tell(clue, self._rng.choice(view.hand) if view.hand else None, kind_of(clue, turn))


def discards(view: DixitView, deck_size: int) -> list[str]:
    """The cards that no one can hold: those played since the last shuffle."""
    count = deck_size - view.pile_size - view.rules.players * view.rules.hand_size
    played = [card for reveal in view.history for card in reveal.table]
    return played[-count:] if count > 0 else []


def _rounded(values: Floats) -> list[float]:
    return [round(float(value), 3) for value in values]
