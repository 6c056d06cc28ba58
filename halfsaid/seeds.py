"""Derives the seeds for shuffling and for bots from the one seed that a game or a run is given."""

import hashlib


def derive_seed(*parts: object, size: int = 6) -> int:
    """Hashes the parts into a seed of `size` bytes.

    Because it is a hash, a bot can get from its own seed to the shuffle's only by guessing what
    both came from. Six bytes suit JSON readers that hold numbers as doubles.
    """
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:size])
