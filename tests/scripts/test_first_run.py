"""scripts/run and the real pip, on a stand-in project whose packages are a few bytes each."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import time
import tomllib
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from halfsaid.models.runtime import libraries

pytestmark = pytest.mark.slow

ROOT = Path(__file__).resolve().parents[2]
PROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
[project]
dependencies = ["light>=1", "heavy"]
[tool.halfsaid]
install-later = ["heavy"]
"""
BACKEND = """
import os, shutil
def build_editable(folder, *_, **__):
    return os.path.basename(shutil.copy("halfsaid-1-py3-none-any.whl", folder))
"""
# Says which versions it finds, once for each line of its input.
PROGRAM = """
import importlib.metadata, json, sys
def main():
    print(sys.argv[1:], flush=True)
    for _ in sys.stdin:
        importlib.metadata.FastPath.__new__.cache_clear()
        found = {each.name: each.version for each in importlib.metadata.distributions()}
        print(json.dumps([found.get("light"), found.get("heavy")]), flush=True)
    return 3
"""
DOWNLOADS = "import os\ndef are_off():\n    return os.path.exists(os.environ['OFF_SWITCH'])\n"


def write_wheel(folder, name, version, needs=(), files=None, entry_points=""):
    info = f"{name}-{version}.dist-info"
    about = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    contents = (files or {f"{name}.py": ""}) | {
        f"{info}/METADATA": "\n".join(about + [f"Requires-Dist: {need}" for need in needs]),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": entry_points,
        f"{info}/RECORD": "",
    }
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        for path, text in contents.items():
            wheel.writestr(path, text)


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / "halfsaid/models/runtime").mkdir(parents=True)
    for name, text in {
        "pyproject.toml": PROJECT,
        "backend.py": BACKEND,
        "halfsaid/__init__.py": PROGRAM,
        "halfsaid/models/runtime/downloads.py": DOWNLOADS,
        "pip.conf": f"[global]\nno-index = true\nconstraint = {tmp_path / 'constraints.txt'}\n",
        "constraints.txt": "light<3\nheavy<3\n",
    }.items():
        (tmp_path / name).write_text(text, "utf-8")
    command = "[console_scripts]\nhalfsaid = halfsaid:main\n"
    write_wheel(tmp_path, "halfsaid", 1, ["light>=1", "heavy"], {"a.pth": str(tmp_path)}, command)
    for version in (1, 2, 3):
        write_wheel(tmp_path, "light", version)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setenv("OFF_SWITCH", str(tmp_path / "off"))
    monkeypatch.setattr(libraries, "UNFINISHED", tmp_path / ".venv" / libraries.UNFINISHED.name)
    return tmp_path


def run(clone, *arguments):
    command = [sys.executable, clone / "scripts" / "run", *arguments]
    done = subprocess.run(command, input="\n", capture_output=True, text=True)
    return done.returncode, done.stdout, done.stderr


@contextlib.contextmanager
def playing(clone):
    """Gives a function for the versions of light and heavy that the running game finds."""
    command = [sys.executable, clone / "scripts" / "run", "--no-browser"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as game:

        def versions():
            print(file=game.stdin, flush=True)
            return json.loads(game.stdout.readline())

        assert game.stdout.readline() == "['--no-browser']\n"
        yield versions


def soon(condition):
    deadline = time.monotonic() + 120
    while not (met := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return met


def test_a_game_begins_first_and_the_install_carries_on_until_it_is_whole(clone, monkeypatch):
    with playing(clone) as versions:
        assert versions() == ["2", None]
        assert "could not be installed" in soon(libraries.failure)
    soon(lambda: "was stopped" in libraries.failure())

    with socket.create_server(("127.0.0.1", 0)) as silent, monkeypatch.context() as patch:
        silent.settimeout(120)
        patch.setenv("PIP_FIND_LINKS", f"http://127.0.0.1:{silent.getsockname()[1]}/")
        patch.setenv("no_proxy", "127.0.0.1")
        with playing(clone):
            download, _ = silent.accept()
            assert (libraries.are_whole(), libraries.failure()) == (False, None)
        soon(libraries.failure)
        download.close()
    assert not (clone / ".venv" / "scratch").exists()

    for version in (1, 2, 3):
        write_wheel(clone, "heavy", version, ["light<2" if version == 2 else "light"])
    # As a kill leaves it: the record is there, and the files are not.
    (packages,) = (clone / ".venv").glob("[Ll]ib/**/site-packages")
    with zipfile.ZipFile(clone / "heavy-1-py3-none-any.whl") as wheel:
        wheel.extractall(packages, [name for name in wheel.namelist() if "dist-info" in name])
    (clone / "off").touch()
    with playing(clone) as versions:
        assert "Downloads are off" in soon(libraries.failure)
        (clone / "off").unlink()
        soon(libraries.are_whole)
        # heavy 3 is past the user's constraint, and heavy 2 would replace the game's light.
        assert versions() == ["2", "1"]
    assert (packages / "heavy.py").exists()
    assert run(clone, "doctor") == (3, '[\'doctor\']\n["2", "1"]\n', "")


def test_what_a_game_has_imported_is_replaced_only_before_the_next_game(clone):
    write_wheel(clone, "heavy", 1, ["light<2"])
    with playing(clone) as versions:
        assert "The next scripts/run installs them" in soon(libraries.failure)
        assert versions() == ["2", None]
    with playing(clone) as versions:
        assert libraries.are_whole()
        assert versions() == ["1", "1"]


def test_other_commands_wait_for_it_all_once_and_again_when_stale(clone):
    write_wheel(clone, "heavy", 1)
    assert os.access(clone / "scripts" / "run", os.X_OK)
    with ThreadPoolExecutor() as threads:
        both = list(threads.map(run, [clone] * 2, ["a b"] * 2))
    assert [done[:2] for done in both] == [(3, '[\'a b\']\n["2", "1"]\n')] * 2
    said = "".join(done[2] for done in both)
    assert [said.count(word) for word in ("Creating", "Installing", "Waiting")] == [1, 1, 1]
    assert "Successfully" not in said
    assert run(clone)[2] == ""
    (clone / "pyproject.toml").write_text(PROJECT + "# changed\n", "utf-8")
    assert run(clone)[2].startswith("Installing Halfsaid")
    assert libraries.are_whole()


def test_the_table_opens_without_what_is_installed_later():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    later = settings["tool"]["halfsaid"]["install-later"]
    assert set(later) <= {line.partition(">")[0] for line in settings["project"]["dependencies"]}
    modules = [name.removesuffix("-torch").replace("-", "_") for name in later]
    code = (
        f"import sys; sys.modules |= dict.fromkeys({modules}); "
        "import halfsaid.cli.app, halfsaid.web.serve, halfsaid.cli.terminal.playing, "
        "halfsaid.agent.dixit.kit, halfsaid.agent.dibs.kit"
    )
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
