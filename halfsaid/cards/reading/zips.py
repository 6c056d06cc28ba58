"""A zipped deck, unpacked once into the cache."""

import contextlib
import re
import shutil
import tempfile
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from halfsaid.cards import limits
from halfsaid.cards.reading.file_kinds import check_few_enough, digest_of, is_clutter, is_read
from halfsaid.errors import HalfsaidError, system_cause
from halfsaid.files.limits import check_bytes, check_count
from halfsaid.home import cache_dir
from halfsaid.languages.message import Message

_Entries = dict[PurePosixPath, zipfile.ZipInfo]

_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
_LONGEST_END = 66_000
# The mark of each closing record, plain and Zip64, and where its count of entries stands.
_COUNTS = ((b"PK\x05\x06", 10, 2), (b"PK\x06\x06", 32, 8))
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError)


def unpacked_at(path: Path) -> Path:
    return cache_dir() / "decks" / digest_of(path, limits.MOST_ZIP_BYTES)[:24]


def unpack(path: Path) -> Path:
    """The folder that holds the zip's pictures and notes. Nothing else in it is unpacked."""
    folder = unpacked_at(path)
    try:
        _check_index(path)
        with zipfile.ZipFile(path) as archive:
            entries = _wanted(archive, path)
            if not _is_whole(folder, entries):
                _extract(archive, entries, folder)
    except _DAMAGE as error:
        raise HalfsaidError(Message("zip.damaged", path=path, detail=error)) from None
    except OSError as error:
        cause = system_cause(error)
        raise HalfsaidError(
            Message("zip.cannot_unpack", path=path, folder=folder.parent, cause=cause)
        ) from None
    return folder


def left_packed(path: Path) -> list[Path]:
    """The files that `unpack` has passed over, clutter aside."""
    with zipfile.ZipFile(path) as archive:
        names = [PurePosixPath(_name(entry)) for entry in archive.infolist() if not entry.is_dir()]
    return [path / n for n in names if not (any(map(is_clutter, n.parts)) or is_read(n))]


def _check_index(path: Path) -> None:
    """zipfile reads a whole index into memory, so the count at the zip's end is checked first."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _LONGEST_END))
        end = file.read()
    for mark, start, size in _COUNTS:
        if (place := end.rfind(mark)) >= 0:
            count = int.from_bytes(end[place + start : place + start + size], "little")
            # All ones means that the count is in the Zip64 record.
            if count != 0xFFFF:
                check_count(path, count, limits.MOST_ZIP_ENTRIES, "files")
                return


def _wanted(archive: zipfile.ZipFile, path: Path) -> _Entries:
    check_count(path, len(archive.infolist()), limits.MOST_ZIP_ENTRIES, "files")
    entries: _Entries = {}
    for entry in archive.infolist():
        name = PurePosixPath(_name(entry))
        if name.is_absolute() or ".." in name.parts or re.match("[A-Za-z]:", str(name)):
            raise HalfsaidError(Message("zip.outside", path=path, name=repr(str(name))))
        if entry.filename.endswith("/") or any(map(is_clutter, name.parts)) or not is_read(name):
            continue
        if entry.flag_bits & _ENCRYPTED:
            raise HalfsaidError(Message("zip.password", path=path))
        # zipfile cannot bound the memory that the other methods take.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise HalfsaidError(Message("zip.rare", path=path))
        check_bytes(path / name, entry.file_size, limits.MOST_PICTURE_BYTES)
        if entries.setdefault(name, entry) is not entry:
            raise HalfsaidError(Message("zip.twice", path=path, name=repr(str(name))))
    # zipfile never gives more than an entry's stated size.
    size = sum(entry.file_size for entry in entries.values())
    check_bytes(path, size, limits.MOST_ZIP_BYTES, unpacked=True)
    check_few_enough(path, entries)
    return entries


def _name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME:
        # macOS writes UTF-8 names without saying so.
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    return name.replace("\\", "/")


def _is_whole(folder: Path, entries: _Entries) -> bool:
    return folder.is_dir() and all(
        (folder / name).is_file() and (folder / name).stat().st_size == entry.file_size
        for name, entry in entries.items()
    )


def _extract(archive: zipfile.ZipFile, entries: _Entries, folder: Path) -> None:
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if _is_whole(folder, entries):
            return
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".part") as scratch:
            draft = Path(scratch, "deck")
            draft.mkdir()
            for name, entry in entries.items():
                target = draft / name
                # On Windows, a part such as 'C:x' starts the path afresh.
                if not target.is_relative_to(draft):
                    raise zipfile.BadZipFile(f"{str(name)!r} points outside it")
                target.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(entry) as packed, target.open("xb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
            shutil.rmtree(folder, ignore_errors=True)
            draft.rename(folder)
