"""Sentence encoders: models that turn cards' notes, clues and Dibs things into vectors."""

import logging
import os
from pathlib import Path
from typing import Any

from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message
from halfsaid.models.encoders.base import (
    Batches,
    Encoder,
    batches_by_length,
    check_tokenizer,
    quiet_transformers,
)
from halfsaid.models.runtime import cache, hub
from halfsaid.models.runtime.pinned import PINS
from halfsaid.progress import SILENT, Progress

ENCODERS = {
    "large": "sentence-transformers/all-mpnet-base-v2",
    "small": "sentence-transformers/all-MiniLM-L6-v2",
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
DEFAULT_ENCODER = ENCODERS["large"]
# This is given in place of a model's name, to have notes read by their spelling alone.
NO_ENCODER = "spelling"
# The length that these models were trained on.
_MOST_TOKENS = 128


def default_encoder(*, is_english: bool) -> str:
    """The encoder for texts that are all in English, or for any others."""
    return DEFAULT_ENCODER if is_english else ENCODERS["multilingual"]


def full_name(name: str | None, *, is_english: bool = True) -> str:
    """A hub name or a folder, from one of those, a key of ENCODERS, or None for the default."""
    name = name or os.environ.get("HALFSAID_ENCODER") or default_encoder(is_english=is_english)
    if name == NO_ENCODER:
        return name
    name = ENCODERS.get(name, name.removeprefix("hf-hub:"))
    if folder := hub.own_folder(name):
        return str(folder)
    return name if "/" in name else f"sentence-transformers/{name}"


def _weights(name: str, progress: Progress) -> Path:
    if not Path(name).is_dir():
        return hub.fetch(name, progress=progress)
    for file in hub.WEIGHTS:
        if Path(name, file).is_file():
            return Path(name, file)
    raise HalfsaidError(Message("model.not_an_encoder", name=name, file=hub.WEIGHTS[0]))


class SentenceEncoder(Encoder):
    def __init__(
        self, name: str | None = None, device: str | None = None, progress: Progress = SILENT
    ) -> None:
        name = full_name(name)
        if name == NO_ENCODER:
            raise HalfsaidError(
                Message("model.needs_encoder", none=NO_ENCODER, encoders=", ".join(ENCODERS))
            )
        weights = _weights(name, progress)
        key = cache.key_of("sentences-2", cache.file_digest(weights), _MOST_TOKENS)
        # A pinned model has a fixed revision. Any other's settings may change, so join the key.
        key = key if name in PINS else hub.with_settings(key, weights.parent)
        super().__init__(name, key, device)

    def _load(self, device: str) -> Any:
        weights = _weights(self.name, SILENT)
        if self.name != DEFAULT_ENCODER:
            return _AnyEncoder(self.name, weights.parent, device)
        from halfsaid.models.encoders.mpnet import MPNet

        return MPNet(weights, device, _MOST_TOKENS)

    def _encode(self, texts: list[str]) -> Batches:
        model = self.load()
        for batch in batches_by_length(list(map(len, model.tokens(texts)))):
            yield batch, model.encode([texts[index] for index in batch]).float().cpu().numpy()

    def _is_too_long(self, text: str) -> bool:
        model = self.load()
        return bool(len(model.tokens([text])[0]) > model.most_tokens)


class _AnyEncoder:
    """Any other encoder, run by sentence-transformers with its own pooling, layers and prompt."""

    def __init__(self, name: str, folder: Path, device: str) -> None:
        import torch
        from sentence_transformers import SentenceTransformer

        quiet_transformers()
        logging.getLogger("sentence_transformers").setLevel(logging.ERROR)
        self._model = model = SentenceTransformer(
            str(folder), device=device, local_files_only=True, model_kwargs={"dtype": torch.float32}
        )
        check_tokenizer(name, model.tokenizer)
        self.most_tokens = model.max_seq_length = min(model.max_seq_length, _MOST_TOKENS)

    def tokens(self, texts: list[str]) -> Any:
        return self._model.tokenizer(texts)["input_ids"]

    def encode(self, texts: list[str]) -> Any:
        return self._model.encode(
            texts, batch_size=len(texts), convert_to_tensor=True, show_progress_bar=False
        )
