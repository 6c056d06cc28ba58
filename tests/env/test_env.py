import copy
import itertools
import pickle
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test
from pettingzoo.utils import TerminateIllegalWrapper

from halfsaid.engine import GAMES, IllegalMove, MalformedMove, Match, Record
from halfsaid.engine import moves as m
from halfsaid.env import Setup, env
from halfsaid.errors import HalfsaidError
from tests.engine.tables import VARIANTS

pytestmark = pytest.mark.slow

MODELLESS = Setup(model="notes", encoder="spelling")
TABLES = [
    pytest.param(game, players, variants, id=f"{game}-{players}")
    for game, kind in GAMES.items()
    for players, variants in [
        (kind.players[0], {}),
        (kind.players[-1], {name: VARIANTS[name] for name in kind.options}),
    ]
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("bots", [None, "balanced"])
@pytest.mark.parametrize(("game", "players", "variants"), TABLES)
def test_pettingzoo_accepts_it(game, players, variants, bots):
    def make():
        return env(game=game, players=players, bots=bots, **variants)

    api_test(make(), num_cycles=40)
    seed_test(make, num_cycles=10)


def test_a_seed_fixes_the_games_that_follow_and_they_differ():
    def games(seed):
        table = env(bots="balanced", rounds=2)
        table.reset(seed=seed)
        first = table.record.dumps()
        table.reset()
        return first, table.record.dumps()

    assert games(3) == games(np.int64(3))
    assert len({*games(3), *games(4)}) == 4


def reachable(table):
    """Every move that the masks lead to, from the start of one."""
    view, coding = table.view(table.agent_selection), table._coding

    def moves(draft):
        for action in np.flatnonzero(coding.mask(view, draft)).tolist():
            move = coding.move(view, (*draft, action))
            yield from moves((*draft, action)) if move is None else [move]

    return set(moves(()))


def candidates(view, words):
    """Far more moves than are legal."""
    if view.rules.game == "dibs":
        plain = [m.Stop(), m.Accept(), m.Challenge(), m.Insist(), m.Withdraw()]
        flags = [kind(flag) for kind in (m.Ballot, m.Lock) for flag in (True, False)]
        spaces = [kind(at) for kind in (m.Call, m.Remove) for at in range(16)]
        return [*plain, *flags, *spaces, *map(m.Name, words)]
    cards = [*view.hand, *view.table] if view.phase != "vote" else view.table
    picks = [*itertools.permutations(cards, 1), *itertools.permutations(cards, 2)]
    return {
        "tell": [m.Tell(clue, card) for clue in words for card in (*cards, None)],
        "give": map(m.Give, picks),
        "vote": [m.Vote(pick, red) for pick in picks for red in (*cards, None)],
        "confer": map(m.Confer, ("weak", "fair", "strong")),
        "choose": map(m.Choose, range(view.rules.players)),
    }[view.phase]


def accepted(match, seat, moves):
    game, legal = copy.deepcopy(match._game), set()
    for move in moves:
        try:
            game.apply(seat, move)
        except IllegalMove:
            continue
        legal.add(move)
        game = copy.deepcopy(match._game)
    return legal


@pytest.mark.parametrize(
    ("game", "players"), [("dixit", 3), ("odyssey", 7), ("party", 6), ("team", 6), ("dibs", 4)]
)
def test_the_masks_lead_to_the_legal_moves_and_no_others(game, players, steps):
    words = {"things" if game == "dibs" else "clues": ["dog", "moon", "apple"]}
    if game == "dibs":
        words["things"] += env("dibs").words[100:160]
    table, seen = env(game, players, fit=False, **words), Counter()
    for agent, _, _, info in steps(table):
        seen[phase := info["phase"]] += not table._draft
        if not table._draft and phase != "over" and seen[phase] <= 2:
            view = table.view(agent)
            legal = accepted(table._match, view.seat, candidates(view, table.words))
            assert reachable(table) == legal
    assert len(seen) == {"team": 6, "dibs": 9}.get(game, 4)


@pytest.mark.parametrize("game", GAMES)
def test_rewards_add_up_to_what_they_are_named_for(game, steps):
    earned = {}
    for reward in ("points", "lead", "win"):
        table, earned[reward] = env(game, 6, bots={1: "easy"}, reward=reward), Counter()
        for agent, _, gained, _ in steps(table):
            earned[reward][int(agent[-1])] += gained
    outcome, sides = Match.replay(Record.loads(table.record.dumps())).outcome(), table.rules.sides
    assert list(table.possible_agents) == [f"player_{seat}" for seat in (0, 2, 3, 4, 5)]
    for seat in (0, 2, 3, 4, 5):
        rivals = [outcome.scores[side[0]] for side in sides if seat not in side]
        assert earned["points"][seat] == outcome.scores[seat]
        assert earned["lead"][seat] == pytest.approx(outcome.scores[seat] - np.mean(rivals))
        assert earned["win"][seat] == outcome.won[seat]


def test_a_picture_observation_says_what_the_view_does(steps):
    table = env("odyssey", 7, bots={1: "balanced", 4: "hard"}, rounds=7)
    for agent, seen, _, info in steps(table):
        view, part = (
            table.view(agent),
            {n: seen["observation"][s] for n, s in table.features.items()},
        )
        hand, cards = ([table.cards[at] for at in seen[k] if at >= 0] for k in ("hand", "table"))
        assert (tuple(hand), tuple(cards)) == (view.hand, view.table)
        assert {table.cards[at] for at in np.flatnonzero(part["held"])} == set(hand)
        assert (view.seat + part["storyteller"].argmax()) % 7 == view.storyteller
        assert round(part["scores"][0] * 30) == info["score"] == view.scores[view.seat]
        if view.table:
            (clue,) = seen["clue"]
            assert table.words[clue] == view.clue == info["said"]
            assert (part["table_fit"] == table.fit[clue, seen["table"]]).all()
            assert (cards[part["table_own"].argmax()],) == view.given


def test_a_dibs_observation_says_what_the_view_does(steps):
    table, calls = env("dibs", 4, bots={0: "balanced"}), 0
    for agent, seen, _, _ in steps(table):
        view, part = (
            table.view(agent),
            {n: seen["observation"][s] for n, s in table.features.items()},
        )
        assert list(part["ours"]) == [space.team == view.seat % 2 for space in view.board]
        if view.call and view.due:
            category = table.cards[seen["board"][part["called"].argmax()]]
            assert category == view.board[view.call.space].category
            assert table.words[seen["thing"][0]] == view.thing
            chance = table._coding.kit.chance(view.thing, category)
            assert part["call_fit"][0] == pytest.approx(chance)
            calls += 1
    assert calls > 10


def test_own_clues_are_the_actions_and_bots_keep_theirs(steps):
    clues = ["a thing never said before", "🌙🐈", "moon"]
    table = env(bots="balanced", clues=clues, setup=MODELLESS, mime_and_song=True, rounds=24)
    list(steps(table))
    told = [(r.storyteller == 0, r.clue, r.clue_kind) for r in table.view("player_0").history]
    assert list(table.words[:3]) == clues and len(table.actions["clue"]) == 3
    assert {clue: kind for own, clue, kind in told if own}.items() <= {
        clues[0]: "words",
        clues[1]: "mime",
        clues[2]: "words",
    }.items()
    assert {clue for own, clue, _ in told if not own} <= set(table.words[2:])


def test_a_users_bot_may_say_what_no_list_holds(write, steps):
    bot = write("def odd(turn):\n    return turn.hand[0], 'lighthouse zzyzx'\n", "odd.py")
    table = env(bots=f"{bot}:odd", first=1, rounds=1)
    _, seen, _, info = next(steps(table))
    assert (info["said"], seen["clue"][0]) == ("lighthouse zzyzx", len(table.words))
    assert seen["observation"][table.features["hand_fit"]].any()
    assert table.observation_space("player_0").contains(seen)


def test_a_deck_without_notes_needs_no_model_if_nothing_looks_at_it(bare_deck, steps):
    table = env(players=3, setup=Setup(deck=bare_deck, model="no/such"), fit=False, clues=["x"])
    assert [info["phase"] for *_, info in steps(table)][-1] == "over"
    assert table.fit is None and table.deck[table.cards[0]].path.parent == bare_deck


def test_a_learner_is_due_after_every_reset():
    table = env("dibs", 12, bots=dict.fromkeys(range(11), "hard"), first=0)
    for seed in range(6):
        table.reset(seed=seed)
        assert table.observe("player_11")["action_mask"].any()
        if table._deals > 1:
            return
    pytest.fail("No deal was finished by the bots alone.")


def test_a_refused_action_changes_nothing():
    table = env(bots="balanced", first=0)
    with pytest.raises(HalfsaidError, match="call reset"):
        table.step(0)
    table.reset(seed=0)
    table.step(0)
    before = table.observe("player_0")
    for action, error in [
        (0, IllegalMove),
        (-1, MalformedMove),
        (10**6, MalformedMove),
        (None, MalformedMove),
        (12.0, MalformedMove),
    ]:
        with pytest.raises(error):
            table.step(action)
    np.testing.assert_equal(table.observe("player_0"), before)
    wrapped = TerminateIllegalWrapper(table, illegal_reward=-1)
    wrapped.reset(seed=0)
    wrapped.last()
    wrapped.step(table.actions["clue"][0])
    assert wrapped.last()[1:3] == (-1, True)
    wrapped.step(None)
    assert not wrapped.agents


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"game": "chess"}, "no game called 'chess'"),
        ({"players": 9}, "seats 3 to 6"),
        ({"laps": 2}, "cannot be changed in Dixit"),
        ({"bot": "hard"}, "no rule called 'bot'"),
        ({"bots": "genius"}, "genius"),
        ({"bots": ["hard"]}, "seats and names"),
        ({"bots": {4: "hard"}}, "no seat 4"),
        ({"bots": dict.fromkeys(range(4), "hard")}, "at least one to learn"),
        ({"reward": "fame"}, "points, lead, win"),
        ({"render_mode": "rgb_array"}, "ansi or human"),
        ({"things": ["dog"]}, "played with clues"),
        ({"clues": "moon"}, "list of texts"),
        ({"clues": []}, "is empty"),
        ({"clues": ["moon", " "]}, r"clues\[1\]: A clue cannot be empty"),
        ({"game": "dibs", "things": ["dog", "A Dog"]}, r"repeats things\[0\]"),
    ],
)
def test_a_mistake_is_named(arguments, message):
    with pytest.raises(HalfsaidError, match=message):
        env(**arguments)


