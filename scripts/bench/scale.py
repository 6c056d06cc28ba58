"""Time and memory at ten times the usual size, on made-up decks, clues and rounds.

Each case runs in a new process with an empty cache. The small encoder keeps it to minutes.
"""

import contextlib
import multiprocessing
import os
import random
import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

import psutil
from figures import show
from PIL import Image

from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.setup import Setup
from halfsaid.cards.bank import load_bank, reference_clues
from halfsaid.cards.decks import load_deck
from halfsaid.cards.rounds import Round
from halfsaid.engine import Match, Rules
from halfsaid.files.spreadsheets import write_spreadsheet
from halfsaid.models.encoders.sentences import SentenceEncoder
from halfsaid.models.memory.learning import learn

_GAMES = 100


def _phrases(count: int, seed: int) -> list[str]:
    rng = random.Random(seed)
    words = sorted({word for clue in load_bank() for word in clue.text.split() if word.isalpha()})
    return [" ".join(rng.sample(words, 3)) for _ in range(count)]


def _kit(folder: Path, cards: int, clues: int) -> tuple[DixitKit, float]:
    """And the seconds until its first game has been played."""
    rng, themes = random.Random(0), _phrases(cards * 9, 1)
    notes = [(n, themes[n], ";".join(themes[cards + n :: cards])) for n in range(cards)]
    write_spreadsheet(folder / "deck" / "cards.csv", ("card", "description", "themes"), notes)
    for card in range(cards):
        Image.frombytes("RGB", (8, 12), rng.randbytes(288)).save(folder / "deck" / f"{card}.png")
    bank = folder / "clues.txt"
    bank.write_text("\n".join(_phrases(clues, 2)), "utf-8")
    setup = Setup(
        deck=folder / "deck", model="notes", encoder="small", clues_file=bank, only_clues_file=True
    )
    start = time.perf_counter()
    kit = DixitKit(setup)
    _seconds_a_game(kit, 1)
    return kit, time.perf_counter() - start


def _seconds_a_game(kit: DixitKit, games: int = _GAMES) -> float:
    start, rules = time.process_time(), Rules("odyssey", 4)
    for seed in range(games):
        Match(rules, kit.cards, seed).play({s: kit.bot("balanced", rules, s) for s in range(4)})
    return (time.process_time() - start) / games


def _start(folder: Path, cards: int, clues: int) -> float:
    return _kit(folder, cards, clues)[1]


def _game_against_usual(folder: Path, cards: int, clues: int) -> float:
    """The two take turns, so that both meet the same noise."""
    usual, large = _kit(folder / "usual", 84, 4_000)[0], _kit(folder / "large", cards, clues)[0]
    return statistics.median(_seconds_a_game(large) / _seconds_a_game(usual) for _ in range(20))


def _learn(folder: Path, count: int) -> float:
    rng, deck = random.Random(0), load_deck()
    tables = [tuple(rng.sample(deck.ids, 5)) for _ in range(count)]
    # As in people's rounds, about a quarter have an explanation.
    reasons = _phrases(count // 4, 4) + [""] * count
    rounds = [
        Round(clue, table, table[0], (2, 1, 1, 0, 0), reason)
        for clue, table, reason in zip(_phrases(count, 3), tables, reasons, strict=False)
    ]
    start = time.perf_counter()
    learn(rounds, deck, SentenceEncoder("small")).save(folder / "memory")
    return time.perf_counter() - start


def _watched(case: Callable[..., float], *sizes: int) -> tuple[float, ...]:
    """The case's figure, and the peak of memory with the faiss process counted."""
    peak, process = 0, psutil.Process()

    def watch() -> None:
        nonlocal peak
        while True:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children())))
            time.sleep(0.05)

    with tempfile.TemporaryDirectory() as folder:
        os.environ["HALFSAID_HOME"] = folder
        SentenceEncoder("small").embed(reference_clues())
        threading.Thread(target=watch, daemon=True).start()
        return case(Path(folder), *sizes), peak


def _measure(case: Callable[..., float], *sizes: int) -> tuple[float, ...]:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(_watched, (case, *sizes))


def main() -> None:
    usual, large = _measure(_start, 84, 4_000), _measure(_start, 840, 40_000)
    show("840 cards and 40,000 clues: time to start", f"{large[0] / usual[0]:.1f}x", "10x")
    show("  peak memory", f"{large[1] / usual[1]:.1f}x", "10x")
    show("  a game", f"{_measure(_game_against_usual, 840, 40_000)[0]:.1f}x")
    show("100,000 clues: a game", f"{_measure(_game_against_usual, 84, 100_000)[0]:.1f}x", "1x")
    few, many = _measure(_learn, 12_000), _measure(_learn, 120_000)
    show("Learning 120,000 rounds against 12,000: time", f"{many[0] / few[0]:.1f}x", "near 10x")
    show("  peak memory", f"{many[1] / 1e9:.1f} GB", "4 GB")


if __name__ == "__main__":
    main()
