"""Ultimate Dibs against its targets: python scripts/bench/dibs.py [JUDGMENTS.csv]"""

import subprocess
import sys
import time
import uuid
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from figures import DATA, show

from halfsaid.agent.dibs.kit import DibsKit
from halfsaid.agent.setup import Setup
from halfsaid.cards.dibs_cards import Claim
from halfsaid.engine import DibsView, Match, Rules
from halfsaid.files.spreadsheets import Row, read_spreadsheet
from halfsaid.models.dibs.referee import Referee
from halfsaid.models.encoders.sentences import SentenceEncoder

Bools = np.typing.NDArray[np.bool_]

_JUDGMENTS = DATA / "dibs-check.csv"
_WITTY = DATA / "dibs-witty.csv"
_LATERAL = DATA / "dibs-lateral.csv"
# Model-written: true reasons, mostly for calls that the Dibs facts refuse, and every kind of bluff.
_REASONS = Path(__file__).with_name("dibs-reasons.csv")
# Model-written lateral calls, on which nothing was tuned.
_BLIND = Path(__file__).with_name("dibs-blind.csv")
_GAMES = 150
# Model-written, and in none of the referee's lists.
_RARE = """quoll numbat bilby kakapo sackbut crumhorn alembic astrakhan bandicoot binturong bodkin
borzoi brisket caltrop capon carillon chaffinch chiffonier codpiece coracle credenza crinoline dhow
dobro doublet escritoire ewer fennec fipple flugelhorn gaiter gimlet godwit goshawk gumdrop hassock
jerkin kedgeree kudu lorikeet lorgnette mattock medlar mizuna nuthatch oryx palanquin parfait
pemmican pika pirogue porringer ptarmigan quetzal rambutan rebec salsify sampan serval shawm skink
snood sousaphone spinet sporran tamarin tanager tuatara tuffet vielle wapiti wimple yarmulke
flatworm hairnet tortellini pierogi oscilloscope multimeter stegosaurus"""
_NONSENSE = """asdfgh qwerty xqzvt blorptang flurble zzzzz asdkjh jkljkl wug glorp snarfle fnord
qwrtp sdfsdf hjkl blargh zxcvbn florpnax grumbleflox xyzzy plugh lkjhg frobnitz vrelk quxbaz
thingamablorp mxyzptlk zorblax wibblewob ghjghj oiuyt trzpk bleem sproingle kjhkjh abcdef xkcdq
flibbertwock a1b2c3 zzqx"""
_WITHOUT_TORCH = """
import os, runpy, sys
sys.path.insert(0, os.path.dirname(sys.argv[1]))
bench = runpy.run_path(sys.argv[1])
bench["_play"](bench["DibsKit"](bench["Setup"]()), ("balanced", "random"), 20)
print("torch" in sys.modules)
"""


def _agreement(referee: Referee, judgments: Path) -> None:
    if not judgments.is_file():
        print(f"Agreement with people is not measured: there is no {judgments}.")
        return
    rows = read_spreadsheet(judgments, ("thing", "category", "fits"))
    said = np.array(referee.chances([(row["thing"], row["category"]) for row in rows])) >= 0.5
    fits = np.array([row["fits"] == "1" for row in rows])
    things = np.array([row["thing"] for row in rows])
    inside = np.array([referee.facts.row(referee.key(str(t))) is not None for t in things])
    parts = {"": inside | ~inside, " in the Dibs facts": inside, " outside them": ~inside}
    for where, part in parts.items():
        accuracy = (said[part & fits].mean() + (~said[part & ~fits]).mean()) / 2
        what = f"Balanced accuracy, {len(set(things[part]))} things{where}"
        show(what, f"{accuracy:.3f}", "" if where else "at least 0.885")


def _rulings(referee: Referee, path: Path) -> tuple[list[Row], Bools, Bools, Bools]:
    """The calls, which are true, and which the referee accepts in silence and with reasons."""
    rows = read_spreadsheet(path, ("thing", "category", "fits", "reason"), ("kind",))
    claims = [Claim(row["thing"], row["category"], row["reason"]) for row in rows]
    silent, argued = (
        np.array([ruling.chance >= 0.5 for ruling in referee.rule(asked)])
        for asked in ([claim._replace(reason="") for claim in claims], claims)
    )
    return rows, np.array([row["fits"] == "1" for row in rows]), silent, argued


def _unseen(rows: Sequence[Row]) -> Bools:
    """Half of the things. docs/measurements.md says which settings were chosen without it."""
    return np.array([zlib.crc32(row["thing"].encode()) % 2 == 1 for row in rows])


