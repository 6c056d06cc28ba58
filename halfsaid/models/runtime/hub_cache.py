"""The Hugging Face hub's cache on this machine, in its client's layout, as others share it."""

import contextlib
import os
import re
from pathlib import Path

from halfsaid.errors import HalfsaidError
from halfsaid.home import write_atomically
from halfsaid.languages.message import Message

_UNFINISHED = ".incomplete"
_MODEL_NAME = re.compile(r"(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}", re.ASCII)


def root() -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE)


class ModelFolder:
    """One model's folder in the cache.

    A file's content is a *blob*, named by its ETag. A revision's *snapshot* links to its blobs.
    """

    def __init__(self, repo: str) -> None:
        if not _MODEL_NAME.fullmatch(repo):
            raise HalfsaidError(Message("model.bad_name", repo=repr(repo)))
        self._path = root() / f"models--{repo.replace('/', '--')}"

    def snapshot(self, revision: str) -> Path:
        return self._path / "snapshots" / revision

    def main_revision(self) -> str | None:
        """Where the main branch stood when it was last fetched."""
        try:
            return (self._path / "refs" / "main").read_text("utf-8").strip()
        except (OSError, ValueError):
            return None

    def set_main_revision(self, revision: str) -> None:
        write_atomically(self._path / "refs" / "main", revision)

    def blob(self, etag: str) -> Path:
        return self._path / "blobs" / etag

    def partial(self, etag: str) -> Path:
        """Where a blob grows, from one run to the next."""
        return self.blob(etag + _UNFINISHED)

    def partials(self, etag: str = "") -> list[Path]:
        """The unfinished blobs, including those that the hub's client left under other names."""
        return list((self._path / "blobs").glob(f"{etag}*{_UNFINISHED}"))

    def lock(self, etag: str) -> Path:
        return root() / ".locks" / self._path.name / f"{etag}.lock"

    def link(self, etag: str, file: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.unlink(missing_ok=True)
        try:
            file.symlink_to(os.path.relpath(self.blob(etag), file.parent))
        except OSError:
            # Windows lets few users make links.
            self.blob(etag).replace(file)

    def clear_needless_partials(self) -> None:
        for partial in self.partials():
            with contextlib.suppress(OSError):
                if self.blob(partial.name.partition(".")[0]).is_file():
                    partial.unlink()

    def size(self) -> int:
        """The bytes that the model takes. A blob may be a link, to a file that models share."""
        return sum(map(size_of, {file.resolve() for file in self._path.rglob("*")}))


def size_of(file: Path) -> int:
    """A file's size, or 0 if it is not there. A download may move it at any moment."""
    try:
        return file.stat().st_size if file.is_file() else 0
    except OSError:
        return 0
