import os
import shutil
import signal
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["tests.quick"]

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would the processes that tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Test processes share the cores, and torch's threads would spin while they wait.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

# Tests read English, whatever the developer's computer does.
os.environ["LANGUAGE"] = "en"
os.environ.pop("HALFSAID_LANGUAGE", None)

# One cache for every worker and subprocess, so that the clue bank is embedded once.
_HOME = Path(os.environ.get("HALFSAID_TEST_HOME", ROOT / ".pytest_cache" / "home"))
os.environ["HALFSAID_HOME"] = str(_HOME)


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("other people's data is not in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def chromium():
    """Its path."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "These tests need Chromium on the PATH."
    return path


@pytest.fixture(scope="session")
def small_encoder():
    """Its name. A fixture that reads with it asks for it here, so that its tests are marked."""
    return "small"


@pytest.fixture(scope="session")
def default_clip():
    """Its name, once its weights are here. In CI, a test that needs them never skips."""
    from halfsaid.models.encoders.clip_files import DEFAULT_CLIP
    from halfsaid.models.runtime import hub

    try:
        hub.fetch(DEFAULT_CLIP)
    except hub.ModelUnavailable as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"{DEFAULT_CLIP} cannot be fetched: {error.cause}")
    return DEFAULT_CLIP


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Saves and memories of the test's own, beside the shared cache."""
    (_HOME / "cache").mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(dir=tmp_path))
    (folder / "cache").symlink_to(_HOME / "cache", target_is_directory=True)
    monkeypatch.setenv("HALFSAID_HOME", str(folder))
    return folder


@pytest.fixture
def languages(tmp_path, monkeypatch):
    """English alone is shipped, until the test adds a language."""
    from tests.languages.made_up import Languages, forget_languages

    added = Languages(tmp_path / "languages")
    monkeypatch.setattr("halfsaid.languages._ROOT", added.root)
    forget_languages()
    yield added
    forget_languages()


@pytest.fixture(scope="session")
def tiny_clip(tmp_path_factory):
    from tests.tiny_clip import train

    return train(tmp_path_factory.mktemp("tiny") / "model")


@pytest.fixture(scope="session")
def bare_deck(tmp_path_factory):
    """The pictures that `tiny_clip` knows, with no notes."""
    from tests.tiny_clip import write_deck

    return write_deck(tmp_path_factory.mktemp("tiny") / "deck")


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs halfsaid in this process, and returns its exit code, output and errors."""
    from halfsaid.cli import main

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["halfsaid", *map(str, arguments)])
        with pytest.raises(SystemExit) as left:
            main()
        return (left.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
        return path

    return save
