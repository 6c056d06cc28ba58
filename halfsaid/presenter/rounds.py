"""A finished round of a game with pictures: how it went, and why each side got its points."""

import functools
from typing import NamedTuple

from halfsaid.engine import Reveal, Rules
from halfsaid.engine.scoring import Award
from halfsaid.presenter.catalogue import Marked, listed, marked, say
from halfsaid.presenter.names import Names

_MOST_NAMED = 3


class Gain(NamedTuple):
    """Team-mates share their awards, so a side has one."""

    side: tuple[int, ...]
    label: str
    points: int
    score: int
    # Each with its points, the most first. With none, the one reason for that.
    reasons: list[tuple[str, int]]


class RoundScene(NamedTuple):
    heading: str
    goal: str
    # Such as "Ember sings", before the clue.
    speaker: str
    verdict: Marked
    # For each card on the table: whose it is, and the seats that voted for it.
    owners: list[str]
    voters: list[list[int]]
    # The storyteller's card or, in Party, the crowd's, with how many of the voters chose it.
    card: str
    found: int
    voting: int
    gains: list[Gain]


def speaker(names: Names, storyteller: int, clue_kind: str) -> str:
    return say(f"clue.{clue_kind}", **names.of(storyteller))


def heading(rules: Rules, number: int) -> tuple[str, str]:
    """A round's, and the score that is played for, if any."""
    key, score = "dixit.round_of" if rules.last_round else "dixit.round", rules.winning_score
    goal = say("dixit.race", count=score) if score else ""
    return say(key, number=number, last=rules.last_round), goal


# Every reply holds every round, and at a table with guests each seat gets one.
@functools.lru_cache(512)
def present_round(rules: Rules, reveal: Reveal, number: int, names: Names) -> RoundScene:
    voters = {card: [s for s, v in enumerate(reveal.votes) if card in v] for card in reveal.table}
    card = reveal.card or max(voters, key=lambda card: len(voters[card]))
    voting = sum(map(bool, reveal.votes))

    def gain(side: tuple[int, ...]) -> Gain:
        awards = sorted((a for a in reveal.awards if a.seat == side[0]), key=lambda a: -a.points)
        reasons = [(why(side, award), award.points) for award in awards] or [(why_not(side), 0)]
        return Gain(
            side, names.label(*side), reveal.points[side[0]], reveal.scores[side[0]], reasons
        )

    def why(side: tuple[int, ...], award: Award) -> str:
        reason, behind = award.reason, voters[card]
        if reason == "crowd":
            behind = voters[reveal.votes[side[0]][0]]
        elif reason == "fooled":
            owned = zip(reveal.table, reveal.owners, strict=True)
            behind = [s for c, owner in owned if owner in side and c != card for s in voters[c]]
        if reason in ("crowd", "fooled") and len(behind) > award.points:
            reason += "_capped"
        elif reason == "fooled" and len(behind) >= _MOST_NAMED:
            reason += "_many"
        elif reason == "fooled" and (partners := set(side) & set(behind)):
            # Under the pair's names, "fooled you" would have someone fool themselves.
            whose = names.of(*set(side) - partners)["whose"]
            return say("why.fooled_partner", whose=whose, who=names.whom(*behind))
        elif reason in ("told", "found") and rules.lone_finder and len(behind) == 1:
            reason += "_alone"
        return say(f"why.{reason}", count=len(behind), points=award.points, who=names.whom(*behind))

    def why_not(side: tuple[int, ...]) -> str:
        if reveal.card is None:
            return say("why.red" if reveal.red in reveal.votes[side[0]] else "why.alone")
        if reveal.storyteller not in side:
            return say("why.missed")
        return say("why.plain" if voters[card] else "why.obscure")

    found = len(voters[card])
    if reveal.red is not None:
        tops = listed(at for at, each in enumerate(voters.values(), 1) if len(each) == found)
        red = reveal.table.index(reveal.red) + 1
        verdict = marked("verdict.crowd", count=found, numbers=tops, red=red)
    else:
        how = {0: "none", voting: "all"}.get(found, "many" if found > _MOST_NAMED else "some")
        values = {"finders": names.of(*voters[card])["Who"], "found": found, "voting": voting}
        verdict = marked(f"verdict.{how}", **values, **names.of(reveal.storyteller))
    return RoundScene(
        *heading(rules, number),
        speaker(names, reveal.storyteller, reveal.clue_kind),
        verdict,
        [say("name.Owner", you=seat == names.you, Who=names.label(seat)) for seat in reveal.owners],
        list(voters.values()),
        card,
        found,
        voting,
        [gain(side) for side in rules.sides],
    )
