"""halfsaid judge"""

from pathlib import Path
from typing import Annotated

import typer

from halfsaid.agent.setup import Setup
from halfsaid.cli.console import check_out, showing_progress, write_lines
from halfsaid.cli.options import with_setup


@with_setup("encoder", "device", "categories_file", "things_file")
def judge(
    pairs: Annotated[Path, typer.Argument(help="A table with the columns thing and category.")],
    setup: Setup,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="JSON Lines. Default: standard output.")
    ] = None,
    rulings: Annotated[bool, typer.Option(help="Follow the rulings you have made in play.")] = True,
    model: Annotated[str, typer.Option(help="Has no effect: the referee sees no pictures.")] = "",
    seed: Annotated[int, typer.Option(help="Has no effect: judging involves no chance.")] = 0,
) -> None:
    """Ask the Dibs referee the chance that each thing fits its category. 0.5 or more is yes."""
    from halfsaid.cards.dibs_cards import read_cards, read_pairs
    from halfsaid.models.dibs.referee import Referee
    from halfsaid.models.dibs.rulings import load_rulings

    if out:
        check_out(out, pairs, setup.categories_file, setup.things_file)
    asked = read_pairs(pairs)
    own = read_cards(setup.categories_file, setup.things_file)
    with showing_progress() as progress:
        if not asked:
            progress.notice(f"{pairs} has a header but no pairs.")
        referee = Referee(own, setup.encoder, setup.device, progress)
        referee.set_rulings(load_rulings() if rulings else {})
        chances = referee.chances(asked)
    write_lines(
        out,
        (
            {"thing": thing, "category": category, "chance": chance}
            for (thing, category), chance in zip(asked, chances, strict=True)
        ),
    )
