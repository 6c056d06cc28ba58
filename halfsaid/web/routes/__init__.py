"""The JSON routes under /api, and what they share."""

import json
from typing import Annotated

from fastapi import Depends, Request, Response
from pydantic import BaseModel, ConfigDict

from halfsaid.engine.game import plain
from halfsaid.web.house import House


class Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


async def _house(request: Request) -> House:
    house: House = request.app.state.house
    return house


TheHouse = Annotated[House, Depends(_house)]


def reply(**fields: object) -> Response:
    """FastAPI's own encoder would turn the engine's named tuples into lists."""
    return Response(json.dumps(plain(fields)), media_type="application/json")
