"""The built-in clue strategies. They use only what any strategy can, so copy one and change it."""

import numpy as np

from halfsaid.agent.dixit.turn import Choice, Strategy, Turn

# Of each card's shortlist, how many clues are weighed in one turn. Fewer is more varied.
_WEIGHED = 3
# In points, for the square of the distance from half the table. A large table is split by almost
# any clue, so points alone would not keep a storyteller there.
_AIM = 6.0
# A candidate worth this many points less is told e times less often. Were the best always told,
# every game would hear the same clues.
_CLOSE_ENOUGH = 0.2
_PLAINEST, _FIRST_THEMES = 10, 20


def balanced(turn: Turn) -> Choice:
    """A clue that half the table should find, against the decoys that it may hold."""
    cards, clues, style = turn.shortlist(_WEIGHED)
    share = turn.share(clues)[range(len(clues)), [turn.hand.index(card) for card in cards]]
    worth = turn.points_for(share) - _AIM * (share - 0.5) ** 2 + style
    worth -= _CLOSE_ENOUGH * np.log([turn.rng.expovariate(1) + 1e-12 for _ in clues])
    for at in np.argsort(-worth, kind="stable").tolist():
        if turn.is_fresh(clues[at]):
            passed = [clue for card, clue in zip(cards, clues, strict=True) if card == cards[at]]
            return cards[at], clues[at], passed
    return literal(turn)


def literal(turn: Turn) -> Choice:
    """The clue that fits best."""
    offers = [
        (card, clue)
        for card in turn.hand
        if (clue := next(filter(turn.is_fresh, turn.best(card)), ""))
    ]
    fit = turn.fit([clue for _, clue in offers])
    fits = [fit[row, turn.hand.index(card)] for row, (card, _) in enumerate(offers)]
    return offers[fits.index(max(fits))] if offers else random(turn)


def obvious(turn: Turn) -> Choice:
    """As a beginner tells: any card, and often something that is plainly in it."""
    card = turn.rng.choice(turn.hand)
    clue = turn.any_fresh(turn.best(card)[:_PLAINEST] + turn.themes(card)[:_FIRST_THEMES])
    return (card, clue) if clue else random(turn)


def vague(turn: Turn) -> Choice:
    """A clue that barely fits."""
    card = turn.rng.choice(turn.hand)
    clue = turn.any_fresh(turn.within(card, 0.03, 0.12))
    return (card, clue) if clue else random(turn)


def band(turn: Turn) -> Choice:
    """Any clue whose fit lies in a fixed band, with no thought for decoys."""
    card = turn.rng.choice(turn.hand)
    clue = turn.any_fresh(turn.within(card, 0.6, 0.9))
    return (card, clue) if clue else literal(turn)


def random(turn: Turn) -> Choice:
    """Any card and any clue. It repeats one only when the whole bank has been said."""
    bank = turn.bank
    return turn.rng.choice(turn.hand), turn.any_fresh(bank) or turn.rng.choice(
        [clue for clue in bank if clue not in turn.heard] or bank
    )


def empty(turn: Turn) -> Choice:
    """Any card, and a clue that says nothing: the floor that a strategy has to beat."""
    return turn.rng.choice(turn.hand), "..."


STRATEGIES: dict[str, Strategy] = {
    strategy.__name__: strategy for strategy in (balanced, literal, vague, band, random, empty)
}
