"""The engine's leak test, put to all that the environment gives an agent."""

import copy

import numpy as np
import pytest

from halfsaid.env import HalfsaidEnv, env
from tests.engine.hidden import disguised

TABLES = [("dixit", 3), ("odyssey", 7), ("party", 6), ("team", 6), ("dibs", 4)]


def twin_of(table, agent):
    """The same position, but for the game's secrets, the seed and others' unfinished moves."""
    twin, match = copy.copy(table), copy.copy(table._match)
    match._game = game = disguised(match._game, table._seats[agent])
    match.view, match.record = game.view, None
    twin._dealt, twin._seed = match, table._seed + 1
    if agent != table.agent_selection:
        twin._draft = tuple(action + 1 for action in table._draft)
    twin._update_selection_and_infos()
    return twin


def given(table, agent):
    arrays = {name: array.tobytes() for name, array in table.observe(agent).items()}
    return (
        arrays,
        repr(table.infos[agent]),
        table.view(agent),
        table.render(),
        table.agent_selection,
    )


def check_observations(game, players, steps):
    table, seen = env(game, players, render_mode="ansi"), set()
    for _, _, _, info in steps(table):
        position = info["phase"], len(table._match.due()), len(table._draft)
        if position not in seen:
            seen.add(position)
            for agent in table.agents:
                assert given(twin_of(table, agent), agent) == given(table, agent), "it leaks"


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_nothing_hidden_reaches_an_agent(game, players, steps):
    check_observations(game, players, steps)


LEAKS = {
    "a neighbour's hand": ("dixit", lambda table, game, seat: game._hands[seat - 1]),
    "the next card": ("dixit", lambda table, game, seat: game._pile[-1:]),
    "the seed": ("dixit", lambda table, game, seat: table._seed),
    "a half-made move": ("dixit", lambda table, game, seat: table._draft),
    "votes": ("odyssey", lambda table, game, seat: game._votes),
    "the red token": ("party", lambda table, game, seat: [v.red for v in game._votes.values()]),
    "other teams' talk": ("team", lambda table, game, seat: game._strengths),
    "ballots": ("dibs", lambda table, game, seat: game._ballots),
}


@pytest.mark.parametrize("where", ["observation", "action_mask", "info"])
@pytest.mark.parametrize(("game", "leak"), LEAKS.values(), ids=LEAKS)
def test_a_planted_leak_is_caught(game, leak, where, steps, monkeypatch):
    observe, update_infos = HalfsaidEnv.observe, HalfsaidEnv._update_selection_and_infos

    def secret(table, agent):
        return hash(repr(leak(table, table._match._game, table._seats[agent])))

    def leaky_observe(table, agent):
        seen = observe(table, agent)
        # Where a random player will not take it for a legal action.
        if agent != table.agent_selection or where == "observation":
            seen[where] = np.append(seen[where], secret(table, agent))
        return seen

    def leaky_infos(table):
        update_infos(table)
        for agent, info in table.infos.items():
            info["hint"] = secret(table, agent)

    planted = (
        ("_update_selection_and_infos", leaky_infos)
        if where == "info"
        else ("observe", leaky_observe)
    )
    monkeypatch.setattr(HalfsaidEnv, *planted)
    with pytest.raises(AssertionError, match="it leaks"):
        check_observations(game, 6, steps)
