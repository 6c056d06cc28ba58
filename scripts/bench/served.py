"""A real server, and a person who plays at it through its routes."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from typing import IO, Any, NamedTuple

import httpx


class Served(NamedTuple):
    process: subprocess.Popen[str]
    client: httpx.Client


@contextlib.contextmanager
def serving(
    options: Sequence[str] = (), errors: IO[str] | int = subprocess.DEVNULL, **environment: str
) -> Iterator[Served]:
    """With Halfsaid's cache empty."""
    command = [sys.executable, "-m", "halfsaid", "play", "--no-browser", "--first", "0", *options]
    with tempfile.TemporaryDirectory() as home:
        settings = os.environ | environment | {"HALFSAID_HOME": home}
        process = subprocess.Popen(
            command, env=settings, text=True, stdout=subprocess.PIPE, stderr=errors
        )
        try:
            assert process.stdout
            url = process.stdout.readline().strip()
            with httpx.Client(base_url=f"{url}api", trust_env=False, timeout=600) as client:
                yield Served(process, client)
        finally:
            process.kill()
            process.wait()


def post(client: httpx.Client, path: str, **body: object) -> Any:
    return client.post(path, json=body).raise_for_status().json()


def wait_for_models(client: httpx.Client) -> None:
    while True:
        now = client.get("/progress").json()
        if now["failure"] or now["models"]["state"] in ("failed", "off"):
            raise SystemExit("The models cannot be had: see `halfsaid doctor`.")
        if now["sources"] and now["models"]["state"] == "ready":
            return
        time.sleep(0.2)


def play_dixit(client: httpx.Client, rounds: int) -> None:
    game = f"/games/{post(client, '/games')['id']}"
    while True:
        state = post(client, f"{game}/answer")
        view = state["view"]
        if len(view["history"]) >= rounds:
            return
        others = [card for card in view["table"] if card not in view["given"]]
        move = {"type": view["phase"], "cards": (others or view["hand"])[:1]}
        if view["phase"] == "tell":
            clue = f"{len(view['history']) + 2} long ways from home"
            move = {"type": "tell", "clue": clue, "card": view["hand"][0]}
        post(client, f"{game}/move", state=state["state"], move=move)
