import threading
import uuid
from http.server import ThreadingHTTPServer

import pytest

from halfsaid.agent.dixit.endpoint import Endpoint
from tests.agent.endpoints import Handler, said


@pytest.fixture
def server(monkeypatch):
    """Gives its `answers` in order, and the last one ever after."""
    monkeypatch.delenv("HALFSAID_LLM_KEY", raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as made:
        made.requests, made.answers, made.closing = [], [said("Hope")], threading.Event()
        # A model of its own, since the cache outlives the test.
        made.endpoint = Endpoint(f"http://127.0.0.1:{made.server_port}", uuid.uuid4().hex, pause=0)
        threading.Thread(target=made.serve_forever, args=(0.01,), daemon=True).start()
        yield made
        made.closing.set()
        made.shutdown()
