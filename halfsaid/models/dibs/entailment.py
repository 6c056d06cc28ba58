"""Whether one sentence follows from another, by a pretrained *entailment* model.

The Dibs referee asks it whether, say, "It is a dog." bears out "It is furry." The model is slow, so
its answers are cached.
"""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from halfsaid.errors import Cancelled, HalfsaidError
from halfsaid.languages.message import Message
from halfsaid.models.arrays import Floats, batches
from halfsaid.models.encoders.base import LazyModel, check_tokenizer, quiet_transformers
from halfsaid.models.runtime import cache, hub
from halfsaid.progress import Progress

ENTAILMENT_MODEL = "facebook/bart-large-mnli"
# From so many pairs of sentences, the work is long enough to show its progress.
_BULK = 40
_BATCH = 32
_MOST_TOKENS = 128


class EntailmentModel(LazyModel):
    """Its answers are None while another thread is loading it, or if it cannot be had."""

    def __init__(self, device: str | None, progress: Progress) -> None:
        super().__init__(ENTAILMENT_MODEL, device)
        self._progress = progress
        self._failed = False
        # The cache key is known only once the model's files are here.
        self.key = ""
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
            return Message("notice.not_loaded")
        return Message("notice.loading") if self.in_background and not self._parts else None

    def load(self) -> None:
        if not self._parts and not self._failed:
            with self._unless_it_fails():
                self.take_up()

    def take_up(self) -> None:
        """Load the model even if an earlier try failed, and raise if this one does."""
        self._get_ready(self._progress)
        super().load()
        self._failed = False

    def _fetch(self, progress: Progress) -> None:
        weights = hub.fetch(self.name, progress=progress)
        self.key = hub.with_settings(cache.file_digest(weights), weights.parent)

    @contextlib.contextmanager
    def _unless_it_fails(self) -> Iterator[None]:
        try:
            yield
        except Cancelled:
            raise
        except HalfsaidError as error:
            self._failed = True
            self._progress.notice(
                f"{error} Until then, new things and categories are judged by likeness alone, "
                "and reasons count for little."
            )

    def _load(self, device: str) -> tuple[Any, Any]:
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        quiet_transformers()
        folder = hub.fetch(self.name).parent
        check_tokenizer(self.name, tokenizer := AutoTokenizer.from_pretrained(folder))
        model = AutoModelForSequenceClassification.from_pretrained(folder)
        return model.to(device).eval(), tokenizer

    def logits(self, pairs: Sequence[tuple[str, str]], *, wait: bool = False) -> Floats | None:
        """For each (premise, claim), three logits: of contradiction, of neither, of entailment.

        With `wait`, it waits for a model that another thread is loading.
        """
        if self.absence and not wait:
            return None
        if not self.key and not self._failed:
            with self._unless_it_fails():
                self._fetch(self._progress)
        keys = [cache.key_of(self.key, "logits", *pair) for pair in pairs]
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
        """The log odds that each premise bears its claim out rather than contradicts it."""
        logits = self.logits(pairs, wait=wait)
        return None if logits is None else logits[:, 2] - logits[:, 0]

    def _ask(self, pairs: list[tuple[str, str]]) -> Floats:
        # The model finds the end of a pair by counting </s> tokens, so none may be typed in.
        texts = [tuple(text.replace("<", " ") for text in pair) for pair in pairs]
        # Pairs of like length share a batch, so that little is spent on padding.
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
