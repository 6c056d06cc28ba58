import json
import random
import re
import shutil
from collections import Counter, defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from halfsaid.arena.ballot.assignment import assign, hands_needed
from halfsaid.arena.ballot.key import read_key
from halfsaid.arena.ballot.lab_folder import LabClue, read_lab


def uneven(counts):
    return max(counts) - min(counts)


@given(st.integers(1, 5), st.integers(1, 20), st.integers(1, 14), st.integers(1, 7))
def test_every_rater_and_every_clue_gets_a_fair_share(count, raters, each, votes):
    names = [f"s{number}" for number in range(count)]
    hands = [
        [LabClue(name, deal, "", tuple("abcd"), "a", 0) for name in names]
        for deal in range(hands_needed(count, raters, each, votes))
    ]
    ballots, owned = assign(hands, raters, each, 1, random.Random(0)), defaultdict(list)
    assert len(ballots) == raters
    for questions in ballots:
        assert len({asked.deal for asked in questions}) == len(questions) == each
        assert uneven([sum(asked.strategy == name for asked in questions) for name in names]) <= 1
        for asked in questions:
            owned[asked.strategy, asked.deal] += asked.own
    seen = [owned[clue.strategy, clue.deal] for hand in hands for clue in hand]
    assert min(map(len, seen)) >= min(votes, raters // count)
    assert uneven(list(map(len, seen))) <= (2 if raters % count else 1)
    assert all("a" not in own and uneven([own.count(c) for c in "bcd"]) <= 1 for own in seen)


def data_of(page):
    return json.loads(re.search(r'application/json">(.*?)</script>', page)[1])


def test_a_ballot_gives_nothing_away(command, folder):
    assert command("ballot", "write", folder, "--raters", 30)[0] == 0
    lab, places, runs = read_lab(folder), Counter(), Counter()
    key = read_key(lab)
    assert sorted(path.name for path in (folder / "ballots").iterdir()) == [
        f"{ballot}.html" for ballot in key
    ]
    for ballot, questions in key.items():
        page = (folder / "ballots" / f"{ballot}.html").read_text("utf-8")
        assert not re.search("telltale|shouty|mumbler|secret-|noted |strategy", page)
        data = data_of(page)
        assert data.keys() == {"ballot", "asksGood", "questions", "pictures"}
        assert all(asked.keys() == {"clue", "pictures", "own"} for asked in data["questions"])
        shown = [picture for asked in data["questions"] for picture in asked["pictures"]]
        assert list(dict.fromkeys(shown)) == list(range(len(data["pictures"])))
        places.update(q.cards.index(lab.clues[q.strategy, q.deal].target) for q in questions)
        runs.update(
            a.strategy == b.strategy for a, b in zip(questions, questions[3:], strict=False)
        )
    assert all(count == pytest.approx(180, abs=45) for count in places.values())
    assert runs[True] < runs[False]


@pytest.mark.parametrize(
    ("rules", "cards", "own", "raters"),
    [({"players": 3}, 5, 2, 6), ({"players": 8}, 8, 1, 21), ({"game": "team"}, 4, 0, 6)],
)
def test_raters_sit_as_the_games_voters_do(command, copy_lab, rules, cards, own, raters):
    folder = copy_lab(**rules)
    assert command("ballot", "write", folder, "--clues", 3)[0] == 0
    key, owned = read_key(lab := read_lab(folder)), defaultdict(list)
    assert len(key) == raters
    for asked in (asked for questions in key.values() for asked in questions):
        assert (len(asked.cards), len(asked.own)) == (cards, own)
        owned[lab.clues[asked.strategy, asked.deal]] += asked.own
    for clue, decoys in owned.items():
        assert sorted(decoys) == (sorted(set(clue.table) - {clue.target}) if own else [])


def test_more_ballots_leave_the_first_ones_good(command, folder, tmp_path):
    twin = shutil.copytree(folder, tmp_path / "twin")
    for each in (folder, twin):
        command("ballot", "write", each, "--strategies", "mumbler, telltale", "--clues", 4)
    first = read_key(read_lab(folder))
    assert first == read_key(read_lab(twin))
    assert {q.strategy for some in first.values() for q in some} == {"mumbler", "telltale"}
    code, _, err = command("ballot", "write", folder)
    assert code == 1 and "is not empty" in err
    code, out, err = command("ballot", "write", folder, "--raters", 3, "--out", tmp_path / "more")
    assert code == 0 and "with 1 vote for each clue" in out and "takes 9 raters" in err
    both = read_key(read_lab(folder))
    assert len(both) == 9 and all(both[ballot] == first[ballot] for ballot in first)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--raters", 0], "--raters must be 1 or more"),
        (["--raters", 10**9], "100,000 votes in all"),
        (["--clues", 25], "24 hands in common"),
        (["--strategies", "telltale,wit"], "no strategy 'wit'. It has "),
        (["--deck", "built-in"], "has no card 'secret-"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(command, folder, arguments, message):
    before = sorted(folder.iterdir())
    code, _, err = command("ballot", "write", folder, *arguments)
    assert code == 1 and message in err and sorted(folder.iterdir()) == before


def test_a_deck_that_moved_and_a_folder_that_is_no_lab(command, folder, tmp_path):
    summary = json.loads((path := folder / "summary.json").read_bytes())
    deck, summary["storyteller"]["setup"]["deck"] = summary["storyteller"]["setup"]["deck"], "gone"
    path.write_text(json.dumps(summary), "utf-8")
    assert "Say where it is with --deck" in command("ballot", "write", folder)[2]
    assert command("ballot", "write", folder, "--deck", deck, "--clues", 1)[0] == 0
    assert "it has no summary.json" in command("ballot", "write", tmp_path)[2]
    path.write_text("[]", "utf-8")
    assert "damaged" in command("ballot", "write", folder)[2]
