"""What a bot says for a call."""

import random
from collections.abc import Sequence

_PLAIN = (
    "That's {thing} all over",
    "Ask anyone about {thing}",
    "Just picture {thing}",
    "If that isn't {thing}, what is?",
)
_HEDGES = ("Hear me out.", "Bear with me.", "Think about it.", "It counts, I reckon.")
_CHEEK = ("A long shot, I know.", "Don't laugh.", "Worth a try.", "Use your imagination.")


def reason(lines: Sequence[str], phrase: str, belief: float, rng: random.Random) -> str:
    """A bot does not hide it when it is stretching."""
    line = rng.choice(lines or _PLAIN)
    if line.startswith("{thing}"):
        line = phrase[:1].upper() + phrase[1:] + line.removeprefix("{thing}")
    line = line.replace("{thing}", phrase[:200], 3)
    line += "" if line.endswith((".", "?", "!")) else "."
    return line if belief >= 0.65 else f"{rng.choice(_HEDGES if belief >= 0.45 else _CHEEK)} {line}"
