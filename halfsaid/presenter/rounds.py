"""Puts a finished round of a picture game into words: how it went, and why each side scored.

A `Reveal` is the engine's account of the round, and a side is one player or a pair in Team. In
Party no card is the storyteller's: players score by voting with the crowd, unless the red token is
on that card. `say` and `marked` look the wording up by key.
"""

from typing import NamedTuple

from halfsaid.engine import Reveal, Rules
from halfsaid.engine.scoring import Award
from halfsaid.presenter.catalogue import Marked, cached_by_language, listed, marked, say
from halfsaid.presenter.names import Names

_MOST_NAMED = 3


class Gain(NamedTuple):
    """What one side gained in the round. Team-mates share their points, so a pair has one."""

    side: tuple[int, ...]
    label: str
    points: int
    score: int
    # Each reason with its points, the most first. A side that gained nothing has one reason, with
    # 0.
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


def speaker(names: Names, storyteller: int, clue_kind: str, *, is_by_bot: bool) -> str:
    if is_by_bot:
        return say(f"clue.by_bot.{clue_kind}", **names.of(storyteller))
    return say(f"clue.{clue_kind}", **names.of(storyteller))


def heading(rules: Rules, number: int) -> tuple[str, str]:
    """Returns the round's heading, and a line on the score that is played for, if any."""
    key, score = "dixit.round_of" if rules.last_round else "dixit.round", rules.winning_score
    goal = say("dixit.race", count=score) if score else ""
    return say(key, number=number, last=rules.last_round), goal


# This is cached because every scene holds every round, and each person at the table gets a scene.
@cached_by_language(512)
def present_round(
    rules: Rules,
    reveal: Reveal,
    number: int,
    names: Names,
    *,
    is_by_bot: bool = False,
    foreign: str | None = None,
) -> RoundScene:
    """`foreign` is the clue's language, if that may be why no one found the card."""
    result = _RoundResult(rules, reveal, names, foreign)
    title, goal = heading(rules, number)
    return RoundScene(
        heading=title,
        goal=goal,
        speaker=speaker(names, reveal.storyteller, reveal.clue_kind, is_by_bot=is_by_bot),
        verdict=result.verdict(),
        owners=[say("name.Owner", **names.of(seat)) for seat in reveal.owners],
        voters=list(result.voters.values()),
        card=result.card,
        found=len(result.finders),
        voting=result.voting,
        gains=[result.gain(side) for side in rules.sides],
    )


class _RoundResult:
    """Counts a round's votes, and says what they brought."""

    def __init__(self, rules: Rules, reveal: Reveal, names: Names, foreign: str | None) -> None:
        self._rules, self._reveal, self._names, self._foreign = rules, reveal, names, foreign
        self.voters = {
            card: [seat for seat, cards in enumerate(reveal.votes) if card in cards]
            for card in reveal.table
        }
        self.card = reveal.card or max(self.voters, key=lambda card: len(self.voters[card]))
        self.finders = self.voters[self.card]
        self.voting = sum(map(bool, reveal.votes))

    def verdict(self) -> Marked:
        reveal, names, found = self._reveal, self._names, len(self.finders)
        if reveal.red is not None:
            by_number = enumerate(self.voters.values(), 1)
            favourites = listed(number for number, seats in by_number if len(seats) == found)
            red = reveal.table.index(reveal.red) + 1
            return marked("verdict.crowd", count=found, numbers=favourites, red=red)
        if found in (0, self.voting):
            how = "all" if found else "none"
        else:
            how = "many" if found > _MOST_NAMED else "some"
        values = names.of(*self.finders) | {"whose": names.of(reveal.storyteller)["whose"]}
        if self._foreign:
            return marked("foreign.verdict", other=self._foreign, **values)
        return marked(f"verdict.{how}", count=found, voting=self.voting, **values)

    def gain(self, side: tuple[int, ...]) -> Gain:
        reveal, seat = self._reveal, side[0]
        awards = [award for award in reveal.awards if award.seat == seat]
        awards.sort(key=lambda award: -award.points)
        reasons = [(self._why(side, award), award.points) for award in awards]
        return Gain(
            side=side,
            label=self._names.label(*side),
            points=reveal.points[seat],
            score=reveal.scores[seat],
            reasons=reasons or [(self._why_nothing(side), 0)],
        )

    def _voters_behind(self, side: tuple[int, ...], award: Award) -> list[int]:
        """The seats whose votes earned the award."""
        reveal = self._reveal
        if award.reason == "crowd":
            return self.voters[reveal.votes[side[0]][0]]
        if award.reason == "fooled":
            owned = zip(reveal.table, reveal.owners, strict=True)
            decoys = [card for card, owner in owned if owner in side and card != self.card]
            return [seat for decoy in decoys for seat in self.voters[decoy]]
        return self.finders

    def _why(self, side: tuple[int, ...], award: Award) -> str:
        reason, voters, names = award.reason, self._voters_behind(side, award), self._names
        if reason in ("crowd", "fooled") and len(voters) > award.points:
            reason += "_capped"
        elif reason == "fooled" and len(voters) >= _MOST_NAMED:
            reason += "_many"
        elif reason == "fooled" and (partners := set(side) & set(voters)):
            # Under the pair's names, "fooled you" would have someone fool themselves.
            whose = names.of(*set(side) - partners)["whose"]
            return say("why.fooled_partner", whose=whose, who=names.whom(*voters))
        elif reason in ("told", "found") and self._rules.lone_finder and len(voters) == 1:
            reason += "_alone"
        return say(f"why.{reason}", count=len(voters), points=award.points, who=names.whom(*voters))

    def _why_nothing(self, side: tuple[int, ...]) -> str:
        reveal = self._reveal
        if reveal.card is None:
            return say("why.red" if reveal.red in reveal.votes[side[0]] else "why.alone")
        if reveal.storyteller not in side:
            return say("why.missed")
        if self._foreign:
            return say("foreign.why", other=self._foreign)
        return say("why.plain" if self.finders else "why.obscure")
