"""From a fresh clone to a game, against a whole `pip install .`. It needs 10 GB for a while."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
from figures import show

_ROOT = Path(__file__).resolve().parents[2]


def _first_game(clone: Path, variables: dict[str, str]) -> float:
    """Until the player has a hand, and is asked to move."""
    command = [sys.executable, str(clone / "scripts" / "run"), "play", "--no-browser"]
    started = time.perf_counter()
    with subprocess.Popen(command, env=variables, text=True, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            url = server.stdout.readline().strip()
            with httpx.Client(base_url=f"{url}api", trust_env=False, timeout=600) as client:
                game = client.post("/games", json={}).raise_for_status().json()["id"]
                reply = client.post(f"/games/{game}/answer", json={}).raise_for_status().json()
            if not (reply["view"]["hand"] and reply["scene"]["prompt"]):
                sys.exit("The game did not begin.")
            return time.perf_counter() - started
        finally:
            server.terminate()


def _whole_install(clone: Path, variables: dict[str, str]) -> float:
    subprocess.run([sys.executable, "-m", "venv", clone / "whole"], check=True)
    python = clone / "whole" / ("Scripts" if os.name == "nt" else "bin") / "python"
    started = time.perf_counter()
    subprocess.run([python, "-m", "pip", "install", "--quiet", clone], env=variables, check=True)
    return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder) / "clone"
        subprocess.run(["git", "clone", "--quiet", _ROOT, clone], check=True)
        # As on a newcomer's machine: no package, model or save is there yet.
        variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {
            "PIP_NO_CACHE_DIR": "1",
            "HF_HUB_CACHE": f"{folder}/models",
            "HALFSAID_HOME": f"{folder}/home",
        }
        playing, whole = _first_game(clone, variables), _whole_install(clone, variables)
    show(
        "A first game begun, against a whole pip install", f"{playing / whole:.2f}x", "under 0.25x"
    )
    print(f"  {playing:.0f} s and {whole:.0f} s")


if __name__ == "__main__":
    main()
