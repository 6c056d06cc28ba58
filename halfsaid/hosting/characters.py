"""The names and faces of the players, and which seat is the host's."""

from typing import NamedTuple

from halfsaid.languages.message import Message

# The seat of the person whose machine runs the game.
PERSON = 0


class Character(NamedTuple):
    name: str
    # The page has a drawing for each animal.
    animal: str


# Characters are fixed by seat. Drawing them at random would say something of the game's seed.
CHARACTERS = (
    Character(Message("name.Who", you=True), "star"),
    Character("Ember", "fox"),
    Character("Sage", "owl"),
    Character("Puddle", "frog"),
    Character("Clover", "hare"),
    Character("Bruin", "bear"),
    Character("Velvet", "cat"),
    Character("Truffle", "pig"),
    Character("Sleet", "penguin"),
    Character("Saffron", "lion"),
    Character("Crumb", "mouse"),
    Character("Bramble", "badger"),
)
