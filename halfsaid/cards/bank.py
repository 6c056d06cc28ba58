"""Loads the bank: the list of clues that bots can give, from built-in files and the user's own.

A clue may have a gloss, a few words that explain it to the encoder, which is the model that turns
text into numbers. A mime is a clue made of emoji.
"""

import functools
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from halfsaid.cards import limits
from halfsaid.cards.clue_files import read_entries
from halfsaid.engine.text_checks import check_text, is_mime, without_article
from halfsaid.errors import HalfsaidError
from halfsaid.files.limits import check_count
from halfsaid.languages import ENGLISH, folder, shipped
from halfsaid.languages.message import Message

# Mimes and the reference clues serve every language. The other files are in a language's folder.
_SHARED = Path(__file__).with_name("clues")
_VERSATILE, _MIMES = "versatile.txt", "mimes.txt"
_KINDS_BY_FILE = {
    "words.txt": "words",
    _VERSATILE: "words",
    "sounds.txt": "sound",
    _MIMES: "mime",
    "songs.txt": "song",
}
_WORD_LETTER = re.compile(r"\w")
_NOT_LETTERS = re.compile(r"[^a-z0-9 ]")
# Spaces, and the invisible marks that join emoji or ask for colour. None changes a clue.
_UNSEEN = re.compile("[\\s\u200d\ufe0f]")


class Clue(NamedTuple):
    """`kind` is words, sound, mime or song. Only the encoder sees the gloss."""

    text: str
    kind: str = "words"
    gloss: str = ""

    @property
    def meaning(self) -> str:
        """The text that the encoder is given. For a mime, the gloss replaces the emoji."""
        if not self.gloss:
            return self.text
        return self.gloss if self.kind == "mime" else f"{self.text}, {self.gloss}"


def bank_language(language: str) -> str:
    """The language that bots tell in: the game's, or English if we have no clues in that."""
    return language if language in shipped("clues") else ENGLISH


def load_bank(
    extra: Path | None = None, *, replace: bool = False, language: str = ENGLISH
) -> tuple[Clue, ...]:
    """The built-in clues and then those in `extra`, or with `replace` only those."""
    if extra is None:
        if replace:
            raise HalfsaidError(Message("clues_file.none"))
        return _built_in(language)
    theirs = tuple(_read(extra, "words"))
    if not theirs:
        raise HalfsaidError(Message("clues_file.empty", path=extra))
    if not replace:
        return _merged((*_built_in(language), *theirs))
    if all(clue.kind != "words" for clue in theirs):
        raise HalfsaidError(Message("clues_file.only_mimes", path=extra))
    return _merged(theirs)


def with_listed(bank: tuple[Clue, ...], listed: Iterable[str]) -> tuple[Clue, ...]:
    """Returns the bank, followed by those of the `listed` clues that it lacks."""
    texts = {clue.text for clue in bank}
    new = {clue_key(text): text for text in listed if text not in texts}
    for clue in bank if new else ():
        new.pop(clue_key(clue.text), None)
    return (*bank, *(Clue(text, "mime" if is_mime(text) else "words") for text in new.values()))


@functools.cache
def reference_clues() -> tuple[str, ...]:
    """Fixed clues against which each card's scores are standardised."""
    return tuple(clue.text for clue in _read(_SHARED / "reference.txt", "words"))


@functools.cache
def versatile_clues(language: str) -> frozenset[str]:
    """The clues of the built-in bank that suit many pictures."""
    return frozenset(clue.text for clue in _read(_path(_VERSATILE, language), "words"))


@functools.lru_cache(maxsize=50_000)
def clue_key(text: str) -> str:
    """A key shared by clues that differ only in case, punctuation, spacing or a first article."""
    if not is_mime(text):
        plain = _after_article(unicodedata.normalize("NFKC", text).casefold())
        if key := _UNSEEN.sub("", _NOT_LETTERS.sub(_if_a_symbol, plain)):
            return key
    return _UNSEEN.sub("", text)


def _after_article(text: str) -> str:
    """Drops a leading article: '...the end' gives 'end'. It stays if no word follows: 'a ?'."""
    if not (first_letter := _WORD_LETTER.search(text)):
        return text
    words = " ".join(text[first_letter.start() :].split())
    rest = without_article(words)
    return rest if rest != words and _WORD_LETTER.search(rest) else text


def _if_a_symbol(found: re.Match[str]) -> str:
    """Keeps the character, unless Unicode files it under punctuation, separators or controls."""
    return "" if unicodedata.category(found[0])[0] in "PZC" else found[0]


@functools.cache
def _built_in(language: str) -> tuple[Clue, ...]:
    files = _KINDS_BY_FILE.items()
    return _merged(clue for name, kind in files for clue in _read(_path(name, language), kind))


def _path(name: str, language: str) -> Path:
    return _SHARED / name if name == _MIMES else folder(bank_language(language)) / "clues" / name


def _merged(clues: Iterable[Clue]) -> tuple[Clue, ...]:
    """A repeated clue keeps its first place and spelling, and takes the last gloss."""
    bank: dict[str, Clue] = {}
    for clue in clues:
        first = bank.get(key := clue_key(clue.text), clue)
        # Songs are said only in one variant, and the user's clue must be sayable in all.
        kind = clue.kind if first.kind == "song" else first.kind
        bank[key] = Clue(first.text, kind, clue.gloss or first.gloss)
    return tuple(bank.values())


def _read(path: Path, kind: str) -> Iterator[Clue]:
    for count, (place, text, gloss) in enumerate(read_entries(path), 1):
        check_count(path, count, limits.MOST_CLUES, "clues")
        try:
            check_text(text, "clue")
            check_text(gloss, "gloss", may_be_empty=True)
        except HalfsaidError as error:
            raise HalfsaidError(
                Message("clues_file.wrong_clue", path=path, place=place, error=error)
            ) from None
        yield Clue(text, "mime" if is_mime(text) else kind, gloss)
