import json
import os
import subprocess
import sys

import pytest

from halfsaid.models.runtime import libraries
from halfsaid.progress import Progress


@pytest.fixture
def unfinished(tmp_path, monkeypatch):
    monkeypatch.setattr(libraries, "UNFINISHED", tmp_path / "unfinished")
    return lambda **install: libraries.UNFINISHED.write_text(json.dumps(install), "utf-8")


def test_waiting_shows_a_step_until_the_install_ends(unfinished):
    steps = []

    class Finishing(Progress):
        def step(self, task, done, total):
            steps.append((done, total))
            libraries.UNFINISHED.unlink(missing_ok=True)

    unfinished(pid=os.getpid(), failure=None)
    assert (libraries.are_whole(), libraries.failure()) == (False, None)
    libraries.wait(Finishing())
    assert steps == [(0, 0), (1, 1)]
    assert (libraries.are_whole(), libraries.failure()) == (True, None)


def test_nobody_waits_for_an_install_that_failed_or_was_stopped(unfinished):
    unfinished(pid=os.getpid(), failure="No room.")
    with pytest.raises(libraries.LibrariesUnavailable, match="No room"):
        libraries.wait()
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        unfinished(pid=ended.pid, failure=None)
    with pytest.raises(libraries.LibrariesUnavailable, match="was stopped"):
        libraries.wait()
