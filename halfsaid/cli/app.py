"""The list of commands."""

from typing import Annotated

import typer

from halfsaid import __version__
from halfsaid.cli import (
    ballot,
    deck,
    doctor,
    guess,
    judge,
    lab,
    learn,
    memory,
    play,
    replay,
    saves,
    score,
    tell,
    tournament,
)

app = typer.Typer(
    pretty_exceptions_enable=False, context_settings={"help_option_names": ["--help", "-h"]}
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"halfsaid {__version__}")
        raise typer.Exit


@app.callback()
def _halfsaid(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show it.")
    ] = False,
) -> None:
    """Dixit and Ultimate Dibs against bots. With no command, play."""


app.command()(play.play)
app.command()(replay.replay)
app.command()(score.score)
app.command()(judge.judge)
app.command()(tournament.tournament)
app.command()(lab.lab)
app.command()(tell.tell)
app.command()(guess.guess)
app.command()(learn.learn)
app.add_typer(ballot.app, name="ballot")
app.add_typer(deck.app, name="deck")
app.add_typer(saves.app, name="saves")
app.add_typer(memory.app, name="memory")
app.command()(doctor.doctor)
