"""A path on the user's machine holds their name, so what they share has only its last part."""

import re
from typing import TypeVar, cast

_Data = TypeVar("_Data")
# At the start, or as in "CLIP (/models/mine)". An address such as http://host/v1 has none.
_FOLDERS = re.compile(r"(?<![^\s(])(?:[A-Za-z]:|~[^\s\\/]*)?[\\/](?:.*[\\/](?=[^\\/)]))?")


def without_folders(data: _Data) -> _Data:
    """Of a text that may hold one path, or of each such text in JSON data."""
    shared: object = data
    if isinstance(data, str):
        shared = _FOLDERS.sub("", data)
    elif isinstance(data, dict):
        shared = {key: without_folders(value) for key, value in data.items()}
    elif isinstance(data, list | tuple):
        shared = type(data)(map(without_folders, data))
    return cast(_Data, shared)
