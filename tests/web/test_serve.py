import contextlib
import signal
import socket
import subprocess
import sys

import httpx
import pytest

from halfsaid.agent.setup import Setup
from halfsaid.errors import HalfsaidError
from halfsaid.progress import SILENT
from halfsaid.web.serve import serve

pytestmark = pytest.mark.model

SERVER = """
import sys
from halfsaid.agent.setup import Setup
from halfsaid.engine import Rules
from halfsaid.progress import SILENT
from halfsaid.web.serve import serve
serve(
    setup=Setup(model="notes", encoder="small"), rules=Rules("odyssey", 7, first=0),
    bots=["easy", "random"], seed=1, port=int(sys.argv[1]), open_browser=False, progress=SILENT,
    announce=lambda url: print(url, "torch" in sys.modules, flush=True),
)
"""


@contextlib.contextmanager
def running(port=0):
    command = [sys.executable, "-c", SERVER, str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            url, has_torch = server.stdout.readline().split()
            assert has_torch == "False"
            with httpx.Client(base_url=url, timeout=240, trust_env=False) as client:
                yield server, client
        finally:
            server.kill()


def test_a_killed_server_comes_back_to_the_same_game(home):
    with running() as (_, client):
        assert client.base_url.host == "127.0.0.1"
        path = f"/api/games/{client.post('/api/games', json={}).json()['id']}"
        snapshot = client.get(path).json()
        assert (snapshot["view"]["rules"]["game"], snapshot["bots"]) == (
            "odyssey",
            ["easy", "random"] * 3,
        )
        move = {"type": "tell", "clue": "moon", "card": snapshot["view"]["hand"][0]}
        acknowledged = client.post(f"{path}/move", json={"state": 0, "move": move}).json()
    with running(client.base_url.port) as (server, client):
        assert client.get(path).json() == acknowledged
        assert client.post(f"{path}/answer", json={}).json()["view"]["history"][0]["clue"] == "moon"
        if sys.platform != "win32":
            server.send_signal(signal.SIGINT)
            assert server.wait(120) == 0


def test_a_taken_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(HalfsaidError, match=f"Port {port} is already in use"):
            serve(
                setup=Setup(),
                rules=None,
                bots=None,
                seed=None,
                port=port,
                open_browser=False,
                announce=pytest.fail,
                progress=SILENT,
            )
