"""halfsaid lab"""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich import box
from rich.table import Column, Table

from halfsaid.agent.setup import Setup
from halfsaid.cli import console
from halfsaid.cli.options import TELLING, with_setup, with_variants
from halfsaid.engine.rules import GAMES, VARIANTS
from halfsaid.errors import HalfsaidError

if TYPE_CHECKING:
    from halfsaid.arena.lab.summary import Summary


def _option(metavar: str, text: str, panel: str | None = None) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel=panel)


_PANEL = "The panel"
_FAILING = "Strategies that fail"
# Each hand is a single round, so only the switches that add to a round are offered.
_SWITCHES = [n for n, v in VARIANTS.items() if v.default is False and GAMES[v.games[0]].uses_deck]


@with_variants(*_SWITCHES)
@with_setup(*TELLING)
def lab(
    setup: Setup,
    variants: dict[str, Any],
    strategies: Annotated[
        str, _option("A,B,…", "Also vague, band, generative, FILE.py:NAME or module:NAME.")
    ] = "literal,balanced,random",
    clues: Annotated[int, _option("N", "Hands. Each strategy gives a clue for each.")] = 1000,
    players: Annotated[int | None, _option("N", "At the table. Default: 4, or 6 in Team.")] = None,
    out: Annotated[Path, _option("DIR", "For the report and the data.")] = Path("lab"),
    game: Annotated[
        str | None, _option("G", "dixit, odyssey or team. Default: dixit, or odyssey above six.")
    ] = None,
    seed: Annotated[int, _option("N", "Fixes the hands and the panel's tastes.")] = 0,
    rounds: Annotated[
        Path | None, _option("FILE", "People's rounds, to check the panel and score their clues.")
    ] = None,
    panel_encoder: Annotated[
        str | None, _option("E", "Default: small, or large if the storyteller's is small.", _PANEL)
    ] = None,
    panel_model: Annotated[
        str | None, _option("M", "As --model. Default: notes, if every card has them.", _PANEL)
    ] = None,
    panel_memory: Annotated[Path | None, _option("FILE", "A memory of its own.", _PANEL)] = None,
    time_limit: Annotated[float, _option("S", "Seconds for a clue of yours.", _FAILING)] = 30,
    max_failures: Annotated[
        int | None, _option("N", "Stop a strategy past this. Default: a quarter.", _FAILING)
    ] = None,
) -> None:
    """Compare clue strategies on the same hands, before a panel of bots."""
    from halfsaid.arena.failures import FAILURE_LOG
    from halfsaid.arena.lab import Panel, run_lab

    with console.showing_progress() as progress:
        result = run_lab(
            strategies,
            clues=clues,
            players=players,
            game=game,
            seed=seed,
            setup=setup,
            panel=Panel(encoder=panel_encoder, model=panel_model, memory=panel_memory),
            rounds=rounds,
            out=out,
            time_limit=time_limit,
            max_failures=max_failures,
            progress=progress,
            **variants,
        )
    _show(result.summary)
    console.err.print(f"The report is {out / 'report.html'}.")
    if result.warnings:
        message = "\n".join([*result.warnings, f"The tracebacks are in {out / FAILURE_LOG}."])
        if any(each["stopped"] for each in result.summary["failures"]):
            raise HalfsaidError(message)
        console.err.print(message)


def _show(summary: "Summary") -> None:
    titles = ("Found", "None", "Some", "All", "Points", "Self-judged")
    table = Table(
        Column("Strategy", overflow="fold"),
        *(Column(title, justify="right", no_wrap=True) for title in titles),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
    )
    for each in summary["strategies"]:
        table.add_row(
            each["name"],
            _figure(each, "found_share", ".1%"),
            *(f"{rate:.0%}" for rate in (each["none_rate"], each["split_rate"], each["all_rate"])),
            _figure(each, "points", ".2f"),
            f"{each['self_judged']['found_share']:.1%}",
        )
    console.out.print(table)
    lines = [
        f"\nBots judged bots. Hands: {summary['hands']:,}. ± reaches the ends of a 95% interval.",
        f"Storyteller: {', '.join(summary['storyteller']['sources'])}",
        f"Panel: {', '.join(summary['panel']['sources'])}",
    ]
    lines += filter(None, (summary["panel"]["caution"], summary["people_caution"]))
    if people := summary["people"]:
        theirs, ours = (_figure(people[who], "found_share", ".1%") for who in ("people", "panel"))
        lines.append(f"In {people['rounds']:,} rounds, people found {theirs}; the panel, {ours}.")
    console.out.print("\n".join(lines), soft_wrap=True)


def _figure(figures: Mapping[str, Any], name: str, style: str) -> str:
    value, interval = figures[name], figures[f"{name}_interval"]
    if interval is None:
        return format(value, style)
    reach = max(abs(end - value) for end in interval)
    return f"{value:{style}} ±{format(reach, style).rstrip('%')}"
