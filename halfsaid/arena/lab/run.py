"""A whole run of the lab."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.setup import Setup
from halfsaid.arena.failures import TIME_LIMIT, check_limits
from halfsaid.arena.lab import people, result, statistics, tellers
from halfsaid.arena.lab.deals import Deal, Trial
from halfsaid.arena.lab.panel import Panel, caution, in_common, panel_setup
from halfsaid.arena.lab.summary import FailureCount, Sources, Summary
from halfsaid.arena.lab.tellers import Answers, Told
from halfsaid.arena.report import versions
from halfsaid.engine import GAMES, Rules
from halfsaid.errors import HalfsaidError
from halfsaid.progress import SILENT, Progress

_FORMAT = 1
_MOST_CLUES = 100_000


def run_lab(
    strategies: str | Sequence[Any] | Mapping[str, Any],
    *,
    clues: int = 1000,
    players: int | None = None,
    game: str | None = None,
    seed: int = 0,
    setup: Setup | None = None,
    panel: Panel | None = None,
    rounds: Path | str | None = None,
    out: Path | str | None = None,
    time_limit: float = TIME_LIMIT,
    max_failures: int | None = None,
    progress: Progress = SILENT,
    **variants: bool,
) -> result.LabResult:
    """Compare strategies: names, functions of a turn or whole bots, in a list or a dict by name.

    The other arguments are the options of `halfsaid lab`. Nothing is written without `out`.
    """
    rules = _rules(game, players, variants)
    if not (isinstance(clues, int) and 1 <= clues <= _MOST_CLUES):
        raise HalfsaidError(f"--clues must be from 1 to {_MOST_CLUES:,}, not {clues!r}.")
    check_limits(time_limit, max_failures)
    folder, rounds = Path(out) if out else None, Path(rounds) if rounds else None
    entered = tellers.gather(strategies, time_limit)
    if rounds and any(teller.name == people.PEOPLE for teller in entered):
        raise HalfsaidError(f"The name {people.PEOPLE} is kept for the clues in {rounds}.")
    if folder:
        result.prepare_folder(folder, rounds)
    kit = DixitKit(setup or Setup(), progress, rules)
    if any(teller.source == "generative" for teller in entered):
        kit.strategy("generative")  # Refuses now, if it has no endpoint.
    played = people.read_played(rounds, kit.deck, progress) if rounds else []
    judges = DixitKit(panel_setup(panel or Panel(), kit), progress, rules)
    kit.declare([clue for teller in entered for clue in teller.declared], progress)

    deals = [Deal(rules, kit.cards, seed, number) for number in range(1, clues + 1)]
    heard = {
        teller.name: tellers.collect_clues(teller, kit, deals, time_limit, max_failures, progress)
        for teller in entered
    }
    failures = {name: answers.failures for name, answers in heard.items() if answers.failures}
    finished = {name: answers for name, answers in heard.items() if not answers.stopped}
    kept = [deal for deal in deals if all(deal.number in each.told for each in finished.values())]
    if not (finished and kept):
        raise result.nothing_to_judge(failures, folder)
    if (theirs := people.retell(played, kept)).told:
        finished[people.PEOPLE] = theirs
    trials = {
        name: _judge(name, answers, kept, kit, judges, progress)
        for name, answers in finished.items()
    }
    shared = in_common(kit, judges)
    summary: Summary = {
        "format": _FORMAT,
        "strategies": [
            statistics.describe(name, some, len(failures.get(name, ())))
            for name, some in trials.items()
        ],
        "differences": statistics.differences(trials),
        "people": people.agreement(played, judges, seed, progress),
        "people_caution": people.CAUTION if theirs.told else None,
        "hands": len(kept),
        "hands_left_out": clues - len(kept),
        "failures": [
            FailureCount(
                name=name, count=len(some), first=str(some[min(some)]), stopped=name not in finished
            )
            for name, some in failures.items()
        ],
        "storyteller": _sources(kit),
        "panel": {**_sources(judges), "shares": shared, "caution": caution(shared)},
        "settings": {
            "rules": rules.to_json(),
            "clues": clues,
            "seed": seed,
            "rounds": str(rounds) if rounds else None,
            "time_limit": time_limit,
            "strategy_files": {
                each.name: bot.hashes for each in entered if (bot := each.user_bot) and bot.files
            },
        },
        "versions": versions("numpy", "torch", "transformers"),
    }
    outcome = result.LabResult(summary, trials, failures, kit.deck)
    if folder:
        outcome.write(folder)
    return outcome


def _rules(game: str | None, players: int | None, variants: dict[str, bool]) -> Rules:
    if players is None:
        players = GAMES["team"].usual_players if game == "team" else 4
    if game is None:
        game = "dixit" if players in GAMES["dixit"].players else "odyssey"
    if game not in ("dixit", "odyssey", "team"):
        raise HalfsaidError(
            f"The lab needs a game with a card to find: dixit, odyssey or team, not {game!r}."
        )
    rules = Rules.from_json(variants | {"game": game, "players": players, "first": 0})
    return rules if game == "team" else replace(rules, rounds=1)


def _judge(
    name: str,
    answers: Answers,
    kept: Sequence[Deal],
    kit: DixitKit,
    judges: DixitKit,
    progress: Progress,
) -> list[Trial]:
    told = [answers.told[deal.number] for deal in kept if deal.number in answers.told]
    for reader in (kit, judges):
        for by_person in {False, name == people.PEOPLE}:
            reader.declare([each.move.clue for each in told], progress, by_person=by_person)
    bank = set(kit.turn(kept[0].rules, (), random.Random(0)).bank)
    trials = []
    for done, each in enumerate(told, 1):
        trials.append(_trial(each, kit, judges, bank))
        progress.step(f"Judging {name}", done, len(told))
    return trials


def _trial(told: Told, kit: DixitKit, judges: DixitKit, bank: set[str]) -> Trial:
    deal, move, seconds = told
    assert move.card is not None
    hand = deal.hand
    shares = kit.turn(deal.rules, hand, random.Random(0)).share([move.clue])
    return Trial(
        deal.number,
        hand,
        move.card,
        move.clue,
        move.clue in bank,
        float(shares[0, hand.index(move.card)]),
        seconds,
        deal.judge(move, judges),
        deal.judge(move, kit),
    )


def _sources(kit: DixitKit) -> Sources:
    return {"sources": kit.sources, "setup": kit.setup.to_json(), "fingerprint": kit.fingerprint}
