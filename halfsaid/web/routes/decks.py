"""Decks, their pictures, and uploads."""

from fastapi import APIRouter, HTTPException, Request, Response

from halfsaid.web.deck_library import picture_url
from halfsaid.web.routes import Body, Sender, Server, reply
from halfsaid.web.uploads import Upload

router = APIRouter()


class _Naming(Body):
    name: str | None = None


class _Renaming(Body):
    name: str


@router.get("/picture")
def picture(server: Server, sender: Sender, card: str, version: str) -> Response:
    if not sender.is_host:
        own = server.table(sender.game).pictures.get(card)
        if not (own and own.url == picture_url(card, version)):
            raise HTTPException(404, "There is no such card.")
    content, media = server.library.picture(card, version)
    return Response(content, media_type=media)


@router.get("/decks")
def decks(server: Server) -> Response:
    return reply(decks=[server.library.describe(key) for key in server.library.sources()])


@router.post("/decks/{key}")
def rename_deck(server: Server, key: str, naming: _Renaming) -> Response:
    server.library.rename(key, naming.name)
    return reply(**server.library.describe(key))


@router.delete("/decks/{key}")
def remove_deck(server: Server, key: str) -> Response:
    server.library.remove(key)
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
def finish_upload(server: Server, request: Request, key: str, naming: _Naming) -> Response:
    upload = _upload(request, key)
    del request.app.state.uploads[key]
    with server.progress.working() as progress:
        upload.finish(naming.name, progress)
    return reply(**server.library.describe(key))


def _upload(request: Request, key: str) -> Upload:
    upload: Upload | None = request.app.state.uploads.get(key)
    if upload is None:
        raise HTTPException(404, "That upload is not under way. Add the deck again.")
    return upload
