"""The three measures of how well clues suit cards, as the bots' models give them."""

from typing import NamedTuple

from halfsaid.models.arrays import Floats


class Scores(NamedTuple):
    """Each array is clues by cards."""

    # In log odds: how much likelier the card is to be the one that the clue was told for.
    fit: Floats
    # The fit to what is plainly in the picture, without allusions. Easy bots go by it.
    surface: Floats
    # How much better the fit is by one half of the card's themes, and worse by the other half.
    # Each bot adds it or takes it off, so that they do not all vote alike.
    lean: Floats
