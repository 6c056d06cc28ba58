"""What the JSON routes under /api share: strict request bodies, dependencies and checks.

A route's `Server` and `Sender` parameters are filled in by FastAPI. The "coach" is the bots' advice
to a person, a "kit" is the bots' cards and models, and a "view" is all that one seat may know.
"""

import json
from collections.abc import Collection
from typing import Annotated, TypeVar

from fastapi import Depends, HTTPException, Request, Response
from pydantic import BaseModel, ConfigDict

from halfsaid.agent.kit import Kit
from halfsaid.engine import IllegalMove, View
from halfsaid.engine.game import Phase, plain
from halfsaid.hosting import Snapshot
from halfsaid.languages.message import Message
from halfsaid.presenter.catalogue import worded_throughout
from halfsaid.web.friends.visitors import Visitor
from halfsaid.web.game_server import GameServer
from halfsaid.web.tables.live_table import LiveTable

_Kit = TypeVar("_Kit", bound=Kit)
_View = TypeVar("_View", bound=View)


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
    if not (sender.is_host or server.tables.call(game, lambda live: live.table.allows_coach)):
        raise HTTPException(403, Message("table.no_coach"))


def own_turn(
    server: GameServer,
    sender: Visitor,
    game: str,
    *,
    kit_class: type[_Kit],
    view_class: type[_View],
    phases: Collection[Phase],
    refusal: str,
) -> tuple[_Kit, _View]:
    """Return the kit and the sender's view, or refuse unless they are to move in `phases`."""

    def look(live: LiveTable) -> tuple[Kit, Snapshot]:
        session = live.session_of(game)
        return session.current_kit(), session.snapshot(seat=live.seat_of(sender, session))

    server.seat_bots(game)
    kit, snapshot = server.tables.call(game, look)
    view = snapshot.view
    if not (isinstance(kit, kit_class) and isinstance(view, view_class)):
        raise IllegalMove(refusal)
    if not (snapshot.your_turn and view.phase in phases):
        raise IllegalMove(refusal)
    return kit, view


def reply(**fields: object) -> Response:
    """Make a JSON reply. FastAPI's own encoder would turn the engine's named tuples into lists."""
    return Response(json.dumps(worded_throughout(plain(fields))), media_type="application/json")
