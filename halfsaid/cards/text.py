"""A user's text file, in whatever encoding their machine saved it."""

import codecs
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from halfsaid.cards import limits
from halfsaid.errors import HalfsaidError

# UTF-32's mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_SAMPLE = 65_536
_WESTERN = ("cp1252", "mac_roman", "cp850")
_OTHER_SCRIPTS = ("cp1251", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "gbk", "cp949", "cp950")
_LEAST_COHERENCE = 0.3
_RARE = re.compile("[^\x00-\x7fÀ-ÿŒœŠšŽž‘’“”„«»–—…€£¥°¡¿•·™©®µ²³¼½¾§±´\xa0]")
_SIGN_IN_WORD = re.compile("[A-Za-zà-ÿšž][^\x00-\x7fÀ-ÿŒœŠšŽž’´·–—…\xa0](?=[a-z])")
_CAPITAL_IN_WORD = re.compile("[a-z][À-ÖØ-ÞŒŠŽ]")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise HalfsaidError(f"{path} is a folder, not a file.")
        with path.open("rb") as file:
            content = file.read(limits.MOST_TEXT_BYTES + 1)
    except OSError as error:
        raise HalfsaidError(f"Cannot read {path}: {error.strerror or error}.") from None
    if len(content) > limits.MOST_TEXT_BYTES:
        most = limits.MOST_TEXT_BYTES // limits.MEGABYTE
        raise HalfsaidError(f"{path} is larger than the limit of {most} MB.")
    return content


def decode(content: bytes, path: Path) -> str:
    """With `\\n` line ends, and no byte-order marks even where files were joined."""
    if max(content.count(b"\n"), content.count(b"\r")) > limits.MOST_LINES:
        raise HalfsaidError(f"{path} has more than the limit of {limits.MOST_LINES:,} lines.")
    try:
        text = _decode(content)
    except UnicodeError:
        text = None
    if text is None or "\0" in text:
        raise HalfsaidError(f"{path} is not text in a known encoding. Save it as UTF-8.")
    # DOS programs end a file with Ctrl-Z.
    return text.removesuffix("\x1a").replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def lines_of(text: str) -> Iterator[str]:
    """One at a time, with their ends, and split at nothing but `\\n`."""
    return (line[0] for line in re.finditer(r".*\n|.+", text))


def tidy(text: str) -> str:
    """With accents composed, and no outer spaces or the no-break ones of pasted text."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").strip()


def printable(text: str) -> str:
    """With whatever would drive a terminal spelt out, as in `\\x1b`."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def _decode(content: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return content.decode(encoding)
    sample = content[:_SAMPLE]
    if b"\0" in sample:
        even, odd = sample[::2].count(0), sample[1::2].count(0)
        if max(even, odd) < len(sample) / 8:
            return None
        return content.decode("utf-16-be" if even > odd else "utf-16-le")
    try:
        return content.decode("utf-8")
    except UnicodeDecodeError:
        return _decode_legacy(content)


def _decode_legacy(content: bytes) -> str | None:
    lines = content.splitlines(keepends=True)
    foreign = [line for line in lines if not line.isascii()]
    legacy = [line for line in foreign if not _is_utf8(line)]
    sample = b"".join(legacy)[:_SAMPLE]
    runs = re.findall(rb"[\x80-\xff]+", sample)
    # Accents stand alone among plain letters; other scripts fill whole words.
    if sum(len(run) for run in runs if len(run) > 3) > sum(map(len, runs)) / 2:
        from charset_normalizer import from_bytes

        guess = from_bytes(sample, cp_isolation=list(_OTHER_SCRIPTS)).best()
        # Unless it reads like a language, a guess is as likely to be another script.
        is_sure = guess is not None and guess.coherence >= _LEAST_COHERENCE
        return content.decode(guess.encoding) if guess and is_sure else None
    encoding = min(_WESTERN, key=lambda name: _oddness(sample.decode(name, "replace")))
    if len(_SIGN_IN_WORD.findall(sample.decode(encoding, "replace"))) > max(1, len(runs) // 10):
        # Central European, most likely, whose encodings cannot be told apart.
        return None
    if len(legacy) > len(foreign) / 2:
        return content.decode(encoding)
    # A UTF-8 file to which another program has added lines.
    return "".join(line.decode("utf-8" if _is_utf8(line) else encoding) for line in lines)


def _is_utf8(line: bytes) -> bool:
    try:
        line.decode("utf-8")
    except UnicodeDecodeError:
        return False
    return True


def _oddness(text: str) -> int:
    """How much of a text is unlike Western European writing."""
    return sum(len(odd.findall(text)) for odd in (_RARE, _SIGN_IN_WORD, _CAPITAL_IN_WORD))
