"""Sentence encoders, which read notes, clues and Dibs things."""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

from halfsaid.errors import HalfsaidError
from halfsaid.models import cache, hub
from halfsaid.models.encoder import Batches, Encoder, batches_by_length
from halfsaid.progress import SILENT, Progress

ENCODERS = {
    "large": "sentence-transformers/all-mpnet-base-v2",
    "small": "sentence-transformers/all-MiniLM-L6-v2",
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
# The length that these models were trained on.
_MOST_TOKENS = 128


def full_name(name: str | None) -> str:
    """A hub name or a folder, from one of those, a key of ENCODERS, or None for the default."""
    name = name or os.environ.get("HALFSAID_ENCODER") or "large"
    name = ENCODERS.get(name, name.removeprefix("hf-hub:"))
    if folder := hub.own_folder(name):
        return str(folder)
    return name if "/" in name else f"sentence-transformers/{name}"


def quiet_transformers() -> None:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()


def _weights(name: str, progress: Progress) -> Path:
    if not Path(name).is_dir():
        return hub.fetch(name, progress=progress)
    for file in hub.WEIGHTS:
        if Path(name, file).is_file():
            return Path(name, file)
    raise HalfsaidError(f"{name} is not a sentence encoder: it has no {hub.WEIGHTS[0]}.")


class _Parts(NamedTuple):
    model: Any
    tokenizer: Any
    pools_first_token: bool


class SentenceEncoder(Encoder):
    def __init__(
        self, name: str | None = None, device: str | None = None, progress: Progress = SILENT
    ) -> None:
        name = full_name(name)
        digest = cache.file_digest(_weights(name, progress))
        key = cache.key_of("sentences-1", digest, _MOST_TOKENS)
        super().__init__(name, hub.key_in(hub.own_folder(name), key), device)

    def _load(self, device: str) -> _Parts:
        import torch
        from transformers import AutoModel, AutoTokenizer

        quiet_transformers()
        folder = _weights(self.name, SILENT).parent
        pooling = folder / "1_Pooling" / "config.json"
        settings = json.loads(pooling.read_bytes()) if pooling.is_file() else {}
        return _Parts(
            AutoModel.from_pretrained(folder, dtype=torch.float32).to(device).eval(),
            AutoTokenizer.from_pretrained(folder),
            settings.get("pooling_mode_cls_token", False),
        )

    def _encode(self, texts: list[str]) -> Batches:
        import torch

        model, tokenizer, pools_first_token = self.load()
        tokens = tokenizer(texts, truncation=True, max_length=_MOST_TOKENS)["input_ids"]
        for batch in batches_by_length([len(ids) for ids in tokens]):
            ids = torch.tensor([tokens[index] for index in batch], device=model.device)
            states = model(input_ids=ids).last_hidden_state.float()
            yield batch, (states[:, 0] if pools_first_token else states.mean(1)).cpu().numpy()

    def _is_too_long(self, text: str) -> bool:
        return len(self.load().tokenizer(text)["input_ids"]) > _MOST_TOKENS
