"""All that version 0.1.0 offered to programs is still there. More may be added."""

import json
import random
from pathlib import Path

from halfsaid.agent.setup import Setup
from halfsaid.arena.lab import Panel, run_lab
from halfsaid.engine import Match, Rules
from tests.released import surface

RELEASED = json.loads(Path(__file__).with_name("0.1.0.json").read_bytes())


def lost(part, found):
    released = {
        name: {"itself", *words.split(", ")} - {""} for name, words in RELEASED[part].items()
    }
    now = {name: {"itself", *words} for name, words in found.items()}
    return {
        name: gone for name, words in released.items() if (gone := words - now.get(name, set()))
    }


def test_commands_and_options():
    assert lost("commands", surface.commands()) == {}


def test_python_names():
    assert lost("python", surface.python_names()) == {}


def test_routes_and_their_fields(home):
    assert lost("replies", surface.replies()) == {}


def test_the_fields_of_outputs(home, tmp_path):
    (folder := tmp_path / "outputs").mkdir()
    assert lost("outputs", surface.outputs(folder)) == {}


def test_a_phase_is_plain_text():
    match = Match(Rules(), [str(card) for card in range(40)], seed=1)
    phase = match.view(0).phase
    assert (phase, f"{phase}", json.dumps(phase)) == ("tell", "tell", '"tell"')
    assert {"tell": True}[phase]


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
    assert [(bool(t.clue), t.panel.finders >= 0) for t in result.trials["mine"]] == [
        (True, True)
    ] * 2
    assert 0 <= result["mine"]["found_share"] <= 1 and result.summary["hands"] == 2
    assert not any(result.failures) and callable(result.write)
