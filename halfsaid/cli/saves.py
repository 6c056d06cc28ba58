"""halfsaid saves"""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from halfsaid.cli.console import check_out, err, out
from halfsaid.engine import GAMES
from halfsaid.errors import HalfsaidError
from halfsaid.home import write_atomically

if TYPE_CHECKING:
    from halfsaid.solo import SavedGame

app = typer.Typer(help="List, export and delete saved games. With no command, list them.")


def find_save(name: str, *, unfinished: bool = False) -> str:
    """The id for an id or `last`, which with `unfinished` passes over games that are over."""
    from halfsaid.solo import NoSuchGame, saved_games

    games, wanted = saved_games(), name.strip().casefold()
    for game in games:
        if game.id == wanted or (wanted == "last" and not (unfinished and game.won is not None)):
            return game.id
    if wanted != "last":
        raise NoSuchGame(name)
    raise HalfsaidError(f"There is no {'unfinished' if games else 'saved'} game.")


@app.callback(invoke_without_command=True)
def _saves(context: typer.Context) -> None:
    if not context.invoked_subcommand:
        _list()


@app.command("list")
def _list() -> None:
    """The game played last comes first."""
    from rich import box
    from rich.table import Table

    from halfsaid.solo import saved_games

    games = saved_games()
    if not games:
        err.print("There are no saved games yet. `halfsaid play` starts one.")
        return
    table = Table("Id", "Played", "Game", "Players", "Score", "State", box=box.SIMPLE_HEAD)
    table.show_edge = False
    table.columns[0].no_wrap = True
    for game in games:
        played = time.strftime("%Y-%m-%d %H:%M", time.localtime(game.played))
        table.add_row(game.id, played, *_about(game))
    out.print(table)


def _about(game: "SavedGame") -> tuple[str, ...]:
    if game.game not in GAMES:
        return "", "", "", "damaged"
    if game.won is None:
        state = f"{'round' if GAMES[game.game].played_with == 'pictures' else 'turn'} {game.round}"
    else:
        state = {0.0: "lost", 1.0: "won"}.get(game.won, "tied")
    return game.game, str(game.players), str(game.scores[0]), state


@app.command("export")
def _export(
    game: Annotated[str, typer.Argument(metavar="ID", help="A finished game, or last.")],
    file: Annotated[
        Path | None, typer.Option("--out", metavar="FILE", help="Default: standard output.")
    ] = None,
) -> None:
    """Write a finished game's record, which `replay` shows."""
    from halfsaid.solo import Session

    if file:
        check_out(file)
    record = Session.resume(find_save(game)).export()
    if file:
        write_atomically(file, f"{record}\n".encode())
    else:
        print(record)


@app.command("delete")
def _delete(games: Annotated[list[str], typer.Argument(metavar="ID...", help="Or last.")]) -> None:
    """Delete games. What the bots learned in them stays: see `memory wipe`."""
    from halfsaid.solo import delete_game

    # All are looked up first, so that a slip in one deletes none.
    for game in dict.fromkeys(map(find_save, games)):
        delete_game(game)
        out.print(f"Deleted {game}.")
