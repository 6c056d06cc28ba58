import numpy as np
import pytest

from halfsaid.agent.dixit.guessing import compare, guess_rounds, mark, seat_accuracy
from halfsaid.cards.decks import load_deck
from halfsaid.cards.rounds import read_rounds
from halfsaid.models.learning import learn
from halfsaid.models.sentences import SentenceEncoder
from halfsaid.models.sight import Sight


@pytest.mark.parametrize(
    ("chances", "accuracy"),
    [([4, 3, 2, 1], 1), ([3, 4, 2, 1], 1 / 3), ([2, 4, 3, 1], 0), ([1, 1, 1, 1], 1 / 3)],
)
def test_seat_accuracy_rules_out_each_voters_own_card(chances, accuracy):
    assert seat_accuracy(np.array(chances), 0) == pytest.approx(accuracy)


def test_on_peoples_rounds(shared_data, tmp_path):
    """With the small encoder, for time. The benchmark measures the default one."""
    deck = load_deck(shared_data / "dixit-base")
    taught, unseen = (
        read_rounds(shared_data / f"rounds-{n}.csv", deck) for n in ("learn", "check")
    )
    accuracy = {}
    for count in (0, 10, len(taught)):
        memory = tmp_path / f"memory-{count}" if count else None
        if memory:
            learn(taught[:count], deck, SentenceEncoder("small")).save(memory)
        sight = Sight(deck, model="notes", encoder="small", memory=memory)
        guesses = guess_rounds(sight, deck, unseen)
        accuracy[count] = mark(unseen, guesses).accuracy.mean
        for predicted, real in compare(unseen, guesses).calibration:
            assert predicted == pytest.approx(real, abs=0.05)
    assert accuracy[0] >= 0.365
    assert accuracy[10] >= accuracy[0] - 0.005
    assert accuracy[len(taught)] >= 0.47
