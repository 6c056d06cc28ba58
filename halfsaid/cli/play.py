"""`halfsaid play`: checks the options, then starts the server or a game in the terminal.

A "setup" is the deck and models that the options chose, and a "kit" is the same once loaded for the
bots. "Variants" are optional rules, and a "session" is a saved game in play.
"""

import contextlib
import dataclasses
import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from halfsaid.agent.setup import Setup
from halfsaid.cli.console import showing_progress, speaking
from halfsaid.cli.leaving import abandoning_models
from halfsaid.cli.options import EVERY_GAME, game_option, option, with_setup, with_variants
from halfsaid.cli.saves import find_save
from halfsaid.engine import Rules
from halfsaid.engine.rules import rule_set
from halfsaid.errors import HalfsaidError
from halfsaid.languages.choice import hosts_language, named_language
from halfsaid.languages.message import Message
from halfsaid.progress import Progress

if TYPE_CHECKING:
    from halfsaid.hosting import Session


class _Strength(StrEnum):
    easy = "easy"
    normal = "normal"
    hard = "hard"


class Pictures(StrEnum):
    auto = "auto"
    kitty = "kitty"
    iterm = "iterm"
    sixel = "sixel"
    blocks = "blocks"
    none = "none"


PicturesOption = Annotated[
    Pictures,
    typer.Option(
        metavar="WAY",
        envvar="HALFSAID_PICTURES",
        help="How the terminal draws cards: auto, kitty, iterm, sixel, blocks or none.",
    ),
]


@with_setup(*(name for name in EVERY_GAME if name != "language"))
@with_variants()
def play(
    setup: Setup,
    variants: dict[str, object],
    game: Annotated[str | None, game_option(" Default: dixit.")] = None,
    players: Annotated[int | None, option("N", "You included. Default: the game's usual.")] = None,
    language: Annotated[
        str | None, option("CODE", "Of the game: en, nl, de or another. Default: your own.")
    ] = None,
    guests: Annotated[
        int, option("N", "Invite N friends on your network. Bots take the other seats.", min=0)
    ] = 0,
    terminal: Annotated[
        bool, typer.Option("--terminal", help="Play here, not in a browser.")
    ] = False,
    port: Annotated[int | None, option("P", "Default: any free port.")] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the URL.")] = False,
    seed: Annotated[int | None, option("N", "Fixes the deal and the bots' tastes.")] = None,
    bots: Annotated[str | None, option("A,B", "The other seats' bots, repeated.")] = None,
    strength: Annotated[_Strength | None, option("S", "easy, normal (default) or hard.")] = None,
    resume: Annotated[str | None, option("ID", "A saved game, or last.")] = None,
    referee_ties: Annotated[
        bool, typer.Option("--referee-ties", help="Dibs in the terminal: you decide tied votes.")
    ] = False,
    pictures: PicturesOption = Pictures.auto,
    downloads: Annotated[
        bool | None,
        typer.Option(
            "--downloads/--no-downloads",
            help="Whether models may be downloaded. Remembered, for every command.",
            show_default=False,
        ),
    ] = None,
) -> None:
    """Play against bots, in the browser or in the terminal, or invite friends."""
    with speaking(named_language(language) or hosts_language()):
        setup = dataclasses.replace(setup, language=language or hosts_language())
        if terminal and port is not None:
            raise HalfsaidError(Message("play.port_in_terminal"))
        if terminal and guests:
            raise HalfsaidError(Message("play.guests_in_terminal"))
        names = _bot_names(bots, strength)
        rules = None
        if game is not None or players is not None or variants or guests:
            game = "dixit" if game is None else game.casefold()
            players = _table_size(game, guests) if players is None else players
            rules = Rules.from_json({"game": game, "players": players, **variants})
        if resume is not None and (rules or names or seed is not None or referee_ties):
            raise HalfsaidError(Message("play.resume_changes"))
        if referee_ties and not (rules and rules.kind.has_referee):
            raise HalfsaidError(Message("play.ties_not_dibs"))
        if referee_ties and not terminal:
            raise HalfsaidError(Message("play.ties_not_terminal"))
        if downloads is not None:
            from halfsaid.models.runtime.downloads import turn

            turn(on=downloads)
        with abandoning_models(), showing_progress() as progress:
            saved = None if resume is None else _resumed(resume, setup, progress)
            if saved and language and saved.chosen.language != setup.language:
                raise HalfsaidError(Message("play.resume_language", code=saved.chosen.language))
            if terminal:
                _play_in_terminal(
                    setup,
                    rules or Rules(),
                    saved,
                    progress,
                    bots=names,
                    seed=seed,
                    referees_ties=referee_ties,
                    pictures=pictures,
                )
            else:
                _serve(
                    setup,
                    rules,
                    saved,
                    progress,
                    bots=names,
                    seed=seed,
                    named_language=language,
                    guests=guests,
                    port=port,
                    open_browser=not no_browser,
                )


