import numpy as np
import pytest

from halfsaid.agent.dixit.guess_accuracy import compare, guess_rounds, mark, seat_accuracy
from halfsaid.cards.decks import load_deck
from halfsaid.cards.rounds import Round, read_rounds
from halfsaid.models.encoders.sentences import SentenceEncoder
from halfsaid.models.memory.learning import learn
from halfsaid.models.sight.sight import Sight


@pytest.mark.parametrize(
    ("chances", "accuracy"),
    [([4, 3, 2, 1], 1), ([3, 4, 2, 1], 1 / 3), ([2, 4, 3, 1], 0), ([1, 1, 1, 1], 1 / 3)],
)
def test_seat_accuracy_rules_out_each_voters_own_card(chances, accuracy):
    assert seat_accuracy(np.array(chances), 0) == pytest.approx(accuracy)


def test_two_cards_are_a_choice_between_them():
    rounds = [Round("clue", ("a", "b"), "a")] * 4
    chances = np.array([[0.9, 0.1], [0.1, 0.9], [0.2, 0.8], [0.5, 0.5]])
    marks = mark(rounds, chances)
    assert (marks.accuracy.mean, marks.chance) == (1.5 / 4, 0.5)


def test_a_few_right_guesses_prove_little():
    rounds = [Round("clue", ("a", "b", "c"), "a", (2, 0, 0))] * 3
    guesses = [np.array([0.8, 0.1, 0.1])] * 3
    assert str(mark(rounds, guesses).accuracy) == "1.000 ± 0.708"
    assert str(compare(rounds, guesses).lead) == "0.000 ± 0.708"


@pytest.mark.model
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
