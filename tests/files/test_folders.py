import shutil
import subprocess
import sys

import pytest

from halfsaid.errors import HalfsaidError
from halfsaid.files.folders import changing, finish_change
from halfsaid.home import write_atomically

OLD = {"a": "old", "b": "old", "log": "old", "mine": "old"}
NEW = {"a": "new", "b": "new", "c": "new", "mine": "old"}
MOVES = 6
KILLED = """
import os, pathlib, shutil, sys
from halfsaid.files.folders import changing

move, left = shutil.move, iter(range(int(sys.argv[2])))
shutil.move = lambda *paths: os._exit(9) if next(left, None) is None else move(*paths)
with changing(pathlib.Path(sys.argv[1]), outdated=["log"]) as draft:
    for name in "abc":
        (draft / name).write_text("new")
"""


@pytest.fixture
def folder(tmp_path):
    for name, text in OLD.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def contents(folder):
    return {path.name: path.is_file() and path.read_text() for path in folder.iterdir()}


def change(folder):
    with changing(folder, outdated=["log"]) as draft:
        for name in "abc":
            (draft / name).write_text("new")


def test_files_are_replaced_added_and_removed(folder):
    change(folder)
    assert contents(folder) == NEW


def test_files_may_be_in_folders(folder):
    with changing(folder) as draft:
        write_atomically(draft / "x" / "y", "new")
    assert (folder / "x" / "y").read_text() == "new"


def test_of_two_changes_at_once_the_earlier_is_refused(folder):
    with pytest.raises(HalfsaidError, match="Another command"), changing(folder) as draft:
        write_atomically(draft / "a", "earlier")
        change(folder)
        write_atomically(draft / "b", "earlier")
    assert contents(folder) == NEW


def test_a_failure_while_writing_changes_nothing_and_names_the_real_place(folder):
    with pytest.raises(HalfsaidError) as refused, changing(folder, outdated=["log"]) as draft:
        write_atomically(draft / "a", "new")
        write_atomically(draft / "a" / "b", "new")
    assert str(folder / "a" / "b") in str(refused.value)
    assert contents(folder) == OLD


@pytest.mark.parametrize("done", range(MOVES))
@pytest.mark.parametrize("trouble", [KeyboardInterrupt, PermissionError])
def test_a_failure_while_moving_puts_all_back(folder, monkeypatch, done, trouble):
    move, calls = shutil.move, []

    def failing(source, target):
        calls.append(source)
        if len(calls) == done + 1:
            raise trouble
        move(source, target)

    monkeypatch.setattr(shutil, "move", failing)
    with pytest.raises((KeyboardInterrupt, HalfsaidError)):
        change(folder)
    assert contents(folder) == OLD


@pytest.mark.parametrize("done", [2, 4])
def test_a_killed_writer_leaves_no_mixture_and_the_next_reader_finishes(folder, done):
    assert subprocess.run([sys.executable, "-c", KILLED, folder, str(done)]).returncode == 9
    assert len({text for name, text in contents(folder).items() if name in "abc"}) == 1
    finish_change(folder)
    assert contents(folder) == NEW


def test_a_folder_in_a_files_place_is_left_alone(folder):
    (folder / "c").mkdir()
    with pytest.raises(HalfsaidError, match="other than a file"):
        change(folder)
    assert contents(folder) == OLD | {"c": False}
