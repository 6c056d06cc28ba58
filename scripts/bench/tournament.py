"""The tournament's speed and memory, each beside its target. Odyssey at four players.

Figures from one process are in CPU time. Those from several are in wall time, and need two
idle cores. The whole takes about ten minutes, and --two-workers under four.
"""

import argparse
import contextlib
import multiprocessing
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

import psutil
from figures import show

from halfsaid.agent.families import load_kit
from halfsaid.agent.kit import Kit
from halfsaid.agent.setup import Setup
from halfsaid.arena.tournament.games import GameRunner
from halfsaid.arena.tournament.schedule import Schedule
from halfsaid.cards.decks import load_deck
from halfsaid.engine import DixitView, Give, Match, Move, Rules, Tell, Vote

RULES = Rules("odyssey", 4)
_BASELINE_ROUNDS = 3
_MOST_PAIRS, _SECONDS_FOR_PAIRS = 5, 180


def _rates(*works: Callable[[], int]) -> list[float]:
    """Units in a second of CPU time. The works take turns, so that all meet the same noise."""
    best = [0.0] * len(works)
    for _ in range(7):
        for at, work in enumerate(works):
            start = time.process_time()
            best[at] = max(best[at], work() / (time.process_time() - start))
    return best


def _table_of(kit: Kit, bot: str) -> GameRunner:
    return GameRunner(kit, Schedule(RULES, (bot,), 0), {}, "none")


class _Embedder:
    """Embeds the cards and the clue anew for each move. It is spared reading the files."""

    def __init__(self) -> None:
        import open_clip
        import torch
        from PIL import Image

        torch.set_num_threads(1)
        # Random weights cost exactly what trained ones do.
        model, _, transform = open_clip.create_model_and_transforms("ViT-B-32", pretrained=None)
        self._model, self._tokenize = model.eval(), open_clip.get_tokenizer("ViT-B-32")
        self._pictures = {card.id: transform(Image.open(card.path)) for card in load_deck(None)}

    def act(self, view: DixitView) -> Move:
        clue = view.clue or "a long way from home"
        card = self._best(clue, view.votable if view.phase == "vote" else view.hand)
        return {"tell": Tell(clue, card), "give": Give((card,)), "vote": Vote((card,))}[view.phase]

    def _best(self, clue: str, cards: Sequence[str]) -> str:
        import torch

        with torch.inference_mode():
            pictures = torch.stack([self._pictures[card] for card in cards])
            seen = self._model.encode_image(pictures, normalize=True)
            read = self._model.encode_text(self._tokenize([clue]), normalize=True)
        return cards[int((seen @ read.T).argmax())]


def against_embedding_anew(kit: Kit) -> None:
    table = _table_of(kit, "balanced")
    (ours,) = _rates(lambda: len(table.results(range(100))))
    moves_a_game = sum(len(table.play(game).record.entries) for game in range(100)) / 100
    bots = dict.fromkeys(range(RULES.players), _Embedder())
    for rounds in (1, _BASELINE_ROUNDS):
        # The first is to warm up.
        match = Match(Rules("odyssey", 4, rounds=rounds), kit.cards, 0)
        start = time.process_time()
        match.play(dict(bots.items()))
    seconds = (time.process_time() - start) / len(match.record.entries) * moves_a_game
    show("Games a second, against embedding anew", f"{ours * seconds:,.0f}x", "at least 3,000x")
    print(f"  {ours:.0f} games/s, and {seconds:.1f} s a game scaled from {rounds} rounds")


def thinking_against_random(kit: Kit) -> None:
    thinkers, dice = _table_of(kit, "balanced"), _table_of(kit, "random")
    slow, quick = _rates(
        lambda: len(thinkers.results(range(100))), lambda: len(dice.results(range(100)))
    )
    show("A game of thinking bots, against random ones", f"{quick / slow:.2f}x", "at most 3x")
    print(f"  {slow:.0f} and {quick:.0f} games/s")


def engine_against_open_spiel(kit: Kit) -> None:
    try:
        import open_spiel.python.games  # noqa: F401
        import pyspiel
    except ImportError:
        print("The engine against OpenSpiel: not measured. It needs the `bench` extra.")
        return
    rng, dominoes = random.Random(0), pyspiel.load_game("python_block_dominoes")

    def ours() -> int:
        moves = 0
        for seed in range(100):
            match = Match(RULES, kit.cards, seed)
            while due := match.due():
                match.apply(due[0], match.view(due[0]).random_move(rng, lambda: "a clue"))
                moves += 1
        return moves

    def theirs() -> int:
        moves = 0
        for _ in range(300):
            state = dominoes.new_initial_state()
            while not state.is_terminal():
                if state.is_chance_node():
                    state.apply_action(rng.choice(state.chance_outcomes())[0])
                else:
                    state.apply_action(rng.choice(state.legal_actions()))
                    moves += 1
        return moves

    engine, other = _rates(ours, theirs)
    show("The engine, against python_block_dominoes", f"{engine / other:.2f}x", "at least 1x")
    print(f"  {engine:,.0f} and {other:,.0f} player moves/s")


