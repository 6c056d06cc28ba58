"""What the bots have learned of the person: impressions, and Dibs rulings."""

from fastapi import APIRouter, Response

from halfsaid.solo import impressions
from halfsaid.solo.rulings import forget_rulings, load_rulings
from halfsaid.web.routes import Body, Server, reply

router = APIRouter()


class _Switch(Body):
    on: bool


@router.get("/memory")
def memory(server: Server, deck: str) -> Response:
    cards = server.library.deck(deck)
    known = impressions.of_deck(cards)
    return reply(
        on=impressions.is_on(),
        total=impressions.count(),
        impressions=[{"clue": i.clue, "card": i.card, "how": i.how} for i in known],
        pictures=server.library.show(cards, {impression.card for impression in known}),
        rulings=[[*pair, upheld] for pair, upheld in load_rulings().items()],
    )


@router.post("/memory")
def switch_memory(switch: _Switch) -> Response:
    impressions.switch(switch.on)
    return reply()


@router.delete("/memory")
def wipe_memory(server: Server, deck: str | None = None) -> Response:
    impressions.wipe(None if deck is None else server.library.deck(deck))
    return reply()


@router.delete("/rulings")
def wipe_rulings() -> Response:
    forget_rulings()
    return reply()
