"""The routes that are not about one game: what can be played, progress, statistics and speech.

`/lobby` gives the home screen its choices, where a "line-up" is a named list of bots. The progress
routes follow, cancel and retry the loading of models.
"""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Request, Response
from pydantic import StrictBool
from starlette.concurrency import run_in_threadpool

from halfsaid.cards.deck_locations import BUILT_IN
from halfsaid.engine import GAMES, Rules
from halfsaid.engine.text_checks import LONGEST_TEXT
from halfsaid.hosting import statistics
from halfsaid.hosting.characters import CHARACTERS
from halfsaid.hosting.dibs_assists import can_tie
from halfsaid.languages import shipped
from halfsaid.models.runtime import awaited, downloads
from halfsaid.presenter.catalogue import reader
from halfsaid.presenter.families import how_to_play, on_offer
from halfsaid.web.routes import Server, reply

router = APIRouter()

# The built-in deck's cards that the page uses as cover pictures.
_COVERS = (
    "cactus-waltz",
    "fish-walks-man",
    "comet-stable",
    "penguin-takeoff",
    "elephant-tightrope",
    "mirror-pond",
    "lightning-harp",
    "iceberg-party",
    "accordion-bridge",
    "piggy-throne",
)


@router.get("/lobby")
def lobby(server: Server) -> Response:
    covers = server.library.show(server.library.deck(BUILT_IN), _COVERS)
    server.open_page(reader().code)
    return reply(
        games={
            game: {
                "title": kind.title,
                "players": list(kind.players),
                "usual_players": kind.usual_players,
                "options": kind.options,
                "uses_deck": kind.uses_deck,
                "can_tie": [n for n in kind.players if kind.has_referee and can_tie(n)],
                **on_offer(kind),
            }
            for game, kind in GAMES.items()
        },
        usual={
            "rules": server.rules,
            "bots": server.line_up,
            "deck": server.library.usual,
            "language": server.language,
        },
        languages=list(dict.fromkeys([*shipped(), server.language])),
        line_ups=list(server.line_ups),
        characters=CHARACTERS,
        covers=list(covers.values()),
        longest_text=LONGEST_TEXT,
    )


@router.post("/help")
def explain(rules: dict[str, Any]) -> Response:
    chosen = Rules.from_json(rules)
    return reply(**how_to_play(chosen)._asdict(), cards_needed=chosen.cards_needed)


@router.get("/progress")
def progress(server: Server) -> Response:
    return reply(**server.readiness())


@router.post("/progress/cancel")
def cancel(server: Server) -> Response:
    server.cancel_loading()
    return reply()


@router.post("/progress/retry")
def retry() -> Response:
    awaited.try_again()
    return reply()


@router.post("/downloads")
def turn_downloads(on: Annotated[StrictBool, Body(embed=True)]) -> Response:
    downloads.turn(on=on)
    if on:
        awaited.try_again()
    return reply()


@router.get("/statistics")
def record() -> Response:
    return reply(**statistics()._asdict())


@router.put("/speech")
async def speech(server: Server, request: Request, language: str | None = None) -> Response:
    pcm = await request.body()
    with server.progress.working() as progress:
        words = await run_in_threadpool(server.transcriber.transcribe, pcm, language, progress)
    return reply(words=words)
