"""Where saves and caches live, and how files are written there."""

import contextlib
import os
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import platformdirs

from halfsaid.errors import HalfsaidError, system_cause
from halfsaid.languages.message import Message


def data_dir() -> Path:
    """The folder for what could not be made again, such as saved games and what bots learned."""
    home = os.environ.get("HALFSAID_HOME")
    return Path(home, "data") if home else platformdirs.user_data_path("halfsaid", False)


def cache_dir() -> Path:
    """The folder for embeddings and the like, which is safe to delete."""
    home = os.environ.get("HALFSAID_HOME")
    return Path(home, "cache") if home else platformdirs.user_cache_path("halfsaid", False)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Opens a draft file to write, which takes the place of `path` once the block succeeds.

    A reader sees the old file or the new one, whatever happens on the way.
    """
    # A link is followed, not replaced.
    real = Path(os.path.realpath(path))
    draft = real.parent / f".{uuid.uuid4().hex}.part"
    try:
        if path.exists() and not (path.is_file() or path.is_dir()):
            # A pipe or a device, such as /dev/stdout, must be written to and not replaced.
            with path.open("wb") as file:
                yield file
            return
        real.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(real)
    except OSError as error:
        raise HalfsaidError(
            Message("file.cannot_write", path=path, cause=system_cause(error))
        ) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write_atomically(path: Path, content: bytes | str) -> None:
    with replacing(path) as file:
        file.write(content.encode(errors="replace") if isinstance(content, str) else content)
