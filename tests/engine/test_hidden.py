"""The conformance suite's leak test fails on views that do leak."""

import pytest

from halfsaid.engine import Rules
from halfsaid.engine.dibs import Dibs
from halfsaid.engine.dixit import Dixit
from tests.engine.hidden import check_views
from tests.engine.tables import played


def owners(game, seat):
    return sorted(game._given.items()) if game._table else None


def partners_card(game, seat):
    return game._given.get(game.rules.partner(seat))


def red_token(game, seat):
    return [vote.red for vote in game._votes.values()]


LEAKS = {
    "a neighbour's hand": ("dixit", Dixit, lambda game, seat: game._hands[seat - 1]),
    "the next card": ("dixit", Dixit, lambda game, seat: game._pile[-1:]),
    "the shuffles": ("dixit", Dixit, lambda game, seat: game._shuffle.orders),
    "cards face down": ("dixit", Dixit, lambda game, seat: not game._table and game._given),
    "who played what": ("dixit", Dixit, owners),
    "votes": ("odyssey", Dixit, lambda game, seat: game._votes),
    "the red token": ("party", Dixit, red_token),
    "the storyteller's own hand": ("party", Dixit, lambda game, seat: game._hands[seat]),
    "a partner's card": ("team", Dixit, partners_card),
    "other teams' talk": ("team", Dixit, lambda game, seat: game._strengths),
    "other teams' choices": ("team", Dixit, lambda game, seat: game._givers),
    "ballots": ("dibs", Dibs, lambda game, seat: game._ballots),
    "the next category": ("dibs", Dibs, lambda game, seat: game._pile[-1:]),
}


@pytest.mark.parametrize(("game", "phases", "leak"), LEAKS.values(), ids=LEAKS)
def test_a_leak_is_caught(game, phases, leak, monkeypatch):
    rules, honest = Rules(game, 6), phases.view
    played(rules)

    def view(self, actor):
        return honest(self, actor)._replace(history=leak(self, actor))

    monkeypatch.setattr(phases, "view", view)
    with pytest.raises(AssertionError, match="the view leaks"):
        check_views(rules)


def test_new_state_must_be_declared_open_or_secret(monkeypatch):
    begin = Dixit._begin_round

    def begin_round(self, storyteller):
        begin(self, storyteller)
        self._peeked = None

    monkeypatch.setattr(Dixit, "_begin_round", begin_round)
    with pytest.raises(AssertionError, match="neither open nor secret"):
        check_views(Rules("dixit", 4, rounds=1))
