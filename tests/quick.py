"""Marks as `quick` every test that is not marked `model`, `browser` or `slow`, and checks it.

A run of quick tests alone is given what a new machine has: no model and no browser.
"""

import pytest
from playwright.sync_api import BrowserType

from tests.hub_server import serving

_NOT_QUICK = {"model", "browser", "slow"}
# A test that uses one of these fixtures, even through another, gets its marker.
_MARKER_OF_FIXTURE = {
    "chromium": "browser",
    "default_clip": "model",
    "small_encoder": "model",
    "tiny_clip": "model",
}
_MARK_AS_MODEL = "Mark it with @pytest.mark.model, or use a model's fixture from tests/conftest.py."
_empty_hub = pytest.StashKey()


def pytest_ignore_collect(collection_path, config):
    """Files that are all about models import torch, which takes longer than most quick files do."""
    if config.option.markexpr == "quick" and collection_path.match("test_*.py"):
        lines = collection_path.read_text("utf-8").splitlines()
        return "pytestmark = pytest.mark.model" in lines or None
    return None


# First, so that -m finds these markers.
@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for test in items:
        for fixture, marker in _MARKER_OF_FIXTURE.items():
            if fixture in test.fixturenames:
                test.add_marker(marker)
        if _NOT_QUICK.isdisjoint(marker.name for marker in test.iter_markers()):
            test.add_marker("quick")


@pytest.fixture(scope="session", autouse=True)
def _new_machine(request, tmp_path_factory):
    """Beside other tests there is no check, since they share fixtures and leave threads running."""
    if not all(test.get_closest_marker("quick") for test in request.session.items):
        yield
        return
    with (
        pytest.MonkeyPatch.context() as monkeypatch,
        serving(monkeypatch, tmp_path_factory.mktemp("no-models")) as hub,
    ):
        request.config.stash[_empty_hub] = hub
        monkeypatch.setattr("halfsaid.models.encoders.base.LazyModel.load", _refuse_to_load)
        monkeypatch.setattr(BrowserType, "launch", _refuse_to_launch)
        yield


def _refuse_to_load(model):
    pytest.fail(f"This quick test loads the model {model.name}. {_MARK_AS_MODEL}")


def _refuse_to_launch(*_, **__):
    pytest.fail("This quick test starts a browser. Use the `chromium` fixture, which marks it.")


@pytest.hookimpl(wrapper=True)
def _fail_if_the_hub_was_asked(item):
    """Even by another process, or by a test that passed because the bots did without the model."""
    try:
        return (yield)
    finally:
        hub = item.config.stash.get(_empty_hub, None)
        if hub and hub.asked:
            path, hub.asked = hub.asked[-1], []
            pytest.fail(f"This quick test asks the hub for {path}. {_MARK_AS_MODEL}", pytrace=False)


pytest_runtest_setup = pytest_runtest_call = _fail_if_the_hub_was_asked
