import contextlib
import csv
import sqlite3
import subprocess
import sys
import time
import types
import typing

import psutil
import pytest

from halfsaid.agent.setup import Setup
from halfsaid.arena import run_tournament
from halfsaid.progress import Progress

USUAL = {"game": "odyssey", "players": 4, "workers": 1}


class Notices(Progress):
    def __init__(self):
        self.said = []

    def notice(self, message):
        self.said.append(message)


class Arena:
    """Tournaments in a folder of the test's own, which is also the current one."""

    def __init__(self, folder, encoder):
        self.folder = folder
        self.encoder = encoder
        self.started = []
        self.notices = Notices()

    def run(self, bots="balanced,random", games=8, out="out", **options):
        options = USUAL | {"setup": Setup(model="notes", encoder=self.encoder)} | options
        return run_tournament(bots, games=games, out=out, **options)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def spawn(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        self.started.append(psutil.Popen([sys.executable, *arguments], encoding="utf-8", **options))
        return self.started[-1]

    def start(self, *arguments, **options):
        usual = ["--game", "odyssey", "--players", "4", "--model", "notes"]
        usual += ["--encoder", self.encoder]
        return self.spawn("-m", "halfsaid", "tournament", *usual, *arguments, **options)

    def csv(self, out="out"):
        return (self.folder / out / "games.csv").read_bytes()

    def rows(self, out="out"):
        return list(csv.DictReader(self.csv(out).decode().splitlines()))

    def stored(self, out="out", table="games"):
        path = self.folder / out / "results.sqlite"
        if path.exists():
            with (
                contextlib.suppress(sqlite3.Error),
                contextlib.closing(sqlite3.connect(path)) as db,
            ):
                return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
        return 0

    def wait_for(self, condition, process):
        deadline = time.monotonic() + 300
        while not condition():
            assert process.poll() is None, process.communicate()
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def kill(self, process):
        """With all that it started."""
        with contextlib.suppress(psutil.NoSuchProcess):
            for each in (process, *process.children(recursive=True)):
                with contextlib.suppress(psutil.NoSuchProcess):
                    each.kill()
        process.communicate()


@pytest.fixture
def arena(tmp_path, monkeypatch, small_encoder):
    monkeypatch.chdir(tmp_path)
    arena = Arena(tmp_path, small_encoder)
    yield arena
    for process in arena.started:
        if process.poll() is None:
            arena.kill(process)


def check_type(value, kind):
    """That a summary has the very fields that its TypedDict declares, of the declared types."""
    if typing.is_typeddict(kind):
        hints = typing.get_type_hints(kind)
        assert value.keys() == hints.keys()
        for name, hint in hints.items():
            check_type(value[name], hint)
    elif typing.get_origin(kind) in (types.UnionType, typing.Union):
        kinds = typing.get_args(kind)
        if any(
            value in typing.get_args(k) for k in kinds if typing.get_origin(k) is typing.Literal
        ):
            return
        kinds = [k for k in kinds if typing.get_origin(k) is not typing.Literal]
        if isinstance(value, dict) and (typed := list(filter(typing.is_typeddict, kinds))):
            check_type(value, *typed)
        else:
            plain = [k for k in kinds if not typing.is_typeddict(k)]
            assert isinstance(value, tuple(typing.get_origin(k) or k for k in plain))
    elif isinstance(kind, typing.NewType):
        check_type(value, kind.__supertype__)
    elif typing.get_origin(kind) is list:
        for item in value:
            check_type(item, *typing.get_args(kind))
    else:
        assert isinstance(value, int | float if kind is float else typing.get_origin(kind) or kind)


@pytest.fixture
def typed():
    return check_type
