import os
import shutil
import subprocess
import sys
from pathlib import Path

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
    code, out, err = run(script, "a b")
    assert (code, out, "Creating .venv" in err) == (3, "['a b']\n", True)
    assert run(script) == (3, "[]\n", "")
    (tmp_path / "pyproject.toml").write_text(PROJECT + "# changed\n", "utf-8")
    assert run(script)[2].startswith("Installing")


def test_the_painter_redraws_only_what_changed(tmp_path):
    for folder, name in (("art/cards", "fox-court.svg"), ("halfsaid/cards/deck", "fox-court.webp")):
        shutil.copy(ROOT / folder / name, tmp_path)
    paint = (ROOT / "scripts" / "paint.py", "--sources", tmp_path, "--deck", tmp_path)
    assert run(*paint)[:2] == (0, "")
    with (tmp_path / "fox-court.svg").open("a", encoding="utf-8") as source:
        source.write("<!-- changed -->")
    assert run(*paint, "--check")[:2] == (1, "fox-court\n")
