"""Fetching models from the Hugging Face hub: cache first, and with the cause when it fails."""

import contextlib
import io
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from halfsaid.errors import HalfsaidError
from halfsaid.models.runtime import cache
from halfsaid.progress import SILENT, Progress

WEIGHTS = ("model.safetensors", "pytorch_model.bin")
# With the small layers that some sentence encoders keep in folders of their own.
_SETTINGS = ["*.json", "vocab.txt", "merges.txt", "*.model", "[0-9]_*/*"]
_PROBE_SECONDS = 5


class ModelUnavailable(HalfsaidError):
    """A model is neither on this machine nor to be had from the hub."""

    def __init__(self, repo: str, cause: str) -> None:
        super().__init__(f"Cannot get the model {repo}: {cause}. Try again, or {by_hand(repo)}")
        self.repo, self.cause = repo, cause

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.repo, self.cause)


@contextlib.contextmanager
def loading(name: str) -> Iterator[None]:
    """Damaged files fail anywhere in torch, transformers or open_clip."""
    try:
        yield
    except HalfsaidError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:300] or type(error).__name__
        raise HalfsaidError(f"Cannot load the model {name}: {cause.rstrip('.')}.") from error


def hub_cache() -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE)


def by_hand(repo: str) -> str:
    """How to bring a model to a machine with no network.

    A model's own folder in the cache holds only links to its weights, so a whole cache must travel.
    """
    return (
        f"run `hf download {repo} --cache-dir carried` on a machine that can reach the hub, and "
        f"copy everything in `carried` into {hub_cache()}."
    )


def own_folder(name: str) -> Path | None:
    """The folder that a model's name stands for, if any. Absolute, so that a save can find it."""
    folder = Path(os.path.expanduser(name))  # noqa: PTH111  (Path's raises for an unknown user)
    return folder.resolve() if name and folder.is_dir() else None


def key_in(folder: Path | None, key: str) -> str:
    """A user may change the tokenizer or pooling in a folder of their own, and keep the weights."""
    if folder is None:
        return key
    files = sorted(file for pattern in _SETTINGS for file in folder.glob(pattern) if file.is_file())
    return cache.key_of(key, [cache.file_digest(file) for file in files])


def at_hand(repo: str, files: Sequence[str] = WEIGHTS) -> Path | None:
    """The first of `files` that is in the hub's cache. Never touches the network."""
    from huggingface_hub import try_to_load_from_cache

    for name in files:
        try:
            found = try_to_load_from_cache(repo, name)
        except ValueError:
            raise HalfsaidError(f"{repo!r} is neither a folder nor a model's name.") from None
        if isinstance(found, str):
            return Path(found)
    return None


def fetch(repo: str, files: Sequence[str] = WEIGHTS, progress: Progress = SILENT) -> Path:
    """The first of `files` that the repository has, with its settings and tokenizer beside it."""
    found = at_hand(repo, files)
    if found and any(found.parent.glob("*.json")):
        return found
    # Only now, since they take a tenth of a second to import.
    from huggingface_hub import hf_hub_download, snapshot_download

    try:
        name = _first_offered(repo, files)
        # The weights come last, so that having them means having everything.
        snapshot_download(repo, allow_patterns=_SETTINGS, tqdm_class=_bar("", SILENT))
        return Path(hf_hub_download(repo, name, tqdm_class=_bar(f"Downloading {repo}", progress)))
    except Exception as error:
        if found:
            return found
        raise ModelUnavailable(repo, _cause(error)) from None


def folder_of(name: str, files: Sequence[str] = WEIGHTS, progress: Progress = SILENT) -> Path:
    """The user's own folder of that name, or else the one that `files` are fetched into."""
    return own_folder(name) or fetch(name, files, progress).parent


def _first_offered(repo: str, files: Sequence[str]) -> str:
    """Asked directly, since a download would retry for minutes and then hide the cause."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import EntryNotFoundError

    for name in files:
        try:
            get_hf_file_metadata(hf_hub_url(repo, name), timeout=_PROBE_SECONDS)
        except EntryNotFoundError:
            continue
        return name
    raise FileNotFoundError(f"it has no {' or '.join(files)}")


def _cause(error: BaseException) -> str:
    from huggingface_hub.errors import OfflineModeIsEnabled

    if isinstance(error, OfflineModeIsEnabled):
        return "HF_HUB_OFFLINE is set"
    if status := getattr(getattr(error, "response", None), "status_code", None):
        said = "has no such model" if status in (401, 404) else "refused it"
        return f"the hub {said} (HTTP {status})"
    if error.__cause__ and isinstance(error, FileNotFoundError):
        return _cause(error.__cause__)
    if isinstance(error, ValueError) and "proxy" in str(error):
        return "the proxy in ALL_PROXY or HTTPS_PROXY is not an http, https or socks5 address"
    if isinstance(error, OSError):
        return error.strerror or str(error).partition("\n")[0]
    return f"the connection to the hub failed ({str(error) or type(error).__name__})"


def _bar(task: str, progress: Progress) -> Any:
    from tqdm import tqdm  # type: ignore[import-untyped]

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **options | {"file": io.StringIO(), "disable": False})

        def display(self, *_: Any, **__: Any) -> None:
            progress.step(task, int(self.n), int(self.total or 0))

    return Bar
