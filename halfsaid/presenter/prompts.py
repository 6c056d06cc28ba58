"""A prompt is what a player is asked when it is their move, with the answers that they can give.

`entry` and `marked` look the wording up by key. `Marked` text is in pieces
that are plain and stressed by turns.
"""

from typing import Any, NamedTuple

from halfsaid.engine import Move
from halfsaid.engine.game import Choices
from halfsaid.presenter.catalogue import Marked, entry, marked


class Answer(NamedTuple):
    move: Move
    # The word to type in the terminal, the label to click on the page, and a further explanation.
    word: str
    label: str
    hint: str = ""


class Prompt(NamedTuple):
    title: str
    advice: Marked
    # The whole prompt in one line, to be answered by typing.
    question: str
    # The legal moves.
    choices: Choices
    # An answer for each ready-made move. It is empty if the player can compose a move, such as a
    # clue.
    answers: list[Answer]


def prompt(key: str, choices: Choices, answers: list[Answer], **values: Any) -> Prompt:
    """Builds the prompt at `key`. A key like `give_two` takes the parts it lacks from `give`."""

    def part(name: str) -> Marked:
        holders = [each for each in (key, key.partition("_")[0]) if entry(each).get(name)]
        return marked(f"{holders[0]}.{name}", **values) if holders else [""]

    title, question = "*".join(part("title")), "*".join(part("question"))
    return Prompt(title, part("advice"), question, choices, answers)
