"""Rulings first, then users' labels, then the table, then what models make of it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from halfsaid.cards.dibs_cards import DibsCards, built_in
from halfsaid.models.arrays import Floats
from halfsaid.models.device import check_device
from halfsaid.models.dibs.learner import Learner
from halfsaid.models.dibs.table import CHANCES, Table
from halfsaid.models.dibs.wording import bare, gist
from halfsaid.models.sentences import SentenceEncoder, full_name
from halfsaid.progress import SILENT, Progress


class Referee:
    def __init__(
        self, own: DibsCards, encoder: str | None, device: str | None, progress: Progress = SILENT
    ) -> None:
        check_device(device)
        self.table = Table(built_in())
        self.encoder_name = full_name(encoder)
        self._device, self._progress = device, progress
        self._rulings: dict[tuple[str, str], float] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in self.__dict__.items() if k != "_learner"} | {"_progress": SILENT}

    @cached_property
    def _learner(self) -> Learner:
        return Learner(self.table, SentenceEncoder(self.encoder_name, self._device), self._progress)

    def warm_up(self) -> None:
        self._learner.embed(["thing"], SILENT)

    def key(self, thing: str) -> str:
        row = self.table.row(bare(thing))
        return bare(thing) if row is None else self.table.things[row]

    def set_rulings(self, rulings: Mapping[tuple[str, str], bool]) -> None:
        self._rulings = {(self.key(t), gist(c)[0]): float(u) for (t, c), u in rulings.items()}

    def chances(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        return [float(self.grid([t], [c])[0, 0]) for t, c in pairs]

    def grid(self, things: Sequence[str], categories: Sequence[str]) -> Floats:
        rows = []
        for thing in things:
            at = self.table.row(bare(thing))
            rows.append(
                self._learner.chances(self._learner.embed([bare(thing)], SILENT))[0]
                if at is None
                else self.table.chances_of(at)
            )
        found = [self.table.column(c) for c in categories]
        grid = np.array(rows)[:, [f[0] if f else 0 for f in found]]
        for (t, c), v in self._rulings.items():
            grid[
                np.ix_([self.key(x) == t for x in things], [gist(x)[0] == c for x in categories])
            ] = v
        return grid
