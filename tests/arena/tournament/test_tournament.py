import json
import re
import shutil
from collections import defaultdict
from pathlib import Path

import pytest
from scipy import stats

from halfsaid.agent.setup import Setup
from halfsaid.arena import run_tournament
from halfsaid.arena.store import stored_record
from halfsaid.arena.tournament.options import gather_options
from halfsaid.arena.tournament.pools import local
from halfsaid.engine import Match
from halfsaid.errors import HalfsaidError

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize(
    ("game", "players", "variants"),
    [
        ("dixit", 3, {"lone_finder": True, "mime_and_song": True}),
        ("odyssey", 7, {}),
        ("party", 6, {"laps": 2}),
        ("team", 6, {}),
        ("dibs", 5, {"penalty": False}),
    ],
)
def test_every_game_gives_files_that_agree_with_its_records(arena, game, players, variants):
    summary = arena.run(games=43, game=game, players=players, variants=variants)
    rows = arena.rows()
    assert arena.csv().startswith(b"game,seat,bot,score,won\n0,0,balanced,")
    assert [(int(row["game"]), int(row["seat"])) for row in rows] == [
        (number, seat) for number in range(43) for seat in range(players)
    ]
    record = stored_record(Path("out"), 42)
    outcome = Match.replay(record).outcome()
    assert record.rules.to_json().items() >= variants.items()
    assert [(row["bot"], int(row["score"]), float(row["won"])) for row in rows[-players:]] == list(
        zip(record.about["names"], outcome.scores, outcome.won, strict=True)
    )
    assert stored_record(Path("out"), 0).seed == stored_record(Path("out"), 1).seed != record.seed
    assert summary == json.loads(Path("out/summary.json").read_text(encoding="utf-8"))
    assert [bot["name"] for bot in summary["bots"]] == ["balanced", "random"]
    sides = [row for row in rows if int(row["seat"]) < len(record.rules.sides)]
    for bot in summary["bots"]:
        won = [float(row["won"]) for row in sides if row["bot"] == bot["name"]]
        assert bot["win_rate"] == pytest.approx(sum(won) / len(won), abs=1e-6)
        points = sum(bot["points"][source] for source in outcome.points)
        assert points == pytest.approx(bot["mean_score"], abs=1e-5)


def test_the_figures_can_be_had_from_games_csv(arena):
    summary = arena.run("balanced,literal,vague,random", games=80)
    scores = defaultdict(list)
    for row in arena.rows():
        scores[row["bot"]].append(int(row["score"]))
    leads = [a - b for a, b in zip(scores["vague"], scores["literal"], strict=True)]
    by_deal = [sum(leads[first : first + 4]) / 4 for first in range(0, 80, 4)]
    pair = next(
        p for p in summary["head_to_head"] if (p["bot"], p["against"]) == ("vague", "literal")
    )
    assert pair["ahead"] == pytest.approx(sum((x > 0) + (x == 0) / 2 for x in leads) / 80)
    wanted = stats.ttest_1samp(by_deal, 0).confidence_interval()
    assert pair["lead_interval"] == pytest.approx(list(wanted), abs=1e-5)


def test_a_bot_that_won_every_game_from_two_seats_is_shown_beside_its_fair_share(arena, command):
    options = "--bots balanced,random --games 12 --workers 1 --model notes --encoder small"
    code, shown, _ = command("tournament", *options.split(), "--out", "out")
    assert code == 0
    assert re.search(r"balanced +24 .* 25\.0% ", shown)
    assert "balanced cannot pass 50.0%" in shown
    summary = json.loads(Path("out/summary.json").read_bytes())
    assert summary["fair_share"] == 0.25
    assert summary["bots"][0]["win_rate_interval"][0] < 0.25
    assert summary["bots"][0].pop("rating_interval") == [1500, 1500]
    for figures in summary["bots"] + summary["head_to_head"]:
        widths = [ends[1] - ends[0] for name, ends in figures.items() if "_interval" in name]
        assert min(widths) > 0.3


def test_a_name_given_twice_is_one_bot_and_one_that_never_sat_has_no_figures(arena):
    summary = arena.run("balanced,balanced,balanced,random,vague", games=1)
    assert {bot["name"]: bot["played"] for bot in summary["bots"]} == {
        "balanced": 3,
        "random": 1,
        "vague": 0,
    }
    assert summary["bots"][-1]["rating"] is None
    assert summary["bots"][0]["win_rate_interval"] is None
    assert arena.run("balanced", out="alone")["bots"][0]["win_rate"] == pytest.approx(0.25)


def test_a_game_that_was_not_kept_is_played_again(arena):
    arena.run(games=104)
    arena.run(games=104, out="all", keep_records="all")
    arena.run(out="none", keep_records="none")
    assert [arena.stored(out, "records") for out in ("none", "out", "all")] == [0, 100, 104]
    assert stored_record(Path("out"), 103) == stored_record(Path("all"), 103)
    with pytest.raises(HalfsaidError, match="games 0 to 103, not 104"):
        stored_record(Path("out"), 104)


