import random

import pytest

from halfsaid.agent.families import load_kit
from halfsaid.agent.setup import Setup
from halfsaid.engine import Rules


@pytest.fixture(scope="session")
def kits(small_encoder):
    setup = Setup(model="notes", encoder=small_encoder)
    pictures = load_kit(Rules(), setup)
    return dict.fromkeys(("dixit", "odyssey", "party", "team"), pictures) | {
        "dibs": load_kit(Rules("dibs"), setup)
    }


@pytest.fixture
def play():
    """Random legal moves for the person, until the game ends or `until(snapshot)` holds."""

    def play(session, until=lambda snapshot: False):
        rng = random.Random(1)
        while True:
            session.answer()
            snapshot = session.snapshot()
            if snapshot.outcome or until(snapshot):
                return snapshot
            move = snapshot.view.random_move(rng, lambda: rng.choice(["teapot", "moon", "apple"]))
            session.move(move, snapshot.state)

    return play