def _wit(referee: Referee) -> None:
    if not _WITTY.is_file():
        print(f"Inventive calls are not measured: there is no {_WITTY}.")
        return
    rows, fits, silent, argued = _rulings(referee, _WITTY)
    unseen = _unseen(rows)
    new = np.array([referee.is_new(row["thing"]) for row in rows])
    kinds = np.array([row["kind"] for row in rows])
    parts = {
        "All inventive calls": (unseen | ~unseen, "at least 94%, and 91% with reasons"),
        "  on the unseen half": (unseen, ""),
        "  on things that the Dibs facts settle": (~new, ""),
        "  on other things": (new, ""),
    } | {f"  {kind}": (kinds == kind, "at least 80%") for kind in sorted(set(kinds))}
    for what, (part, target) in parts.items():
        without, with_them = ((said == fits)[part].mean() for said in (silent, argued))
        show(f"{what} ({part.sum()})", f"{without:.1%}, with reasons {with_them:.1%}", target)
    bluffs = ~fits & np.array([bool(row["reason"]) for row in rows])
    accepted = f"{argued[bluffs].sum()}, in silence {silent[bluffs].sum()}"
    show(f"Bluffs accepted, of {bluffs.sum()}", accepted, "at most 15%")


def _reasons(referee: Referee) -> None:
    rows, _, silent, argued = _rulings(referee, _REASONS)
    kinds = np.array([row["kind"] for row in rows])
    for kind in dict.fromkeys(kinds):
        part = kinds == kind
        accepted = f"{silent[part].sum()} in silence, {argued[part].sum()} with it"
        show(f"Hard calls accepted, of {part.sum()} whose reason is: {kind}", accepted)


def _lateral(referee: Referee, path: Path) -> None:
    if not path.is_file():
        print(f"Lateral calls are not measured: there is no {path}.")
        return
    _, fits, silent, argued = _rulings(referee, path)
    kinds = (("True calls", fits, "at least 90%"), ("Bluffs", ~fits, "at most 15%"))
    for what, some, target in kinds:
        stand = f"{argued[some].mean():.1%}, in silence {silent[some].mean():.1%}"
        show(f"{what} that stand, of {some.sum()} in {path.name}", stand, target)
    show("True calls that their reason loses", f"{(fits & silent & ~argued).sum()}", "0")


def _sense(referee: Referee) -> None:
    for what, words in (("Rare words", _RARE.split()), ("Made-up words", _NONSENSE.split())):
        refused = (~referee.grid(words, referee.facts.categories).any(1)).sum()
        show(f"{what} taken for nonsense", f"{refused}/{len(words)}")


def _play(kit: DibsKit, names: Sequence[str], games: int) -> list[DibsView]:
    """Each game's last view. The teams take turns to start."""
    views = []
    for seed in range(games):
        rules = Rules("dibs", 4, first=seed % 2)
        match = Match(rules, kit.cards, seed)
        bots = dict(kit.officials(rules))
        for seat in range(4):
            bots[seat] = kit.bot(names[seat % 2], rules, 4 * seed + seat)
        match.play(bots)
        view = match.view(0)
        assert isinstance(view, DibsView)
        views.append(view)
    return views


def _strength(kit: DibsKit) -> None:
    for names in (("balanced", "random"), ("normal", "easy"), ("hard", "normal")):
        views = _play(kit, names, _GAMES)
        won = np.mean([bool(view.line) and view.representative % 2 == 0 for view in views])
        target = "at least 90%" if names[1] == "random" else ""
        show(f"{names[0]} beats {names[1]}, of {_GAMES} games", f"{won:.1%}", target)


def _equals(kit: DibsKit) -> None:
    encoder = SentenceEncoder()
    encoder.embed([uuid.uuid4().hex])
    timings = []
    for _ in range(21):
        start = time.perf_counter()
        encoder.embed([f"a {uuid.uuid4().hex[:5]}"])
        timings.append(time.perf_counter() - start)
    for name in ("easy", "balanced", "hard"):
        start = time.perf_counter()
        views = _play(kit, (name, name), _GAMES)
        turns = sum(view.turn for view in views)
        cost = (time.perf_counter() - start) / turns / np.median(timings)
        kinds = [str(event.kind) for view in views for event in view.history]
        taken = sum(kind in ("place", "flip", "lock", "keep") for kind in kinds)
        lines = np.mean([bool(view.line) for view in views])
        show(f"{name} against itself: games that end with a line", f"{lines:.1%}", "at least 95%")
        show("  turns a game", f"{turns / _GAMES:.1f}")
        show("  spaces taken a turn", f"{taken / turns:.1f}")
        show("  votes a game", f"{kinds.count('vote') / _GAMES:.1f}")
        show("  challenges a game", f"{kinds.count('challenge') / _GAMES:.1f}")
        show("  a turn of all four seats, over encoding one thing", f"{cost:.2f}", "under 1")


def main(judgments: Path = _JUDGMENTS) -> None:
    referee, kit = Referee(), DibsKit(Setup())
    _agreement(referee, judgments)
    _wit(referee)
    _lateral(referee, _LATERAL)
    _lateral(referee, _BLIND)
    _reasons(referee)
    _sense(referee)
    _strength(kit)
    _equals(kit)
    command = [sys.executable, "-c", _WITHOUT_TORCH, __file__]
    imported = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    show("Games between bots import torch", imported.strip(), "False")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:2]))
