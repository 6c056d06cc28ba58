"""Changes several files of a folder at once, so that the outputs of two runs are never mixed.

The new files are written to `new/` in a hidden draft folder. Then the files that they replace move
to the draft's `old/`, the new ones move into place, and the draft is deleted.
"""

import contextlib
import shutil
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path

from halfsaid.errors import HalfsaidError, refused_as

_DRAFT = ".draft-"
# A draft takes this name once it is whole, and keeps it until its files are in their places.
_READY = ".draft.ready"


@contextlib.contextmanager
def changing(folder: Path, outdated: Iterable[str] = ()) -> Iterator[Path]:
    """Gives an empty folder. What is written there goes into `folder` at the end, or none of it.

    The files named in `outdated` are removed with the same change.
    """
    finish_change(folder)
    draft = folder / f"{_DRAFT}{uuid.uuid4().hex}"
    try:
        with refused_as("file.cannot_write_in", folder=folder):
            for abandoned in folder.glob(f"{_DRAFT}*"):
                shutil.rmtree(abandoned, ignore_errors=True)
            (draft / "old").mkdir(parents=True)
            (draft / "new").mkdir()
            yield draft / "new"
            # Another command that starts here deletes our draft, taking it for an abandoned one.
            if not (draft / "old").exists():
                raise HalfsaidError(f"Another command has written in {folder} meanwhile.")
            _put_in_place(draft, folder, outdated)
    except HalfsaidError as error:
        # The user knows each file by the place that it was meant for.
        error.args = (str(error).replace(str(draft / "new"), str(folder)),)
        raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def finish_change(folder: Path) -> None:
    """Completes a change whose writer was killed while moving files. Call it before reading."""
    if (ready := folder / _READY).is_dir():
        with refused_as("file.cannot_write_in", folder=folder):
            for name in _files_in(ready / "new"):
                _move(ready / "new" / name, _place(folder, name))
            shutil.rmtree(ready)


def _put_in_place(draft: Path, folder: Path, outdated: Iterable[str]) -> None:
    """Every old file leaves before a new one comes, and all are put back if one cannot move."""
    ready = folder / _READY
    written = _files_in(draft / "new")
    places = {name: _place(folder, name) for name in (*outdated, *written)}
    moves = [(place, ready / "old" / name) for name, place in places.items() if place.exists()]
    moves += [(ready / "new" / name, places[name]) for name in written]
    begun = []
    try:
        draft.rename(ready)
        for source, target in moves:
            begun.append((source, target))
            _move(source, target)
    except BaseException:
        for source, target in reversed(begun):
            if not source.exists():
                _move(target, source)
        shutil.rmtree(ready, ignore_errors=True)
        raise
    shutil.rmtree(ready, ignore_errors=True)


def _files_in(folder: Path) -> list[str]:
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, target)


def _place(folder: Path, name: str) -> Path:
    """The real path to write for this name, so that a link is followed and not replaced."""
    place = (folder / name).resolve()
    if place.exists() and not place.is_file():
        raise HalfsaidError(f"Cannot write {folder / name}: something other than a file is there.")
    return place
