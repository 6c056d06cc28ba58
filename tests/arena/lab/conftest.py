import functools

import pytest

from halfsaid.arena.lab import Panel, Setup, run_lab


@pytest.fixture(scope="session")
def lab(small_encoder):
    small = Setup(model="notes", encoder=small_encoder)
    return functools.partial(run_lab, setup=small, panel=Panel(encoder=small_encoder), clues=20)
