import random

import pytest

from halfsaid.agent.loading import load_kit
from halfsaid.agent.setup import Setup
from halfsaid.engine import Rules


@pytest.fixture(scope="session")
def kits():
    setup = Setup(model="notes", encoder="small")
    pictures = load_kit(Rules(), setup)
    return dict.fromkeys(("dixit", "odyssey", "party", "team"), pictures) | {
        "dibs": load_kit(Rules("dibs"), setup)
    }


@pytest.fixture
def play():
    """Random legal moves for the person, until the game ends or `until(sight)` holds."""

    def play(session, until=lambda sight: False):
        rng = random.Random(1)
        while True:
            session.answer()
            sight = session.sight()
            if sight.outcome or until(sight):
                return sight
            move = sight.view.random_move(rng, lambda: rng.choice(["teapot", "moon", "apple"]))
            session.move(move, sight.state)

    return play
