"""How an error, a notice or a line of progress travels from any layer to whoever reads it."""

import functools
import re
from collections.abc import Callable
from typing import Any, Self

from halfsaid.languages import ENGLISH
from halfsaid.languages.wording import SLOT, Translatable, Wording, wording


class Message(Translatable):
    """A key and values, which the page's server or the terminal words for each reader.

    It is also the English text, which is what batch commands, logs and users' programs get. Text
    that is glued to it is English for good, so give it to another message as a value instead.
    """

    key: str
    values: dict[str, Any]

    def __new__(cls, key: str, /, **values: Any) -> Self:
        values = {name: _simple(value) for name, value in values.items()}
        message = super().__new__(cls, wording(ENGLISH).say(key, **values))
        message.key, message.values = key, values
        return message

    def worded(self, wording: Wording) -> str:
        return wording.say(self.key, **self.values)

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Message, self.key, **self.values), ()


class Sentences(Translatable):
    """Whole sentences that are said one after another. Those that are empty are left out."""

    texts: tuple[str, ...]
    between = " "

    def __new__(cls, *texts: str | None) -> Self:
        said = tuple(filter(None, texts))
        sentences = super().__new__(cls, cls.between.join(said))
        sentences.texts = said
        return sentences

    def worded(self, wording: Wording) -> str:
        return self.between.join(map(wording.worded, self.texts))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.texts


class Lines(Sentences):
    between = "\n"


def edited(text: str, edit: Callable[[str], str]) -> str:
    """Edits the paths, names and other values in a message, or else the whole of a plain text."""

    def edit_value(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(edit_value, value))
        return edited(value, edit) if isinstance(value, str) else value

    if isinstance(text, Message):
        return Message(text.key, **{name: edit_value(each) for name, each in text.values.items()})
    if isinstance(text, Sentences):
        return type(text)(*map(edit_value, text.texts))
    return edit(text)


def recognised(text: str, table: str) -> str:
    """The message of this table whose English was stored as this text, or else the text itself."""
    for name, found in wording(ENGLISH).entry(table).items():
        for english in found.values() if isinstance(found, dict) else [found]:
            pattern = SLOT.sub(r"(?P<\1>[^,]+(?:,\\d+)*)", re.sub(r"[().]", r"\\\g<0>", english))
            if match := re.fullmatch(pattern, text):
                values = match.groupdict()
                count = values.pop("count", "1").replace(",", "")
                if count.isdecimal():
                    return Message(f"{table}.{name}", count=int(count), **values)
    return text


def _simple(value: Any) -> Any:
    """Makes text of a path, an error or the like, so that a message can go to another process."""
    if isinstance(value, list | tuple):
        return [_simple(item) for item in value]
    return value if isinstance(value, str | int | float) else str(value)
