"""Sentence encoders, which read notes, clues and Dibs things."""

import logging
import os
from pathlib import Path
from typing import Any

from halfsaid.errors import HalfsaidError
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
# In place of a model's name: notes are read by their spelling alone.
NO_ENCODER = "spelling"
# The length that these models were trained on.
_MOST_TOKENS = 128


def full_name(name: str | None) -> str:
    """A hub name or a folder, from one of those, a key of ENCODERS, or None for the default."""
    name = name or os.environ.get("HALFSAID_ENCODER") or "large"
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
    raise HalfsaidError(f"{name} is not a sentence encoder: it has no {hub.WEIGHTS[0]}.")


class SentenceEncoder(Encoder):
    def __init__(
        self, name: str | None = None, device: str | None = None, progress: Progress = SILENT
    ) -> None:
        name = full_name(name)
        if name == NO_ENCODER:
            raise HalfsaidError(
                f"--encoder {NO_ENCODER} only reads the notes of picture cards, and this needs a "
                f"model: {', '.join(ENCODERS)}, a hub name or a folder."
            )
        weights = _weights(name, progress)
        key = cache.key_of("sentences-2", cache.file_digest(weights), _MOST_TOKENS)
        # A pin fixes the settings.
        key = key if name in PINS else hub.with_settings(key, weights.parent)
        super().__init__(name, key, device)

    def _load(self, device: str) -> Any:
        import torch
        from sentence_transformers import SentenceTransformer

        quiet_transformers()
        logging.getLogger("sentence_transformers").setLevel(logging.ERROR)
        folder = _weights(self.name, SILENT).parent
        model = SentenceTransformer(
            str(folder), device=device, local_files_only=True, model_kwargs={"dtype": torch.float32}
        )
        check_tokenizer(self.name, model.tokenizer)
        model.max_seq_length = min(model.max_seq_length, _MOST_TOKENS)
        return model

    def _encode(self, texts: list[str]) -> Batches:
        model = self.load()
        for batch in batches_by_length(self._lengths(texts)):
            some = [texts[index] for index in batch]
            vectors = model.encode(
                some, batch_size=len(some), convert_to_tensor=True, show_progress_bar=False
            )
            yield batch, vectors.float().cpu().numpy()

    def _lengths(self, texts: list[str]) -> list[int]:
        return [len(ids) for ids in self.load().tokenizer(texts)["input_ids"]]

    def _is_too_long(self, text: str) -> bool:
        return self._lengths([text])[0] > int(self.load().max_seq_length)
