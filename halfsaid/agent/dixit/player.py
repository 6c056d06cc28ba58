"""A bot for every role in Dixit and its variants Odyssey, Party and Team.

Its *strategy* chooses a card and a clue when it is the storyteller. Its *tastes* say how well a
clue suits each card, in log odds, when it gives a decoy or votes.
"""

import random
from collections.abc import Callable, Sequence

import numpy as np

from halfsaid.agent.dixit import votes
from halfsaid.agent.dixit.shortlists import Shortlists
from halfsaid.agent.dixit.tastes import Tastes
from halfsaid.agent.dixit.turn import Strategy, Turn, tell
from halfsaid.engine import Choose, Confer, DixitView, Give, Move, Reasoned, Tell, Vote
from halfsaid.engine.dixit_view import STRENGTHS
from halfsaid.models import audience, tuning
from halfsaid.models.arrays import Floats


class Player:
    """Keeps nothing between moves but its seed, so a game can be resumed with new bots."""

    def __init__(
        self,
        lists: Shortlists,
        strategy: Strategy,
        tastes: Tastes,
        seed: int,
        *,
        explain: bool = False,
        stale: frozenset[int] = frozenset(),
        aim: Callable[[], float] = lambda: tuning.AIM,
    ) -> None:
        """`aim` gives the share of voters who should find the card, which may change each turn.

        `lists` holds the clues to choose from, and `stale` the rows of those heard in recent games.
        """
        self._lists, self._book = lists, lists.book
        self._strategy = strategy
        self._tastes = tastes
        self._rng = random.Random(seed)
        self._explain = explain
        self._stale = stale
        self._aim = aim

    def act(self, view: DixitView) -> Move | Reasoned:
        if view.clue is None:
            return self._tell(view)
        if view.phase == "vote":
            return self._vote(view, view.clue)
        if view.phase == "choose":
            return choose_giver(view)
        sensed = self._tastes.for_giving(view.clue, view.hand)
        if view.phase == "confer":
            # In Team, partners say how well they match: here, by the share of the deck that the
            # best card in hand beats.
            beaten = float((self._tastes.understood(view.clue) < max(sensed)).mean())
            strength = (beaten >= tuning.FAIR_MATCH) + (beaten >= tuning.STRONG_MATCH)
            return Confer(STRENGTHS[strength])
        if view.rules.decoys_each == 1:
            return Give((view.hand[sensed.index(max(sensed))],))
        ranked = sorted(zip(sensed, view.hand, strict=True), reverse=True)
        return Give(tuple([card for _, card in ranked[: view.rules.decoys_each]]))

    def _turn(self, view: DixitView) -> Turn:
        heard = [reveal.clue for reveal in view.history]
        gone = discards(view, len(self._book.deck))
        return Turn(
            self._lists,
            view.rules,
            view.hand,
            self._rng,
            heard,
            discards=gone,
            stale=self._stale,
            aim=self._aim(),
        )

    def _tell(self, view: DixitView) -> Move | Reasoned:
        turn = self._turn(view)
        # In Party, the storyteller gives the clue before seeing any card.
        if not view.hand:
            return self._any_telling(turn, self._lists.broad, None)
        card, clue, kind, passed = tell(self._strategy, turn)
        move = Tell(clue, card, kind)
        if not self._explain:
            return move
        aimed, *shares = _rounded(turn.share([clue, *passed])[:, view.hand.index(card)])
        others = [{"clue": c, "share": share} for c, share in zip(passed, shares, strict=True)]
        note: dict[str, object] = {"aimed": aimed, "passed": others, **self._saw(card)}
        if abs(turn.aim - tuning.AIM) >= tuning.NOTABLE_CHANGE:
            note["adapted"] = "plainer" if turn.aim > tuning.AIM else "subtler"
        return Reasoned(move, note)

    def _any_telling(self, turn: Turn, clues: Sequence[str], card: str | None) -> Tell:
        clue = turn.any_fresh(clues) or turn.any_fresh(self._lists.allowed)
        clue = clue or self._rng.choice([c for c in clues if c not in turn.heard] or clues)
        return Tell(clue, card, self._lists.kind_of(clue))

    def _vote(self, view: DixitView, clue: str) -> Move | Reasoned:
        cards = view.votable
        sensed = self._tastes.for_voting(clue, cards)
        if view.rules.kind.with_crowd:
            move = votes.with_crowd(view, sensed)
        elif view.rules.most_votes == 2:
            move = votes.one_or_two(view, cards, self._chances(clue, sensed))
        else:
            move = Vote((cards[sensed.index(max(sensed))],))
        if not self._explain:
            return move
        likely = dict(zip(cards, _rounded(self._chances(clue, sensed)), strict=True))
        chances = [likely.get(card, 0.0) for card in view.table]
        return Reasoned(move, {"chances": chances, **self._saw(move.cards[0])})

    def _saw(self, card: str) -> dict[str, list[str]]:
        """For the bot's thinking: what it sees in a card that it knows by the lexicon."""
        names = self._book.sight.sightings[self._book.column[card]]
        return {"saw": list(names)} if names else {}

    def _chances(self, clue: str, sensed: list[float]) -> Floats:
        return audience.chances(np.array(sensed), self._tastes.understood(clue))


class RandomPlayer(Player):
    """Makes any legal move, though it avoids telling a clue twice."""

    def act(self, view: DixitView) -> Move | Reasoned:
        if view.clue is not None:
            return view.random_move(self._rng, str)
        card = self._rng.choice(view.hand) if view.hand else None
        return self._any_telling(self._turn(view), self._lists.allowed, card)


def choose_giver(view: DixitView) -> Choose:
    """In Team, choose the partner who said that they match the clue better, to give the card."""
    own, partner = (STRENGTHS.index(said or "weak") for said in view.strengths)
    return Choose(view.seat if own >= partner else view.rules.partner(view.seat))


def discards(view: DixitView, deck_size: int) -> list[str]:
    """The cards that no one can hold: those played since the last shuffle."""
    count = deck_size - view.pile_size - view.rules.players * view.rules.hand_size
    played: list[str] = []
    for reveal in view.history:
        played += reveal.table
    return played[-count:] if count > 0 else []


def _rounded(values: Floats) -> list[float]:
    return [round(float(value), 3) for value in values]
