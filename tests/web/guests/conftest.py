import pytest

from halfsaid.agent.families import load_kit
from halfsaid.agent.setup import Setup
from halfsaid.progress import SILENT
from halfsaid.web.kits import Kits
from halfsaid.web.page_progress import PageProgress
from halfsaid.web.tables import bot_turns
from tests.web.friends.conftest import evening, let_pass  # noqa: F401


class _QuickKits(Kits):
    """They load no model, since the things that these tests name are all in the Dibs facts."""

    def get(self, rules, setup):
        if rules.kind.uses_deck:
            return super().get(rules, setup)
        if "dibs" not in vars(self):
            self.dibs = load_kit(rules, Setup(encoder="small"))
        return self.dibs


@pytest.fixture(scope="session")
def shared_kits():
    return _QuickKits(PageProgress(SILENT))


@pytest.fixture(autouse=True)
def prompt_bots(monkeypatch):
    monkeypatch.setattr(bot_turns, "_HEAD_START_SECONDS", 0)
