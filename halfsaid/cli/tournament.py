"""`halfsaid tournament`: plays bots against each other, and prints their win rates and ratings.

A "deal" is one shuffle of the cards. It is played several times, with the bots moved round the
seats, so that no bot gains by its luck.
"""

import itertools
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich import box
from rich.table import Table
from rich.text import Text

from halfsaid.agent.setup import Setup
from halfsaid.cli import console
from halfsaid.cli.columns import show_table
from halfsaid.cli.options import EVERY_GAME, game_option, option, with_setup, with_variants
from halfsaid.engine import GAMES

if TYPE_CHECKING:
    from halfsaid.arena.tournament.summary import BotFigures, Summary


@with_setup(*EVERY_GAME)
@with_variants()
def tournament(
    context: typer.Context,
    setup: Setup,
    variants: dict[str, object],
    file: Annotated[
        Path | None, typer.Argument(help="A TOML file of these options. Those typed override it.")
    ] = None,
    bots: Annotated[
        str | None,
        option("A,B,…", "balanced, random, FILE.py:NAME, llm=MODEL, vlm=MODEL… Required."),
    ] = None,
    out: Annotated[Path | None, option("DIR", "The folder for the results. Required.")] = None,
    game: Annotated[str, game_option("")] = "dixit",
    players: Annotated[int | None, option("N", "Default: the game's usual table.")] = None,
    games: Annotated[
        int, option("N", "The total, or the most to play. Raise it to extend a run.")
    ] = 1000,
    until_decided: Annotated[
        bool,
        typer.Option(
            "--until-decided", help="Stop once it is known which of two bots is better, if either."
        ),
    ] = False,
    margin: Annotated[
        float | None,
        option("N", "With --until-decided: bots this close in rating are the same. Default: 20."),
    ] = None,
    seed: Annotated[int, option("N", "Decides every deal.")] = 0,
    workers: Annotated[int | None, option("W", "Processes. Default: one a core.")] = None,
    scheduler: Annotated[str | None, option("ADDRESS", "Play on a Dask cluster.")] = None,
    keep_records: Annotated[
        str, option("WHICH", "Whose moves to store: none, sample (100 games) or all.")
    ] = "sample",
    time_limit: Annotated[float, option("SECONDS", "For one move of a user's bot.")] = 30,
    max_failures: Annotated[
        int | None, option("N", "Failed deals to allow. Default: 5, and 1 in 20 played.")
    ] = None,
    retry_failed: Annotated[
        bool, typer.Option("--retry-failed", help="Play the deals that failed again.")
    ] = False,
    write_rounds: Annotated[
        bool, typer.Option("--write-rounds", help="Write every round to rounds.csv.")
    ] = False,
) -> None:
    """Play bots against each other and rate them. The same command resumes."""
    from halfsaid.arena.tournament.options import gather_options
    from halfsaid.arena.tournament.run import run_tournament

    # Only what was typed may override the file, so the values are taken from the context.
    typed = {
        name: value
        for name, value in context.params.items()
        if name != "file" and getattr(context.get_parameter_source(name), "name", "") != "DEFAULT"
    }
    options = gather_options(file, typed)
    try:
        with console.showing_progress() as progress:
            summary = run_tournament(**options, progress=progress)
    except KeyboardInterrupt:
        console.err.print("Stopped. Finished games are kept, and the same command resumes.")
        # By convention, 130 is the exit status after Ctrl-C.
        raise typer.Exit(130) from None
    _show(summary)
    console.err.print(f"The report is {Path(options['out'], 'report.html')}")


def _show(summary: "Summary") -> None:
    from halfsaid.agent.dixit.endpoint import MORE_ROOM
    from halfsaid.arena.tournament import wording
    from halfsaid.intervals import Estimate

    def cell(bot: "BotFigures", name: str, style: str) -> Text:
        value, interval = Estimate.read(bot, name)
        text = Text("–" if value is None else format(value, style))
        if name == "rating" and bot["name"] == summary["rating_anchor"]:
            text.append(" (anchor)", "dim")
        elif interval:
            low, high = (format(end, style) for end in interval)
            text.append(f" ({low}{' to ' if low.startswith('-') else '–'}{high})", "dim")
        return text

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, padding=0)
    table.add_column("Bot", overflow="fold")
    for heading in ("Played", "Win rate", "Fair", "Mean score", "Rating"):
        table.add_column(heading, justify="right", overflow="fold")
    for bot in summary["bots"]:
        fair = f"{summary['fair_share']:.1%}"
        figures = cell(bot, "win_rate", ".1%"), fair, cell(bot, "mean_score", ".1f")
        table.add_row(Text(bot["name"]), f"{bot['played']:,}", *figures, cell(bot, "rating", ".0f"))
    console.out.print(
        f"{GAMES[summary['game']].title}, {summary['players']} players. Games: "
        f"{summary['games']:,}. Deals: {summary['deals']:,}. In brackets, 95% intervals."
    )
    show_table(table)
    lines = [wording.about_win_rates(summary), wording.about_ratings(summary)]
    # Each bot is set against the next in the table.
    neighbours = set(itertools.pairwise(bot["name"] for bot in summary["bots"]))
    for pair in summary["head_to_head"]:
        if (pair["bot"], pair["against"]) in neighbours:
            lines.append(wording.about_lead(pair))
    for model in summary["models"]:
        lines.append(
            f"{model['bot']}: {model['unusable']:,} of {model['replies']:,} replies were unusable, "
            f"and {model['moves_at_random']:,} of {model['moves']:,} moves were made at random."
        )
        if overruns := model["without_reasoning"]:
            lines.append(
                f"{model['bot']}: {overruns:,} of the replies came without reasoning, since it had "
                f"spent their tokens. {MORE_ROOM}"
            )
    lines.append(f"Bots judged bots, with: {'; '.join(summary['sources'])}.")
    console.out.print("\n".join(lines), soft_wrap=True)
    if verdict := wording.about_verdict(summary):
        console.out.print(f"\n{verdict}", style="bold", soft_wrap=True)
