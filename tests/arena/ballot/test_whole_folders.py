"""A command that is stopped leaves its folder as it was."""

import shutil

import pytest

from halfsaid.arena.ballot.making import write_ballots
from halfsaid.arena.lab import Panel, Setup, run_lab
from halfsaid.errors import HalfsaidError
from halfsaid.progress import Progress

QUICK = {"setup": Setup(model="notes", encoder="spelling"), "panel": Panel(encoder="spelling")}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def stop(*_):
    raise KeyboardInterrupt


@pytest.fixture(scope="module")
def other_run():
    return run_lab({"\x1b[2J_": "random", "b": "empty", "c": "vague"}, clues=4, **QUICK)


def test_a_lab_that_is_stopped_at_its_report(folder, other_run, monkeypatch):
    before = contents(folder)
    monkeypatch.setattr("halfsaid.arena.lab.result.picture_url", stop)
    with pytest.raises(KeyboardInterrupt):
        other_run.write(folder)
    assert contents(folder) == before


def test_no_file_of_a_lab_holds_a_control_character(other_run, tmp_path):
    other_run.write(tmp_path)
    assert not any(b"\x1b" in content for content in contents(tmp_path).values())
    assert r"\textbackslash{}x1b{[}2J\_" in (tmp_path / "table.tex").read_text("utf-8")


def test_no_ballots_are_written_for_the_clues_of_another_run(folder, other_run, tmp_path):
    other_run.write(tmp_path / "other")
    shutil.copy(tmp_path / "other" / "clues.csv", folder)
    with pytest.raises(HalfsaidError, match="is not from the run"):
        write_ballots(folder, folder / "ballots")


def test_ballots_that_are_stopped_half_way(folder):
    class Stopping(Progress):
        def step(self, task, done, total):
            if (task, done) == ("Writing the ballots", 2):
                stop()

    before = contents(folder)
    with pytest.raises(KeyboardInterrupt):
        write_ballots(folder, folder / "ballots", progress=Stopping())
    assert contents(folder) == before
