"""The view of Dixit, Odyssey, Party and Team: all that one seat may know, with its legal moves.

In Team, partners confer by saying how strongly they can match the clue, and then choose which of
them gives a card. In Party (`with_crowd`) everyone gives and votes, and scores by voting as others
do.
"""

import random
from collections.abc import Callable
from typing import NamedTuple

from halfsaid.engine.game import NO_SEAT, Actor, Choices, Phase
from halfsaid.engine.moves import Choose, Confer, Give, Move, Tell, Vote
from halfsaid.engine.rules import Rules
from halfsaid.engine.scoring import Award

STRENGTHS = ("weak", "fair", "strong")


class Reveal(NamedTuple):
    """A finished round, which everyone has seen."""

    storyteller: int
    clue: str
    clue_kind: str
    # The storyteller's card. In Party no card is the one to find.
    card: str | None
    table: tuple[str, ...]
    # The seat that played each card on the table.
    owners: tuple[int, ...]
    # For each seat, the cards that it voted for.
    votes: tuple[tuple[str, ...], ...]
    # In Party, the card under the storyteller's red token, whose voters score nothing.
    red: str | None
    awards: tuple[Award, ...]
    # For each seat: what it gained in this round, and its total afterwards.
    points: tuple[int, ...]
    scores: tuple[int, ...]


class DixitView(NamedTuple):
    rules: Rules
    seat: int
    phase: Phase
    # The seats that may move now.
    due: tuple[Actor, ...]
    storyteller: int
    # The hand is empty for Party's storyteller until the clue is given.
    hand: tuple[str, ...]
    clue: str | None
    clue_kind: str | None
    table: tuple[str, ...]
    # This seat's own cards and vote in this round.
    given: tuple[str, ...]
    vote: Vote | None
    # In Team: the strength that this seat and then its partner declared, and which of them gives.
    strengths: tuple[str | None, str | None]
    giver: int | None
    scores: tuple[int, ...]
    pile_size: int
    history: tuple[Reveal, ...]

    @property
    def votable(self) -> list[str]:
        barred = () if self.rules.kind.with_crowd else self.given
        return [card for card in self.table if card not in barred]

    @property
    def choices(self) -> Choices:
        rules, seat = self.rules, self.seat
        match self.phase if seat in self.due else None:
            case Phase.TELL:
                return Choices(compose="tell", cards=self.hand, clue_kinds=rules.clue_kinds)
            case Phase.CONFER:
                return Choices(tuple(map(Confer, STRENGTHS)))
            case Phase.CHOOSE:
                return Choices((Choose(seat), Choose(rules.partner(seat))))
            case Phase.GIVE:
                count = rules.decoys_each
                return Choices(compose="give", cards=self.hand, least=count, most=count)
            case Phase.VOTE:
                red = self.table if seat == self.storyteller else ()
                return Choices(
                    compose="vote", cards=tuple(self.votable), most=rules.most_votes, red=red
                )
        return Choices()

    def public(self) -> "DixitView":
        """The view without this seat's secrets, for an onlooker."""
        # Every field is named, so that a new one cannot become public unnoticed.
        return DixitView(
            rules=self.rules,
            seat=NO_SEAT,
            phase=self.phase,
            due=self.due,
            storyteller=self.storyteller,
            hand=(),
            clue=self.clue,
            clue_kind=self.clue_kind,
            table=self.table,
            given=(),
            vote=None,
            strengths=(None, None),
            giver=None,
            scores=self.scores,
            pile_size=self.pile_size,
            history=self.history,
        )

    def random_move(self, rng: random.Random, say: Callable[[], str]) -> Move:
        if self.phase == "give":
            return Give(tuple(rng.sample(self.hand, self.rules.decoys_each)))
        if self.phase == "vote":
            cards = rng.sample(self.votable, rng.randint(1, self.rules.most_votes))
            red = rng.choice(self.table) if self.seat == self.storyteller else None
            return Vote(tuple(cards), red)
        if self.phase == "tell":
            return Tell(say(), rng.choice(self.hand) if self.hand else None)
        if self.phase == "confer":
            return Confer(rng.choice(STRENGTHS))
        return Choose(rng.choice((self.seat, self.rules.partner(self.seat))))
