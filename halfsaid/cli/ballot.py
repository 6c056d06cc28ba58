"""`halfsaid ballot`: has people judge the clues that `halfsaid lab` compared with bots.

A "lab" is the folder of results from comparing clue strategies, in which a "panel" of bots voted. A
"ballot" is a web page on which one person, a "rater", picks the storyteller's card for each clue.
`write` makes the ballots, and `import` counts the answers.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from halfsaid.cli import console
from halfsaid.cli.columns import named_figures, show_table
from halfsaid.cli.console import counted
from halfsaid.cli.options import option

if TYPE_CHECKING:
    from halfsaid.arena.ballot.figures import BallotFigures

app = typer.Typer(help="Have people judge a lab's clues.", no_args_is_help=True)

_Lab = Annotated[Path, typer.Argument(metavar="LAB", help="A folder that `halfsaid lab` wrote.")]


@app.command("write")
def _write(
    lab: _Lab,
    raters: Annotated[int | None, option("N", "Ballots. Default: strategies × votes.")] = None,
    clues: Annotated[int | None, option("N", "On each ballot. Default: about 30.")] = None,
    votes: Annotated[
        int | None, option("N", "Wanted for each clue. Default: the voters at the lab's table.")
    ] = None,
    strategies: Annotated[str | None, option("A,B,…", "Default: all of the lab's.")] = None,
    out: Annotated[Path | None, option("DIR", "An empty folder. Default: LAB/ballots.")] = None,
    deck: Annotated[list[Path] | None, option("DIR", "The lab's deck, if it has moved.")] = None,
    seed: Annotated[int, option("N", "Fixes who sees what, and in which order.")] = 0,
    ask_good: Annotated[
        bool, typer.Option("--ask-good", help="After each vote, ask whether it was a good clue.")
    ] = False,
) -> None:
    """Write a page for each rater, which runs in a browser with no server."""
    from halfsaid.arena.ballot.file_names import KEY
    from halfsaid.arena.ballot.making import write_ballots

    out = out or lab / "ballots"
    with console.showing_progress() as progress:
        written = write_ballots(
            lab,
            out,
            raters=raters,
            clues=clues,
            votes=votes,
            strategies=strategies,
            deck=deck,
            seed=seed,
            ask_good=ask_good,
            progress=progress,
        )
    least, most = written.votes
    each = counted(most, "vote")
    if least < most:
        each = f"{least} to {each}"
    console.out.print(
        f"Wrote {counted(len(written.files), 'ballot')} of {counted(written.clues_each, 'clue')} "
        f"in {out}.\n"
        f"They cover {counted(written.hands, 'hand')} of {', '.join(written.strategies)}, "
        f"with {each} for each clue.",
        soft_wrap=True,
    )
    console.err.print(
        f"Give each rater a different file, and nothing else. Keep {lab / KEY}.\n"
        f"When their answers are back: halfsaid ballot import {lab} FILES"
    )


@app.command("import")
def _import(
    lab: _Lab,
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILES]...",
            help="Raters' files, spreadsheets with a row for each vote, or folders of either.",
        ),
    ] = None,
) -> None:
    """Add people's votes to the lab's report and summary. With no files, count again."""
    from halfsaid.arena.ballot.counting import import_votes
    from halfsaid.arena.report import REPORT

    with console.showing_progress() as progress:
        figures, new = import_votes(lab, files or [], progress)
    _show(figures)
    console.err.print(f"Added {counted(new, 'vote')}. The report is {lab / REPORT}.")


def _show(figures: "BallotFigures") -> None:
    def ends(interval: list[float] | None, style: str) -> str:
        return " to ".join(format(end, style) for end in interval or ()) or "–"

    shares = named_figures(
        "Strategy", "Found", "95% interval", "None", "Some", "All", "Panel", "Votes"
    )
    for each in figures["strategies"]:
        shares.add_row(
            each["name"],
            f"{each['found_share']:.1%}",
            ends(each["found_share_interval"], ".1%"),
            *(f"{rate:.0%}" for rate in (each["none_rate"], each["split_rate"], each["all_rate"])),
            f"{each['panel_share']:.1%}",
            f"{each['votes']:,}",
        )
    show_table(shares)
    good = named_figures("Strategy", "A good clue for its card", "95% interval")
    for each in figures["strategies"]:
        if (share := each["good_share"]) is not None:
            good.add_row(each["name"], f"{share:.1%}", ends(each["good_share_interval"], ".1%"))
    pairs = named_figures("Paired", "Difference", "95% interval", "p")
    for pair in figures["differences"]:
        p = pair["found_share_p"]
        pairs.add_row(
            f"{pair['first']} - {pair['second']}",
            f"{pair['found_share']:+.1%}",
            ends(pair["found_share_interval"], "+.1%"),
            "–" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}",
        )
    for table in (good, pairs):
        if table.rows:
            console.out.print()
            show_table(table)
    lines = [
        f"\n{counted(len(figures['raters']), 'rater')} cast {counted(figures['votes'], 'vote')}. "
        f"Chance is {figures['chance']:.1%}. None, some and all are of {figures['voters']} voters.",
        *figures["cautions"],
    ]
    console.out.print("\n".join(lines), soft_wrap=True)
