import functools

import pytest

from halfsaid.arena.lab import Panel, Setup, run_lab


@pytest.fixture(scope="session")
def lab():
    small = Setup(model="notes", encoder="small")
    return functools.partial(run_lab, setup=small, panel=Panel(encoder="small"), clues=20)