def _play_in_terminal(
    setup: Setup,
    rules: Rules,
    saved: "Session | None",
    progress: Progress,
    *,
    bots: list[str] | None,
    seed: int | None,
    referees_ties: bool,
    pictures: Pictures,
) -> None:
    from halfsaid.agent.dixit.chosen_model import with_chosen_model
    from halfsaid.agent.families import check_table, load_kit
    from halfsaid.cli.terminal import playing
    from halfsaid.cli.terminal.model_loader import ModelLoader
    from halfsaid.hosting import Session
    from halfsaid.hosting.dibs_assists import can_tie

    loader = ModelLoader(progress)
    if saved and saved.seating:
        raise HalfsaidError(Message("play.saved_has_guests", game=saved.id))
    if saved:
        session = saved
        session.seat_bots(load_kit(session.rules, session.setup, loader, at_once=True))
    else:
        if referees_ties and not can_tie(rules.players):
            progress.notice(Message("play.no_ties", count=rules.players))
        check_table(rules, setup, bots, progress)
        kit = load_kit(rules, with_chosen_model(setup), loader, at_once=True)
        session = Session.start(rules, kit, bots=bots, seed=seed, referees_ties=referees_ties)
    while language := playing.play(session, loader, pictures):
        # The encoder that the game settled on may read only its language.
        switched = dataclasses.replace(session.chosen, language=language, encoder=setup.encoder)
        kit = load_kit(session.rules, with_chosen_model(switched), loader, at_once=True)
        session = Session.start(
            session.rules, kit, bots=session.bots, seed=seed, referees_ties=session.referees_ties
        )


def _table_size(game: str, guests: int) -> int:
    """Return the game's usual number of players, or else the fewest that seats every guest."""
    kind = rule_set(game)
    large_enough = (n for n in kind.players if n >= kind.usual_players and n > guests)
    return next(large_enough, kind.players[-1])


def _resumed(name: str, given: Setup, progress: Progress) -> "Session":
    from halfsaid.cards.decks import load_deck
    from halfsaid.hosting import Session

    session = Session.resume(find_save(name, over=False))
    session.change_setup(given)
    if session.deck_places:
        if not given.deck and (gone := session.why_deck_is_gone()):
            raise HalfsaidError(Message("play.deck_gone", gone=gone, game=session.id))
        session.check_cards(load_deck(session.setup.deck, progress).ids)
    return session


def _bot_names(bots: str | None, strength: _Strength | None) -> list[str] | None:
    if bots is None:
        return [strength.value] if strength else None
    if strength:
        raise HalfsaidError(Message("play.bots_and_strength"))
    names = [name.strip() for name in bots.split(",")]
    if not all(names):
        raise HalfsaidError(Message("play.empty_bot"))
    return names


def _serve(
    setup: Setup,
    rules: Rules | None,
    saved: "Session | None",
    progress: Progress,
    *,
    bots: list[str] | None,
    seed: int | None,
    named_language: str | None,
    guests: int,
    port: int | None,
    open_browser: bool,
) -> None:
    from halfsaid.agent.families import check_table
    from halfsaid.web.serve import serve

    def announce(url: str) -> None:
        print(url, flush=True)
        progress.notice(Message("play.address"))

    def show_invitation(link: str) -> None:
        import segno

        print(link, flush=True)
        if link.startswith("http://127."):
            progress.notice(Message("play.no_network"))
        else:
            progress.notice(Message("play.invitation"))
        with contextlib.suppress(UnicodeEncodeError):
            segno.make_qr(link).terminal(sys.stderr, border=2, compact=True)

    if saved and setup.deck:
        # The deck was given for the saved game, so it need only be large enough for that one.
        check_table(saved.rules, saved.setup, None, progress)
    else:
        check_table(rules or Rules(), setup, bots, progress)
    serve(
        setup=setup,
        rules=rules,
        bots=bots,
        seed=seed,
        port=port,
        open_browser=open_browser,
        announce=announce,
        progress=progress,
        resumed=saved.id if saved else None,
        named_language=named_language,
        guests=guests,
        show_invitation=show_invitation,
    )
