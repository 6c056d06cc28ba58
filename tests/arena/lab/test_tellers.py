import json
import subprocess
import sys

import pytest

from halfsaid.arena.lab.summary import LabSummary
from halfsaid.errors import HalfsaidError

CODE = """
import os, sys
from halfsaid.engine import Tell

def steady(turn):
    print("noise")
    return turn.hand[0], turn.rng.choice(turn.bank)

def flaky(turn):
    return steady(turn) if turn.rng.random() < 0.8 else 1 / 0

def hangs(turn):
    while True:
        pass

def crashes(turn):
    os._exit(3)

def cheats(turn):
    return "not mine", "hope"

def mute(turn):
    return turn.hand[0], " "

def declares(turn):
    turn.fit(declares.clues)
    assert "torch" not in sys.modules
    return steady(turn)

declares.clues = [os.path.dirname(__file__)]

class Whole:
    def act(self, view):
        return Tell("hope", view.hand[-1])
"""


@pytest.fixture
def mine(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(CODE, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_a_failed_hand_is_left_out_for_everyone(lab, mine, typed):
    result = lab("balanced,mine.py:flaky", clues=40, max_failures=20, out="out")
    typed(result.summary, LabSummary)
    failed = set(result.failures["mine.py:flaky"])
    assert (
        result["mine.py:flaky"]["failures"] == result.summary["hands_left_out"] == len(failed) > 0
    )
    assert {trial.deal for trial in result.trials["balanced"]} == set(range(1, 41)) - failed
    assert "1 / 0" in (mine / "out" / "failures.log").read_text(encoding="utf-8")
    assert "ZeroDivisionError" in (mine / "out" / "report.html").read_text(encoding="utf-8")
    lab("balanced", out="out")
    assert not (mine / "out" / "failures.log").exists()


@pytest.mark.parametrize(
    ("name", "kind"),
    [("hangs", "hung"), ("crashes", "crashed"), ("cheats", "illegal"), ("mute", "illegal")],
)
def test_a_stopped_strategy_costs_the_others_nothing(lab, mine, name, kind):
    name = f"mine.py:{name}"
    result = lab([name, "balanced"], max_failures=0, time_limit=3 if kind == "hung" else 60)
    assert [failure.kind for failure in result.failures[name].values()] == [kind]
    assert result["balanced"]["clues"] == 20
    with pytest.raises(HalfsaidError, match=name):
        result[name]


def test_with_no_strategy_left_the_traceback_is_kept(lab, tmp_path):
    def broken(turn):
        raise ValueError("my slip")

    with pytest.raises(HalfsaidError, match="broken raised: ValueError: my slip"):
        lab([broken], out=tmp_path)
    assert (tmp_path / "failures.log").read_text(encoding="utf-8").count("Traceback") == 3


def test_whole_bots_and_declared_clues(lab, mine):
    result = lab("mine.py:Whole,mine.py:declares")
    assert not result.failures
    assert all(trial.card == trial.hand[-1] for trial in result.trials["mine.py:Whole"])
    assert result["mine.py:Whole"]["variety"] == 1 / 20


@pytest.mark.model
@pytest.mark.parametrize(("other", "code"), [("random", 0), ("mine.py:cheats", 1)])
def test_the_command(mine, other, code):
    command = [sys.executable, "-m", "halfsaid", "lab", "--strategies", f"mine.py:steady, {other}"]
    command += ["--clues", "10", "--players", "5", "--out", "out", "--model", "notes"]
    command += ["--encoder", "small", "--panel-encoder", "small"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode == code, done.stderr
    summary = json.loads((mine / "out" / "summary.json").read_bytes())
    assert f"{summary['strategies'][0]['found_share']:.1%}" in done.stdout
    assert list(summary["settings"]["strategy_files"])[:1] == ["mine.py:steady"]
    assert "noise" not in done.stdout
    assert "Traceback" not in done.stderr
    assert ("Error: mine.py:cheats made an illegal move" in done.stderr) == bool(code)


def test_a_slow_import_is_no_part_of_a_clues_time(lab, tmp_path):
    source = "import time\ntime.sleep(3)\ndef first(turn): return turn.hand[0], turn.bank[0]\n"
    (tmp_path / "slow.py").write_text(source, "utf-8")
    assert not lab([f"{tmp_path / 'slow.py'}:first"], time_limit=2).failures
