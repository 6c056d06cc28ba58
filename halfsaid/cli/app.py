"""Gathers every command of `halfsaid` into one Typer app."""

from typing import Annotated

import typer

from halfsaid import __version__
from halfsaid.cli import ballot, deck, memory, saves
from halfsaid.cli.doctor import doctor
from halfsaid.cli.guess import guess
from halfsaid.cli.judge import judge
from halfsaid.cli.lab import lab
from halfsaid.cli.learn import learn
from halfsaid.cli.play import play
from halfsaid.cli.replay import replay
from halfsaid.cli.score import score
from halfsaid.cli.tell import tell
from halfsaid.cli.tournament import tournament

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


for command in (play, replay, score, judge, tournament, lab, tell, guess, learn, doctor):
    app.command()(command)
app.add_typer(ballot.app, name="ballot")
app.add_typer(deck.app, name="deck")
app.add_typer(saves.app, name="saves")
app.add_typer(memory.app, name="memory")
