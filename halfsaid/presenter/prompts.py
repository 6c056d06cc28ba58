"""What a seat is asked."""

from typing import Any, NamedTuple

from halfsaid.engine import Move
from halfsaid.engine.game import Choices
from halfsaid.presenter.catalogue import Marked, entry, marked


class Answer(NamedTuple):
    move: Move
    # To type it, to click it, and more about it.
    word: str
    label: str
    hint: str = ""


class Prompt(NamedTuple):
    title: str
    advice: Marked
    # All of it in a line, to be answered by typing.
    question: str
    choices: Choices
    # One for each of the choices' ready moves, where those are all that there is.
    answers: list[Answer]


def prompt(key: str, choices: Choices, answers: list[Answer], **values: Any) -> Prompt:
    """A key such as `give_two` takes from `give` whatever parts it lacks."""

    def part(name: str) -> Marked:
        holders = [each for each in (key, key.partition("_")[0]) if entry(each).get(name)]
        return marked(f"{holders[0]}.{name}", **values) if holders else [""]

    title, question = "*".join(part("title")), "*".join(part("question"))
    return Prompt(title, part("advice"), question, choices, answers)
