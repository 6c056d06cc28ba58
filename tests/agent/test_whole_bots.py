"""What a whole bot can ask for, in a game and in a notebook."""

import random
import subprocess
import sys

import numpy as np
import pytest

import halfsaid
from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.setup import Setup
from halfsaid.engine import Match, Rules, Vote
from halfsaid.errors import HalfsaidError

RULES = Rules("odyssey", 4, rounds=4)


@pytest.fixture(scope="module")
def kit():
    return DixitKit(Setup(model="notes", encoder="spelling"))


def played(kit, first):
    match = Match(RULES, kit.cards, 3)
    match.play({seat: kit.bot("balanced", RULES, seat) for seat in range(4)} | {0: first})
    return match.record.entries


def test_a_bot_that_hands_over_every_move_plays_as_balanced(kit):
    class Idle:
        def __init__(self, built_in):
            self.act = built_in.act

        def act(self, view): ...

    assert played(kit, kit.seat(Idle, RULES, 0)) == played(kit, kit.bot("balanced", RULES, 0))


def test_a_bot_votes_by_the_deck_and_the_fit(kit):
    class Contrary:
        def __init__(self, deck, fit, built_in):
            assert deck.ids == kit.cards
            self.fit, self.built_in = fit, built_in

        def act(self, view):
            if view.phase != "vote":
                return self.built_in.act(view)
            return Vote((view.votable[self.fit([view.clue], view.votable).argmin()],))

    entries = played(kit, kit.seat(Contrary, RULES, 0))
    assert sum(isinstance(move, Vote) for actor, move, _ in entries if actor == 0) == 3
    assert entries != played(kit, kit.bot("balanced", RULES, 0))


def test_a_parameter_with_a_default_of_its_own_is_left_alone(kit):
    class Old:
        def __init__(self, rng, fit=0.5, deck="red", **more):
            self.given = fit, deck, more

        def act(self, view): ...

    assert kit.seat(Old, RULES, 0).given == (0.5, "red", {})


def test_a_bot_that_asks_for_something_else_is_told_what_there_is(kit):
    class Greedy:
        def __init__(self, pile): ...
        def act(self, view): ...

    with pytest.raises(HalfsaidError, match=r"asks for 'pile'.*built_in, deck, fit"):
        kit.seat(Greedy, RULES, 0)


def test_a_notebook_gets_the_fit_that_a_turn_does(kit):
    loaded = halfsaid.load(model="notes", encoder="spelling")
    turn = kit.turn(RULES, kit.cards[:6], random.Random(0))
    clues, others = [turn.bank[7], "a lighthouse, unheard of"], kit.cards[:9:-1]
    whole = loaded.fit(clues)
    assert whole.shape == (2, len(loaded.cards)) and whole.std() > 0
    np.testing.assert_array_equal(whole[:, :9:-1], loaded.fit(clues, others))
    np.testing.assert_array_equal(whole[:, :9:-1], turn.fit(clues, others))
    assert (loaded.fit([]).shape, loaded.fit("one", kit.cards[0]).shape) == ((0, 84), (1, 1))
    with pytest.raises(HalfsaidError, match="no card 7"):
        loaded.fit(clues, [7])


def test_the_package_imports_no_library():
    code = "import sys, halfsaid; print(sorted({'numpy', 'PIL', 'typer'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"[]"
