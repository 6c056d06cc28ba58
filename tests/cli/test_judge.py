import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from halfsaid.agent.dibs.kit import DibsKit
from halfsaid.agent.setup import Setup
from halfsaid.engine import Accept, Call, Challenge, Match, Name, Rules, Space
from halfsaid.hosting.rulings import remember_ruling

pytestmark = pytest.mark.model


def judge(folder, pairs, *options):
    (folder / "pairs.csv").write_text(pairs, encoding="utf-8")
    command = [sys.executable, "-m", "halfsaid", "judge", "pairs.csv", "--encoder", "small"]
    return subprocess.run([*command, *options], cwd=folder, capture_output=True, encoding="utf-8")


def verdicts(text):
    return [json.loads(line)["chance"] >= 0.5 for line in text.splitlines()]


def test_each_pair_gets_a_line_in_order(home):
    pairs = "thing,category\nOwls,can fly\npig,flies\n???,flies\nOwls,can fly\n"
    run = judge(home, pairs, "--out", "out.jsonl")
    assert (run.returncode, run.stdout) == (0, "")
    assert verdicts((home / "out.jsonl").read_text(encoding="utf-8")) == [True, False, False, True]


def test_rulings_apply_unless_turned_off(home):
    remember_ruling("pig", "flies", True)
    pairs = "thing,category\npig,flies\n"
    assert verdicts(judge(home, pairs).stdout) == [True]
    assert verdicts(judge(home, pairs, "--no-rulings").stdout) == [False]


def test_things_are_in_the_given_language_and_categories_in_any(home, command):
    remember_ruling("pig", "flies", True)
    path = home / "pairs.csv"
    path.write_text("thing,category\nFische,swims\nKuh,kan vliegen\nSchwein,fliegt\n", "utf-8")
    command("judge", str(path), "--language", "de", "--out", str(home / "out.jsonl"))
    assert verdicts((home / "out.jsonl").read_text("utf-8")) == [True, False, True]
    assert (
        "no things or categories in French"
        in judge(home, "thing,category\n", "--language", "fr").stderr
    )


def test_a_mistake_gets_one_message(home):
    run = judge(home, "thing\npig\n")
    assert run.returncode
    assert "no 'category' column" in run.stderr
    assert "Traceback" not in run.stderr
    assert "no pairs" in judge(home, "thing,category\n").stderr
    assert "also an input" in judge(home, "thing,category\n", "--out", "pairs.csv").stderr


def test_reasons_are_weighed_and_slips_are_shown(home, command):
    rows = "chicken,flies,\nchicken,flies,I made that up\nelefant,is large,\n"
    (home / "pairs.csv").write_text(f"thing,category,reason\n{rows}", encoding="utf-8")
    _, out, _ = command("judge", home / "pairs.csv", "--encoder", "small")
    lines = [json.loads(line) for line in out.splitlines()]
    assert verdicts(out) == [True, False, True]
    assert lines[0].keys() == {"thing", "category", "chance"}
    assert (lines[1]["finding"], lines[2]["taken_as"]) == ("confession", "elephant")


@pytest.fixture
def endpoint():
    """Replies with the call's reason, so that a test chooses the ruling."""

    class Echo(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            prompt = request["messages"][-1]["content"]
            call = json.loads(next(line for line in prompt.splitlines() if line.startswith("{")))
            choice = {"message": {"content": call["reason"]}, "finish_reason": "stop"}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [choice]}).encode())

    with HTTPServer(("127.0.0.1", 0), Echo) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


def test_a_language_model_may_referee_instead(home, command, endpoint):
    def ask(*replies):
        rows = "".join(f'pig,flies,"{reply}"\n' for reply in replies)
        (home / "pairs.csv").write_text(f"thing,category,reason\n{rows}", encoding="utf-8")
        return command("judge", home / "pairs.csv", "--llm-url", endpoint, "--llm-model", "m")

    _, out, _ = ask("85", "Score: 10/100.", "0.7", "Yes, on 4 legs", "Pigs weigh 90 kg.\n5")
    assert [json.loads(line)["chance"] for line in out.splitlines()] == [0.85, 0.1, 0.7, 0.95, 0.05]
    status, out, err = ask("Who can say?")
    assert status and not out and "gave no ruling" in err


@pytest.mark.parametrize(("reply", "answer"), [("99", Accept), ("Trust me", Challenge)])
def test_bots_follow_the_language_model_while_it_answers(home, endpoint, reply, answer):
    kit, rules = DibsKit(Setup(llm_url=endpoint, llm_model="m")), Rules("dibs", 2, first=0)
    match = Match(rules, kit.cards, 0)
    match.apply(0, Name("pig"))
    match.apply(0, Call(0, reply))
    view = match.view(1)._replace(board=(Space("flies"),) * 16)
    assert type(kit.bot("hard", rules, 0).act(view)) is answer
    assert kit.sources[-1] == f"m at {endpoint}"
