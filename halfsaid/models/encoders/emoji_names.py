"""A clue as an encoder should read it."""

import re
import unicodedata

# Skin tones and the mark for an emoji's coloured form say nothing about a card.
_SHADES = re.compile("[\ufe0f\U0001f3fb-\U0001f3ff]")


def in_words(clue: str) -> str:
    """Emoji become their names, since most encoders know none."""
    if not clue.isascii():
        import emoji

        def name(_: str, about: dict[str, str]) -> str:
            return " " + about["en"].strip(":").replace("_", " ") + ", "

        named = emoji.replace_emoji(_SHADES.sub("", clue), name)
        clue = unicodedata.normalize("NFKC", named).rstrip(", ") or clue
    return " ".join(clue.split())
