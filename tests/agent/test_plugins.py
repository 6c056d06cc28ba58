import sys

import pytest

from halfsaid.agent import plugins
from halfsaid.engine import Rules
from halfsaid.errors import HalfsaidError


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")

    return write


def load(name):
    return plugins.load_plugin(name, ["balanced"])


def test_each_file_has_its_own_neighbours_and_edits_are_seen(write):
    for folder in "ab":
        write(f"{folder}/s.py", "from sayings import WORD\ndef f(turn): return WORD")
        write(f"{folder}/sayings.py", f"WORD = '{folder}'")
    assert [load(f"{folder}/s.py:f")(None) for folder in "aba"] == ["a", "b", "a"]
    write("a/sayings.py", "WORD = 'c'")
    assert load("a/s.py:f")(None) == "c"


def test_a_file_hides_no_library(write):
    write("random.py", "import random, tomllib\ndef f(turn): return random.Random, tomllib.loads")
    write("tomllib.py", "raise RuntimeError")
    assert load("random.py:f")(None)[0] is sys.modules["random"].Random


def test_source_files_are_those_imported_at_any_depth(write):
    write("s.py", "import json, numpy, halfsaid\ndef f(turn):\n from kit.parts import bolt")
    write("kit/__init__.py", "")
    write("kit/parts/bolt.py", "from ..nut import size")
    write("kit/nut.py", "import s")
    write("kit/unused.py", "")
    assert list(plugins.source_files(plugins.locate("s.py:f"))) == [
        "kit/__init__.py",
        "kit/nut.py",
        "kit/parts/bolt.py",
        "s.py",
    ]


def test_modules_and_entry_points(write, tmp_path):
    write("my_tellers.py", "def f(turn): return 1")
    assert load("my_tellers:f")(None) == 1
    write("mine-1.dist-info/METADATA", "Name: mine\nVersion: 1")
    write("mine-1.dist-info/entry_points.txt", "[halfsaid.strategies]\nclever = my_tellers:f")
    assert load("clever") is load("my_tellers:f")
    assert list(plugins.source_files(plugins.locate("clever"))) == ["my_tellers.py"]


def test_a_pinned_plugin_outlives_an_edit(write, monkeypatch):
    monkeypatch.setattr(plugins, "_pinned", {})
    write("s.py", "def f(turn): return 1")
    plugins.pin("s.py:f", plugins.locate("s.py:f"))
    write("s.py", "def f(turn): return 2")
    assert load("s.py:f")(None) == 1


def test_classes_are_built_anew_with_what_they_ask_for(write):
    write(
        "s.py",
        "from dataclasses import dataclass\n"
        "@dataclass\nclass Bot:\n seed: int\n def act(s, v): ...\n"
        "class Teller:\n def __call__(self, turn): return turn",
    )
    assert plugins.seat(load("s.py:Bot"), Rules("dibs"), 7).seed == 7
    assert load("s.py:Teller")(3) == 3
    assert load("s.py:Teller") is not load("s.py:Teller")


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        ("clever", "", "Choose from balanced"),
        ("t.py:f", "", "no strategy file"),
        ("s.py:f", "f = 3", "no function or class called 'f'"),
        ("s.py:f", "def f(:", "SyntaxError"),
        ("s.py:f", "raise SystemExit", "SystemExit"),
        ("s.py:f", "class f: ...", "needs act"),
        ("no_such_module:f", "", "ModuleNotFoundError"),
    ],
)
def test_what_cannot_be_loaded_is_named(write, name, source, cause):
    write("s.py", source)
    with pytest.raises(HalfsaidError, match=cause):
        load(name)
