"""Models' results that are shipped with the package. `scripts/precompute.py` makes them.

A file is named by a key that covers the weights and all else that went into it, so one that is out
of date is never read.
"""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from halfsaid.models.arrays import Floats, unit
from halfsaid.models.runtime.cache import Arrays

FOLDER = Path(__file__).parent
VECTORS = "vectors"


def path_of(name: str, key: str) -> Path:
    return FOLDER / f"{name}-{key}.npz"


def arrays(name: str, key: str, *only: str) -> Arrays:
    """The arrays of a shipped file, or `only` those named. It is empty if there is no such file."""
    if not (path := path_of(name, key)).is_file():
        return {}
    with np.load(path) as stored:
        return {part: stored[part] for part in only or stored}


def vectors(encoder: str, keys: Sequence[str]) -> dict[str, bytes]:
    """Those of an encoder's vectors that are shipped, as the cache would give them."""
    if not len(shipped := _shipped_keys(encoder)):
        return {}
    wanted = _shortened(keys)
    rows = np.minimum(np.searchsorted(shipped, wanted), len(shipped) - 1)
    if not len(found := np.flatnonzero(shipped[rows] == wanted)):
        return {}
    stored = _shipped_vectors(encoder)
    halves = unit(stored["codes"][rows[found]] * stored["step"] + stored["centre"]).astype("<f2")
    return {keys[at]: row.tobytes() for at, row in zip(found.tolist(), halves, strict=True)}


def packed_vectors(by_key: Mapping[str, Floats], fineness: float) -> Arrays:
    """Pack vectors for shipping, as signed bytes that count steps from their centre.

    A standard deviation has at most `fineness` steps. Small whole numbers zip well.
    """
    keys = sorted(by_key)
    rows = np.stack([by_key[key] for key in keys])
    centre = rows.mean(axis=0)
    rows -= centre
    step = np.maximum(rows.std() / fineness, abs(rows).max(axis=0) / 127).astype(np.float32)
    codes = np.round(rows / step).astype(np.int8)
    return {"keys": _shortened(keys), "codes": codes, "centre": centre, "step": step}


def _shortened(keys: Sequence[str]) -> NDArray[Any]:
    """The first 64 bits of each hexadecimal key, as numbers that can be searched in order."""
    return np.array([int(key[:16], 16) for key in keys], np.uint64)


@functools.cache
def _shipped_keys(encoder: str) -> NDArray[Any]:
    return arrays(VECTORS, encoder, "keys").get("keys", _shortened([]))


@functools.cache
def _shipped_vectors(encoder: str) -> Arrays:
    return arrays(VECTORS, encoder)
