"""The built-in clue strategies. They use only what any strategy can, so copy one and change it.

A strategy takes the storyteller's `Turn`, and returns a card and a clue. A clue's *fit* to a card
is in log odds: 0 if they are unrelated, and above 1 for a plain match. The *bank* is the list of
clues that bots choose from, and a clue is *fresh* if nothing like it was heard lately.
"""

import numpy as np

from halfsaid.agent.dixit.turn import Choice, Strategy, Turn
from halfsaid.models import tuning

# A beginner picks among so many of a card's best clues, and of its themes.
_PLAINEST = 10
_FIRST_THEMES = 20


def balanced(turn: Turn) -> Choice:
    """Tell a clue that suits its card and others too, so that about half the voters find it."""
    if (taught := _taught(turn)) and turn.rng.random() < tuning.TAUGHT:
        return taught
    # Now and then it tells a joke, which nearly everyone is meant to get.
    aim = max(turn.aim, tuning.JOKE_AIM) if turn.rng.random() < tuning.JOKES else turn.aim
    cards, clues, style = turn.shortlist(tuning.WEIGHED, aim)
    share = turn.share(clues)[range(len(clues)), [turn.hand.index(card) for card in cards]]
    # With this Gumbel noise, the best is a draw in proportion to exp(worth / CLOSE_ENOUGH).
    luck = -np.log(-np.log([turn.rng.random() or 0.5 for _ in clues]))
    worth = style + tuning.OFF_AIM * (share - aim) ** 2 + tuning.CLOSE_ENOUGH * luck
    for at in np.argsort(-worth, kind="stable").tolist():
        if turn.is_fresh(clues[at]):
            passed = [clue for card, clue in zip(cards, clues, strict=True) if card == cards[at]]
            return cards[at], clues[at], passed
    return literal(turn)


def _taught(turn: Turn) -> Choice | None:
    """Of the words that the deck's owner taught for these cards, the one nearest to the aim."""
    offers = [
        (card, clue)
        for card in turn.hand
        if (words := set(map(str.casefold, turn.deck[card].own_words)))
        for clue in turn.themes(card)
        if clue.casefold() in words and turn.is_fresh(clue)
    ]
    if not offers:
        return None
    cards, clues = zip(*offers, strict=True)
    share = turn.share(clues)[range(len(clues)), [turn.hand.index(card) for card in cards]]
    return offers[int(np.abs(share - turn.aim).argmin())]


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
