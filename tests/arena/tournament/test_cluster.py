import json
import os
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from halfsaid.arena.tournament.pools import cluster
from halfsaid.errors import HalfsaidError

STRATEGY = """
import os, time
from words import CLUES

def tell(turn):
    time.sleep(float(os.environ.get("DAWDLE", 0)))
    return turn.hand[0], turn.rng.choice(CLUES)

tell.clues = CLUES
"""
BOTS = "mine/teller.py:tell,pack.teller:tell,balanced"


def start_dask(arena, name, *arguments, **environment):
    """In a folder of its own, with no cache and no models."""
    (folder := arena.folder / name).mkdir()
    cold = {"HALFSAID_HOME": str(folder), "HF_HOME": str(folder), "HF_HUB_OFFLINE": "1"}
    return arena.spawn(
        *("-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"),
        *("--dashboard-address", "127.0.0.1:0"),
        cwd=folder,
        env=os.environ | cold | {"DASK_TEMPORARY_DIRECTORY": str(folder)} | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def start_scheduler(arena):
    file = arena.folder / "scheduler.json"
    options = "--port", "0", "--scheduler-file", str(file)
    scheduler = start_dask(arena, "scheduler", "scheduler", *options)
    arena.wait_for(lambda: file.exists() and file.read_bytes().strip().endswith(b"}"), scheduler)
    return scheduler, json.loads(file.read_bytes())["address"]


def test_a_late_worker_finishes_what_two_killed_ones_began(arena):
    arena.write("mine/teller.py", STRATEGY)
    arena.write("mine/words.py", 'CLUES = ["the day the kettle forgave us"]')
    arena.write("pack/__init__.py", "")
    arena.write("pack/teller.py", STRATEGY.replace("from words", "from .words"))
    arena.write("pack/words.py", 'CLUES = ["nine reasons to leave the harbour"]')
    scheduler, address = start_scheduler(arena)
    worker = "worker", address, "--nthreads", "1"
    doomed = [start_dask(arena, name, *worker, DAWDLE="0.03") for name in ("one", "two")]
    arena.run(BOTS, 202, "local")

    run = arena.start("--bots", BOTS, "--games", "202", "--scheduler", address, "--out", "out")
    arena.wait_for(arena.stored, run)
    for process in doomed:
        arena.kill(process)
    assert arena.stored() < 202
    for folder in ("mine", "pack"):
        shutil.rmtree(folder)
    start_dask(arena, "three", *worker)
    said = run.communicate(timeout=300)[1]
    assert run.returncode == 0, said
    assert arena.csv() == arena.csv("local")
    assert Path("out/summary.json").read_bytes() == Path("local/summary.json").read_bytes()

    run = arena.start("--bots", "random", "--games", "999999", "--scheduler", address, "--out", "b")
    arena.wait_for(lambda: arena.stored("b"), run)
    arena.kill(scheduler)
    said = run.communicate(timeout=300)[1]
    assert run.returncode == 1
    assert "has gone" in said and "Traceback" not in said


def test_a_scheduler_that_is_not_there_is_named(arena, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 1)
    with socket.socket() as ours:
        # Held and not listening, so that it is no one else's.
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(HalfsaidError, match="Cannot reach a Dask scheduler"):
            arena.run(scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")
    assert not Path("out").exists()


def test_an_address_that_is_none_gets_one_message(arena):
    run = arena.start("--bots", "random", "--scheduler", "nonsense://", "--out", "out")
    said = run.communicate()[1]
    assert run.returncode == 1
    assert "Cannot reach" in said and "Traceback" not in said
