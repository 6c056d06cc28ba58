"""Reads what a language model meant by its reply: cards, a clue or the strength of a match.

The model was asked for labelled lines, such as "Card: 3". Where its meaning is in doubt, the reply
is unusable.
"""

import json
import re
from collections.abc import Collection

from halfsaid.agent.dixit.generative import clues_in
from halfsaid.agent.llm.reply_text import is_refusal
from halfsaid.engine.dixit_view import STRENGTHS
from halfsaid.files.text import printable

_LONGEST = 600
_LABELS = {
    "reason": "reason|reasoning|explanation|why",
    "card": "cards?|votes?|answer|choice",
    "red": "red|red token",
    "clue": "clue|hint",
    "match": "match|strength",
}
# A label may start a line or follow a sentence, since small models write all on one line.
_LABEL = re.compile(
    r"(?:^[-#>\s]*|(?<=[.,;!?\"”\d])\s+)(?:(?:my|the|final) )?(?:"
    + "|".join(f"(?P<{field}>{words})" for field, words in _LABELS.items())
    + r") ?:\s*",
    re.I | re.M,
)
# `_ONE` matches a card's number, as in "3" or "card #3", and `_LIST` matches several.
_ONE = r"(?:(?:card|picture|image|number|no\.)s? ?)?#?(\d{1,6})(?!\w|\.\d)"
_BETWEEN = r"\s*(?:,? ?(?:and|or|&)|[,;+/]| )\s*"
_LIST = rf"[\s\[(<\"']*{_ONE}(?:{_BETWEEN}{_ONE})*"
_NUMBERS, _BARE = re.compile(_LIST, re.I), re.compile(rf"{_LIST}\W*", re.I)
_MENTION = re.compile(rf"\b(?:card|picture|image|number|answer is)s? #?\d+(?:{_BETWEEN}\d+)*", re.I)
_DENIAL = re.compile(r"\b(?:not|never|except|avoid)\b|n['’]t\b", re.I)


class Unusable(Exception):
    """A reply cannot be used. The message says why, in words that the model is then sent."""


class ModelAnswer:
    """A reply, which may be labelled lines as they were asked for, or JSON, or a bare answer."""

    def __init__(self, reply: str) -> None:
        self._text = re.sub(r"\*\*|__|`", "", reply).strip()
        self._fields = _labelled(_as_lines(self._text))

    @property
    def reason(self) -> str:
        """The model's reason. A reply with no labels is all reason, if it has over four words."""
        is_prose = not self._fields and len(self._text.split()) > 4
        return shortened(self._fields.get("reason", self._text * is_prose))

    def cards(self, offered: Collection[int], least: int = 1, most: int = 1) -> list[int]:
        labelled = self._fields.get("card")
        numbers = _unlabelled(self._text) if labelled is None else _numbers(labelled)
        if not numbers:
            raise Unusable("it did not give the number of a card")
        if not least <= len(numbers) <= most:
            wanted = least if least == most else f"{least} or {most}"
            raise Unusable(f"the number of cards to choose is {wanted}, not {len(numbers)}")
        return _among(numbers, offered)

    def red(self, offered: Collection[int]) -> int:
        if len(numbers := _numbers(self._fields.get("red", ""))) != 1:
            raise Unusable("it did not give one card for the red token")
        return _among(numbers, offered)[0]

    def clue(self) -> str:
        text = self._fields.get("clue", "" if self._fields else self._text)
        lines = text.splitlines()
        # Of several bare lines, there is no telling which is the clue.
        if not lines or (len(lines) > 1 and "clue" not in self._fields):
            raise Unusable("it did not give a clue")
        if "<" in lines[0] or (not self._fields and is_refusal(text)):
            raise Unusable("it did not give a clue")
        if not (clues := clues_in(lines[0])):
            raise Unusable("its clue was not a few words")
        return clues[0]

    def strength(self) -> str:
        text = self._fields.get("match", self._text)
        said = [word for word in STRENGTHS if re.search(rf"\b{word}\b", text, re.I)]
        if len(said) != 1 or _DENIAL.search(text):
            raise Unusable("it did not say one of weak, fair and strong")
        return said[0]


def shortened(text: str) -> str:
    """One line that is safe to show."""
    line = printable(" ".join(text.split()))
    return line if len(line) <= _LONGEST else line[: _LONGEST - 1] + "…"


def _as_lines(text: str) -> str:
    """Rewrite a JSON object in the text as labelled lines. Other text is left as it is."""
    try:
        fields = json.loads(text[text.index("{") : text.rindex("}") + 1])
    except (ValueError, RecursionError):
        return text
    return "\n".join(f"{name}: {value}" for name, value in fields.items() if value is not None)


def _labelled(text: str) -> dict[str, str]:
    """The text after each label. The last counts, since a model may change its mind aloud."""
    labels = list(_LABEL.finditer(text))
    ends = [label.start() for label in labels[1:]] + [len(text)]
    return {
        str(label.lastgroup): text[label.end() : end].strip()
        for label, end in zip(labels, ends, strict=False)
    }


def _numbers(text: str) -> list[int]:
    """The card numbers that a text opens with, or else the one that it mentions."""
    opening = _NUMBERS.match(text)
    return _digits(opening[0]) if opening else _unlabelled(text)


def _unlabelled(text: str) -> list[int]:
    """The numbers of a text that holds nothing else, or else the one card that it speaks of."""
    if len(text) < _LONGEST and _BARE.fullmatch(text):
        return _digits(text)
    spoken_of = _digits(" ".join(_MENTION.findall(text)))
    return spoken_of if len(spoken_of) == 1 and not _DENIAL.search(text) else []


def _digits(text: str) -> list[int]:
    return list(dict.fromkeys(map(int, re.findall(r"\d{1,6}", text))))


def _among(numbers: list[int], offered: Collection[int]) -> list[int]:
    for number in numbers:
        if number not in offered:
            raise Unusable(f"card {number} was not among those to choose from")
    return numbers
