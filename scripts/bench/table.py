"""How soon the table's first page comes, and how quickly the bots answer a person's clue."""

import random
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import httpx
from figures import import_open_clip, show

from halfsaid.agent.families import load_kit
from halfsaid.agent.setup import Setup
from halfsaid.engine import DixitView, Rules, Tell
from halfsaid.hosting import Session, database
from halfsaid.models.encoders.sentences import SentenceEncoder

_STARTS = 3
_CLUES = 30
_WORDS = ("lantern", "harbour", "winter", "promise", "stranger", "orchard", "echo", "thread")
_PLAY = ("-m", "halfsaid", "play", "--no-browser")


def _first_page() -> float:
    """From starting the command until the page and the choices on it have come."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, *_PLAY, "--port", str(port)]
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client:
        started = time.perf_counter()
        server = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            while server.poll() is None:
                try:
                    client.get("/").raise_for_status()
                except httpx.ConnectError:
                    time.sleep(0.01)
                else:
                    client.get("/api/lobby").raise_for_status()
                    return time.perf_counter() - started
            raise SystemExit("The server did not start: try `halfsaid play`.")
        finally:
            server.kill()
            server.wait()


def _new_clue() -> str:
    """Never in the cache, and always about as long."""
    return " ".join(random.sample(_WORDS, 3)) + f" {random.randrange(10**6)}"


def _answers(players: int) -> tuple[float, float]:
    """Every bot's decoy and vote, saved; and the encoder alone on a clue like it."""
    rules = Rules("odyssey", players, first=0)
    kit = load_kit(rules, Setup())
    kit.warm_up()
    encoder = SentenceEncoder(kit.setup.encoder)
    encoder.warm_up()
    answering, encoding = [], []
    for seed in range(_CLUES):
        session = Session.start(rules, kit, seed=seed)
        view = session.snapshot().view
        assert isinstance(view, DixitView)
        session.move(Tell(_new_clue(), view.hand[0]), 0)
        # A decoy and a vote each. The next round's clue is not an answer.
        started = time.perf_counter()
        session.answer(moves=2 * (players - 1))
        answering.append(time.perf_counter() - started)
        assert session.snapshot().view.phase == "tell"

        started = time.perf_counter()
        encoder.embed([_new_clue()])
        encoding.append(time.perf_counter() - started)
    return statistics.median(answering), statistics.median(encoding)


def _report(what: str, took: float, yardstick: str, against: float, target: float) -> None:
    show(f"{what}, against {yardstick}", f"{took / against:.2f}x", f"under {target}x")
    print(f"  {1000 * took:,.0f} ms and {1000 * against:,.0f} ms")


def main() -> None:
    # Saves of its own, so that these games stay out of the person's record and the bots' memory.
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.object(database, "data_dir", lambda: Path(folder)),
    ):
        answers = {players: _answers(players) for players in (5, 12)}
    page = statistics.median(_first_page() for _ in range(_STARTS))
    importing = statistics.median(import_open_clip() for _ in range(_STARTS))
    _report("First page", page, "import open_clip", importing, 0.5)
    for players, (answering, encoding) in answers.items():
        _report(f"Answers at {players} players", answering, "encoding the clue", encoding, 2)


if __name__ == "__main__":
    main()
