import subprocess
import sys
from pathlib import Path

import pytest

UNMARKED = """
import contextlib, pytest
from playwright.sync_api import BrowserType
from halfsaid.models.encoders.sentences import SentenceEncoder
from halfsaid.models.runtime import hub

@pytest.fixture
def chromium(): pass
@pytest.fixture
def page(chromium): pass

def test_needs_nothing(): pass
def test_is_marked_by_its_fixture(page): pass
def test_starts_a_browser(): BrowserType.launch(None)
def test_loads_a_model(tmp_path):
    (tmp_path / "model.safetensors").touch()
    SentenceEncoder(str(tmp_path)).load()
def test_does_without_a_model():
    with contextlib.suppress(hub.ModelUnavailable):
        SentenceEncoder("small")
"""


@pytest.mark.slow
def test_a_quick_test_that_needs_a_model_or_a_browser_is_told_how_to_say_so(tmp_path):
    (file := tmp_path / "test_unmarked.py").write_text(UNMARKED, "utf-8")
    command = [sys.executable, "-m", "pytest", "-c", "pyproject.toml", "-p", "tests.quick", file]
    command += ["-n0", "-m", "quick", "-p", "no:cacheprovider"]
    done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    assert "3 failed, 1 passed, 1 deselected" in done.stdout, done.stdout + done.stderr
    for advice in (
        "starts a browser. Use the `chromium` fixture",
        "quick test loads the model",
        "asks the hub for /sentence-transformers/all-MiniLM-L6-v2/",
        "Mark it with @pytest.mark.model",
    ):
        assert advice in done.stdout
