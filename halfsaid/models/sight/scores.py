"""What a source says of clues."""

from typing import NamedTuple

from halfsaid.models.arrays import Floats


class Scores(NamedTuple):
    """Clues by cards."""

    # In log odds.
    fit: Floats
    # Only what is plainly in the picture.
    surface: Floats
    # How much better the fit is by one half of the card's themes, and worse by the other half.
    lean: Floats
