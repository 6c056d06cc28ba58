"""The JSON routes under /api, and what they share."""

import json
from typing import Annotated, Any

from fastapi import Depends, Request, Response
from pydantic import BaseModel, ConfigDict

from halfsaid.engine.game import Phase, plain
from halfsaid.errors import HalfsaidError
from halfsaid.web.game_server import GameServer


class Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


async def _server(request: Request) -> GameServer:
    server: GameServer = request.app.state.server
    return server


Server = Annotated[GameServer, Depends(_server)]


def own_turn(server: GameServer, game: str, refusal: str, *phases: Phase) -> tuple[Any, Any]:
    """The kit and the view, which are those of the family that the phases belong to."""
    with server.session(game, seated=True) as session:
        kit, snapshot = session.current_kit(), session.snapshot()
    if not (snapshot.your_turn and snapshot.view.phase in phases):
        raise HalfsaidError(refusal)
    return kit, snapshot.view


def reply(**fields: object) -> Response:
    """FastAPI's own encoder would turn the engine's named tuples into lists."""
    return Response(json.dumps(plain(fields)), media_type="application/json")
