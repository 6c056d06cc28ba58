"""All that the last release's docs show to programs is still there. More may be added."""

import json
import random
import tomllib
from pathlib import Path

import pytest

from halfsaid.agent.setup import Setup
from halfsaid.arena.lab import Panel, run_lab
from halfsaid.engine import Match, Rules
from tests.released import surface

RELEASED = tomllib.loads(Path(__file__).with_name("0.2.0.toml").read_text("utf-8"))


def lost(part, found):
    """The released words that were not found. A name that is gone altogether raises KeyError."""
    missing = {name: set(words.split()) - found[name] for name, words in RELEASED[part].items()}
    return {name: words for name, words in missing.items() if words}


def test_commands_and_options():
    assert lost("commands", surface.commands()) == {}


def test_python_names():
    found = {place: surface.python_names(place) for place in RELEASED["python"]}
    assert lost("python", found) == {}


@pytest.mark.filterwarnings("ignore:Duplicate Operation ID")
def test_routes(home):
    assert lost("routes", surface.routes()) == {}


@pytest.mark.model
def test_the_fields_of_replies(home):
    assert lost("replies", surface.replies()) == {}


@pytest.mark.model
def test_the_fields_of_outputs(home, tmp_path):
    (folder := tmp_path / "outputs").mkdir()
    assert lost("outputs", surface.outputs(folder)) == {}


def test_a_phase_is_plain_text():
    match = Match(Rules(), [str(card) for card in range(40)], seed=1)
    phase = match.view(0).phase
    assert (phase, f"{phase}", json.dumps(phase)) == ("tell", "tell", '"tell"')
    assert {"tell": True}[phase]


@pytest.mark.model
def test_what_a_strategy_and_the_lab_are_shown_to_read():
    def strategy(turn):
        card, clue = turn.hand[0], turn.bank[0]
        notes = turn.deck[card].notes
        assert notes.description and notes.themes and notes.clues and turn.deck[card].path
        assert (turn.players, turn.rules.lone_finder, list(turn.heard)) == (4, True, [])
        assert isinstance(turn.rng, random.Random)
        for figures in (turn.fit, turn.share, turn.expected_points):
            assert figures([clue]).shape == (1, 6)
        return card, clue

    setup, panel = Setup(model="notes", encoder="small"), Panel(encoder="small")
    result = run_lab({"mine": strategy}, clues=2, setup=setup, panel=panel, lone_finder=True)
    shares = [trial.overall.share for trial in result.trials["mine"] if trial.clue]
    assert len(shares) == 2
    assert result["mine"]["found_share"] == pytest.approx(sum(shares) / 2, abs=1e-4)
    assert result.summary["ranking"] == ["mine"] and not result.failures
