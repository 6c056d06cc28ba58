"""Whether one sentence follows from another, by an entailment model. Slow, so answers are kept."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from halfsaid.errors import HalfsaidError
from halfsaid.models.arrays import Floats, batches
from halfsaid.models.encoders.base import LazyModel, quiet_transformers
from halfsaid.models.runtime import cache, hub
from halfsaid.presenter.catalogue import say
from halfsaid.progress import Progress

ENTAILMENT_MODEL = "facebook/bart-large-mnli"
_BULK = 40
_BATCH = 32
_MOST_TOKENS = 128


class EntailmentModel(LazyModel):
    """Gives no answer, and says so, while it is loading elsewhere or if it cannot be had."""

    def __init__(self, device: str | None, progress: Progress) -> None:
        super().__init__(ENTAILMENT_MODEL, device)
        self._progress = progress
        self._failed = False
        # Set by whoever is about to call `load` from a thread, so that no one waits for it.
        self.in_background = False
        # Pairs of sentences answered so far, from the cache or not.
        self.answered = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._device, Progress())

    @property
    def is_loaded(self) -> bool:
        return self._parts is not None

    @property
    def absence(self) -> str | None:
        """Why the model is not answering just now."""
        if self._failed:
            return say("notice.not_loaded")
        return say("notice.loading") if self.in_background and not self._parts else None

    def load(self) -> None:
        if self._parts or self._failed:
            return
        try:
            # Not under the lock, or the encoder would wait for the download.
            hub.fetch(self.name, progress=self._progress)
            super().load()
        except HalfsaidError as error:
            self._failed = True
            self._progress.notice(
                f"{error} Until then, new things and categories are judged by likeness alone, "
                "and reasons count for little."
            )

    def _load(self, device: str) -> tuple[Any, Any]:
        return _loaded(hub.fetch(self.name).parent, device)

    def logits(self, pairs: Sequence[tuple[str, str]], *, wait: bool = False) -> Floats | None:
        """For each (premise, claim): of contradiction, of neither, and of entailment."""
        if self.absence and not wait:
            if not self._failed:
                self._progress.notice(self.absence)
            return None
        keys = [cache.key_of(ENTAILMENT_MODEL, "logits", *pair) for pair in pairs]
        known = cache.recall(keys)
        if missing := {k: pair for k, pair in zip(keys, pairs, strict=True) if k not in known}:
            self.load()
            if not self._parts:
                return None
            answers = self._ask(list(missing.values())).astype("<f4")
            made = {key: answer.tobytes() for key, answer in zip(missing, answers, strict=True)}
            cache.keep(made, self._progress)
            known |= made
        self.answered += len(pairs)
        kept = np.frombuffer(b"".join(known[key] for key in keys), "<f4")
        return kept.reshape(-1, 3).astype(float)

    def log_odds(self, pairs: Sequence[tuple[str, str]], *, wait: bool = False) -> Floats | None:
        """That each premise bears its claim out rather than contradicts it."""
        logits = self.logits(pairs, wait=wait)
        return None if logits is None else logits[:, 2] - logits[:, 0]

    def _ask(self, pairs: list[tuple[str, str]]) -> Floats:
        # The model finds the end of a pair by counting these, so none may be typed in.
        texts = [tuple(text.replace("<", " ") for text in pair) for pair in pairs]
        order = sorted(range(len(texts)), key=lambda at: len("".join(texts[at])))
        answers, is_bulk = np.zeros((len(pairs), 3)), len(pairs) >= _BULK
        for rows in batches(len(order), _BATCH):
            batch = order[rows]
            with self._running(bulk=is_bulk) as (model, tokenizer):
                inputs = tokenizer(
                    [texts[at] for at in batch],
                    padding=True,
                    truncation=True,
                    max_length=_MOST_TOKENS,
                    return_tensors="pt",
                )
                answers[batch] = model(**inputs.to(model.device)).logits.float().cpu().numpy()
            if is_bulk:
                self._progress.step("Weighing calls", rows.stop, len(pairs))
        return answers


@functools.lru_cache(maxsize=1)
def _loaded(folder: Path, device: str) -> tuple[Any, Any]:
    """One copy for every kit in the process: it takes 1.6 GB."""
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    quiet_transformers()
    model = AutoModelForSequenceClassification.from_pretrained(folder)
    return model.to(device).eval(), AutoTokenizer.from_pretrained(folder)
