"""Fetches models from the Hugging Face hub, from the cache if it can, and explains any failure.

A *pinned* model has a fixed revision and known file sizes. For any other, the hub is asked for a
*listing* of its files. A *snapshot* is one revision's folder in the cache, and *settings* are the
small files that go with the weights.
"""

import contextlib
import fnmatch
import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from halfsaid.errors import HalfsaidError, system_cause
from halfsaid.languages.message import Message, Sentences, edited
from halfsaid.models.runtime import cache, downloads, hub_cache
from halfsaid.models.runtime.hub_cache import ModelFolder, size_of
from halfsaid.models.runtime.pinned import PINS
from halfsaid.progress import SILENT, Progress

WEIGHTS = ("model.safetensors", "pytorch_model.bin")
NO_ANSWER = Message("hub.cause.no_answer")
# The last pattern is for the small layers that some sentence encoders keep in their own folders.
_SETTINGS = ["*.json", "vocab.txt", "merges.txt", "*.model", "[0-9]_*/*"]
# A file name from the hub must match this, so that it stays inside its snapshot.
_PLAIN_PATH = re.compile(r"\w[\w.-]*(/\w[\w.-]*)*")

# Files that another program fetched, and that the hub could not be asked about in this run.
_unchecked: set[Path] = set()


class ModelUnavailable(HalfsaidError):
    """A model is neither on this machine nor to be had from the hub."""

    def __init__(self, repo: str, cause: str, remedy: str = "again") -> None:
        """`remedy` is a key under `hub.remedy`."""
        what = Message("hub.unavailable", repo=repo, cause=cause)
        super().__init__(Sentences(what, Message(f"hub.remedy.{remedy}", by_hand=by_hand(repo))))
        self.repo, self.cause, self.remedy = repo, cause, remedy

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.repo, self.cause, self.remedy)


class ModelRefused(ModelUnavailable):
    """The hub can be reached, and will not give this one."""


class _Listing(NamedTuple):
    revision: str
    names: list[str]


@contextlib.contextmanager
def loading(name: str) -> Iterator[None]:
    """Turn any error in loading a model into a plain message, since damaged files fail anywhere."""
    try:
        yield
    except HalfsaidError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:300] or type(error).__name__
        raise HalfsaidError(
            Message("model.cannot_load", name=name, cause=cause.rstrip("."))
        ) from error


def by_hand(repo: str) -> str:
    """How to bring a model to a machine with no network.

    A model's own folder in the cache holds only links to its weights, so a whole cache must travel.
    """
    revision = f" --revision {PINS[repo].revision}" if repo in PINS else ""
    return Message("hub.by_hand", repo=repo, revision=revision, folder=hub_cache.root())


def own_folder(name: str) -> Path | None:
    """The folder that a model's name stands for, if any. Absolute, so that a save can find it."""
    folder = Path(os.path.expanduser(name))  # noqa: PTH111  (Path's raises for an unknown user)
    return folder.resolve() if name and folder.is_dir() else None


def with_settings(key: str, folder: Path) -> str:
    """Add a folder's settings to a cache key, since they may change under the same weights."""
    files = sorted(file for pattern in _SETTINGS for file in folder.glob(pattern) if file.is_file())
    return cache.key_of(key, [cache.file_digest(file) for file in files])


def at_hand(repo: str, files: Sequence[str] = WEIGHTS) -> Path | None:
    """The first of `files` in the cache, if all that it needs is beside it. Uses no network."""
    if _is_pinned(repo, files):
        return _pinned_at_hand(repo, files)
    if not (found := _cached(repo, files)) or found in _unchecked:
        return found
    if not (listing := _remembered_listing(repo)):
        return None
    snapshot = ModelFolder(repo).snapshot(listing.revision)
    return found if all((snapshot / name).is_file() for name in _settings(listing)) else None


def fetch(repo: str, files: Sequence[str] = WEIGHTS, progress: Progress = SILENT) -> Path:
    """The first of `files` that the repository has, with its settings and tokenizer beside it."""
    if not (found := at_hand(repo, files)):
        try:
            found = _download(repo, files, progress)
        except HalfsaidError:
            raise
        except Exception as error:
            found = _cached(repo, files)
            if not found or _is_pinned(repo, files) or _remembered_listing(repo):
                raise _unavailable(repo, error) from None
            _unchecked.add(found)
    ModelFolder(repo).clear_needless_partials()
    return found


def folder_of(name: str, files: Sequence[str] = WEIGHTS, progress: Progress = SILENT) -> Path:
    """The user's own folder of that name, or else the one that `files` are fetched into."""
    return own_folder(name) or fetch(name, files, progress).parent


def bytes_fetched(repo: str) -> int:
    """How many of a pinned model's bytes are here, whichever run or program fetched them."""
    pin, folder = PINS[repo], ModelFolder(repo)
    if at_hand(repo):
        return pin.size
    whole = sum(size_of(folder.snapshot(pin.revision) / name) for name in pin.files)
    return min(whole + max(map(size_of, folder.partials()), default=0), pin.size)


def _is_pinned(repo: str, files: Sequence[str]) -> bool:
    return repo in PINS and not PINS[repo].files.keys().isdisjoint(files)


