"""Downloads files from the Hugging Face hub into its client's cache, and resumes after a cut.

In that cache a file's content is a *blob*, named by its ETag, and a revision's *snapshot* is a
folder of links to blobs. A *partial* is a blob that is not yet whole.
"""

import contextlib
import hashlib
import re
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from halfsaid.errors import HalfsaidError, refused_as
from halfsaid.home import data_dir, write_atomically
from halfsaid.languages.message import Message
from halfsaid.models.runtime.hub_cache import ModelFolder, size_of
from halfsaid.models.runtime.pinned import PINS
from halfsaid.progress import Progress

REPLY_SECONDS = 10
# These are the seconds to wait before each new try, after a hitch in which nothing more came.
_PAUSES = (0.2, 1.0)
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
_REPORT_SECONDS = 0.2

_Result = TypeVar("_Result")


class TurnedOff(Exception):
    """The user wants no downloads."""


class _Remote(NamedTuple):
    url: str
    etag: str
    size: int


def _off_switch() -> Path:
    return data_dir() / "no-downloads"


def are_off() -> bool:
    return _off_switch().exists()


def turn(*, on: bool) -> None:
    """Turn downloads on or off for all later commands. One that is under way obeys too."""
    if not on:
        write_atomically(_off_switch(), "")
    elif are_off():
        with refused_as("file.cannot_delete", path=_off_switch()):
            _off_switch().unlink(missing_ok=True)


def check_on() -> None:
    if are_off():
        raise TurnedOff


def size_in_words(size: int) -> str:
    if size >= 10**9:
        return Message("size.gigabytes", size=size / 10**9)
    if size >= 10**6:
        return Message("size.megabytes", size=round(size / 10**6))
    return Message("size.kilobytes", size=round(size / 10**3))


def model_in_words(repo: str) -> str:
    return Message(f"model.called.{PINS[repo].called}") if repo in PINS else repo


def status_of(error: BaseException) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def download(repo: str, revision: str, names: Sequence[str], progress: Progress) -> None:
    """Fetch the named files into the revision's snapshot, in the order given."""
    folder = ModelFolder(repo)
    remotes = [_look_up(repo, revision, name) for name in names]
    done, total = 0, sum(remote.size for remote in remotes)
    task = Message("model.downloading", model=model_in_words(repo), size=size_in_words(total))

    def report(more: int) -> None:
        check_on()
        # The last step ends the task, so it waits until the files can be used.
        progress.step(task, min(done + more, total - 1), total)

    for name, remote in zip(names, remotes, strict=True):
        with _sole_writer(folder, remote, report):
            file = folder.snapshot(revision) / name
            if not (file.is_file() and size_of(file) == remote.size):
                _make_blob(folder, remote, report)
                folder.link(remote.etag, file)
        done += remote.size
    if total:
        progress.step(task, total, total)


def despite_hitches(attempt: Callable[[], _Result], gained: Callable[[], int] = int) -> _Result:
    """Try again after a cut or a busy hub: briefly, or for as long as `gained` grows."""
    import httpx2

    cuts = (httpx2.RemoteProtocolError, httpx2.ReadError, EOFError)
    pauses, most = list(_PAUSES), gained()
    while True:
        try:
            return attempt()
        except Exception as error:
            if isinstance(error, (*cuts, httpx2.ReadTimeout)) and gained() > most:
                pauses, most = list(_PAUSES), gained()
            elif pauses and (isinstance(error, cuts) or status_of(error) in _PASSING_STATUSES):
                time.sleep(pauses.pop(0))
            else:
                raise


def _look_up(repo: str, revision: str, name: str) -> _Remote:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    url = hf_hub_url(repo, name, revision=revision)
    about = despite_hitches(lambda: get_hf_file_metadata(url, timeout=REPLY_SECONDS))
    etag, size = about.etag, about.size
    # The ETag becomes a file's name. A hotel's login page has none.
    if size is None or not (etag and re.fullmatch(r"[\w-]+", etag)):
        raise OSError(Message("hub.cause.not_the_hub"))
    return _Remote(url, etag, size)


@contextlib.contextmanager
def _sole_writer(
    folder: ModelFolder, remote: _Remote, report: Callable[[int], None]
) -> Iterator[None]:
    """Hold the file's lock. While another thread or program has it, show how far that has got."""
    import filelock

    with contextlib.ExitStack() as stack:
        while True:
            try:
                stack.enter_context(filelock.FileLock(folder.lock(remote.etag), _REPORT_SECONDS))
                break
            except filelock.Timeout:
                report(max(map(size_of, folder.partials(remote.etag)), default=0))
        yield


def _make_blob(folder: ModelFolder, remote: _Remote, report: Callable[[int], None]) -> None:
    blob, partial = folder.blob(remote.etag), folder.partial(remote.etag)
    if blob.is_file() and size_of(blob) == remote.size:
        return
    blob.parent.mkdir(parents=True, exist_ok=True)
    if begun := sorted(folder.partials(remote.etag), key=size_of):
        for shorter in begun[:-1]:
            shorter.unlink()
        begun[-1].replace(partial)
    # What an earlier run left may be damaged, and then it takes a second go.
    for _ in range(2 if begun else 1):
        partial.touch()
        despite_hitches(lambda: _append(remote, partial, report), lambda: size_of(partial))
        if _is_sound(partial, remote):
            partial.replace(blob)
            return
        partial.unlink()
    raise HalfsaidError(Message("model.came_damaged", url=remote.url))


def _append(remote: _Remote, partial: Path, report: Callable[[int], None]) -> None:
    from huggingface_hub import constants, get_session
    from huggingface_hub.utils import (  # type: ignore[attr-defined]
        build_hf_headers,
        hf_raise_for_status,
    )

    if (start := size_of(partial)) >= remote.size:
        return
    report(start)
    headers = build_hf_headers() | {"Accept-Encoding": "identity"}
    if start:
        headers["Range"] = f"bytes={start}-"
    timeout = constants.HF_HUB_DOWNLOAD_TIMEOUT
    with get_session().stream("GET", remote.url, headers=headers, timeout=timeout) as reply:
        hf_raise_for_status(reply)
        # A mirror may ignore the range, and send it all.
        with partial.open("ab" if reply.status_code == 206 else "wb") as file:
            reported = time.monotonic()
            for chunk in reply.iter_bytes():
                file.write(chunk)
                if time.monotonic() - reported > _REPORT_SECONDS:
                    file.flush()
                    report(file.tell())
                    reported = time.monotonic()
    if size_of(partial) < remote.size:
        raise EOFError(Message("hub.cause.cut_short"))


def _is_sound(file: Path, remote: _Remote) -> bool:
    if size_of(file) != remote.size:
        return False
    # Only a large file's ETag is its SHA-256.
    if not re.fullmatch("[0-9a-f]{64}", remote.etag):
        return True
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() == remote.etag
