"""Puts a clue's emoji into words, so that a text model can read them.

The TOML file of the same name has plainer words for emoji whose official names would mislead.
"""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path

# Skin tones and the mark for an emoji's coloured form say nothing about a card.
_SHADES = re.compile("[\ufe0f\U0001f3fb-\U0001f3ff]")


@cache
def _plain_names() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _name(sign: str, about: dict[str, str]) -> str:
    return _plain_names().get(sign) or about["en"].strip(":").replace("_", " ")


def in_words(clue: str) -> str:
    """Emoji become their names, since most encoders know none."""
    if not clue.isascii():
        import emoji

        bare = _SHADES.sub("", clue)
        named = emoji.replace_emoji(bare, lambda sign, about: f" {_name(sign, about)}, ")
        clue = unicodedata.normalize("NFKC", named).rstrip(", ") or clue
    return " ".join(clue.split())
