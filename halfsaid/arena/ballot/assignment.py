"""Who is asked about which clue."""

import random
from collections import Counter
from collections.abc import Sequence

from halfsaid.arena.ballot.key import BallotQuestion
from halfsaid.arena.ballot.lab_folder import LabClue


def hands_needed(strategies: int, raters: int, each: int, votes: int) -> int:
    """The most at which every clue gets so many votes, but enough that no rater sees one twice."""
    return max(each, raters // strategies * each // votes)


def assign(
    hands: Sequence[Sequence[LabClue]], raters: int, each: int, ruled_out: int, rng: random.Random
) -> list[list[BallotQuestion]]:
    """A Latin square. `hands` has a clue of every strategy for each hand.

    A group has as many raters as there are strategies. They see the same hands, each with another
    strategy's clue. The next group takes the next hands, going round.
    """
    count = len(hands[0])
    decoys = {
        clue: rng.sample([card for card in clue.table if card != clue.target], len(clue.table) - 1)
        for hand in hands
        for clue in hand
    }
    asked = Counter[LabClue]()
    ballots: list[list[BallotQuestion]] = []
    for rater in range(raters):
        group, member = divmod(rater, count)
        if not member:
            turns = rng.sample(range(each), each)
        questions = []
        for place, turn in enumerate(turns, group * each):
            clue = hands[place % len(hands)][(turn + member) % count]
            # A clue's raters take the seats of its table in turn.
            start = asked[clue] * ruled_out % len(decoys[clue])
            asked[clue] += 1
            questions.append(
                BallotQuestion(
                    strategy=clue.strategy,
                    deal=clue.deal,
                    clue=clue.text,
                    cards=tuple(rng.sample(clue.table, len(clue.table))),
                    own=tuple(decoys[clue][start : start + ruled_out]),
                )
            )
        ballots.append(rng.sample(questions, each))
    return ballots
