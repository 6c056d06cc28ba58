"""`halfsaid saves`: lists, exports and deletes saved games."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from halfsaid.cards.deck_locations import Source, name_of, why_gone
from halfsaid.cli.console import check_out, counted, err, out, write_text
from halfsaid.engine import GAMES
from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message
from halfsaid.presenter.families import term

if TYPE_CHECKING:
    from halfsaid.hosting import SavedGame

app = typer.Typer(help="List, export and delete saved games. With no command, list them.")


def find_save(name: str, *, over: bool | None = None) -> str:
    """Return the id of the save that the user named, by its id or as `last`.

    With `over`, `last` means the last finished game (True) or the last unfinished one (False).
    """
    from halfsaid.hosting import NoSuchGame, saved_games

    games, wanted = saved_games(), name.strip().casefold()
    for game in games:
        if game.id == wanted or (wanted == "last" and over in (None, game.won is not None)):
            return game.id
    if wanted != "last":
        raise NoSuchGame(name)
    kind = "saved" if not games else "finished" if over else "unfinished"
    raise HalfsaidError(Message(f"play.no_game.{kind}"))


@app.callback(invoke_without_command=True)
def _saves(context: typer.Context) -> None:
    if not context.invoked_subcommand:
        _list()


@app.command("list")
def _list() -> None:
    """The game played last comes first."""
    from rich import box
    from rich.table import Table

    from halfsaid.hosting import saved_games
    from halfsaid.hosting.saves import saved_decks
    from halfsaid.hosting.tables import all_seatings

    games, decks, seatings = saved_games(), saved_decks(), all_seatings()
    if not games:
        err.print("There are no saved games yet. `halfsaid play` starts one.")
        return
    titles = ("Id", "Played", "Game", "Players", "Score", "State", "Deck")
    table = Table(*titles, box=box.SIMPLE_HEAD, collapse_padding=True)
    table.show_edge = False
    for column in table.columns[:-1]:
        column.no_wrap = True
    for game in games:
        played = time.strftime("%Y-%m-%d %H:%M", time.localtime(game.played))
        guests = len(seatings[game.id].guests) if game.id in seatings else 0
        table.add_row(game.id, played, *_about(game, guests), _deck(game, decks))
    out.print(table)


def _deck(game: "SavedGame", decks: Mapping[str, Source]) -> str:
    if game.id not in decks:
        return ""
    return name_of(decks[game.id]) + (" (gone)" if why_gone(decks[game.id]) else "")


def _about(game: "SavedGame", guests: int) -> tuple[str, ...]:
    if game.game not in GAMES:
        return "", "", "", "damaged"
    if game.won is None:
        state = f"{term(GAMES[game.game], 'step').lower()} {game.round}"
    else:
        # `won` is the player's share of the win, so anything between 0 and 1 is a shared win.
        state = {0.0: "lost", 1.0: "won"}.get(game.won, "tied")
    players = f"{game.players} ({counted(guests, 'guest')})" if guests else str(game.players)
    return game.game, players, str(game.scores[0]), state


@app.command("export")
def _export(
    game: Annotated[str, typer.Argument(metavar="ID", help="A finished game, or last.")],
    file: Annotated[
        Path | None, typer.Option("--out", metavar="FILE", help="Default: standard output.")
    ] = None,
    rounds: Annotated[
        bool, typer.Option("--rounds", help="As a table of rounds, for learn, guess and lab.")
    ] = False,
) -> None:
    """Write a finished game's record, which `replay` shows."""
    from halfsaid.hosting import Session

    if file:
        check_out(file)
    session = Session.resume(find_save(game, over=True))
    write_text(file, session.export_rounds() if rounds else f"{session.export()}\n")


@app.command("delete")
def _delete(games: Annotated[list[str], typer.Argument(metavar="ID...", help="Or last.")]) -> None:
    """Delete games. What the bots learned in them stays: see `memory wipe`."""
    from halfsaid.hosting import delete_game
    from halfsaid.hosting.tables import all_tables
    from halfsaid.web.tables.one_server_lock import unserved

    # All the games are looked up first, so that one wrong id deletes none.
    found, tables = dict.fromkeys(map(find_save, games)), all_tables()
    with unserved(tables[game].id for game in found if game in tables):
        for game in found:
            delete_game(game)
            out.print(f"Deleted {game}.")
