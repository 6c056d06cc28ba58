"""A language is one folder of data here, named by its code: `en`, `nl` and so on.

`wording.py` fills in a language's messages, and `message.py` carries one from any layer to whoever
reads it. English needs only the standard library, so the engine may use all of this.
"""

import functools
from pathlib import Path

ENGLISH = "en"

_ROOT = Path(__file__).parent


def folder(code: str) -> Path:
    """The folder of a language, which need not exist."""
    return _ROOT / code


@functools.cache
def shipped(part: str = "messages") -> tuple[str, ...]:
    """The codes of the languages whose folder has this part, with English first."""
    codes = sorted(path.parent.name for path in _ROOT.glob(f"*/{part}"))
    return tuple(sorted(codes, key=lambda code: code != ENGLISH))