def _pinned_at_hand(repo: str, files: Sequence[str]) -> Path | None:
    pin, folder = PINS[repo], ModelFolder(repo)
    needed = _needed(_Listing(pin.revision, list(pin.files)), files)

    def is_whole(snapshot: Path) -> bool:
        return all(size_of(snapshot / name) == pin.files[name] for name in needed)

    if is_whole(snapshot := folder.snapshot(pin.revision)):
        return snapshot / needed[-1]
    # Another revision serves as well if, say, only its README differs.
    if (main := folder.main_revision()) and is_whole(snapshot := folder.snapshot(main)):
        weights = snapshot / WEIGHTS[0]
        if weights.is_file() and cache.file_digest(weights) == pin.weights:
            return snapshot / needed[-1]
    return None


def _cached(repo: str, files: Sequence[str]) -> Path | None:
    """The first of `files` in the main branch's snapshot, whether or not its settings are there."""
    folder = ModelFolder(repo)
    if not (revision := folder.main_revision()):
        return None
    return next(filter(Path.is_file, (folder.snapshot(revision) / name for name in files)), None)


def _settings(listing: _Listing) -> list[str]:
    return [n for n in listing.names if any(fnmatch.fnmatchcase(n, each) for each in _SETTINGS)]


def _needed(listing: _Listing, files: Sequence[str]) -> list[str]:
    """The settings, and last the first of `files` that is listed."""
    if not (wanted := next((name for name in files if name in listing.names), None)):
        raise FileNotFoundError(Message("hub.cause.no_file", files=list(files)))
    return [*(name for name in _settings(listing) if name != wanted), wanted]


def _download(repo: str, files: Sequence[str], progress: Progress) -> Path:
    downloads.check_on()
    folder, sizes = ModelFolder(repo), {}
    if _is_pinned(repo, files):
        sizes = PINS[repo].files
        listing = _Listing(PINS[repo].revision, list(sizes))
    else:
        # Weights that are here already are completed, and not replaced by newer ones.
        revision = folder.main_revision() if _cached(repo, files) else None
        listing = _ask_for_listing(repo, revision or "main")
    needed, snapshot = _needed(listing, files), folder.snapshot(listing.revision)

    def is_missing(name: str) -> bool:
        file = snapshot / name
        return not file.is_file() or (name in sizes and size_of(file) != sizes[name])

    downloads.download(repo, listing.revision, list(filter(is_missing, needed)), progress)
    # `hf cache prune` deletes a revision that no branch points to.
    if not (sizes and folder.main_revision()):
        with contextlib.suppress(HalfsaidError):
            folder.set_main_revision(listing.revision)
    return snapshot / needed[-1]


def _ask_for_listing(repo: str, revision: str) -> _Listing:
    from huggingface_hub import HfApi

    about = downloads.despite_hitches(
        lambda: HfApi().model_info(repo, revision=revision, timeout=downloads.REPLY_SECONDS)
    )
    if not (about.sha and about.sha.isalnum()):
        raise OSError(Message("hub.cause.not_the_hub"))
    names = [file.rfilename for file in about.siblings or ()]
    listing = _Listing(about.sha, list(filter(_PLAIN_PATH.fullmatch, names)))
    cache.keep({_listing_key(repo, about.sha): json.dumps(listing).encode()})
    return listing


def _listing_key(repo: str, revision: str | None) -> str:
    return cache.key_of("files", repo, revision)


def _remembered_listing(repo: str) -> _Listing | None:
    key = _listing_key(repo, ModelFolder(repo).main_revision())
    kept = cache.recall([key]).get(key)
    return _Listing(*json.loads(kept)) if kept else None


def _unavailable(repo: str, error: BaseException) -> ModelUnavailable:
    from huggingface_hub.errors import GatedRepoError

    status = downloads.status_of(error)
    if isinstance(error, downloads.TurnedOff):
        return ModelUnavailable(repo, Message("hub.cause.turned_off"), "turn_on")
    if isinstance(error, GatedRepoError):
        return ModelRefused(repo, Message("hub.cause.gated", status=status), "accept")
    if status == 401:
        cause = Message("hub.cause.login")
        return ModelRefused(repo, cause, "log_in")
    return (ModelRefused if status in (403, 404) else ModelUnavailable)(repo, _cause(error))


def _cause(error: BaseException) -> str:
    import httpx2
    from huggingface_hub.errors import OfflineModeIsEnabled

    if isinstance(error, OfflineModeIsEnabled):
        return Message("hub.cause.offline")
    if status := downloads.status_of(error):
        if status == 404:
            return Message("hub.cause.unknown")
        is_busy = status == 429 or status >= 500
        return Message("hub.cause.busy" if is_busy else "hub.cause.refused", status=status)
    if isinstance(error, httpx2.TimeoutException):
        return NO_ANSWER
    if isinstance(error, ValueError) and "proxy" in str(error):
        return Message("hub.cause.proxy")
    if isinstance(error, OSError):
        return edited(system_cause(error), lambda said: said.partition("\n")[0])
    said = re.sub(r"^\[\w+ -?\d+\] ", "", str(error)) or type(error).__name__
    return Message("hub.cause.connection", said=said)
