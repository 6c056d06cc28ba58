"""What a server holds once one family of games has been played at it. Not for Windows."""

import os
import re
import sys
import tempfile
from collections.abc import Callable

import httpx
from figures import show
from served import play_dixit, post, serving, wait_for_models

_ROUNDS = 9
# In which the system gives a process's peak.
_UNIT = 1 if sys.platform == "darwin" else 1024


def _dixit(client: httpx.Client) -> None:
    wait_for_models(client)
    play_dixit(client, _ROUNDS)


def _dibs(client: httpx.Client) -> None:
    """A thing that the Dibs facts lack, which takes the referee's encoder."""
    wait_for_models(client)
    rules = {"game": "dibs", "players": 4, "first": 0}
    game = f"/games/{post(client, '/games', rules=rules)['id']}"
    wait_for_models(client)
    name = {"type": "name", "thing": "a clockwork wombat"}
    post(client, f"{game}/move", state=post(client, f"{game}/answer")["state"], move=name)
    client.get(f"{game}/hints").raise_for_status()


def _after(play: Callable[[httpx.Client], None]) -> tuple[float, bool]:
    """Its peak in gigabytes, and whether it imported open_clip, which runs every picture model."""
    with tempfile.TemporaryFile("w+") as imports:
        with serving(errors=imports, PYTHONPROFILEIMPORTTIME="1") as (process, client):
            play(client)
            process.kill()
            peak = os.wait4(process.pid, 0)[2].ru_maxrss * _UNIT
        imports.seek(0)
        return peak / 1e9, bool(re.search(r"\| +open_clip$", imports.read(), re.MULTILINE))


def main() -> None:
    peak, _ = _after(_dixit)
    show("Peak memory after Dixit on the built-in deck", f"{peak:.2f} GB", "under 2 GB")
    peak, has_looked = _after(_dibs)
    show("Peak memory after Dibs alone", f"{peak:.2f} GB")
    show("A picture model was loaded for Dibs alone", "yes" if has_looked else "no", "no")


if __name__ == "__main__":
    main()
