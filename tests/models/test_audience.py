import numpy as np
import pytest

from halfsaid.engine import Rules
from halfsaid.models.audience import Audience, chances, finders, share_of_people

SHARES = np.linspace(0, 1, 101)


@pytest.mark.parametrize("voters", range(2, 12))
def test_people_err_together(voters):
    table = finders(voters)
    assert np.allclose(table.sum(axis=1), 1)
    assert np.allclose(table @ np.arange(voters + 1) / voters, SHARES)
    assert table[50, 0] > 0.5**voters


@pytest.mark.parametrize("players", range(3, 13))
def test_half_the_table_scores_best(players):
    assert Audience(Rules("odyssey", players)).points(SHARES).argmax() == 50


def share(rules, own, rivals):
    """The card's fit is `own`, some others' are `rivals`, and the rest of 78 are unrelated."""
    others = np.zeros((1, 78), np.float32)
    others[0, : len(rivals)] = rivals
    return Audience(rules).share(np.array([[own]], np.float32), others).item()


@pytest.mark.parametrize(
    ("rules", "held"),
    [
        # A voter sees what the other givers lay, and in Team what anyone does.
        (Rules("dixit", 3), 7),
        (Rules("dixit", 4), 12),
        (Rules("dixit", 6), 24),
        (Rules("team", 8), 28),
    ],
)
def test_one_equal_rival_takes_half_the_votes_whenever_it_is_held(rules, held):
    assert share(rules, 2, []) > 0.99
    assert share(rules, 2, [2]) == pytest.approx(1 - held / 78 / 2, abs=0.04)


@pytest.mark.parametrize(("players", "cards"), [(3, 3), (4, 3), (6, 5)])
def test_a_clue_that_suits_every_card_is_found_by_chance(players, cards):
    assert share(Rules("dixit", players), 1, [1] * 78) == pytest.approx(1 / cards)


def test_second_votes_find_more():
    assert 1 / 6 < share(Rules("odyssey", 7), 1, [1] * 78) < 2 / 6


def test_perfect_matches_are_all_one():
    assert share(Rules(), 2.5, [4] * 8) == share(Rules(), 4, [2.5] * 8)


def test_people_find_cards_that_the_bot_doubts():
    shares = [share_of_people(chance, 5) for chance in (0, 0.1, 0.2, 0.9, 1)]
    assert shares == sorted(shares)
    assert shares[2] > 1 / 4


def test_a_card_that_no_one_would_give_as_a_decoy_gains():
    laid = np.array([0.0, 0.5])
    among_good, among_poor = chances(laid, np.full(84, 0.25)), chances(laid, np.full(84, -1.0))
    assert among_good[0] > among_poor[0]


def test_a_large_deck_is_played_out_as_a_small_one_like_it():
    audience, own = Audience(Rules("dixit", 5)), np.ones((1, 1))
    small, large = (np.linspace(-1, 1.2, count)[None] for count in (150, 5000))
    assert audience.share(own, large) == pytest.approx(audience.share(own, small), abs=0.03)
    assert max(audience._dealt) <= 200
