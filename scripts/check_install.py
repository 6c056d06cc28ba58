"""Install from a wheel, and from this repository's git URL, outside the checkout, and play."""

import os
import re
import subprocess
import sys
import tempfile
import urllib.request
import zipfile
from pathlib import Path

from environment import ROOT, program

GAMES = {"dixit": 4, "odyssey": 7, "party": 6, "team": 6, "dibs": 4}
MODELS = ("--model", "notes", "--encoder", "small")
MOST_WHEEL_BYTES = 100_000_000


def run(*command: object) -> None:
    print("+", *command, flush=True)
    subprocess.run([str(part) for part in command], check=True, stdout=subprocess.DEVNULL)


def check_contents(wheel: Path) -> None:
    listing = ["git", "-C", str(ROOT), "ls-files", "halfsaid"]
    tracked = set(subprocess.check_output(listing, text=True).splitlines())
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    if packed != tracked:
        sys.exit(f"The wheel and the repository differ in {sorted(packed ^ tracked)}.")
    if wheel.stat().st_size > MOST_WHEEL_BYTES:
        sys.exit(f"The wheel has {wheel.stat().st_size:,} bytes, over {MOST_WHEEL_BYTES:,}.")


def check_page(halfsaid: str) -> None:
    command = [halfsaid, "play", "--no-browser", *MODELS]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = next(m[0] for line in server.stdout if (m := re.search(r"http://\S+/", line)))
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            page = opener.open(address).read().decode()
            files = re.findall(r'(?:src|href)="/?([\w/.-]+\.(?:js|css))"', page)
            if not files or not all(opener.open(address + file).read() for file in files):
                sys.exit("The page lacks its scripts or styles.")
        finally:
            server.terminate()


def play(halfsaid: str, folder: Path) -> None:
    for game, players in GAMES.items():
        out = folder / game
        table = ("--game", game, "--players", players, "--bots", "balanced,random")
        run(halfsaid, "tournament", *table, "--games", 2, "--workers", 1, "--out", out, *MODELS)
        if "<svg" not in (out / "report.html").read_text("utf-8"):
            sys.exit(f"The report on {game} has no plots.")
    lab = ("--strategies", "balanced,random", "--clues", 4, "--players", 4)
    run(halfsaid, "lab", *lab, "--panel-encoder", "small", "--out", folder / "lab", *MODELS)
    check_page(halfsaid)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.setdefault("HALFSAID_HOME", str(folder / "home"))
        os.chdir(folder)
        venv = folder / "venv"
        run(sys.executable, "-m", "venv", venv)
        pip = (program("python", venv), "-m", "pip", "--quiet")
        run(*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
        (wheel,) = folder.glob("*.whl")
        check_contents(wheel)
        install = (*pip, "install", "--no-compile")
        run(*install, wheel)
        play(program("halfsaid", venv), folder / "from-wheel")
        run(*install, "--force-reinstall", "--no-deps", f"git+{ROOT.as_uri()}")
        play(program("halfsaid", venv), folder / "from-git")
        os.chdir(ROOT)


if __name__ == "__main__":
    main()
