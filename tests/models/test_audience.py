import numpy as np
import pytest

from halfsaid.engine import Rules
from halfsaid.models.audience import Audience, Evidence, chances, finders, share_found

SHARES = np.linspace(0, 1, 101)


@pytest.mark.parametrize("voters", range(2, 12))
def test_people_err_together(voters):
    table = finders(voters)
    assert np.allclose(table.sum(axis=1), 1)
    assert np.allclose(table @ np.arange(voters + 1) / voters, SHARES)
    assert table[50, 0] > 0.5**voters


@pytest.mark.parametrize("players", range(3, 13))
def test_half_the_table_scores_best(players):
    assert Audience(Rules("odyssey", players), Evidence()).points(SHARES).argmax() == 50


def test_what_makes_a_card_harder_to_find():
    def share(fit=1.0, pull=1.0, players=4):
        return Audience(Rules("dixit", players), Evidence()).share(np.array(fit), np.array(pull))

    for harder in (share(fit=0.5), share(pull=1.3), share(players=6)):
        assert harder < share()
    assert share() < share_found(np.array(1.0), np.array(1.0), 2, Evidence())


def test_a_card_that_no_one_would_give_as_a_decoy_gains():
    laid = np.array([0.0, 0.5])
    among_good, among_poor = chances(laid, np.full(84, 0.25)), chances(laid, np.full(84, -1.0))
    assert among_good[0] > among_poor[0]
