"""The routes of a deck's screen: what the bots see in each card, and what its owner teaches."""

from fastapi import APIRouter, Response
from pydantic import Field

from halfsaid.web.routes import Body, Server, reply

router = APIRouter(prefix="/decks/{key}")


class _Lesson(Body):
    # Each text is put on the card's list if true, and taken off it if false.
    words: dict[str, bool] = Field(default_factory=dict)
    struck: dict[str, bool] = Field(default_factory=dict)
    is_left_out: bool | None = None


class _Switch(Body):
    on: bool


@router.get("/cards")
def cards(server: Server, key: str) -> Response:
    return reply(**server.deck_screens.show(key))


@router.post("/cards/{digest}")
def teach(server: Server, key: str, digest: str, lesson: _Lesson) -> Response:
    card = server.deck_screens.teach(
        key, digest, lesson.words, lesson.struck, is_left_out=lesson.is_left_out
    )
    return reply(**card._asdict())


@router.get("/work")
def work(server: Server, key: str) -> Response:
    return reply(**server.deck_screens.work(key)._asdict())


@router.post("/look")
def look_again(server: Server, key: str) -> Response:
    return reply(**server.deck_screens.work(key, is_retry=True)._asdict())


@router.post("/describe")
def switch_describing(server: Server, key: str, switch: _Switch) -> Response:
    if switch.on:
        server.deck_screens.begin_describing(key, server.language)
    else:
        server.deck_screens.stop_describing(key)
    return work(server, key)


@router.post("/large-model")
def switch_large_model(server: Server, key: str, switch: _Switch) -> Response:
    server.library.choose_large_model(key, on=switch.on)
    if not switch.on:
        server.deck_screens.stop_looking(key)
    return reply(**server.library.describe(key))
