"""How a language counts, and how it writes lists, numbers and dates.

Babel knows this for every language. English is spelt out, since the engine words its refusals with
the standard library alone, and loading Babel would slow every start.
"""

import datetime
import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from babel import Locale

Joint = Literal["and", "or"]


class Conventions:
    """Those of any language that Babel knows."""

    def __init__(self, locale: str) -> None:
        self.locale = locale

    @functools.cached_property
    def _data(self) -> "Locale":
        from babel import Locale

        return Locale.parse(self.locale, sep="-")

    def plural(self, count: float) -> str:
        """The form that goes with this count: `one`, `other` and, in some languages, more."""
        return self._data.plural_form(count)

    def list(self, words: Sequence[str], joint: Joint) -> str:
        from babel.lists import format_list

        return format_list(words, "or" if joint == "or" else "standard", self._data)

    def number(self, number: float) -> str:
        from babel.numbers import format_decimal

        return format_decimal(number, "#,##0.#", self._data)

    def percent(self, share: float) -> str:
        from babel.numbers import format_percent

        return format_percent(share, locale=self._data)

    def date(self, seconds: float) -> str:
        from babel.dates import format_skeleton

        moment = datetime.datetime.fromtimestamp(seconds)
        day, time = (format_skeleton(part, moment, locale=self._data) for part in ("MMMd", "Hm"))
        return f"{day}, {time}"

    def language(self, code: str) -> str:
        """What the language with this code is called."""
        return str(self._data.languages.get(code, code))


class EnglishConventions(Conventions):
    def __init__(self) -> None:
        super().__init__("en-GB")

    def plural(self, count: float) -> str:
        return "one" if count == 1 else "other"

    def list(self, words: Sequence[str], joint: Joint) -> str:
        return f" {joint} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))

    def number(self, number: float) -> str:
        return f"{number:,.1f}".removesuffix(".0")

    def percent(self, share: float) -> str:
        return f"{share:.0%}"

    def date(self, seconds: float) -> str:
        moment = datetime.datetime.fromtimestamp(seconds)
        return f"{moment.day} {moment:%b, %H:%M}"
