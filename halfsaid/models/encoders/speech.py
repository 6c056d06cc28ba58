"""Spoken or sung clues to words, with Whisper."""

import os
from typing import Any

import numpy as np

from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message
from halfsaid.models.encoders.base import LazyModel, check_tokenizer, quiet_transformers
from halfsaid.models.runtime import hub
from halfsaid.progress import SILENT, Progress

_RATE = 16_000
# Whisper hears no more than this at once.
_MOST_SECONDS = 30
MOST_BYTES = 2 * _RATE * _MOST_SECONDS

DEFAULT_WHISPER = "openai/whisper-base"
_MOST_TOKENS = 96
# A recording with a smaller spread is refused, since Whisper makes words up for silence.
_QUIETEST = 0.002


class Transcriber(LazyModel):
    """Fetches and loads its model on first use. HALFSAID_WHISPER names another, or a folder."""

    def __init__(self, device: str | None = None) -> None:
        super().__init__(os.environ.get("HALFSAID_WHISPER") or DEFAULT_WHISPER, device)
        self.key = self.name

    def transcribe(
        self, pcm: bytes, language: str | None = None, progress: Progress = SILENT
    ) -> str:
        """`pcm` is mono at 16 kHz, in signed 16-bit little-endian samples.

        With no `language`, or one that the model lacks, it guesses which is spoken.
        """
        if len(pcm) % 2:
            raise HalfsaidError(Message("microphone.not_pcm"))
        if len(pcm) > MOST_BYTES:
            raise HalfsaidError(Message("microphone.too_long", count=_MOST_SECONDS))
        samples = np.frombuffer(pcm, "<i2").astype(np.float32) / 2**15
        if len(samples) < _RATE // 10 or samples.std() < _QUIETEST:
            raise HalfsaidError(Message("microphone.silence"))
        if self._parts is None:
            self._get_ready(progress)
            progress.step(task := Message("microphone.loading"), 0, 0)
            try:
                self.load()
            finally:
                progress.step(task, 1, 1)
        with self._running() as (model, processor):
            heard = processor(samples, sampling_rate=_RATE, return_tensors="pt").input_features
            token = f"<|{language}|>"
            is_known = token in (getattr(model.generation_config, "lang_to_id", None) or ())
            spoken = {"language": token, "task": "transcribe"} if is_known else {}
            tokens = model.generate(heard.to(model.device), max_new_tokens=_MOST_TOKENS, **spoken)
            words: str = processor.batch_decode(tokens, skip_special_tokens=True)[0]
        return words.strip().removesuffix(".")

    def _fetch(self, progress: Progress) -> None:
        hub.folder_of(self.name, progress=progress)

    def _load(self, device: str) -> tuple[Any, Any]:
        import torch
        from transformers import WhisperForConditionalGeneration, WhisperProcessor

        quiet_transformers()
        folder = hub.folder_of(self.name)
        model = WhisperForConditionalGeneration.from_pretrained(folder, dtype=torch.float32)
        processor = WhisperProcessor.from_pretrained(folder)
        check_tokenizer(self.name, processor.tokenizer)
        return model.to(device).eval(), processor
