import io
import shutil
import zipfile

import pytest
from PIL import Image

from halfsaid.agent.setup import Setup
from halfsaid.cards import limits
from halfsaid.cards.decks import load_deck
from halfsaid.engine import Rules
from halfsaid.hosting import Session
from halfsaid.hosting.database import transaction
from halfsaid.progress import SILENT
from halfsaid.web.deck_library import DeckLibrary
from halfsaid.web.game_server import GameServer
from halfsaid.web.page_progress import PageProgress


def png(shade=0):
    content = io.BytesIO()
    Image.new("RGB", (2000, 1000), (shade, 0, 0)).save(content, "PNG")
    return content.getvalue()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def upload(client, files, **naming):
    path = f"/api/uploads/{client.post('/api/uploads').json()['key']}"
    for name, content in files:
        reply = client.put(path, params={"name": name}, content=content)
        if reply.is_error:
            return reply
    return client.post(path, json=naming)


def test_a_zip_is_shelved_shown_resized_and_removed(client, server):
    deck = upload(client, [("Été 東京.zip", zipped({"a/é 1.PNG": png(), "b.png": png(9)}))]).json()
    assert (deck["name"], deck["cards"], deck["notes"]) == ("Été 東京", 2, False)
    assert client.get("/api/decks").json()["decks"][-1] == deck
    assert Image.open(io.BytesIO(client.get(deck["samples"][1]["url"]).content)).size == (900, 450)
    assert "needs at least" in client.post("/api/games", json={"deck": deck["key"]}).json()["error"]

    assert deck["samples"][0]["shape"] == 2
    assert "needs 21 cards" in deck["too_small"]
    unpacked = server.library.deck(deck["key"]).cards[0].path
    assert str(unpacked.parent) not in deck["too_small"]

    assert client.delete("/api/decks/built-in").status_code == 400
    client.delete(f"/api/decks/{deck['key']}").raise_for_status()
    left = client.get("/api/decks").json()["decks"]
    assert [deck["key"] for deck in left] == ["built-in", "built-in-2"]
    assert not unpacked.exists()
    assert client.get(deck["samples"][1]["url"]).status_code == 404


def test_a_deck_says_what_is_left_out_and_takes_a_name(client, home):
    files = [("a/1.png", png()), ("b/1.png", png(9)), ("b/2.png", b""), ("back.png", png(5))]
    files.append(("cards.csv", b"Image,Caption\nant.png,an ant"))
    deck, again = (upload(client, files).json() for _ in range(2))
    assert (deck["name"], deck["cards"], again["name"]) == ("My pictures", 2, "My pictures 2")
    empty, unmatched, back = deck["notices"]
    assert empty == "Left out: b/2.png is an empty file."
    assert unmatched.startswith("cards.csv matches none") and back.startswith("back.png is named")
    assert str(home) not in str(deck)

    path = f"/api/decks/{deck['key']}"
    client.post(path, json={"name": " Rome: 1/2 "}).raise_for_status()
    for refused in (" ", "x" * 81, "\x1b[2J"):
        assert client.post(path, json={"name": refused}).status_code == 400
    assert client.post("/api/decks/built-in", json={"name": "Mine"}).status_code == 400
    assert "Rome: 1/2" in [each["name"] for each in client.get("/api/decks").json()["decks"]]


def test_no_two_decks_share_a_name(client):
    def add(name):
        return upload(client, [(name, zipped({"a.png": png()}))]).json()

    decks = [add(name) for name in ("Rome.zip", "rome.zip", "Halfsaid.zip")]
    assert [deck["name"] for deck in decks] == ["Rome", "rome 2", "Halfsaid 2"]
    path = f"/api/decks/{decks[1]['key']}"
    assert "Another deck is called ROME" in client.post(path, json={"name": "ROME"}).json()["error"]
    assert client.post(path, json={"name": "Rome 2"}).json()["name"] == "Rome 2"
    together = client.get("/api/cards", params={"deck": [deck["key"] for deck in decks]})
    assert together.json() == {"cards": 1}


