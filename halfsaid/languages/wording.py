"""Looks messages up by key in a language's `messages/*.toml`, and fills them in.

A key is a dotted path, such as `dibs.turn`. English stands in for any message that a language
lacks. docs/languages.md describes the messages' form, and `static/js/words.js` does the same for
the page.
"""

import functools
import re
import tomllib
from collections.abc import Iterable, Mapping
from typing import Any, Self

from halfsaid.languages import ENGLISH, folder, shipped
from halfsaid.languages.conventions import Conventions, EnglishConventions, Joint

# Text in pieces: plain, stressed, plain and so on.
Marked = list[str]

# A doubled brace, {name} or {name:style}.
SLOT = re.compile(r"{{|}}|{(\w+)(?::(\w+))?}")
# The styles that are methods of `Conventions`. Besides `or` and `capital`, any other is a case.
STYLES = ("number", "percent", "date", "language")


class Translatable(str):
    """Text that can be worded again, in another language."""

    def worded(self, wording: "Wording") -> str:
        raise NotImplementedError

    def __str__(self) -> str:
        # So `str(error)` can still be worded for a reader.
        return self


class Listing(str):
    """Words joined into a list. It keeps them, so that a message can put each into its case."""

    words: tuple[str, ...]
    joint: Joint

    def __new__(cls, text: str, words: tuple[str, ...] = (), joint: Joint = "and") -> Self:
        listing = super().__new__(cls, text)
        listing.words, listing.joint = words, joint
        return listing


class Wording:
    """The messages of one language."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.messages = read_messages(code)
        self.conventions: Conventions = EnglishConventions()
        if code != ENGLISH:
            self.messages = _laid_over(wording(ENGLISH).messages, self.messages)
            self.conventions = Conventions(code)

    def entry(self, key: str) -> Any:
        """Returns what is at this key, unfilled: a message, or a list or table of them."""
        return functools.reduce(dict.__getitem__, key.split("."), self.messages)

    def marked(self, key: str, /, **values: Any) -> Marked:
        """Returns the filled-in message in pieces, which are plain and stressed by turns.

        It is cut at its asterisks before it is filled in, so that a player's own stay as they are.
        """

        def fill(slot: re.Match[str]) -> str:
            return self._styled(values[slot[1]], slot[2]) if slot[1] else slot[0][0]

        return [SLOT.sub(fill, piece) for piece in self._form(key, values).split("*")]

    def say(self, key: str, /, **values: Any) -> str:
        """The message with its {slots} filled in."""
        return "*".join(self.marked(key, **values))

    def worded(self, text: object) -> str:
        """Words a `Message`, or an error that carries one. Any other text stays as it is."""
        text = str(text)
        return text.worded(self) if isinstance(text, Translatable) else text

    def listed(self, words: Iterable[object], joint: Joint = "and") -> Listing:
        """Joins words as a sentence would: "a, b and c"."""
        said = tuple(map(self.worded, words))
        return Listing(self.conventions.list(said, joint), said, joint)

    def _form(self, key: str, values: Mapping[str, Any]) -> str:
        """Picks among a message's forms. A list of wordings is taken in turn, by `nth`."""
        found = self.entry(key)
        while isinstance(found, dict):
            forms = [form for form in ("you", "with_you") if values.get(form)]
            if "count" in values:
                forms.append(self.conventions.plural(values["count"]))
            elif "who" in values:
                forms.append(self.conventions.plural(_how_many(values["who"])))
            found = found[next((form for form in forms if form in found), "other")]
        return str(found[values["nth"] % len(found)] if isinstance(found, list) else found)

    def _styled(self, value: Any, style: str | None) -> str:
        if style is None and type(value) in (str, int, Listing):
            return str(value)
        if style in STYLES:
            return str(getattr(self.conventions, style)(value))
        if isinstance(value, Listing):
            return self.listed((self._styled(word, style) for word in value.words), value.joint)
        if isinstance(value, list | tuple):
            words = (self._styled(word, style) for word in value)
            return self.listed(words, "or" if style == "or" else "and")
        word = self.worded(value)
        if style == "capital":
            return word[:1].upper() + word[1:]
        case = self.messages.get("case", {}).get(style, {})
        return str(case.get(word) or case.get("other", "{word}").replace("{word}", word))


@functools.cache
def wording(code: str) -> Wording:
    """The messages of this language, or the English ones if it has none."""
    return Wording(code) if code in shipped() else wording(ENGLISH)


def read_messages(code: str) -> dict[str, Any]:
    """A language's own messages, from all its files."""
    paths = sorted(folder(code).glob("messages/*.toml"))
    files = (tomllib.loads(path.read_text("utf-8")) for path in paths)
    return functools.reduce(_laid_over, files, {})


def _how_many(who: object) -> int:
    if isinstance(who, Listing):
        return len(who.words)
    return len(who) if isinstance(who, list | tuple) else 1


def _laid_over(under: Any, over: Any) -> Any:
    """Merges two tables of messages.

    A message's set of forms, known by its key `other`, is taken whole, since a language may need
    fewer forms than English.
    """
    if not (isinstance(under, dict) and isinstance(over, dict)) or "other" in over:
        return over
    return under | {key: _laid_over(under.get(key), value) for key, value in over.items()}
