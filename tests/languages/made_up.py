"""Languages that a test adds. The made-up one is English in Cyrillic letters."""

import json
import re
import shutil
import string

from halfsaid import languages
from halfsaid.cards import bank
from halfsaid.cards.recognising import other_language, vocabulary
from halfsaid.languages.wording import SLOT, read_messages, wording

CYRILLIC = "".join(chr(start + at) for start in (0x430, 0x410) for at in range(26))
THERE = str.maketrans(string.ascii_letters, CYRILLIC)
BACK = str.maketrans(CYRILLIC, string.ascii_letters)


def in_other_letters(found):
    """Messages as TOML."""
    if isinstance(found, dict):
        pairs = (f"'{key}' = {in_other_letters(each)}" for key, each in found.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(found, list):
        return "[" + ", ".join(map(in_other_letters, found)) + "]"
    text = re.sub(
        f"(?P<slot>{SLOT.pattern})|[A-Za-z]",
        lambda part: part["slot"] or part[0].translate(THERE),
        found,
    )
    return json.dumps(text, ensure_ascii=False)


def forget_languages():
    of_clues = bank._built_in, bank.versatile_clues, vocabulary, other_language
    for cached in (languages.shipped, wording, *of_clues):
        cached.cache_clear()


class Languages:
    """A stand-in for the package's folder of languages, which begins with English alone."""

    def __init__(self, root):
        self.root = root
        shutil.copytree(languages.folder("en"), root / "en")

    def add(self, code, messages):
        (self.root / code / "messages").mkdir(parents=True)
        (self.root / code / "messages" / "all.toml").write_text(messages, "utf-8")
        forget_languages()

    def add_made_up(self, code):
        english = read_messages("en").items()
        self.add(code, "\n".join(f"{key} = {in_other_letters(each)}" for key, each in english))
