"""The parts of the Dibs referee that need a model. Each is made when it is first needed.

The referee says whether a thing fits a category. For reasons, and for words outside its built-in
facts, it needs a sentence *encoder*. A game may start while that is still *awaited*: being
downloaded or loaded.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from halfsaid.languages import ENGLISH
from halfsaid.languages.message import Message
from halfsaid.models.dibs.bearing import Bearing
from halfsaid.models.dibs.facts import DibsFacts
from halfsaid.models.dibs.reading.nonsense import NonsenseDetector
from halfsaid.models.dibs.reading.spelling import Speller
from halfsaid.models.dibs.regression import Learner
from halfsaid.models.dibs.unknown_categories import UnknownCategories
from halfsaid.models.encoders.sentences import SentenceEncoder, default_encoder
from halfsaid.models.runtime.awaited import Awaited, NotArrived, is_ready
from halfsaid.models.runtime.hub import ModelUnavailable
from halfsaid.progress import SILENT, Progress


@dataclass
class DibsModels:
    """A referee and all its copies share one of these, so that each model is loaded once."""

    facts: DibsFacts
    encoder_name: str
    device: str | None
    progress: Progress
    awaited: Awaited = field(default_factory=Awaited)
    is_warm: bool = False
    _is_in_background: bool = False
    # A failure is remembered too, or every vote would wait for the hub again.
    _encoder: SentenceEncoder | ModelUnavailable | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.facts, self.encoder_name, self.device, SILENT)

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
        default = default_encoder(is_english=self.facts.language == ENGLISH)
        if not self._is_in_background and self.encoder_name == default:
            self.awaited = Awaited([default], self.progress)
        self._is_in_background = True

    def warm_up(self) -> None:
        self.stop_waiting()
        if not (self.is_warm or self.encoder_name in self.awaited.missing):
            self._take_up(self.encoder_name)
        self.awaited.bring(self._take_up)

    @property
    def notice(self) -> str | None:
        return Message("notice.referee_awaited") if self._is_encoder_late() else None

    def _is_encoder_late(self) -> bool:
        return self.encoder_name in self.awaited.missing and not is_ready(self.encoder_name)

    def _take_up(self, _repo: str) -> None:
        if isinstance(self._encoder, ModelUnavailable):
            self._encoder = None
        self.encoder().warm_up()
        # Reading these properties builds them, and with them the speller and the learner.
        _ = self.detector, self.bearing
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
        return UnknownCategories(self.facts, self.learner, self.progress)

    @cached_property
    def bearing(self) -> Bearing:
        return Bearing(self.facts, self.learner, self.progress)
