"""halfsaid saves"""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from halfsaid.cli.console import check_out, err, out, write_text
from halfsaid.engine import GAMES
from halfsaid.errors import HalfsaidError

if TYPE_CHECKING:
    from halfsaid.solo import SavedGame

app = typer.Typer(help="List, export and delete saved games. With no command, list them.")


def find_save(name: str, *, over: bool | None = None) -> str:
    """The id for an id or `last`, which `over` keeps to finished or to unfinished games."""
    from halfsaid.solo import NoSuchGame, saved_games

    games, wanted = saved_games(), name.strip().casefold()
    for game in games:
        if game.id == wanted or (wanted == "last" and over in (None, game.won is not None)):
            return game.id
    if wanted != "last":
        raise NoSuchGame(name)
    kind = "saved" if not games else "finished" if over else "unfinished"
    raise HalfsaidError(f"There is no {kind} game.")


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
    write_text(file, f"{Session.resume(find_save(game, over=True)).export()}\n")


@app.command("delete")
def _delete(games: Annotated[list[str], typer.Argument(metavar="ID...", help="Or last.")]) -> None:
    """Delete games. What the bots learned in them stays: see `memory wipe`."""
    from halfsaid.solo import delete_game

    # All are looked up first, so that a slip in one deletes none.
    for game in dict.fromkeys(map(find_save, games)):
        delete_game(game)
        out.print(f"Deleted {game}.")
