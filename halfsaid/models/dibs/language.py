"""A language model's opinion of whether a thing fits a category. Slow, so every answer is kept."""

import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

from halfsaid.models import cache, hub
from halfsaid.models.arrays import Floats
from halfsaid.models.device import inference, pick_device
from halfsaid.models.encoder import TORCH_LOCK, batches_by_length
from halfsaid.models.sentences import quiet_transformers
from halfsaid.progress import Progress

LANGUAGE_MODEL = "facebook/bart-large-mnli"


class LanguageModel:
    def __init__(self, device: str | None, progress: Progress) -> None:
        self._device, self._progress = device, progress
        self._parts: tuple[Any, Any] | None = None

    def log_odds(self, phrases: Sequence[str], claim: str) -> Floats:
        """That each thing bears the claim out ('It has wings.') rather than contradicts it."""
        premises = [f"It is {phrase}." for phrase in phrases]
        keys = [cache.key_of(LANGUAGE_MODEL, premise, claim) for premise in premises]
        known = cache.recall(keys)
        if missing := {k: p for k, p in zip(keys, premises, strict=True) if k not in known}:
            answers = self._ask(list(missing.values()), claim)
            made = {key: struct.pack("<f", a) for key, a in zip(missing, answers, strict=True)}
            cache.keep(made, self._progress)
            known |= made
        return np.frombuffer(b"".join(known[key] for key in keys), "<f4").astype(float)

    def _load(self) -> tuple[Any, Any]:
        folder = hub.fetch(LANGUAGE_MODEL, progress=self._progress).parent
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        quiet_transformers()
        device = pick_device(self._device)
        with hub.loading(LANGUAGE_MODEL):
            model = AutoModelForSequenceClassification.from_pretrained(folder)
            return model.to(device).eval(), AutoTokenizer.from_pretrained(folder)

    def _ask(self, premises: list[str], claim: str) -> Floats:
        with TORCH_LOCK:
            model, tokenizer = self._parts = self._parts or self._load()
            import torch

            # The model finds the end of a pair by counting these, so none may be typed in.
            texts = [
                [t.replace("<", " ") for t in ts] for ts in (premises, [claim] * len(premises))
            ]
            tokens = tokenizer(*texts, truncation=True, max_length=128)["input_ids"]
            answers = np.zeros(len(premises))
            with inference(pick_device(self._device), bulk=len(premises) > 8):
                for batch in batches_by_length([len(ids) for ids in tokens]):
                    ids = torch.tensor([tokens[at] for at in batch], device=model.device)
                    no, _, yes = model(input_ids=ids).logits.float().cpu().numpy().T
                    answers[batch] = yes - no
            return answers
