"""A game on our own deck, on a machine that has no models yet."""

import json
import os
import subprocess
import sys

import pytest

from halfsaid.agent.families import load_kit
from halfsaid.agent.setup import Setup
from halfsaid.engine import Rules, Tell
from halfsaid.hosting import Session
from halfsaid.models.encoders import clip
from halfsaid.models.encoders.clip_files import DEFAULT_CLIP
from halfsaid.models.runtime import libraries

RULES = Rules("dixit", 4, first=0, rounds=3)
OFFLINE = """
import json, random, sys
from halfsaid.agent.families import load_kit
from halfsaid.engine import Rules
from halfsaid.hosting import Session

rules = Rules("dixit", 4, first=0, rounds=2)
session = Session.start(rules, load_kit(rules, at_once=True))
notices = [session.snapshot().notice]
session = Session.resume(session.id)
session.seat_bots(load_kit(rules, session.setup, at_once=True))
session.kit.warm_up()
notices.append(session.snapshot().notice)
while session.answer() or not (snapshot := session.snapshot()).outcome:
    move = snapshot.view.random_move(random.Random(0), lambda: "far from home")
    session.move(move, snapshot.state)
sources = json.loads(session.export())["about"]["sources"]
print(json.dumps([notices, sources, "torch" in sys.modules]))
"""


@pytest.fixture
def offline(tmp_path):
    bare = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": tmp_path / "hub", "HALFSAID_HOME": tmp_path}
    return lambda *arguments: subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | {name: str(value) for name, value in bare.items()},
        capture_output=True,
        text=True,
        check=True,
    )


@pytest.mark.slow
def test_it_starts_resumes_and_ends_with_no_network(offline):
    (waiting, given_up), sources, has_torch = json.loads(offline("-c", OFFLINE).stdout)
    assert "Until their models arrive" in waiting
    assert "have no models" in given_up
    assert sources[0] == "notes (spelling)"
    assert not has_torch


@pytest.mark.slow
def test_a_batch_says_that_it_uses_less_and_keeps_to_that(offline, tmp_path):
    command = ("-m", "halfsaid", "tournament", "--bots", "balanced,random", "--workers", 1)
    said = offline(*command, "--games", 4, "--out", tmp_path / "out").stderr
    assert "could not be fetched" in said
    assert "by their spelling" in said
    setup = json.loads((tmp_path / "out" / "summary.json").read_bytes())["settings"]["setup"]
    assert (setup["model"], setup["encoder"]) == ("notes", "spelling")


@pytest.mark.model
def test_the_bots_improve_in_mid_game_and_never_need_clips_files(tmp_path, monkeypatch, play):
    monkeypatch.setenv("HALFSAID_HOME", str(tmp_path))
    monkeypatch.setattr(clip, "find_clip", lambda *_: pytest.fail("CLIP was fetched."))
    with monkeypatch.context() as patch:
        patch.setattr(libraries, "are_whole", lambda: False)
        kit = load_kit(RULES, Setup(), at_once=True)
    session = Session.start(RULES, kit, seed=1)
    snapshot = session.snapshot()
    session.move(Tell("a long way home", snapshot.view.hand[0]), snapshot.state)
    session.answer()
    assert "spelling" in session.snapshot().notice
    # No theme is spelt like this.
    snowman, clue = kit.cards.index("snowman-holiday"), "frostbitten sunbathers"
    before = kit.book.scores(clue).fit
    kit.warm_up()
    assert not (before == kit.book.scores(clue).fit).any()
    assert kit.book.scores(clue).fit.argmax() == snowman
    assert session.snapshot().notice is None
    play(session)
    used = json.loads(session.export())["about"]["sources"]
    assert used[0] == "notes (spelling)"
    assert used[-2:] == list(kit.sources)
    assert kit.sources[0] == f"CLIP ({DEFAULT_CLIP})"
