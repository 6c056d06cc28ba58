import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).resolve().parents[2]


def run(*command):
    done = subprocess.run([sys.executable, *map(str, command)], capture_output=True, text=True)
    return done.returncode, done.stdout, done.stderr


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
    sources = shutil.copytree(ROOT / "art/built-in", tmp_path / "built-in")
    paint = (ROOT / "scripts" / "paint.py", "--art", tmp_path)
    assert run(*paint)[:2] == (0, "")
    with (sources / "cards" / "fox-court.svg").open("a", encoding="utf-8") as source:
        source.write("<!-- changed -->")
    assert run(*paint, "--check")[:2] == (1, "fox-court\n")