def test_decks_in_folders_of_one_name_are_told_apart(home, tmp_path):
    library = DeckLibrary(
        [tmp_path / "a" / "cards", tmp_path / "b" / "cards"], PageProgress(SILENT)
    )
    assert list(library.names().values()) == ["Halfsaid", "Halfdreamt", "cards", "cards 2"]


def test_a_removed_deck_is_forgotten_but_for_the_pictures_that_another_has(client, server):
    both = upload(client, [("a.png", png()), ("b.png", png(99))]).json()["key"]
    one = upload(client, [("a.png", png())]).json()["key"]
    digests = [card.digest for card in server.library.deck(both)]
    with transaction() as database:
        rows = [(digest,) for digest in (*digests, "of a deck on the command line")]
        database.executemany("INSERT INTO impressions VALUES ('g', 1, 'told', ?, 'a clue')", rows)

    def remembered():
        known = client.get("/api/memory", params={"deck": one}).json()
        return len(known["impressions"]), known["elsewhere"], known["total"]

    assert remembered() == (1, 1, 3)
    client.delete(f"/api/decks/{both}").raise_for_status()
    assert remembered() == (1, 1, 2)
    client.delete("/api/memory/elsewhere").raise_for_status()
    assert remembered() == (1, 0, 1)


@pytest.mark.parametrize(
    ("files", "naming", "message"),
    [
        ([("../out.png", png())], {}, "cannot be the name"),
        ([("a\\b.png", png())], {}, "cannot be the name"),
        ([("a.png", png())], {"name": ".."}, "cannot be the name"),
        ([("bot.py", b"")], {}, "not a picture"),
        ([("a.png", png()), ("a.png", png())], {}, "Two files"),
        ([("b.png", png()[:99])], {}, "b.png is a damaged"),
        ([("a//b.png", png())], {}, "cannot be the name"),
        ([("a.png", png()), ("b.zip", zipped({}))], {}, "one zip by itself"),
        ([("a.zip", zipped({"../out.png": png()}))], {}, "outside the zip"),
        ([], {}, "no pictures"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_deck_is_explained_and_leaves_nothing(client, home, files, naming, message):
    error = upload(client, files, **naming).json()["error"]
    assert message in error
    assert str(home) not in error
    assert set((home / "data").rglob("*")) <= {home / "data" / "decks"}


@pytest.mark.parametrize(("limit", "value"), [("MOST_CARDS", 1), ("MOST_ZIP_BYTES", len(png()))])
def test_limits_count_the_whole_deck(client, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    assert "at most" in upload(client, [("a.png", png()), ("b.png", png())]).json()["error"]


def test_a_save_opens_with_its_card_back_and_its_moved_deck(home, server, tmp_path):
    ours = server.library.deck("built-in")
    kit = server._kits.get(Rules(), server._setup)
    game = Session.start(Rules(), kit).id
    moved = shutil.copytree(ours.cards[0].path.parent, tmp_path / "moved")
    # As if it had been dealt from a folder that is gone, with a back among the cards.
    shutil.copy(ours.cards[0].path, moved / "back.webp")
    with transaction() as database:
        database.execute(
            "UPDATE games SET record = json_set(replace(record, ?, ?), '$.about.setup.deck', ?)",
            (f'"{ours.ids[0]}"', '"back"', str(tmp_path / "old")),
        )
    assert [(g["deck"], g["deck_gone"]) for g in server.saved()] == [
        ("old", "The deck old has been moved or deleted.")
    ]
    told = GameServer(Setup(deck=moved), None, None, None, SILENT, resumed=game)
    assert [(g["deck"], g["deck_gone"]) for g in told.saved()] == [("moved", None)]
    session = told.tables.call(game, lambda live: live.session_of(game))
    assert session.deck["back"].path == moved / "back.webp"
    assert set(load_deck(session.setup.deck).ids) == {"back", *ours.ids[1:]}
    assert session.setup.to_json()["deck"] == str(moved)
