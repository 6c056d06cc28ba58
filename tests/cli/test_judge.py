import json
import subprocess
import sys

from halfsaid.models.dibs.rulings import remember_ruling


def judge(folder, pairs, *options):
    (folder / "pairs.csv").write_text(pairs, encoding="utf-8")
    command = [sys.executable, "-m", "halfsaid", "judge", "pairs.csv", "--encoder", "small"]
    return subprocess.run([*command, *options], cwd=folder, capture_output=True, encoding="utf-8")


def verdicts(text):
    return [json.loads(line)["chance"] >= 0.5 for line in text.splitlines()]


def test_each_pair_gets_a_line_in_order(home):
    pairs = "thing,category\nOwls,can fly\npig,flies\n???,flies\nOwls,can fly\n"
    run = judge(home, pairs, "--out", "out.jsonl", "--model", "notes", "--seed", "1")
    assert (run.returncode, run.stdout) == (0, "")
    assert verdicts((home / "out.jsonl").read_text(encoding="utf-8")) == [True, False, False, True]


def test_rulings_apply_unless_turned_off(home):
    remember_ruling("pig", "flies", True)
    pairs = "thing,category\npig,flies\n"
    assert verdicts(judge(home, pairs).stdout) == [True]
    assert verdicts(judge(home, pairs, "--no-rulings").stdout) == [False]


def test_a_mistake_gets_one_message(home):
    run = judge(home, "thing\npig\n")
    assert run.returncode
    assert "no 'category' column" in run.stderr
    assert "Traceback" not in run.stderr
    assert "no pairs" in judge(home, "thing,category\n").stderr
    assert "also an input" in judge(home, "thing,category\n", "--out", "pairs.csv").stderr
