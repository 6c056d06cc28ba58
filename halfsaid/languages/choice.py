"""Chooses a language from what a person, their browser or their computer says."""

import locale
import os
import re
from collections.abc import Iterable

from halfsaid.errors import HalfsaidError
from halfsaid.languages import ENGLISH, shipped
from halfsaid.languages.message import Message

# In the order in which other programs heed them. The first that is set decides.
_LOCALE_VARIABLES = ("LC_ALL", "LC_MESSAGES", "LANG")
_WITHOUT_LANGUAGE = ("c", "posix")


def bare_code(tag: str) -> str:
    """The language of a tag such as `nl-BE` or `de_DE.UTF-8`."""
    return re.split("[-_.@]", tag.strip())[0].lower()


def game_language(tag: str) -> str:
    """The code of a game's language. It may be any real one, whether or not it is shipped."""
    code = bare_code(tag)
    if code not in shipped():
        from babel import localedata

        if not (re.fullmatch("[a-z]{2,3}", code) and localedata.exists(code)):
            raise HalfsaidError(Message("language.unknown", given=tag[:40]))
    return code


def first_shipped(tags: Iterable[str]) -> str | None:
    return next((code for code in map(bare_code, tags) if code in shipped()), None)


def named_language(option: str | None = None) -> str | None:
    """The one that the host asks to read, by HALFSAID_LANGUAGE or else by --language."""
    return first_shipped([os.environ.get("HALFSAID_LANGUAGE", ""), option or ""])


def hosts_language() -> str:
    """The one that the person at this computer reads."""
    return named_language() or first_shipped(_locales()) or ENGLISH


def _locales() -> list[str]:
    tags = [tag for name in _LOCALE_VARIABLES if (tag := os.environ.get(name))]
    if not tags:
        # Windows sets no variable, and gives a name such as `Dutch_Netherlands`.
        name = locale.getlocale()[0] or ""
        return [locale.normalize(name.partition("_")[0])]
    if bare_code(tags[0]) in _WITHOUT_LANGUAGE:
        return []
    return [*os.environ.get("LANGUAGE", "").split(":"), tags[0]]


def accepted(header: str) -> list[str]:
    """The languages of an Accept-Language header, the most wanted first."""
    found = re.findall(r"(?:^|,)\s*([A-Za-z][\w-]*)\s*(?:;\s*q=([01](?:\.\d*)?))?", header)
    weighed = [(tag, float(weight or 1)) for tag, weight in found]
    return [tag for tag, weight in sorted(weighed, key=lambda each: -each[1]) if weight]
