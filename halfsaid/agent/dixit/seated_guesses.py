"""A built-in bot's guesses at rounds that were played elsewhere.

The bot guesses as it would vote in a game: with its *tastes*, the likings that its seed gives it.
"""

from collections.abc import Sequence

import numpy as np

from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.cards.rounds import Round
from halfsaid.models.arrays import Floats, softmax
from halfsaid.progress import Progress
from halfsaid.seeds import derive_seed


def guess_as_seated(
    kit: DixitKit, bot: str, rounds: Sequence[Round], seed: int, progress: Progress
) -> list[Floats]:
    """For each round, each card's chance of being the storyteller's.

    Each clue meets a bot with a seed of its own, so that no one set of tastes decides the marks.
    """
    if bot == "random":
        return [softmax(np.zeros(len(played.table))) for played in rounds]
    kit.declare(sorted({played.clue for played in rounds}), progress)
    guesses = []
    for played in rounds:
        tastes = kit.tastes(bot, derive_seed(seed, "guess", played.clue))
        guesses.append(softmax(np.array(tastes.for_voting(played.clue, played.table))))
    return guesses
