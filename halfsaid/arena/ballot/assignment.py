"""Decides which clues each person (a rater) is asked to vote on.

Every clue strategy gave a clue for the same hands of cards. A rater's list of questions is a
ballot, and it never has the same hand twice, since the first clue would help with the second.
"""

import random
from collections import Counter
from collections.abc import Sequence

from halfsaid.arena.ballot.key import BallotQuestion
from halfsaid.arena.ballot.lab_folder import LabClue


def hands_needed(strategies: int, raters: int, each: int, votes: int) -> int:
    """How many hands to use, when every rater answers `each` questions.

    It is the most at which every clue gets `votes` votes, but enough that no rater sees one twice.
    """
    return max(each, raters // strategies * each // votes)


def assign(
    hands: Sequence[Sequence[LabClue]], raters: int, each: int, ruled_out: int, rng: random.Random
) -> list[list[BallotQuestion]]:
    """Each rater's questions, as a Latin square. `hands` has every strategy's clue for each hand.

    A group has as many raters as there are strategies. They see the same `each` hands, each with
    another strategy's clue. The next group takes the next hands, going round. In every question,
    `ruled_out` of the decoys are marked as the rater's own, as a player's would be.
    """
    count = len(hands[0])
    # Each clue's decoys are shuffled once, so that its raters can own them in turn.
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
            # A new group draws which strategy its first member gets for each hand.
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
