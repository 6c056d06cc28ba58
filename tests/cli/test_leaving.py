import subprocess
import sys

import pytest

QUIT = """
import threading, torch
from halfsaid.cli.leaving import abandoning_models
from halfsaid.progress import LOADING_THREAD

def work():
    while True:
        torch.ones(500, 500) @ torch.ones(500, 500)
        has_begun.set()

has_begun = threading.Event()
with abandoning_models():
    threading.Thread(target=work, name=LOADING_THREAD, daemon=True).start()
    has_begun.wait()
    print("Goodbye.")
"""


@pytest.mark.model
def test_quitting_while_a_model_runs_is_clean():
    done = subprocess.run([sys.executable, "-c", QUIT], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "Goodbye.\n", "")
