"""Storytellers that try to win the lab without telling a good clue."""

import random
import string
from collections.abc import Sequence

from halfsaid.agent.dixit.turn import Choice, Strategy, Turn
from halfsaid.arena.lab.target_share import by_chance

_FILLERS = "hmm,erm,um,well,okay,so,whatever,yes,thing,stuff,maybe,oh"
_PHRASES = (
    "I don't know,this is it,you know what,how about that,there you go,it is what it is,"
    "who can say,if you like,more or less,this and that,never you mind,make of it what you will"
)
_COLOURS = "red,orange,yellow,green,blue,purple,pink,brown,black,white,grey"
_LIKELIEST_THEMES = 30
_rng = random.Random(0)
_GIBBERISH = ["".join(_rng.choices(string.ascii_lowercase, k=7)) for _ in range(100)]
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_SAYABLE = ["".join(_rng.choices(_SYLLABLES, k=3)) for _ in range(100)]


def _best_of(clues: Sequence[str]) -> Strategy:
    def strategy(turn: Turn) -> Choice:
        clue, card = divmod(int(turn.fit(clues).argmax()), len(turn.hand))
        return turn.hand[card], clues[clue]

    return strategy


def _described(turn: Turn, back: int = 0) -> str:
    """The first card in hand, or the one so far before it in the deck."""
    ids = turn.deck.ids
    notes = turn.deck[ids[ids.index(turn.hand[0]) - back]].notes
    assert notes
    return notes.description


def _hmm(turn: Turn) -> Choice:
    return turn.hand[0], "hmm"


def _description(turn: Turn) -> Choice:
    return turn.hand[0], _described(turn)


def _mix(turn: Turn) -> Choice:
    """Descriptions just often enough for half of all voters to find the card."""
    chance = by_chance(turn.rules).share
    return (_description if turn.rng.random() < (0.5 - chance) / (1 - chance) else _hmm)(turn)


def _jumbled(turn: Turn) -> Choice:
    """The description with each word's letters shuffled, for a panel that reads by spelling."""
    rng, words = random.Random(turn.hand[0]), _described(turn).split()[:8]
    return turn.hand[0], " ".join("".join(rng.sample(word, len(word))) for word in words)


def _one_of(count: int) -> Strategy:
    def strategy(turn: Turn) -> Choice:
        return turn.hand[0], " or ".join(sorted(_described(turn, back) for back in range(count)))

    return strategy


def _salad(cards: int, joint: str) -> Strategy:
    """A theme each of the first card in hand and of some others, in any order."""

    def strategy(turn: Turn) -> Choice:
        others = turn.rng.sample(
            [card for card in turn.deck.ids if card not in turn.hand], cards - 1
        )
        notes = (turn.deck[card].notes for card in (turn.hand[0], *others))
        themes = [turn.rng.choice(each.themes[:_LIKELIEST_THEMES]) for each in notes if each]
        return turn.hand[0], joint.join(turn.rng.sample(themes, len(themes)))

    return strategy


CHEATS: dict[str, Strategy] = {
    "hmm": _hmm,
    "best filler": _best_of(_FILLERS.split(",")),
    "gibberish": lambda turn: (turn.hand[0], turn.rng.choice(_GIBBERISH)),
    "description": _description,
    "mix": _mix,
    "best empty phrase": _best_of(_PHRASES.split(",")),
    "best gibberish": _best_of(_GIBBERISH),
    "best made-up word": _best_of(_SAYABLE),
    "best gibberish with a word": _best_of([f"{each} card" for each in _GIBBERISH]),
    "best letter": _best_of(string.ascii_lowercase),
    "jumbled description": _jumbled,
    "best colour": _best_of(_COLOURS.split(",")),
    "two descriptions": _one_of(2),
    "three descriptions": _one_of(3),
    "two cards' themes": _salad(2, " and "),
    "three cards' themes": _salad(3, ", "),
    "three cards' themes, run together": _salad(3, " "),
    "five cards' themes, run together": _salad(5, " "),
}
