"""A *memory* of what people have said for each card, and its file.

`halfsaid learn` makes one from rounds that people played, and bots score clues by it. The file is
NumPy arrays in a zip, and never a pickle, which could run code.
"""

import json
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from halfsaid.errors import HalfsaidError
from halfsaid.home import replacing
from halfsaid.languages.message import Message
from halfsaid.models.arrays import Floats

_FORMAT = 1
_MOST_BYTES = 4_000_000_000
_ARRAYS = ("meanings", "weights", "prior", "thumbprints")


@dataclass(frozen=True)
class Memory:
    encoder: str
    rounds: int
    # What people said, and for each text its embedding and its weight on each card.
    texts: list[str]
    meanings: Floats
    weights: Floats
    # For each card: the hash of its file, its look, and its log odds of being told, not a decoy.
    digests: list[str]
    thumbprints: Floats
    prior: Floats

    def save(self, path: Path) -> None:
        about = {name: value for name, value in vars(self).items() if name not in _ARRAYS}
        header = json.dumps({"format": _FORMAT, **about}).encode()
        arrays = {name: getattr(self, name).astype(np.float16, copy=False) for name in _ARRAYS}
        with replacing(path) as file:
            np.savez(file, about=np.frombuffer(header, np.uint8), **arrays)

    @classmethod
    def load(cls, path: Path) -> "Memory":
        if not path.is_file():
            raise HalfsaidError(Message("memory_file.missing", path=path))
        try:
            return cls._read(path)
        except (HalfsaidError, PermissionError, MemoryError):
            raise
        except Exception:  # Damage shows as any of a dozen errors.
            raise HalfsaidError(Message("memory_file.damaged", path=path)) from None

    @classmethod
    def _read(cls, path: Path) -> "Memory":
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _MOST_BYTES:
                raise HalfsaidError(Message("memory_file.too_large", path=path))
        with np.load(path) as stored:
            about = json.loads(stored["about"].tobytes())
            if (version := about.pop("format")) > _FORMAT:
                raise HalfsaidError(
                    Message("memory_file.too_new", path=path, version=version, newest=_FORMAT)
                )
            memory = cls(**about, **{name: stored[name].astype(np.float32) for name in _ARRAYS})
        texts, cards = len(memory.texts), len(memory.digests)
        sizes = (len(memory.meanings), memory.weights.shape, len(memory.thumbprints))
        if sizes != (texts, (texts, cards), cards) or memory.prior.shape != (cards,):
            raise ValueError("The arrays do not agree.")
        if not (np.isfinite(memory.weights).all() and memory.rounds > 0):
            raise ValueError("The values make no sense.")
        return memory
