"""`halfsaid judge`: asks the referee of Ultimate Dibs whether things fit categories.

The referee is the model that settles tied votes in play. A "claim" is a thing, a category and
perhaps a reason, and a "ruling" gives its chance of being true. With `--llm-url`, a language model
at that endpoint is asked.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NotRequired, TypedDict

import typer

from halfsaid.agent.setup import Setup
from halfsaid.cli.console import check_out, showing_progress, write_lines
from halfsaid.cli.options import with_setup
from halfsaid.progress import Progress

if TYPE_CHECKING:
    from halfsaid.cards.dibs_cards import Claim
    from halfsaid.models.dibs.referee import Referee


class _Judged(TypedDict):
    thing: str
    category: str
    chance: float
    reason: NotRequired[str]
    # What the referee made of the reason, such as that it is sound or doubtful.
    finding: NotRequired[str]
    # The thing as the referee read it, if it corrected the spelling.
    taken_as: NotRequired[str]
    models: NotRequired[tuple[str, ...]]


@with_setup(
    "language",
    "encoder",
    "device",
    "categories_file",
    "things_file",
    "llm_url",
    "llm_model",
    "llm_max_tokens",
)
def judge(
    pairs: Annotated[
        Path,
        typer.Argument(help="A spreadsheet of thing, category and, if you like, reason."),
    ],
    setup: Setup,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="JSON Lines. Default: standard output.")
    ] = None,
    rulings: Annotated[bool, typer.Option(help="Follow the rulings you have made in play.")] = True,
) -> None:
    """Ask the Dibs referee the chance that each thing fits its category. 0.5 or more is yes."""
    from halfsaid.cards.dibs_cards import read_cards, read_claims
    from halfsaid.hosting.rulings import load_rulings
    from halfsaid.models.dibs.referee import Referee
    from halfsaid.models.dibs.translating_rulings import rulings_in

    if out:
        check_out(out, pairs, setup.categories_file, setup.things_file)
    asked = read_claims(pairs)
    own = read_cards(setup.categories_file, setup.things_file)
    with showing_progress() as progress:
        if not asked:
            progress.notice(f"{pairs} has a header but no pairs.")
        referee = Referee(own, setup.encoder, setup.device, progress, setup.language)
        referee.set_rulings(rulings_in(setup.language, load_rulings() if rulings else {}))
        lines = _lines(referee, asked, setup, progress)
    write_lines(out, lines)


def _lines(
    referee: "Referee", claims: "list[Claim]", setup: Setup, progress: Progress
) -> list[_Judged]:
    from halfsaid.agent.dibs.endpoint_referee import endpoint_referee

    if endpoint := endpoint_referee(setup, referee):
        rulings = []
        for claim in claims:
            rulings.append(endpoint.rule(claim))
            progress.step("Asking the referee", len(rulings), len(claims))
    else:
        rulings = referee.rule(claims)
    lines = []
    for (thing, category, reason), ruling in zip(claims, rulings, strict=True):
        line = _Judged(thing=thing, category=category, chance=ruling.chance)
        if reason:
            line["reason"] = reason
        if reason and not endpoint:
            line["finding"] = ruling.hearing.finding
        if not endpoint and (taken_as := referee.taken_as(thing)) != thing:
            line["taken_as"] = taken_as
        if ruling.models:
            line["models"] = ruling.models
        lines.append(line)
    return lines
