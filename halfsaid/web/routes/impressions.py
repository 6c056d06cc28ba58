"""The routes that show, switch off and wipe what the bots have learned of the host.

"Impressions" are the host's past clues, decoys and votes, card by card, which the page calls the
memory. "Rulings" are their verdicts on whether a thing fits a category in Ultimate Dibs.
"""

from collections import Counter

from fastapi import APIRouter, Response

from halfsaid.errors import HalfsaidError
from halfsaid.hosting import impressions
from halfsaid.hosting.rulings import forget_ruling, forget_rulings, load_rulings
from halfsaid.languages.message import Message
from halfsaid.web.deck_library import DeckLibrary
from halfsaid.web.routes import Body, Server, reply

router = APIRouter()


class _Switch(Body):
    on: bool


@router.get("/memory")
def memory(server: Server, deck: str) -> Response:
    cards = server.library.deck(deck).with_left_out()
    known = impressions.of_deck(cards)
    return reply(
        on=impressions.is_on(),
        total=impressions.count(),
        elsewhere=_elsewhere(server.library).total(),
        impressions=[{"clue": i.clue, "card": i.card, "how": i.how} for i in known],
        pictures=server.library.show(cards, {impression.card for impression in known}),
        rulings=[[*call[:2], upheld] for call, upheld in load_rulings().items()],
    )


@router.post("/memory")
def switch_memory(switch: _Switch) -> Response:
    impressions.switch(switch.on)
    return reply()


@router.delete("/memory")
def wipe_memory(server: Server, deck: str | None = None) -> Response:
    impressions.wipe(None if deck is None else server.library.deck(deck))
    return reply()


@router.delete("/memory/elsewhere")
def wipe_elsewhere(server: Server) -> Response:
    impressions.forget(_elsewhere(server.library))
    return reply()


@router.delete("/rulings")
def wipe_rulings(thing: str | None = None, category: str | None = None) -> Response:
    if thing is None and category is None:
        forget_rulings()
    elif thing is None or category is None:
        raise HalfsaidError(Message("illegal.half_a_ruling"))
    else:
        forget_ruling(thing, category)
    return reply()


def _elsewhere(library: DeckLibrary) -> Counter[str]:
    """Count the impressions of pictures that no deck on the page has, by each picture's hash."""
    here = library.digests(library.sources())
    counts = impressions.count_by_digest()
    return Counter({digest: n for digest, n in counts.items() if digest not in here})
