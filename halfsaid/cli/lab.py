"""`halfsaid lab`: compares strategies for giving clues, and prints a table of the results.

Every strategy tells a clue from the same hands. A "panel" of bots then lays decoys and votes on
each clue at many simulated tables. A clue is "on target" if about half of the voters find its card.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from halfsaid.agent.setup import Setup
from halfsaid.cli import console
from halfsaid.cli.columns import named_figures, show_table
from halfsaid.cli.options import TELLING, option, with_setup, with_variants
from halfsaid.engine.rules import PICTURE_GAMES, VARIANTS
from halfsaid.errors import HalfsaidError

if TYPE_CHECKING:
    from halfsaid.arena.lab import LabResult


# These are headings in --help.
_PANEL = "The panel"
_FINAL = "Final figures"
_FAILING = "Strategies that fail"
# The lab plays single rounds, so it offers only the variants of the picture games that are off by
# default and add to a round.
_SWITCHES = [
    name
    for name, variant in VARIANTS.items()
    if variant.default is False and variant.games[0] in PICTURE_GAMES
]


@with_variants(*_SWITCHES)
@with_setup(*TELLING)
def lab(
    setup: Setup,
    variants: dict[str, bool],
    strategies: Annotated[
        str,
        option("A,B,…", "Also vague, band, generative, FILE.py:NAME, module:NAME or CLUES.csv."),
    ] = "literal,balanced,random,empty",
    clues: Annotated[int, option("N", "Hands. Each strategy gives a clue for each.")] = 1000,
    players: Annotated[int | None, option("N", "At the table. Default: 4, or 6 in Team.")] = None,
    out: Annotated[Path, option("DIR", "For the report and the data.")] = Path("lab"),
    game: Annotated[
        str | None, option("G", "dixit, odyssey or team. Default: dixit, or odyssey above six.")
    ] = None,
    seed: Annotated[int, option("N", "Fixes the hands and the panel's tastes.")] = 0,
    rounds: Annotated[
        Path | None, option("FILE", "People's rounds, to check the panel and score their clues.")
    ] = None,
    baseline: Annotated[
        str | None, option("NAME", "Compare each strategy with this one, and not every pair.")
    ] = None,
    export_hands: Annotated[
        Path | None, option("FILE", "Only write the hands, for a model to answer elsewhere.")
    ] = None,
    panel: Annotated[
        str | None, option("FILE.py:NAME", "A guesser of yours casts the votes.", _PANEL)
    ] = None,
    tables: Annotated[int, option("N", "How many tables hear each clue.", _PANEL)] = 120,
    panel_encoder: Annotated[
        str | None, option("E", "Default: small, or large if the storyteller's is small.", _PANEL)
    ] = None,
    panel_model: Annotated[
        str | None, option("M", "As --model. Default: the storyteller's.", _PANEL)
    ] = None,
    panel_memory: Annotated[Path | None, option("FILE", "A memory of its own.", _PANEL)] = None,
    final: Annotated[
        bool,
        typer.Option(
            "--final",
            help="Also hear a second judge. Keep it until you have finished tuning.",
            rich_help_panel=_FINAL,
        ),
    ] = False,
    final_model: Annotated[str | None, option("M", "Its --model. Implies --final.", _FINAL)] = None,
    final_encoder: Annotated[
        str | None, option("E", "Its --encoder. Implies --final.", _FINAL)
    ] = None,
    time_limit: Annotated[float, option("S", "Seconds for a clue of yours.", _FAILING)] = 30,
    max_failures: Annotated[
        int | None, option("N", "Stop a strategy past this. Default: a quarter.", _FAILING)
    ] = None,
) -> None:
    """Compare clue strategies on the same hands, before a panel of bots."""
    from halfsaid.arena import lab as clue_lab
    from halfsaid.arena.failures import FAILURE_LOG

    with console.showing_progress() as progress:
        if export_hands:
            clue_lab.export_hands(
                export_hands,
                clues=clues,
                players=players,
                game=game,
                seed=seed,
                setup=setup,
                progress=progress,
                **variants,
            )
            progress.notice(
                f"The hands are in {export_hands}. Fill in 'card' and 'clue', and give the file as "
                "one of --strategies, with the same deck, game, players and seed."
            )
            return
        is_final = bool(final or final_model or final_encoder)
        result = clue_lab.run_lab(
            strategies,
            clues=clues,
            players=players,
            game=game,
            seed=seed,
            tables=tables,
            baseline=baseline,
            setup=setup,
            panel=clue_lab.Panel(
                encoder=panel_encoder, model=panel_model, memory=panel_memory, guesser=panel
            ),
            final=is_final and clue_lab.Final(model=final_model, encoder=final_encoder),
            rounds=rounds,
            out=out,
            time_limit=time_limit,
            max_failures=max_failures,
            progress=progress,
            **variants,
        )
    _show(result)
    console.err.print(f"The report is {out / 'report.html'}.")
    if result.warnings:
        message = "\n".join([*result.warnings, f"The tracebacks are in {out / FAILURE_LOG}."])
        if any(each["stopped"] for each in result.summary["failures"]):
            raise HalfsaidError(message)
        console.err.print(message)


def _show(result: "LabResult") -> None:
    summary = result.summary
    columns = named_figures(
        "Strategy", "On target", "Found", "None", "Some", "All", "Points", "Self"
    )
    for each in result.listed:
        columns.add_row(
            result.label(each["name"]), *_cells(each), f"{each['self_judged']['found_share']:.1%}"
        )
    chance, target = summary["chance"], summary["target"]
    columns.add_row("(chance)", *_cells(chance), f"{chance['found_share']:.1%}", style="dim")
    show_table(columns)
    if summary["second_judge"]:
        second = named_figures("Second judge", "On target", "Gap", "Found", "Gap")
        fields = ("on_target", "on_target_gap", "found_share", "found_share_gap")
        for row in result.second_judged:
            second.add_row(str(row["name"]), *(_figure(row, field, ".1%") for field in fields))
        console.out.print()
        show_table(second)
    lines = [
        f"\nOn target: the clues that suit their card, and that {target['low']:.0%} to "
        f"{target['high']:.0%} of the voters found, "
        f"over {summary['settings']['tables']:,} tables each.",
        "Points do not show that a clue is good, since guessing splits a table too.",
        "Self: found, when the voters use the storyteller's own model.",
        f"Bots judged these clues. Hands: {summary['hands']:,}. "
        "± reaches the ends of a 95% interval.",
        f"Storyteller: {', '.join(summary['storyteller']['sources'])}",
        f"Panel: {', '.join(summary['panel']['sources'])}",
    ]
    if judge := summary["second_judge"]:
        lines.append(f"Second judge: {', '.join(judge['sources'])}")
        lines.append("Gap: the panel less the second judge. Tuning on the panel widens it.")
    else:
        lines.append("When you have finished tuning, --final adds a second judge.")
    lines += filter(None, (summary["panel"]["caution"], summary["people_caution"]))
    lines += result.remarks
    if helped := [each["name"] for each in result.listed if each["advantages"]]:
        lines.append(f"Had help from the deck's notes or the bank's glosses: {', '.join(helped)}.")
    if baseline := summary["settings"]["baseline"]:
        lines += [
            f"On target, {each['first']} less {baseline}: {_figure(each, 'on_target', '.1%')}"
            for each in summary["differences"]
            if {each["first"], baseline}.isdisjoint(summary["unranked"])
        ]
    if people := summary["people"]:
        theirs, ours = (_figure(people[who], "found_share", ".1%") for who in ("people", "panel"))
        lines.append(f"In {people['rounds']:,} rounds, people found {theirs}; the panel, {ours}.")
    console.out.print("\n".join(lines), soft_wrap=True)


def _cells(figures: Mapping[str, object]) -> list[str]:
    return [
        _figure(figures, "on_target", ".1%"),
        _figure(figures, "found_share", ".1%"),
        *(f"{figures[name]:.0%}" for name in ("none_rate", "split_rate", "all_rate")),
        _figure(figures, "points", ".2f"),
    ]


def _figure(figures: Mapping[str, object], name: str, style: str) -> str:
    """Format a figure, with ± the distance to the farther end of its interval if it has one."""
    from halfsaid.intervals import Estimate

    value, interval = Estimate.read(figures, name)
    if value is None or interval is None:
        return format(value, style)
    reach = max(abs(end - value) for end in interval)
    return f"{value:{style}} ±{format(reach, style).rstrip('%')}"
