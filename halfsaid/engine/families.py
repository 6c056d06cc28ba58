"""The two families of games. Each layer picks its code for a game by the game's family."""

from enum import StrEnum


class Family(StrEnum):
    """A family's value is also its key in the presenter's messages, and its folder of the page."""

    # Dixit, Odyssey, Party and Team, which are played with a deck of pictures.
    DIXIT = "dixit"
    # Ultimate Dibs, which is played with a board of categories.
    DIBS = "dibs"
