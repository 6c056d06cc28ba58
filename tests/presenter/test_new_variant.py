"""A variant is added to a copy of the package, by edits to the engine and the catalogue alone."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import halfsaid

pytestmark = pytest.mark.slow

EDITS = {
    "engine/rules.py": (
        "    laps: int =",
        '    high_stakes: bool = _variant(False, "dixit odyssey", "points")\n    laps: int =',
    ),
    "engine/scoring.py": ("    return 4 if", "    return 7 if rules.high_stakes else 4 if"),
    "languages/en/messages/game.toml": (
        "[variant]\n",
        '[variant]\nhigh_stakes = { label = "High stakes", help = "A split brings 7." }\n',
    ),
}
PROBE = """
import json, pathlib, typer
from halfsaid.arena.tournament.options import gather_options
from halfsaid.cli.app import app
from halfsaid.engine import GAMES, Rules
from halfsaid.engine.outside_round import tally
from halfsaid.presenter.families import how_to_play, on_offer

commands = typer.main.get_command(app).commands
study = pathlib.Path("study.toml")
study.write_text("bots = 'a'\\nout = 'out'\\nhigh-stakes = true")
played = {"game": "dixit", "players": list("abc"), "storyteller": "a", "High stakes": True}
played |= {"cards": {name: [name] for name in "abc"}, "votes": {"b": ["a"], "c": ["b"]}}
print(json.dumps({
    "options": [n for n, c in commands.items() if any("--high-stakes" in p.opts for p in c.params)],
    "toml": gather_options(study, {})["variants"],
    "score": tally(played),
    "switches": [n for n, kind in GAMES.items() if "High stakes" in str(on_offer(kind))],
    "help": how_to_play(Rules(high_stakes=True)).variants,
}))
"""


def test_a_variant_is_declared_once(tmp_path):
    copy = tmp_path / "halfsaid"
    skipped = shutil.ignore_patterns("deck", "static")
    shutil.copytree(Path(halfsaid.__file__).parent, copy, ignore=skipped)
    for name, (old, new) in EDITS.items():
        (copy / name).write_text((copy / name).read_text("utf-8").replace(old, new), "utf-8")
    printed = subprocess.check_output(
        [sys.executable, "-c", PROBE], cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)}
    )
    assert json.loads(printed) == {
        "options": ["play", "tournament", "lab"],
        "toml": {"high_stakes": True},
        "score": {"a": 7, "b": 8, "c": 0},
        "switches": ["dixit", "odyssey"],
        "help": ["A split brings 7."],
    }
