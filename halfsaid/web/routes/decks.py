"""The routes that list, rename, remove and upload decks, and serve their cards' pictures.

The page knows each deck by a key, never by its path. An upload is begun, sent one file a request,
and then finished or abandoned.
"""

import contextlib
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response

from halfsaid.cards.deck_locations import places_of
from halfsaid.hosting import SaveError, saved_games
from halfsaid.hosting.saves import saved_decks
from halfsaid.languages.message import Message
from halfsaid.web.deck_library import DeckLibrary, picture_url
from halfsaid.web.routes import Body, Sender, Server, reply
from halfsaid.web.uploads import Upload

router = APIRouter()


class _Finishing(Body):
    name: str | None = None
    # The key of a deck that the files are added to. Without it, they make a new one.
    deck: str | None = None


class _Renaming(Body):
    name: str


@router.get("/picture")
def picture(server: Server, sender: Sender, card: str, version: str) -> Response:
    # A guest may fetch only the pictures of their own table's decks.
    if not sender.is_host:
        live, url = server.tables.get(sender.game), picture_url(card, version)
        decks = live.pages.pictures.values() if live else ()
        if not any(card in deck and deck[card].url == url for deck in decks):
            raise HTTPException(404, Message("decks.unknown_card"))
    content, media = server.library.picture(card, version)
    return Response(content, media_type=media)


@router.get("/decks")
def decks(server: Server) -> Response:
    described = [server.library.describe(key) for key in server.library.sources()]
    return reply(decks=described, last_played=_last_played(server.library))


@router.get("/cards")
def count_cards(server: Server, deck: Annotated[list[str], Query()]) -> Response:
    """Count the cards of these decks when mixed. A picture that two of them have counts once."""
    return reply(cards=server.library.count_cards(deck))


@router.post("/decks/{key}")
def rename_deck(server: Server, key: str, naming: _Renaming) -> Response:
    server.library.rename(key, naming.name)
    return reply(**server.library.describe(key))


@router.delete("/decks/{key}")
def remove_deck(server: Server, key: str) -> Response:
    server.library.remove(key)
    server.deck_screens.stop_looking(key)
    server.deck_screens.stop_describing(key)
    return reply()


@router.post("/uploads")
def begin_upload(request: Request) -> Response:
    upload = Upload()
    request.app.state.uploads[upload.key] = upload
    return reply(key=upload.key)


@router.put("/uploads/{key}")
async def add_file(request: Request, key: str, name: str) -> Response:
    await _upload(request, key).add(name, request.stream())
    return reply()


@router.post("/uploads/{key}")
def finish_upload(server: Server, request: Request, key: str, finishing: _Finishing) -> Response:
    upload, library = _upload(request, key), server.library
    del request.app.state.uploads[key]
    with server.progress.working() as progress:
        if (deck := finishing.deck) is not None:
            added = upload.add_to(library.teachable(deck), library.deck(deck), progress)
            return reply(**added._asdict())
        upload.finish(finishing.name, library.names().values(), progress)
    return reply(**library.describe(key))


@router.delete("/uploads/{key}")
async def abandon_upload(request: Request, key: str) -> Response:
    """It runs on the event loop, like `add_file`, so no file can be begun during the deletion."""
    if upload := request.app.state.uploads.pop(key, None):
        upload.discard()
    return reply()


def _last_played(library: DeckLibrary) -> list[str]:
    """Return the keys of the decks in the latest game that has any still in the library."""
    # Other screens say what is wrong with the saves.
    with contextlib.suppress(SaveError):
        decks = saved_decks()
        for game in saved_games():
            if game.id in decks and (keys := library.keys_of(places_of(decks[game.id]))):
                return keys
    return []


def _upload(request: Request, key: str) -> Upload:
    upload: Upload | None = request.app.state.uploads.get(key)
    if upload is None:
        raise HTTPException(404, Message("upload.not_under_way"))
    return upload
