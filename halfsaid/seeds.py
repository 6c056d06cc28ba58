"""The seeds of deals and bots, derived from the one that a game or a run is given."""

import hashlib


def derive_seed(*parts: object, size: int = 6) -> int:
    """A hash, so that a bot's seed leads back to the deal's only by guessing what both came from.

    Six bytes suit JSON readers that hold numbers as doubles.
    """
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:size])
