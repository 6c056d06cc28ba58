"""Runs the lab, which compares strategies for giving clues.

Every strategy tells a clue for the same dealt hands. A panel of bots then lays decoys and votes on
each clue at many simulated tables, and the results become a summary and a report.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from halfsaid.agent import plugins
from halfsaid.agent.dixit.bots_deck import deck_for_bots
from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.setup import Setup
from halfsaid.arena.failures import TIME_LIMIT, check_limits
from halfsaid.arena.lab import figures, human_baseline, imported_clues, result, tellers
from halfsaid.arena.lab.deals import Deal
from halfsaid.arena.lab.judging import judge
from halfsaid.arena.lab.listeners import Listeners
from halfsaid.arena.lab.panel import Panel, caution, guesser_of, in_common, panel_setup
from halfsaid.arena.lab.second_judge import Final, SecondJudge, check_final
from halfsaid.arena.lab.summary import (
    ByChance,
    LabSummary,
    PanelSources,
    StrategyFailures,
)
from halfsaid.arena.lab.target_share import Target, by_chance
from halfsaid.arena.lab.tellers import Answers, Strategies, Teller
from halfsaid.arena.lab.unfair_help import advantages_of
from halfsaid.arena.report import versions
from halfsaid.arena.user_bots import hashes
from halfsaid.cards.decks import Deck, load_deck
from halfsaid.cards.inspection import check_size
from halfsaid.cards.rounds import PEOPLE
from halfsaid.engine import GAMES, Rules
from halfsaid.errors import HalfsaidError
from halfsaid.progress import SILENT, Progress

# This is the version of summary.json's layout.
_FORMAT = 1
_MOST_CLUES = 100_000
_MOST_TABLES = 10_000
# A table of clues is ranked only if it could have played this share of the hands as dealt.
_LEAST_COVERAGE = 0.95


def run_lab(
    strategies: Strategies,
    *,
    clues: int = 1000,
    players: int | None = None,
    game: str | None = None,
    seed: int = 0,
    tables: int = 120,
    baseline: str | None = None,
    setup: Setup | None = None,
    panel: Panel | None = None,
    final: Final | bool = False,
    rounds: Path | str | None = None,
    out: Path | str | None = None,
    time_limit: float = TIME_LIMIT,
    max_failures: int | None = None,
    progress: Progress = SILENT,
    **variants: bool,
) -> result.LabResult:
    """Compare strategies: names, spreadsheets, functions or bots, in a list or a dict by name.

    The other arguments are the options of `halfsaid lab`. Nothing is written without `out`.
    """
    rules, setup, panel = _rules(game, players, variants), setup or Setup(), panel or Panel()
    _check_count("--clues", clues, _MOST_CLUES)
    _check_count("--tables", tables, _MOST_TABLES)
    check_limits(time_limit, max_failures)
    if setup.second_notes:
        raise HalfsaidError("The second notes are the panel's. A storyteller cannot read them.")
    folder, rounds = Path(out) if out else None, Path(rounds) if rounds else None
    entered, guesser = tellers.gather(strategies, time_limit), guesser_of(panel)
    if rounds and any(teller.name == PEOPLE for teller in entered):
        raise HalfsaidError(f"The name {PEOPLE} is kept for the clues in {rounds}.")
    if folder:
        inputs = [rounds, *(each.spreadsheet for each in entered)]
        result.prepare_folder(folder, filter(None, inputs))

    # Every file is read before a model is loaded. This deck is the judges', with all its notes.
    deck = deck_for_bots(replace(setup, no_notes=False, second_notes=True))
    if final_choices := (Final() if final is True else final or None):
        check_final(final_choices, deck, panel.model or setup.model)
    deals = _deals(deck, rules, seed, clues)
    heard = _read_spreadsheets(entered, deck, deals, max_failures)
    # The clues of rounds that people played are judged too, as further strategies.
    played = human_baseline.read_played(rounds, deck, progress) if rounds else []
    names = [*heard, *(human_baseline.retell(played, rounds, deals, heard) if rounds else ())]
    if baseline is not None and baseline not in names:
        raise HalfsaidError(f"--baseline must be one of {', '.join(names)}; not {baseline!r}.")

    # The kit is the storyteller's deck and models, and the listeners are the panel's.
    kit = DixitKit(setup, progress, rules)
    if any(teller.source == "generative" for teller in entered):
        kit.strategy("generative")  # Refuses now, if it has no endpoint.
    panels_setup = panel_setup(panel, kit.setup, is_english=deck.is_all_english)
    listeners = Listeners(deck, panels_setup, guesser, progress)
    second = SecondJudge(final_choices, listeners, kit.setup, progress) if final_choices else None
    kit.declare([clue for teller in entered for clue in teller.declared], progress)
    for each in entered:
        if not each.spreadsheet:
            heard[each.name] = tellers.collect_clues(
                each,
                kit,
                deals,
                time_limit=time_limit,
                max_failures=max_failures,
                progress=progress,
            )
    failures = {name: answers.failures for name, answers in heard.items() if answers.failures}
    finished = {name: answers for name, answers in heard.items() if not answers.stopped}
    # A deal in which one strategy failed is left out for all, so that they are compared alike.
    spoilt = {number for each in finished.values() for number in each.failures}
    kept = [deal for deal in deals if deal.number not in spoilt]
    if not any(deal.number in each.told for each in finished.values() for deal in kept):
        raise result.nothing_to_judge(failures, folder)
    if rounds:
        finished |= human_baseline.retell(played, rounds, kept, heard)

    trials = judge(finished, kept, kit, listeners, second, tables=tables, progress=progress)
    advantages, target = advantages_of(trials, listeners), Target.under(rules)
    described = [
        figures.describe(name, some, len(failures.get(name, ())), advantages[name])
        for name, some in trials.items()
    ]
    clue_files = [
        imported_clues.account_for(name, each, kept) for name, each in finished.items() if each.file
    ]
    few = {each["name"] for each in clue_files if each["coverage"] < _LEAST_COVERAGE}
    best_first = [each["name"] for each in sorted(described, key=lambda e: -e["on_target"])]
    summary: LabSummary = {
        "format": _FORMAT,
        "strategies": described,
        "ranking": [name for name in best_first if name not in few],
        "unranked": [name for name in trials if name in few],
        "target": {"low": target.low, "high": target.high},
        "chance": _chance(rules),
        "differences": figures.differences(trials, baseline, few),
        "people": human_baseline.agreement(played, listeners, seed, progress),
        "people_caution": human_baseline.CAUTION if rounds and PEOPLE in trials else None,
        "hands": len(kept),
        "hands_left_out": clues - len(kept),
        "clue_files": clue_files,
        "failures": [
            StrategyFailures(
                name=name, count=len(some), first=str(some[min(some)]), stopped=name not in finished
            )
            for name, some in failures.items()
        ],
        "storyteller": {
            "sources": kit.sources,
            "setup": kit.setup.to_json(),
            "fingerprint": kit.fingerprint,
        },
        "panel": _panel_sources(listeners, kit.setup),
        "second_judge": second.describe() if second else None,
        "settings": {
            "rules": rules.to_json(),
            "clues": clues,
            "tables": tables,
            "baseline": baseline,
            "seed": seed,
            "rounds": str(rounds) if rounds else None,
            "time_limit": time_limit,
            "strategy_files": _hashes(entered, panel),
        },
        "versions": versions("numpy", "torch", "transformers"),
    }
    outcome = result.LabResult(summary, trials, failures, kit.deck)
    if folder:
        outcome.write(folder)
    return outcome


def export_hands(
    path: Path | str,
    *,
    clues: int = 1000,
    players: int | None = None,
    game: str | None = None,
    seed: int = 0,
    setup: Setup | None = None,
    progress: Progress = SILENT,
    **variants: bool,
) -> None:
    """Writes the hands that `run_lab` deals with the same arguments, as a CSV file to fill in."""
    rules = _rules(game, players, variants)
    _check_count("--clues", clues, _MOST_CLUES)
    deck = load_deck((setup or Setup()).deck, progress)
    imported_clues.write_hands(Path(path), _deals(deck, rules, seed, clues), deck)


def _check_count(option: str, count: object, most: int) -> None:
    if not (isinstance(count, int) and 1 <= count <= most):
        raise HalfsaidError(f"{option} must be from 1 to {most:,}, not {count!r}.")


def _deals(deck: Deck, rules: Rules, seed: int, count: int) -> list[Deal]:
    check_size(deck, rules)
    return [Deal(rules, deck.ids, seed, number) for number in range(1, count + 1)]


def _rules(game: str | None, players: int | None, variants: dict[str, bool]) -> Rules:
    """The rules for a deal, in which seat 0 is the first storyteller."""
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


def _read_spreadsheets(
    entered: Sequence[Teller], deck: Deck, deals: Sequence[Deal], max_failures: int | None
) -> dict[str, Answers]:
    """Each strategy's answers, in the order given. Only spreadsheets' are filled in so far."""
    heard: dict[str, Answers] = {}
    for teller in entered:
        read: Mapping[str, Answers] = {teller.name: Answers()}
        if path := teller.spreadsheet:
            read = imported_clues.read_clues(teller.name, path, deck, deals, max_failures)
        if twice := heard.keys() & read.keys():
            raise HalfsaidError(f"Two of the strategies are called {twice.pop()}.")
        heard |= read
    return heard


def _chance(rules: Rules) -> ByChance:
    chance = by_chance(rules)
    return {
        # A clue that leaves the voters guessing does not suit its card.
        "on_target": 0.0,
        "found_share": chance.share,
        "none_rate": chance.none_rate,
        "split_rate": chance.split_rate,
        "all_rate": chance.all_rate,
        "points": chance.points,
    }


def _panel_sources(listeners: Listeners, teller: Setup) -> PanelSources:
    # What a user's guesser has in common with the storyteller cannot be known.
    shared = {} if listeners.guesser else in_common(teller, listeners.setup, listeners.deck)
    return {
        "sources": listeners.sources,
        "setup": listeners.setup.to_json(),
        "fingerprint": listeners.fingerprint,
        "shares": shared,
        "caution": caution(shared),
        "guesser": listeners.guesser.name if listeners.guesser else None,
    }


def _hashes(entered: Sequence[Teller], panel: Panel) -> dict[str, dict[str, str]]:
    """The hashes of the user's files: strategies, spreadsheets of clues and the guesser."""
    files = {each.name: each.user_bot.hashes for each in entered if each.user_bot}
    for each in entered:
        if path := each.spreadsheet:
            files[each.name] = hashes({path.name: path.read_bytes()})
    if isinstance(panel.guesser, str):
        files[panel.guesser] = hashes(plugins.source_files(plugins.target_of(panel.guesser, ())))
    return {name: some for name, some in files.items() if some}
