"""Strips the folders from paths in what a user may share, since folders can reveal their name."""

import re
from typing import TypeVar, cast

_Data = TypeVar("_Data")
# Matches the folders of an absolute path that begins the text or follows a space or "(", as in
# "CLIP (/models/mine)". It does not match an address such as http://host/v1.
_FOLDERS = re.compile(r"(?<![^\s(])(?:[A-Za-z]:|~[^\s\\/]*)?[\\/](?:.*[\\/](?=[^\\/)]))?")


def without_folders(data: _Data) -> _Data:
    """Cuts a path in a text down to its last part. In JSON data, does so for every text.

    Each text is taken to hold one path at most.
    """
    shared: object = data
    if isinstance(data, str):
        shared = _FOLDERS.sub("", data)
    elif isinstance(data, dict):
        shared = {key: without_folders(value) for key, value in data.items()}
    elif isinstance(data, list | tuple):
        shared = type(data)(map(without_folders, data))
    return cast(_Data, shared)
