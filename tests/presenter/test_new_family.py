"""A family is added to a copy of the package. Only the engine and the catalogue are edited."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import halfsaid

EDITS = {
    "engine/families.py": (
        "FAMILIES = DIXIT, DIBS = ",
        'FAMILIES = RIDDLE, DIXIT, DIBS = Family("riddle", "riddles"), ',
    ),
    "engine/rules.py": (
        "_RULE_SETS = (\n",
        "from halfsaid.engine.families import RIDDLE\n"
        '_RULE_SETS = (RuleSet("sphinx", "Sphinx", range(4, 5), 4, RIDDLE, hand=2, target=6),\n',
    ),
    "presenter/messages/en.toml": (
        "[family]\n",
        '[family]\nriddle = { step = "Riddle", total = "Wits", points = "Wit" }\n',
    ),
}
PARTS = {
    "engine/riddle.py": "from halfsaid.engine.dixit import Dixit as Riddle",
    "agent/riddle/kit.py": "from halfsaid.agent.dixit.kit import DixitKit as RiddleKit",
    "presenter/riddle.py": "from halfsaid.presenter.dixit import *",
    "solo/riddle.py": "from halfsaid.hosting.dixit import DixitHistory as RiddleHistory",
    "cli/terminal/riddle.py": "from halfsaid.cli.terminal.dixit import DixitSeat as RiddleSeat",
    "web/routes/riddle.py": "import fastapi\nrouter = fastapi.APIRouter()\n"
    "router.get('/riddle')(lambda: 'a towel')",
    "env/riddle.py": "from halfsaid.env.dixit import DixitCoding as RiddleCoding",
}
PROBE = """
import json
from fastapi.testclient import TestClient
from halfsaid.agent.setup import Setup
from halfsaid.env import env
from halfsaid.progress import SILENT
from halfsaid.web.app import create_app
from halfsaid.web.game_server import GameServer
from tests.cli.person import anyone, halfsaid

models = "--model", "notes", "--encoder", "spelling"
played = halfsaid("play", "--terminal", "--game", "sphinx", "--seed", 1, *models, then=anyone())
server = GameServer(Setup(model="notes", encoder="spelling"), None, None, 7, SILENT)
page = TestClient(create_app(server, 80), "http://localhost")
(saved,) = page.get("/api/games").json()["games"]
table = env("sphinx", fit=False)
table.reset(1)
print(json.dumps({
    "terminal": [played.status, "Wits" in played.out],
    "saved": [saved["game"], saved["won"] is not None, bool(saved["move_counts"])],
    "help": page.get(f"/api/games/{saved['id']}").json()["help"]["heading"],
    "route": page.get("/api/riddle").json(),
    "page": 'sphinx } from "./riddle/table.js"' in page.get("/static/js/tables.js").text,
    "hand": len(table.observe("player_0")["hand"]),
}))
"""


def test_a_family_is_registered_once(tmp_path, home):
    copy, package = tmp_path / "halfsaid", Path(halfsaid.__file__).parent
    shutil.copytree(package, copy)
    for name, (old, new) in EDITS.items():
        (copy / name).write_text((copy / name).read_text("utf-8").replace(old, new), "utf-8")
    for name, code in PARTS.items():
        (copy / name).parent.mkdir(exist_ok=True)
        (copy / name).write_text(code, "utf-8")
    path = os.pathsep.join(map(str, (tmp_path, Path(__file__).parents[2])))
    printed = subprocess.check_output(
        [sys.executable, "-c", PROBE], cwd=tmp_path, env=os.environ | {"PYTHONPATH": path}
    )
    assert json.loads(printed) == {
        "terminal": [0, True],
        "saved": ["sphinx", True, True],
        "help": "Wit",
        "route": "a towel",
        "page": True,
        "hand": 2,
    }
