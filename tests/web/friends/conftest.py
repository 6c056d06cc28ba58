import pytest

from halfsaid.progress import SILENT
from halfsaid.web.kits import Kits
from halfsaid.web.page_progress import PageProgress
from tests.web.friends.evening import NETWORK, Evening


@pytest.fixture(scope="session")
def shared_kits():
    return Kits(PageProgress(SILENT))


@pytest.fixture
def evening(home, monkeypatch, shared_kits):
    monkeypatch.setenv("HALFSAID_ADDRESS", NETWORK)
    evening = Evening(shared_kits)
    yield evening
    evening.end()
