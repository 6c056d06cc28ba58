import copy
import random

import numpy as np
import pytest

from halfsaid.agent.dibs.kit import DibsKit
from halfsaid.agent.setup import Setup
from halfsaid.arena import run_tournament
from halfsaid.engine import IllegalMove, Match, Rules
from halfsaid.env import env
from halfsaid.errors import HalfsaidError


def choose(observation):
    """Depends on all of the observation, so that any difference in it shows in the moves."""
    dice = random.Random(b"".join(part.tobytes() for part in observation.values()))
    return dice.choice(np.flatnonzero(observation["action_mask"]))


@pytest.mark.parametrize(
    ("game", "players"), [("dixit", 3), ("odyssey", 7), ("party", 6), ("team", 6), ("dibs", 3)]
)
def test_a_seated_policy_makes_the_moves_that_it_made_in_training(game, players):
    table = env(game, players)
    table.reset(seed=3)
    for _ in table.agent_iter(150):
        observation, _, over, _, _ = table.last()
        table.step(None if over else choose(observation))
    bot, match = table.as_bot(choose), Match(table.rules, table.cards, table.record.seed)
    for entry in table.record.entries:
        if isinstance(entry.actor, int):
            assert bot.act(match.view(entry.actor)) == entry.move
        match.apply(entry.actor, entry.move)


def test_other_rules_other_cards_and_masked_actions_are_refused():
    table = env(players=4)

    def first_move(bot, rules, cards=table.cards):
        match = Match(rules, cards, seed=1)
        return bot.act(match.view(match.due()[0]))

    assert first_move(table.as_bot(choose), Rules(first=1, humans=(0,)))
    with pytest.raises(HalfsaidError, match=r"lone_finder=False \(not True\)"):
        first_move(table.as_bot(choose), Rules(lone_finder=True))
    with pytest.raises(HalfsaidError, match="has no card"):
        first_move(table.as_bot(choose), Rules(), [f"card {n}" for n in range(84)])
    with pytest.raises(IllegalMove, match="action_mask"):
        first_move(table.as_bot(lambda _: table.actions["vote"][0]), Rules())


def test_another_language_or_other_categories_are_refused_before_play(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from halfsaid.env import env\nbot = env('dibs').as_bot(lambda seen: 0)\n"
    )
    name, rules = f"{tmp_path / 'mine.py'}:bot", Rules("dibs", honour=False)
    assert DibsKit(Setup()).bot(name, rules, 0)
    with pytest.raises(HalfsaidError, match="another language: en, not de"):
        DibsKit(Setup(language="de")).bot(name, rules, 0)
    (kit := DibsKit(Setup())).cards += ("is on my desk",)
    with pytest.raises(HalfsaidError, match="no card 'is on my desk'"):
        kit.bot(name, rules, 0)


@pytest.mark.slow
def test_a_policy_enters_a_tournament_only_under_its_own_rules(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from halfsaid.env import env\n"
        "bot = env(players=4).as_bot(lambda seen: seen['action_mask'].argmax())\n"
    )
    usual = {"games": 4, "workers": 1, "setup": Setup(model="notes", encoder="spelling")}
    bots = [f"{tmp_path / 'mine.py'}:bot", "normal"]
    with pytest.raises(HalfsaidError, match=r"other rules: players=4 \(not 5\)"):
        run_tournament(bots, players=5, out=tmp_path / "five", **usual)
    assert run_tournament(bots, out=tmp_path / "four", **usual)["games"] == 4


def test_infos_list_only_numbers_as_torchrl_needs_and_still_give_their_texts():
    table = env(bots="normal")
    table.reset(seed=1)
    # TorchRL's wrapper copies the infos, and makes a tensor of every item.
    info = copy.deepcopy(table.infos)["player_0"]
    assert dict(info.items()) == {"score": 0, "won": 0.0}
    view = table.view("player_0")
    assert (info["phase"], info.get("said")) == (view.phase, view.clue or "")
    assert "said" in info and "other" not in info