class _Run(NamedTuple):
    seconds: float
    # Peaks, in MB: of all the processes together, and of the largest worker.
    memory: float
    worker_memory: float


class _Time(NamedTuple):
    wall: float
    # Of all the processes together.
    cpu: float


def _command(games: int, workers: int, out: str) -> list[str]:
    command = [sys.executable, "-m", "halfsaid", "tournament", "--out", out]
    command += ["--game", "odyssey", "--players", "4", "--model", "notes"]
    command += ["--bots", "balanced,literal,vague,random"]
    return [*command, "--games", str(games), "--workers", str(workers)]


def _time(games: int, workers: int) -> _Time:
    """The whole command. Its memory is not watched, which would take time from one of the cores."""
    with tempfile.TemporaryDirectory() as out:
        start, before = time.perf_counter(), os.times()
        ended = subprocess.run(_command(games, workers, out), capture_output=True, check=False)
        if ended.returncode:
            raise SystemExit(ended.stderr.decode(errors="replace"))
        return _Time(time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4]))


def _run(games: int, workers: int) -> _Run:
    """The whole command, from its start to its report."""
    with tempfile.TemporaryDirectory() as out:
        command = _command(games, workers, out)
        start, memory, worker_memory = time.perf_counter(), 0, 0
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                held = [child.memory_info().rss for child in process.children(recursive=True)]
                memory = max(memory, process.memory_info().rss + sum(held))
                worker_memory = max([worker_memory, *held])
            with contextlib.suppress(psutil.TimeoutExpired):
                process.wait(0.2)
        if process.returncode:
            raise SystemExit(process.stderr.read().decode(errors="replace"))
        return _Run(time.perf_counter() - start, memory / 1e6, worker_memory / 1e6)


def _seconds_of_games(games: int) -> float:
    table = _table_of(load_kit(RULES, Setup(model="notes")), "balanced")
    table.results(range(50))
    start = time.perf_counter()
    table.results(range(games))
    return time.perf_counter() - start


def _two_cores() -> float:
    """The most that two workers could give here: processes that share nothing, and start free."""
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        ratios = []
        for _ in range(3):
            alone = pool.apply(_seconds_of_games, (1000,))
            together = statistics.mean(pool.map(_seconds_of_games, (1000, 1000), 1))
            ratios.append(2 * alone / together)
    return statistics.median(ratios)


def two_workers() -> None:
    # The first of these may have to fill the caches.
    fixed = min(_time(8, 1) for _ in range(2))
    pairs: list[tuple[_Time, _Time]] = []
    spent = longest = 0.0
    while len(pairs) < _MOST_PAIRS and spent + longest < _SECONDS_FOR_PAIRS:
        pairs.append((_time(8000, 1), _time(8000, 2)))
        seconds = sum(run.wall for run in pairs[-1])
        spent, longest = spent + seconds, max(longest, seconds)
    # The best of each, since other load on the machine only ever slows a run.
    one, two = map(min, zip(*pairs, strict=True))
    ratio, each = one.wall / two.wall, (f"{a.wall / b.wall:.2f}" for a, b in pairs)
    show("Two workers against one, on 8,000 games", f"{ratio:.2f}x", "at least 1.8x")
    print(f"  {two.wall:.1f} s and {one.wall:.1f} s; pair by pair:", *each)
    print(f"  CPU time: {two.cpu:.1f} s and {one.cpu:.1f} s. Cores kept busy by two: ", end="")
    print(f"{two.cpu / two.wall:.2f}")
    print(f"  A run of 8 games: {fixed.wall:.1f} s, and {fixed.cpu:.1f} s of CPU time")
    show("  Two unconnected processes against one", f"{_two_cores():.2f}x")


def growth() -> None:
    few, many = _run(10_000, 2), _run(100_000, 2)
    longer, larger = many.seconds / few.seconds, many.memory / few.memory - 1
    show("Time, 10,000 to 100,000 games", f"{longer:.1f}x", "linear")
    print(f"  {few.seconds:.0f} s and {many.seconds:.0f} s")
    show("Peak memory, 10,000 to 100,000 games", f"{larger:+.0%}", "under +25%")
    print(f"  {few.memory:.0f} MB and {many.memory:.0f} MB, for all processes")
    show("A worker with no encoder", f"{many.worker_memory:.0f} MB", "under 300 MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--two-workers", action="store_true", help="only two workers against one")
    if parser.parse_args().two_workers:
        two_workers()
        return
    kit = load_kit(RULES, Setup(model="notes"))
    thinking_against_random(kit)
    engine_against_open_spiel(kit)
    against_embedding_anew(kit)
    two_workers()
    growth()


if __name__ == "__main__":
    main()
