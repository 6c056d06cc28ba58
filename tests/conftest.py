import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# One cache for every worker and subprocess, so that the clue bank is embedded once.
_HOME = Path(os.environ.get("HALFSAID_TEST_HOME", ROOT / ".pytest_cache" / "home"))
os.environ["HALFSAID_HOME"] = str(_HOME)


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("other people's data is not in ../shared/data")
    return folder


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Saves and memories of the test's own, beside the shared cache."""
    (_HOME / "cache").mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(dir=tmp_path))
    (folder / "cache").symlink_to(_HOME / "cache", target_is_directory=True)
    monkeypatch.setenv("HALFSAID_HOME", str(folder))
    return folder