def test_format_1_opens_and_damage_is_named(tmp_path):
    with pytest.raises(HalfsaidError, match="holds no tournament"):
        stored_record(tmp_path, 0)
    path = shutil.copy(ROOT / "tests/fixtures/results-1.sqlite", tmp_path / "results.sqlite")
    record = stored_record(tmp_path, 1)
    assert record.about["names"] == ["random", "balanced", "random", "balanced"]
    assert Match.replay(record).outcome().reason == "the last round was played"
    content = path.read_bytes()
    path.write_bytes(content[:63] + b"\2" + content[64:])
    with pytest.raises(HalfsaidError, match="has format 2"):
        stored_record(tmp_path, 1)
    for stump in (content[:1], content[:-100]):
        path.write_bytes(stump)
        with pytest.raises(HalfsaidError, match="cut short"):
            run_tournament("balanced", out=tmp_path)
        assert path.read_bytes() == stump
    path.write_bytes(b"not a database" * 100)
    with pytest.raises(HalfsaidError, match=r"Cannot use .*results\.sqlite"):
        stored_record(tmp_path, 1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bots": "balanced,,random"}, "--bots takes names"),
        ({"bots": [len]}, "--bots takes names"),
        ({"bots": "balanced,clever"}, "no bot or strategy called 'clever'"),
        ({"bots": "nowhere.py:f"}, "no strategy file"),
        ({"games": 0}, "--games must be"),
        ({"workers": 0}, "--workers must be"),
        ({"time_limit": float("nan")}, "--time-limit must be"),
        ({"keep_records": "some"}, "none, sample or all"),
        ({"variants": {"laps": 2}}, "cannot be changed in Odyssey"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing(arena, options, cause):
    with pytest.raises(HalfsaidError, match=cause):
        arena.run(**options)
    assert not Path("out").exists()


def test_other_results_are_not_overwritten(arena):
    arena.write("out/summary.json", "the lab's")
    with pytest.raises(HalfsaidError, match="no tournament to resume"):
        arena.run()


def test_workers_are_capped_by_memory_unless_clues_are_declared(arena, monkeypatch):
    memory = local.psutil.virtual_memory()._replace(available=1.5e9)
    monkeypatch.setattr(local.psutil, "virtual_memory", lambda: memory)
    arena.write("a.py", "def f(turn): return turn.hand[0], turn.bank[0]")
    arena.write("b.py", "def f(turn): return turn.hand[0], turn.bank[0]\nf.clues = []")
    assert arena.run("b.py:f", out="b", workers=2, progress=arena.notices)["games"] == 8
    assert not arena.notices.said
    arena.run("a.py:f", out="a", workers=2, progress=arena.notices)
    assert "Memory allows 1 of the 2 workers" in arena.notices.said[0]


def test_the_command_reads_a_file_that_options_override_and_names_stay_text(arena):
    arena.write("study/=[b]&amp;.py", "def f(turn): return turn.hand[0], turn.bank[0]")
    arena.write(
        "study/t.toml",
        'game = "party"\nbots = ["=[b]&amp;.py:f", "random"]\ngames = 99\nlone-finder = true\n'
        'out = "results"\nworkers = 1',
    )
    process = arena.start("study/t.toml", "--games", "6", "--rounds", "3")
    printed, said = process.communicate()
    assert process.returncode == 0, said
    assert re.search(r"=\[b\]&amp;\.py:f +12 ", printed)
    assert arena.rows("study/results")[0]["bot"] == "'=[b]&amp;.py:f"
    rules = stored_record(Path("study/results"), 5).rules
    assert (rules.game, rules.lone_finder, rules.rounds) == ("odyssey", True, 3)
    report = Path("study/results/report.html").read_text(encoding="utf-8")
    assert "=[b]&amp;amp;.py" in report and "=[b]&amp;.py" not in report
    assert "Bots judged bots" in report and report.count("<svg") == 3
    assert not re.search(r"<script|https?:|src=", report)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gmaes = 3", "Did you mean games"),
        ('games = "3"', "games must be a whole number"),
        ("deck = 3", "deck must be text"),
        ("games = ", "is not TOML"),
        pytest.param("bots = " + "[" * 2000 + "]" * 2000, "nested too deeply", id="deep list"),
        pytest.param("seed" + ".a" * 2000 + " = 1", "must be a whole number", id="deep table"),
        ("bots = [['random']]", "bots must be a list of names"),
        ("lone-finder = true\nLone_Finder = false", "lone_finder is given twice"),
        (r'out = "C:\Users\me"', "backslash .* single quotes"),
        (r'deck = "D:\decks"', "backslash .* single quotes"),
        (r'bots = ["C:\temp\bot.py:f"]', "backslash .* single quotes"),
        ("games = 3", "needs --bots"),
    ],
)
def test_a_bad_file_is_named(arena, text, cause):
    arena.write("t.toml", text)
    with pytest.raises(HalfsaidError, match=cause):
        gather_options(Path("t.toml"), {})


def test_the_manuals_examples_run(arena):
    manual = (ROOT / "docs/tournaments.md").read_text(encoding="utf-8")
    arena.write("t.toml", re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1])
    assert gather_options(Path("t.toml"), {})["setup"] == Setup(model="notes")
    (script,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    arena.write("example.py", script)
    process = arena.spawn("example.py")
    printed, said = process.communicate()
    assert process.returncode == 0, said
    assert "literal" in printed and "30 points were reached" in printed
