"""The models that the Dibs referee uses. Each part is loaded when it is first needed.

The referee says whether a thing fits a category. For words outside its built-in facts it needs a
sentence *encoder*, on which the speller, learner and nonsense detector rest, and an *entailment*
model. A game may start while those two are still *awaited*: being downloaded or loaded.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from halfsaid.languages.message import Message
from halfsaid.models.dibs.english.nonsense import NonsenseDetector
from halfsaid.models.dibs.english.spelling import Speller
from halfsaid.models.dibs.entailment import EntailmentModel
from halfsaid.models.dibs.facts import DibsFacts
from halfsaid.models.dibs.regression import Learner
from halfsaid.models.dibs.unknown_categories import UnknownCategories
from halfsaid.models.encoders.sentences import DEFAULT_ENCODER, SentenceEncoder
from halfsaid.models.runtime.awaited import Awaited, NotArrived, is_ready
from halfsaid.models.runtime.hub import ModelUnavailable
from halfsaid.progress import SILENT, Progress


@dataclass
class DibsModels:
    """A referee and all its copies share one of these, so that each model is loaded once."""

    facts: DibsFacts
    entailment: EntailmentModel
    encoder_name: str
    device: str | None
    progress: Progress
    awaited: Awaited = field(default_factory=Awaited)
    is_warm: bool = False
    # A failure is remembered too, or every vote would wait for the hub again.
    _encoder: SentenceEncoder | ModelUnavailable | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.facts, self.entailment, self.encoder_name, self.device, SILENT)

    def encoder(self) -> SentenceEncoder:
        if self._is_encoder_late():
            raise NotArrived(self.encoder_name, "it has not arrived yet")
        if self._encoder is None:
            try:
                self._encoder = SentenceEncoder(self.encoder_name, self.device, self.progress)
            except ModelUnavailable as error:
                self._encoder = error
        if isinstance(self._encoder, ModelUnavailable):
            raise self._encoder
        return self._encoder

    def stop_waiting(self) -> None:
        """From now on, no ruling waits for a default model. `warm_up` brings them."""
        if not self.entailment.in_background:
            self.entailment.in_background = True
            encoders = [DEFAULT_ENCODER] if self.encoder_name == DEFAULT_ENCODER else []
            self.awaited = Awaited([*encoders, self.entailment.name], self.progress)

    def warm_up(self) -> None:
        self.stop_waiting()
        if not (self.is_warm or self.encoder_name in self.awaited.missing):
            self._take_up(self.encoder_name)
        self.awaited.bring(self._take_up)

    @property
    def notice(self) -> str | None:
        if self._is_encoder_late():
            return Message("notice.referee_awaited")
        if self.awaited.failure and not self.entailment.is_loaded:
            return Message("notice.not_loaded")
        return self.entailment.absence

    def _is_encoder_late(self) -> bool:
        return self.encoder_name in self.awaited.missing and not is_ready(self.encoder_name)

    def _take_up(self, repo: str) -> None:
        if repo == self.entailment.name:
            self.entailment.take_up()
            return
        if isinstance(self._encoder, ModelUnavailable):
            self._encoder = None
        self.encoder().warm_up()
        # Reading this property builds the detector, and with it the speller and the learner.
        _ = self.detector
        self.is_warm = True

    @cached_property
    def speller(self) -> Speller:
        return Speller(self.facts, self.encoder().name)

    @cached_property
    def learner(self) -> Learner:
        return Learner(self.facts, self.encoder(), self.progress)

    @cached_property
    def detector(self) -> NonsenseDetector:
        return NonsenseDetector(self.speller, self.learner, self.progress)

    @cached_property
    def categories(self) -> UnknownCategories:
        return UnknownCategories(self.facts, self.learner, self.entailment, self.progress)
