"""The route that only the games with pictures have: the coach's advice on a clue.

The "coach" lets a storyteller try a clue on the bots' models (the "kit") before giving it.
"""

from fastapi import APIRouter, Response

from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.engine import DixitView, IllegalMove
from halfsaid.engine.game import Phase
from halfsaid.engine.text_checks import check_clue
from halfsaid.languages.message import Message
from halfsaid.web.routes import Body, Sender, Server, check_coaching, own_turn, reply

router = APIRouter(prefix="/games")


class _Draft(Body):
    clue: str
    card: str | None = None
    kind: str = "words"


@router.post("/{game}/coach")
def coach(server: Server, sender: Sender, game: str, draft: _Draft) -> Response:
    """Say if a clue is too long for the bots and, given a card, what share would find it."""
    check_coaching(server, sender, game)
    kit, view = own_turn(
        server,
        sender,
        game,
        kit_class=DixitKit,
        view_class=DixitView,
        phases=(Phase.TELL,),
        refusal=Message("table.coach_later"),
    )
    check_clue(draft.clue, draft.kind, view.choices.clue_kinds)
    if draft.card is not None and draft.card not in view.hand:
        raise IllegalMove(Message("table.not_in_hand"))
    share, verdict = (None, None) if draft.card is None else kit.coach(view, draft.card, draft.clue)
    return reply(share=share, verdict=verdict, cut_short=kit.cuts_short(draft.clue))
