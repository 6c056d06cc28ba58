"""The clue lab: every strategy gets the same hands, and a panel of bots judges its clues."""

from halfsaid.agent.dixit.turn import Turn
from halfsaid.agent.setup import Setup
from halfsaid.arena.lab.panel import Panel
from halfsaid.arena.lab.result import LabResult
from halfsaid.arena.lab.run import export_hands, run_lab
from halfsaid.arena.lab.second_judge import Final

__all__ = ["Final", "LabResult", "Panel", "Setup", "Turn", "export_hands", "run_lab"]