@pytest.mark.parametrize("game", ["dixit", "dibs"])
def test_a_pickled_copy_plays_on_alike(game):
    table = env(game, bots="balanced")
    table.reset(seed=5)
    twin = pickle.loads(pickle.dumps(table))
    for each in (table, twin):
        for _ in range(6):
            each.step(each.last()[0]["action_mask"].argmax())
    assert twin.record.dumps() == table.record.dumps()


def test_a_record_can_be_replayed(command, write, steps, capsys):
    table = env(bots="balanced", rounds=2, render_mode="human")
    list(steps(table))
    clue = table.view("player_0").history[-1].clue
    assert f"Clue: {clue}" in capsys.readouterr().out
    code, out, _ = command("replay", write(table.record.dumps(), "game.json"))
    assert code == 0 and clue in out and "player_0" in out


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **options)


@pytest.mark.slow
def test_the_manuals_example_beats_chance_and_loads_no_model(steps, tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "environment.md").read_text("utf-8")
    example = "".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL))
    at_random = np.mean(
        [list(steps(env(bots="balanced"), seed))[-1][3]["score"] for seed in range(5)]
    )
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    more = "env('dibs', bots='hard').reset()\nimport sys\nprint(points, 'torch' in sys.modules)"
    ran = python(example + more)
    assert ran.stderr == ""
    points, has_torch = ran.stdout.split()
    assert float(points) > 1.5 * at_random and has_torch == "False"


def test_without_the_extra_the_error_names_it():
    ran = python("import sys; sys.modules['pettingzoo'] = None; import halfsaid.env")
    assert "pip install 'halfsaid[rl]'" in ran.stderr.splitlines()[-1]
