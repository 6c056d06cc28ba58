"""The files that cameras and photo libraries put beside pictures."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from halfsaid.cards.reading.file_kinds import SPREADSHEET_SUFFIXES

_SIDECARS = frozenset({".json", ".xmp", ".aae", ".thm", ".dop", ".pp3"})
_CLIPS = frozenset({".mov", ".mp4", ".m4v", ".mp", ".mv", ".3gp", ".avi", ".mts"})
# Google Takeout cuts "supplemental-metadata" short in a long name, and numbers namesakes last.
_TAKEOUT = re.compile(r"(.+?)(\.\w{3,4})(?:\.|\.s[a-z-]*)?(\(\d+\))?\.json")


def companions_among(unread: Sequence[Path], pictures: Iterable[Path]) -> list[Path]:
    """Sidecars, clips, and what else is named after a picture, such as its raw file."""
    stems = {path.stem for path in pictures} if unread else set()
    return [
        path
        for path in unread
        if path.suffix.lower() in _SIDECARS | _CLIPS
        or (path.stem in stems and path.suffix.lower() not in SPREADSHEET_SUFFIXES)
    ]


def named_by_sidecars(unread: Iterable[Path]) -> set[str]:
    """The names of the pictures that have a sidecar of Google Takeout's."""
    matches = filter(None, (_TAKEOUT.fullmatch(path.name) for path in unread))
    return {f"{found[1]}{found[3] or ''}{found[2]}" for found in matches}
