"""Checks the votes and works out the points of one round of Dixit, Odyssey, Party or Team.

In Party (`with_crowd`) no card is the one to find. A vote scores by how many chose the same card,
unless the storyteller put the red token on it.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from halfsaid.engine.errors import IllegalMove
from halfsaid.engine.moves import Vote
from halfsaid.engine.rules import Rules
from halfsaid.languages.message import Message

# The most points that a vote can score in Party.
CROWD_CAP = 5

# An award's reason, and the heading that it is counted under at the end of a game.
SOURCE_OF = {
    "told": "telling",
    "found": "finding",
    "sure": "finding",
    "all": "finding",
    "none": "finding",
    "crowd": "finding",
    "fooled": "fooling",
}


class Award(NamedTuple):
    """Points for one seat, with one of these reasons.

    "told": some voters, but not all, found the storyteller's card. "found": this seat was one of
    them. "sure": it found the card with one vote, where two are allowed. "all", "none": everyone or
    no one found it. "fooled": others voted for this seat's card. "crowd": in Party, others voted as
    this seat did.
    """

    seat: int
    reason: str
    points: int


def check_vote(
    rules: Rules, vote: Vote, table: Sequence[str], own: Sequence[str], *, telling: bool
) -> None:
    cards = vote.cards
    if not 1 <= len(cards) <= rules.most_votes:
        raise IllegalMove(Message("illegal.votes", count=rules.most_votes, given=len(cards)))
    if len(cards) == 2 and cards[0] == cards[1]:
        raise IllegalMove(Message("illegal.same_vote"))
    for card in cards:
        if card not in table:
            raise IllegalMove(Message("illegal.not_on_table", card=repr(card)[:80]))
        if card in own and not rules.kind.with_crowd:
            raise IllegalMove(Message("illegal.own_card"))
    if telling:
        if vote.red not in table:
            raise IllegalMove(Message("illegal.red_needed"))
    elif vote.red is not None:
        raise IllegalMove(Message("illegal.red_not_yours"))


def score_round(
    rules: Rules,
    storyteller: int,
    given: Mapping[int, Sequence[str]],
    votes: Mapping[int, Sequence[str]],
    red: str | None = None,
) -> list[Award]:
    """Returns the round's awards. `given` and `votes` map each seat to its cards.

    In Team, both members are given each of the team's awards.
    """
    votes_for: dict[str, int] = {}
    for cards in votes.values():
        for card in cards:
            votes_for[card] = votes_for.get(card, 0) + 1
    if rules.kind.with_crowd:
        return [
            Award(seat, "crowd", min(votes_for[card], CROWD_CAP))
            for seat, (card,) in votes.items()
            if votes_for[card] > 1 and card != red
        ]
    awards = _telling_and_finding(rules, storyteller, given[storyteller][0], votes)
    cap = rules.kind.fooling_cap
    for seat, cards in given.items():
        fooled = 0
        for card in cards:
            fooled += votes_for.get(card, 0)
        if fooled and seat != storyteller:
            awards.append(Award(seat, "fooled", min(fooled, cap or fooled)))
    if rules.kind.teams == "pairs":
        awards += [award._replace(seat=rules.partner(award.seat)) for award in awards]
    return awards


def telling_points(rules: Rules, finders: int, voters: int) -> int:
    """The points for the storyteller and for each finder: 0 if all or none found the card."""
    if finders in (0, voters):
        return 0
    return 4 if rules.lone_finder and finders == 1 else 3


def _telling_and_finding(
    rules: Rules, storyteller: int, card: str, votes: Mapping[int, Sequence[str]]
) -> list[Award]:
    finders = [seat for seat, cards in votes.items() if card in cards]
    if points := telling_points(rules, len(finders), len(votes)):
        awards = [Award(storyteller, "told", points)]
        awards += [Award(seat, "found", points) for seat in finders]
    else:
        awards = [Award(seat, "all" if finders else "none", 2) for seat in votes]
    if rules.most_votes == 2:
        awards += [Award(seat, "sure", 1) for seat in finders if len(votes[seat]) == 1]
    return awards


def totals(players: int, awards: Sequence[Award]) -> tuple[int, ...]:
    points = [0] * players
    for seat, _, gained in awards:
        points[seat] += gained
    return tuple(points)
