import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
[project]
name = "halfsaid"
version = "1"
scripts = { halfsaid = "halfsaid:main" }
"""


def run(*command):
    done = subprocess.run([sys.executable, *map(str, command)], capture_output=True, text=True)
    return done.returncode, done.stdout, done.stderr


def test_run_sets_up_once_and_again_when_stale(tmp_path):
    """On a stand-in project with no dependencies, so that it takes seconds."""
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / "pyproject.toml").write_text(PROJECT, "utf-8")
    (tmp_path / "halfsaid").mkdir()
    program = "import sys\ndef main():\n    print(sys.argv[1:])\n    return 3\n"
    (tmp_path / "halfsaid" / "__init__.py").write_text(program, "utf-8")
    script = tmp_path / "scripts" / "run"
    assert os.access(script, os.X_OK)
    with ThreadPoolExecutor() as threads:
        both = list(threads.map(run, [script] * 2, ["a b"] * 2))
    assert [done[:2] for done in both] == [(3, "['a b']\n")] * 2
    said = "".join(done[2] for done in both)
    assert [said.count(word) for word in ("Creating", "Installing", "Waiting")] == [1, 1, 1]
    assert "Successfully" not in said
    assert run(script) == (3, "[]\n", "")
    (tmp_path / "pyproject.toml").write_text(PROJECT + "# changed\n", "utf-8")
    assert run(script)[2].startswith("Installing")


@pytest.mark.skipif(os.name != "posix", reason="sends Ctrl-C to a process group")
def test_ctrl_c_is_left_to_the_program_where_the_script_must_wait_for_it():
    program = "import os, signal, sys; signal.signal(2, lambda *_: sys.exit(130)); os.killpg(0, 2)"
    script = (
        "import sys, environment as e; e._WINDOWS = True; e.program = lambda _: sys.executable; "
        f"e.hand_over('python', '-c', {program!r})"
    )
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, cwd=ROOT / "scripts", capture_output=True, process_group=0)
    assert (done.returncode, done.stderr) == (130, b"")


def test_the_painter_redraws_only_what_changed(tmp_path):
    for folder, name in (("art/cards", "fox-court.svg"), ("halfsaid/cards/deck", "fox-court.webp")):
        shutil.copy(ROOT / folder / name, tmp_path)
    paint = (ROOT / "scripts" / "paint.py", "--sources", tmp_path, "--deck", tmp_path)
    assert run(*paint)[:2] == (0, "")
    with (tmp_path / "fox-court.svg").open("a", encoding="utf-8") as source:
        source.write("<!-- changed -->")
    assert run(*paint, "--check")[:2] == (1, "fox-court\n")
