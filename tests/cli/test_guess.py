"""`guess` with a guesser of the user's, and with chances that were made elsewhere."""

import json
import re

import pytest

from halfsaid.cards.decks import load_deck

QUICK = ("--model", "notes", "--encoder", "spelling")
GUESSERS = """
def even(clue, table, deck):
    print("thinking")
    return [1] * len(table)

def reader(clue, table, deck):
    return {card: deck[card].notes.description == clue for card in table}
"""


@pytest.fixture
def rounds(write):
    """The target is always listed first. People always vote for the second card."""
    cards, lines = load_deck().cards, ["clue,table,target,votes"]
    for at in range(20):
        table = [card.id for card in cards[at : at + 4]]
        clue = cards[at].notes.description.replace('"', '""')
        lines.append(f'"{clue}",{";".join(table)},{table[0]},1;2;0;0')
    return write("\n".join(lines))


def figures(said, label):
    return [float(found) for found in re.findall(rf"{label} +([-+]?[\d.]+) ±", said)]


def test_a_tie_is_not_won_by_its_place(command, write, rounds):
    name = f"{write(GUESSERS, 'mine.py')}:even"
    code, said, notices = command("guess", rounds, "--guesser", name, *QUICK)
    assert code == 0 and "thinking" not in said
    assert "card 1 of the table in 100%" in notices
    own, lead = figures(said, "Top-1 accuracy")
    built_in = figures(command("guess", rounds, *QUICK)[1], "Top-1 accuracy")[0]
    assert (own, lead) == (0.25, pytest.approx(0.25 - built_in)) and built_in > 0.5
    assert (figures(said, "Most-voted")[0], figures(said, "Seat accuracy")[0]) == (0.25, 0.333)


def test_chances_that_guess_wrote_get_the_same_marks(command, write, rounds, tmp_path):
    out, name = tmp_path / "out.jsonl", f"{write(GUESSERS, 'mine.py')}:reader"
    _, said, _ = command("guess", rounds, "--guesser", name, "--out", out, *QUICK)
    assert (figures(said, "Top-1 accuracy")[0], figures(said, "Most-voted")[0]) == (1, 0)
    assert "Log loss       infinite" in said
    _, again, _ = command("guess", rounds, "--chances", out, *QUICK)
    assert again == said.replace(name, str(out))
    command("guess", rounds, "--out", out, *QUICK)
    assert command("guess", rounds, "--chances", out, *QUICK)[1].count("+0.000 ±") == 3


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        ("", "Lines: 19. Rounds: 20."),
        ('{"chance": [1, 1, 1, 1]}\n' * 2, "Lines: 21. Rounds: 20."),
        ('{"chance": [1, 1]}', "line 20: the table has 4 cards, but there are 2"),
        ('{"chance": [1, 1, NaN, 1]}', "line 20: a weight must be finite"),
        ("[1, 1, 1, 1]", "line 20: a line is JSON such as"),
    ],
)
def test_chances_that_do_not_fit_the_rounds_are_refused(command, write, rounds, last, cause):
    lines = (json.dumps({"chance": [1, 2, 3, 4]}) + "\r\n") * 19 + last
    code, said, error = command("guess", rounds, "--chances", write(lines, "f.jsonl"), *QUICK)
    assert (code, said) == (1, "") and cause in error


@pytest.mark.slow
def test_a_built_in_bot_is_marked_as_it_plays_when_seated(command, rounds, tmp_path):
    def chances(*options):
        code, printed, _ = command("guess", rounds, *QUICK, *options, "--out", tmp_path / "out")
        assert code == 0
        return printed, (tmp_path / "out").read_text()

    printed, seated = chances("--guesser", "normal")
    assert "Guessed 20 rounds with normal." in printed
    assert "Bot - people" in printed
    assert chances("--guesser", "normal")[1] == seated
    others = [(), ("--guesser", "hard"), ("--guesser", "normal", "--seed", 1)]
    assert seated not in [chances(*options)[1] for options in others]
    assert "Seat accuracy  0.333" in chances("--guesser", "random")[0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--guesser normall", "no guesser called 'normall'. Give one of "),
        ("--guesser llm=m@http://127.0.0.1:1/v1 --no-notes", "which --no-notes leaves out"),
    ],
)
def test_a_guesser_that_cannot_guess_is_refused(command, rounds, options, cause):
    code, _, said = command("guess", rounds, *options.split())
    assert code == 1 and cause in said
