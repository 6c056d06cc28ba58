import pytest

from halfsaid.agent.dixit.user_guessers import load_guesser
from halfsaid.errors import HalfsaidError

TABLE = ("a", "b", "c")


def guesser(write, answer):
    code = f"import collections, numpy\ndef mine(clue, table, deck):\n    return {answer}\n"
    return load_guesser(f"{write(code, 'mine.py')}:mine")


@pytest.mark.parametrize(
    "answer",
    [
        "[1, 3, 0]",
        "numpy.array([.5, 1.5, 0], 'float32')",
        "{'z': 9, 'c': 0, 'b': 3, 'a': 1}",
        "collections.Counter('abbb')",
        "(weight for weight in (.5e308, 1.5e308, 0))",
        "print('hello') or table.clear() or (1, 3, 0)",
    ],
)
def test_weights_in_any_form_become_chances(write, capsys, answer):
    assert guesser(write, answer).chances("x", TABLE, None) == pytest.approx([0.25, 0.75, 0])
    assert not capsys.readouterr().out


def test_no_weight_at_all_is_a_tie(write):
    assert guesser(write, "[0, 0, 0]").chances("x", TABLE, None) == pytest.approx([1 / 3] * 3)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("[1, 2]", "3 cards, but there are 2 weights"),
        ("table[0]", "a number for each card, not 'a'"),
        ("table", "a number for each card"),
        ("None", "not None"),
        ("[[1, 2], [3], 4]", "a number for each card"),
        ("{1, 2, 3}", "a number for each card"),
        ("{'a': 1, 'b': 2}", "no weight for the card 'c'"),
        ("[1, -2, 3]", "not -2. Pass scores or logits through exp"),
        ("[1, float('nan'), 3]", "not nan"),
        ("1 / 0", "ZeroDivisionError"),
        ("exit(3)", "SystemExit"),
    ],
)
def test_a_wrong_answer_names_the_guesser_the_clue_and_the_cause(write, answer, cause):
    with pytest.raises(HalfsaidError, match=f"mine.py:mine.* the clue 'dusk'.*{cause}"):
        guesser(write, answer).chances("dusk", TABLE, None)


def test_what_is_no_guesser_is_refused_when_it_is_loaded(write):
    with pytest.raises(HalfsaidError, match=r"function of \(clue, table, deck\)"):
        load_guesser(f"{write('def mine(turn): pass', 'mine.py')}:mine")
    with pytest.raises(HalfsaidError, match="no guesser called 'mine'"):
        load_guesser("mine")
