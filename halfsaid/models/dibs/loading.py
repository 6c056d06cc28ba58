"""All that the referee needs an encoder for. Each part is loaded when it is first needed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from halfsaid.models.dibs.entailment import EntailmentModel
from halfsaid.models.dibs.label_chances import DibsTable
from halfsaid.models.dibs.nonsense import NonsenseDetector
from halfsaid.models.dibs.regression import Learner
from halfsaid.models.dibs.spelling import Speller
from halfsaid.models.dibs.unknown_categories import UnknownCategories
from halfsaid.models.encoders.sentences import SentenceEncoder
from halfsaid.models.runtime.hub import ModelUnavailable
from halfsaid.progress import SILENT, Progress


@dataclass
class DibsModels:
    """Loaded once for a referee and all its copies."""

    table: DibsTable
    entailment: EntailmentModel
    encoder_name: str
    device: str | None
    progress: Progress
    # A failure is remembered too, or every vote would wait for the hub again.
    _encoder: SentenceEncoder | ModelUnavailable | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.table, self.entailment, self.encoder_name, self.device, SILENT)

    def encoder(self) -> SentenceEncoder:
        if self._encoder is None:
            try:
                self._encoder = SentenceEncoder(self.encoder_name, self.device, self.progress)
            except ModelUnavailable as error:
                self._encoder = error
        if isinstance(self._encoder, ModelUnavailable):
            raise self._encoder
        return self._encoder

    @cached_property
    def speller(self) -> Speller:
        return Speller(self.table, self.encoder().name)

    @cached_property
    def learner(self) -> Learner:
        return Learner(self.table, self.encoder(), self.progress)

    @cached_property
    def detector(self) -> NonsenseDetector:
        return NonsenseDetector(self.speller, self.learner, self.progress)

    @cached_property
    def categories(self) -> UnknownCategories:
        return UnknownCategories(self.table, self.learner, self.entailment, self.progress)
