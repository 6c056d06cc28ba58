"""What a Dibs bot gains in rating at an even table by always challenging, and by voting for itself.

Each bot here is `balanced` but for that, and plays a tournament against `balanced`.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from figures import show

from halfsaid.engine import Ballot, Bot, Challenge, DibsView, Move, Reasoned

_GAMES = 2000


class Challenger:
    def __init__(self, built_in: Bot) -> None:
        self._built_in = built_in

    def act(self, view: DibsView) -> Move | Reasoned:
        return Challenge() if view.phase in ("answer", "press") else self._built_in.act(view)


class Partisan(Challenger):
    def act(self, view: DibsView) -> Move | Reasoned:
        if view.phase == "ballot":
            return Ballot(view.seat in range(view.representative % 2, view.rules.players, 2))
        return super().act(view)


def _rating(bot: str, players: int) -> str:
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "halfsaid", "tournament", "--game", "dibs", "--out", out]
        command += ["--bots", f"balanced,{__file__}:{bot}", "--players", str(players)]
        subprocess.run([*command, "--games", str(_GAMES)], capture_output=True, check=True)
        summary = json.loads((Path(out) / "summary.json").read_bytes())
    (figures,) = (each for each in summary["bots"] if each["name"] != "balanced")
    low, high = figures["rating_interval"]
    return f"{figures['rating']:.0f} ({low:.0f} to {high:.0f})"


def main() -> None:
    for players in map(int, sys.argv[1:] or (4, 6)):
        show(f"{players} seats: always challenges", _rating("Challenger", players))
        show("  and votes for its own side", _rating("Partisan", players), "no higher")


if __name__ == "__main__":
    main()
