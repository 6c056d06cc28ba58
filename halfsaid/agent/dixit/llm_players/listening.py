"""A language model's guesses at rounds that were played elsewhere.

It gets the question that it would get as a voter. A voter never sees their own card on offer, so it
is asked again without its first choice. The two choices are all that seat accuracy needs.
"""

from collections.abc import Sequence

import numpy as np

from halfsaid.agent.dixit.llm_players.answers import Unusable
from halfsaid.agent.dixit.llm_players.player import ModelConversation, SeatedModel
from halfsaid.agent.dixit.llm_players.questions import which_was_told
from halfsaid.cards.decks import Deck
from halfsaid.cards.rounds import Round
from halfsaid.engine import GAMES, Rules
from halfsaid.models.arrays import Floats
from halfsaid.progress import Progress
from halfsaid.seeds import derive_seed

# The weights of its first and second choice, where any other card has 1. Only their order is meant.
_WEIGHTS = (4, 2)


def guess_as_model(
    model: SeatedModel, rounds: Sequence[Round], deck: Deck, seed: int, progress: Progress
) -> list[Floats]:
    """For each round, weights that add up to 1. Without a usable reply, cards stay level."""
    guesses, unanswered = [], 0
    for number, played in enumerate(rounds, 1):
        own_seed = derive_seed(seed, played.clue, played.table)
        talk = ModelConversation(model, deck, own_seed, keeps_replies=False)
        weights, rules = np.ones(len(played.table)), _rules_for(len(played.table))
        try:
            for weight in _WEIGHTS[: len(played.table) - 1]:
                left = {at + 1: card for at, card in enumerate(played.table) if weights[at] == 1}
                (card,) = talk.pick(which_was_told(rules, played.clue, left), 1, 1)
                weights[played.table.index(card)] = weight
        except Unusable:
            unanswered += 1
        guesses.append(weights / weights.sum())
        progress.step(f"Asking {model.endpoint.model}", number, len(rounds))
    if unanswered:
        progress.notice(
            f"In {unanswered:,} of the {len(rounds):,} rounds, {model.endpoint.model} left a "
            "question without a usable reply. That counts as a blind guess."
        )
    return guesses


def _rules_for(cards: int) -> Rules:
    """A round does not name its game, so this is the usual one with so many cards on the table."""
    game = "dixit" if cards <= GAMES["dixit"].players[-1] else "odyssey"
    seats = GAMES[game].players
    return Rules(game, min(max(cards, seats[0]), seats[-1]))
