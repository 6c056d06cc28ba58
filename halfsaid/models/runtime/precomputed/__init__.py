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
_VECTORS = "vectors"


def path_of(name: str, key: str) -> Path:
    return FOLDER / f"{name}-{key}.npz"


def arrays(name: str, key: str, *only: str) -> Arrays:
    """The arrays of a shipped file, or `only` those named. It is empty if there is no such file."""
    return _read(path_of(name, key), *only)


def _read(path: Path, *only: str) -> Arrays:
    if not path.is_file():
        return {}
    with np.load(path) as stored:
        return {part: stored[part] for part in only or stored}


def write(path: Path, content: Arrays) -> None:
    np.savez_compressed(path, allow_pickle=False, **content)
    _keys_by_part.cache_clear()
    _part.cache_clear()


def vectors_path(encoder: str, part: str) -> Path:
    """An encoder's vectors are in parts, so that a game unpacks only those that it needs."""
    return path_of(_VECTORS, f"{encoder}-{part}")


def vectors(encoder: str, keys: Sequence[str]) -> dict[str, bytes]:
    """Those of an encoder's vectors that are shipped, as the cache would give them."""
    found: dict[str, bytes] = {}
    wanted = _shortened(keys)
    for path, shipped in _keys_by_part(encoder).items():
        rows = np.minimum(np.searchsorted(shipped, wanted), len(shipped) - 1)
        if len(hits := np.flatnonzero(shipped[rows] == wanted)):
            part = _part(path)
            halves = unit(part["codes"][rows[hits]] * part["step"] + part["centre"]).astype("<f2")
            found |= {
                keys[at]: row.tobytes() for at, row in zip(hits.tolist(), halves, strict=True)
            }
    return found


def are_shipped(encoder: str, keys: Sequence[str]) -> NDArray[np.bool]:
    shipped = np.concatenate([_shortened([]), *_keys_by_part(encoder).values()])
    return np.isin(_shortened(keys), shipped)


def holds_just(path: Path, keys: Sequence[str]) -> bool:
    """Whether a part has the vectors of these keys, and no others."""
    return np.array_equal(_read(path, "keys").get("keys", []), _shortened(sorted(keys)))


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
def _keys_by_part(encoder: str) -> dict[Path, NDArray[Any]]:
    paths = sorted(FOLDER.glob(vectors_path(encoder, "*").name))
    return {path: _read(path, "keys")["keys"] for path in paths}


@functools.cache
def _part(path: Path) -> Arrays:
    return _read(path)
