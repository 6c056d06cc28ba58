"""The route that says whether a clue or a thing is plainly in another language than its game."""

from fastapi import APIRouter, Response

from halfsaid.cards.recognising import other_language
from halfsaid.engine.text_checks import check_text
from halfsaid.web.routes import Body, Server, reply

router = APIRouter(prefix="/games")


class _Typed(Body):
    text: str


@router.post("/{game}/language")
def recognise(server: Server, game: str, typed: _Typed) -> Response:
    """It makes no move and needs no model. Word lists load here, and not on the table's thread."""
    check_text(typed.text, "clue")
    language = server.tables.call(game, lambda live: live.record_of(game).chosen.language)
    return reply(other=other_language(typed.text, language))
