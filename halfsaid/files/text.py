"""Reads a user's text file in whatever encoding it was saved, and makes text safe to print."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from halfsaid.engine.text_checks import CONTROL_CHARACTER
from halfsaid.errors import HalfsaidError, refused_as
from halfsaid.files import limits
from halfsaid.files.code_pages import code_pages
from halfsaid.languages.message import Message, edited
from halfsaid.progress import notice_once

_UNICODE = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "utf-32-le",
    "utf-32-be",
)
_PACKAGE = Path(__file__).parents[1]
# These would drive a terminal, or reverse a line.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def read_bytes(path: Path) -> bytes:
    with refused_as("file.cannot_read", path=path):
        if path.is_dir():
            raise HalfsaidError(Message("file.is_folder", path=path))
        with path.open("rb") as file:
            content = file.read(limits.MOST_TEXT_BYTES + 1)
    limits.check_bytes(path, len(content), limits.MOST_TEXT_BYTES)
    return content


def decode(content: bytes, path: Path) -> str:
    """Decodes a file's bytes, with uniform line ends and no byte-order marks anywhere in it."""
    lines = max(content.count(b"\n"), content.count(b"\r"))
    limits.check_count(path, lines, limits.MOST_LINES, "lines")
    encoding = _encoding_of(content, path)
    try:
        text = content.decode(encoding)
    except UnicodeError:
        text = None
    if text is None or "\0" in text:
        raise HalfsaidError(Message("file.not_text", path=path))
    if doubt := _doubt(encoding, text, path):
        notice_once(doubt)
    # DOS programs end a file with Ctrl-Z.
    return text.removesuffix("\x1a").replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def doubt_about_encoding(path: Path) -> str | None:
    """Returns the warning about a guessed encoding that reading this file would give, if any.

    Reading sends it to standard error, which some users do not see.
    """
    content = read_bytes(path)
    encoding = _encoding_of(content, path)
    return _doubt(encoding, content.decode(encoding, "replace"), path)


def _encoding_of(content: bytes, path: Path) -> str:
    # Our own files are UTF-8, and start-up should not wait for chardet.
    if path.is_relative_to(_PACKAGE):
        return "utf-8"
    import chardet

    # Only the locale's code pages (encodings older than Unicode) are offered. Given them all,
    # chardet takes a short `déjà vu` in cp1252 for Cyrillic.
    guess = chardet.detect(
        content,
        max_bytes=len(content) + 1,
        compat_names=False,
        include_encodings=(*_UNICODE, *code_pages()),
        no_match_encoding=None,
    )
    # chardet names no encoding for text that starts as a picture or a program does: "BMX", "MZ".
    return guess["encoding"] or "utf-8"


def _doubt(encoding: str, text: str, path: Path) -> str | None:
    if encoding in _UNICODE or text.isascii():
        return None
    words = (word[0] for word in re.finditer(r'[^ \t\r\n,;"|]+', text))
    word = next(word for word in words if not word.isascii())
    name = encoding.replace("-", " ").title() if "mac" in encoding else f"Windows {encoding}"
    return printable(
        Message("file.guessed_encoding", path=path, encoding=name, word=repr(word)[:60])
    )


def lines_of(text: str) -> Iterator[str]:
    """Yields the lines one at a time, with their ends. Only a line feed ends a line."""
    return (line[0] for line in re.finditer(r".*\n|.+", text))


def tidy(text: str) -> str:
    """Composes accents, makes the no-break spaces of pasted text plain, and strips the ends."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").strip()


def printable(text: str) -> str:
    """Replaces each character that would drive a terminal with its Python escape."""
    return edited(text, lambda plain: UNPRINTABLE.sub(_spelt_out, plain))


def without_controls(text: str) -> str:
    """Like `printable`, but for a file: it keeps all that a clue may hold, line breaks too."""
    return CONTROL_CHARACTER.sub(_spelt_out, text)


def _spelt_out(found: re.Match[str]) -> str:
    return ascii(found[0])[1:-1]


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.expandtabs().split("\n")))
