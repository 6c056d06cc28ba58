"""The base classes of the pretrained models, which load only when they are first needed.

An *encoder* turns texts into vectors. It looks first among those shipped with the package and in
the cache, and runs its model, in batches, only for the rest.
"""

import contextlib
import threading
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message
from halfsaid.models.arrays import Floats, batches, unit
from halfsaid.models.runtime import cache, hub, libraries, precomputed
from halfsaid.models.runtime.device import check_device, inference, pick_device
from halfsaid.progress import SILENT, Progress, loading_model

# Tokenizers are not thread-safe, and torch's lazy imports trip over each other.
TORCH_LOCK = threading.RLock()

# From this many texts, the work shows its progress and may run at lower precision.
_BULK = 200
_TOKENS_A_BATCH = 1024

# Each batch is the indices of some items, and their vectors.
Batches = Iterator[tuple[Sequence[int], Floats]]

_loaded: "weakref.WeakSet[LazyModel]" = weakref.WeakSet()


def batches_by_length(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Batch the indices of texts by their length, so that nothing is spent on padding."""
    groups: dict[int, list[int]] = {}
    for index, length in enumerate(lengths):
        groups.setdefault(length, []).append(index)
    for length, indices in sorted(groups.items()):
        for rows in batches(len(indices), max(1, _TOKENS_A_BATCH // length)):
            yield indices[rows]


def _in_turns(results: Batches) -> Batches:
    """Encode, and free the lock between batches for other games, since a new deck takes minutes."""
    while True:
        with TORCH_LOCK:
            batch = next(results, None)
        if batch is None:
            return
        yield batch


def quiet_transformers() -> None:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()


def check_tokenizer(name: str, tokenizer: Any) -> None:
    """Without its files, transformers makes a tokenizer for which every word is unknown."""
    if len(tokenizer) <= len({*tokenizer.all_special_ids, *tokenizer.added_tokens_decoder}):
        raise HalfsaidError(Message("model.no_tokenizer", name=name))


class LazyModel(ABC):
    """A model that is loaded on first need, and torch with it. Its weights are never pickled."""

    # This hash covers the weights and the preprocessing. Models with one key share their weights.
    key: str

    def __init__(self, name: str, device: str | None) -> None:
        self.name, self._device = name, device
        self._parts: Any = None

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_parts": None}

    @loading_model()
    def load(self) -> Any:
        self._get_ready(SILENT)
        with TORCH_LOCK:
            if self._parts is None:
                device = pick_device(self._device)
                twins = (m for m in _loaded if (m.key, m._device) == (self.key, self._device))
                twin = next(twins, None)
                with hub.loading(self.name):
                    self._parts = twin._parts if twin else self._load(device)
                _loaded.add(self)
        return self._parts

    def _get_ready(self, progress: Progress) -> None:
        """Fetch the files and wait for the libraries.

        This is done outside torch's lock, or every other model would wait for the download.
        """
        if self._parts is None:
            self._fetch(progress)
            libraries.wait(progress)

    def _fetch(self, progress: Progress) -> None:
        """Download the model's files. A subclass whose constructor does so needs nothing here."""
        return

    @contextlib.contextmanager
    def _running(self, *, bulk: bool = False) -> Iterator[Any]:
        self.load()
        with TORCH_LOCK, inference(pick_device(self._device), bulk=bulk):
            yield self._parts

    @abstractmethod
    def _load(self, device: str) -> Any: ...


class Encoder(LazyModel):
    """Texts to unit vectors. It is loaded only when a text is not in the cache."""

    def __init__(self, name: str, key: str, device: str | None) -> None:
        check_device(device)
        super().__init__(name, device)
        self.key = key

    def warm_up(self) -> None:
        """Call it from a thread, to have the first clue read sooner."""
        with self._running():
            list(self._encode(["a clue"]))

    def text_key(self, text: str) -> str:
        return cache.key_of(self.key, "text", text)

    def are_shipped(self, texts: Sequence[str]) -> NDArray[np.bool]:
        """For each text, whether its vector comes with the package."""
        return precomputed.are_shipped(self.key, list(map(self.text_key, texts)))

    def embed(
        self, texts: Sequence[str], progress: Progress = SILENT, task: str = "Reading"
    ) -> Floats:
        """A unit vector for each text, as rows. There must be at least one text."""
        keys = [self.text_key(text) for text in texts]
        return self._through_cache(keys, texts, self._encode, _BULK, progress, task)

    def cuts_short(self, text: str) -> bool:
        """Whether the model would ignore the end of this text."""
        # No tokenizer in use makes 64 tokens of so few bytes.
        if len(text.encode()) < 60:
            return False

        def ask() -> bytes:
            self.load()
            with TORCH_LOCK:
                return bytes([self._is_too_long(text)])

        return bool(cache.remembered(cache.key_of(self.key, "cut", text), ask)[0])

    def _through_cache(
        self,
        keys: Sequence[str],
        items: Iterable[Any],
        encode: Callable[[list[Any]], Batches],
        bulk_from: int,
        progress: Progress,
        task: str,
    ) -> Floats:
        known = precomputed.vectors(self.key, keys)
        known |= cache.recall([key for key in keys if key not in known])
        missing = {key: item for key, item in zip(keys, items, strict=True) if key not in known}
        if missing:
            cache.check_may_wait()
            self._get_ready(progress)
            order, done = list(missing), 0
            shown = progress if len(order) >= bulk_from or self._parts is None else SILENT
            shown.step(task, 0, len(order))
            # The batches are worked out only as they are asked for.
            results = encode(list(missing.values()))
            self.load()
            with inference(pick_device(self._device), bulk=len(order) >= bulk_from):
                for indices, vectors in _in_turns(results):
                    if not np.isfinite(vectors).all():
                        raise HalfsaidError(Message("model.damaged", name=self.name))
                    # Vectors are rounded to float16 before use, so that fresh and cached ones
                    # agree.
                    rows = unit(vectors).astype("<f2")
                    made = {order[i]: row.tobytes() for i, row in zip(indices, rows, strict=True)}
                    cache.keep(made, progress)
                    known |= made
                    done += len(made)
                    shown.step(task, done, len(order))
        halves = np.frombuffer(b"".join(known[key] for key in keys), "<f2")
        return halves.reshape(len(keys), -1).astype(np.float32)

    @abstractmethod
    def _encode(self, texts: list[str]) -> Batches: ...

    @abstractmethod
    def _is_too_long(self, text: str) -> bool: ...
