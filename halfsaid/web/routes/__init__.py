"""The JSON routes under /api, and what they share."""

import json
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request, Response
from pydantic import BaseModel, ConfigDict

from halfsaid.engine import IllegalMove
from halfsaid.engine.game import Phase, plain
from halfsaid.web.friends.visitors import Visitor
from halfsaid.web.game_server import GameServer


class Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


async def _server(request: Request) -> GameServer:
    server: GameServer = request.app.state.server
    return server


async def _sender(request: Request) -> Visitor:
    sender: Visitor = request.state.sender
    return sender


Server = Annotated[GameServer, Depends(_server)]
Sender = Annotated[Visitor, Depends(_sender)]


def check_coaching(server: GameServer, sender: Visitor, game: str) -> None:
    with server.session(game) as session:
        if not session.may_be_coached(sender.seat(session.seating)):
            raise HTTPException(403, "The host has not allowed the coach at this table.")


def own_turn(
    server: GameServer, sender: Visitor, game: str, refusal: str, *phases: Phase
) -> tuple[Any, Any]:
    """The kit and the view, which are those of the family that the phases belong to."""
    with server.session(game, seated=True) as session:
        kit, snapshot = session.current_kit(), session.snapshot(seat=sender.seat(session.seating))
    if not (snapshot.your_turn and snapshot.view.phase in phases):
        raise IllegalMove(refusal)
    return kit, snapshot.view


def reply(**fields: object) -> Response:
    """FastAPI's own encoder would turn the engine's named tuples into lists."""
    return Response(json.dumps(plain(fields)), media_type="application/json")
