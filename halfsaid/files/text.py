"""A user's text file, in whatever encoding their machine saved it."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from halfsaid.errors import HalfsaidError, trying_to
from halfsaid.files import limits

# The encodings that chardet may name, each with how likely it is beforehand. With equal odds it
# takes `déjà vu` in cp1252 for Cyrillic, and none of its options mends that.
_ODDS = {
    **dict.fromkeys(("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"), 8),
    **dict.fromkeys(("utf-32", "utf-32-le", "utf-32-be", "cp1252"), 8),
    **dict.fromkeys(("cp1250", "cp1254"), 4),
    **dict.fromkeys(("cp1251", "koi8-r", "cp1253", "cp1255", "cp1256"), 1),
    **dict.fromkeys(("cp932", "gb18030", "cp949", "big5hkscs"), 1),
}
_PACKAGE = Path(__file__).parents[1]
# These would drive a terminal, or reverse a line.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def read_bytes(path: Path) -> bytes:
    with trying_to(f"read {path}"):
        if path.is_dir():
            raise HalfsaidError(f"{path} is a folder, not a file.")
        with path.open("rb") as file:
            content = file.read(limits.MOST_TEXT_BYTES + 1)
    limits.check_bytes(path, len(content), limits.MOST_TEXT_BYTES)
    return content


def decode(content: bytes, path: Path) -> str:
    """With `\\n` line ends, and no byte-order marks even where files were joined."""
    lines = max(content.count(b"\n"), content.count(b"\r"))
    limits.check_count(path, lines, limits.MOST_LINES, "lines")
    try:
        # Our own files are UTF-8, and start-up should not wait for chardet.
        text = content.decode("utf-8" if path.is_relative_to(_PACKAGE) else _encoding_of(content))
    except UnicodeError:
        text = None
    if text is None or "\0" in text:
        raise HalfsaidError(f"{path} is not text in a known encoding. Save it as UTF-8.")
    # DOS programs end a file with Ctrl-Z.
    return text.removesuffix("\x1a").replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def _encoding_of(content: bytes) -> str:
    import chardet

    guesses = chardet.detect_all(
        content,
        ignore_threshold=True,
        max_bytes=len(content) + 1,
        compat_names=False,
        include_encodings=_ODDS,
    )
    best = max(
        guesses, key=lambda guess: guess["confidence"] * _ODDS.get(str(guess["encoding"]), 1)
    )
    # It names none for text that starts as a picture or a program does: "BMX", "MZ".
    return best["encoding"] or "utf-8"


def lines_of(text: str) -> Iterator[str]:
    """One at a time, with their ends, and split at nothing but `\\n`."""
    return (line[0] for line in re.finditer(r".*\n|.+", text))


def tidy(text: str) -> str:
    """With accents composed, and no outer spaces or the no-break ones of pasted text."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").strip()


def printable(text: str) -> str:
    """With whatever would drive a terminal spelt out, as in `\\x1b`."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.expandtabs().split("\n")))
