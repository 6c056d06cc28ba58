import pytest

from halfsaid.progress import SILENT
from halfsaid.web.kits import Kits
from halfsaid.web.page_progress import PageProgress
from halfsaid.web.tables.clock import Clock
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


@pytest.fixture
def let_pass(evening, monkeypatch):
    """The tables' timers stand still, but for the seconds that this lets pass."""
    passed = []
    monkeypatch.setattr(Clock, "_now", lambda clock: sum(passed))

    def let_pass(host, seconds):
        passed.append(seconds)
        evening.server.tables.call(host.game, lambda live: live.publish())

    return let_pass
