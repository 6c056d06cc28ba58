import io
import zipfile

import pytest
from PIL import Image

from halfsaid.cards import limits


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


def test_a_zip_is_shelved_shown_resized_and_removed(client):
    deck = upload(client, [("Été 東京.zip", zipped({"a/é 1.PNG": png(), "b.png": png(9)}))]).json()
    assert (deck["name"], deck["cards"], deck["notes"]) == ("Été 東京", 2, False)
    assert client.get("/api/decks").json()["decks"][1] == deck
    assert Image.open(io.BytesIO(client.get(deck["samples"][1]["url"]).content)).size == (900, 450)
    assert "needs at least" in client.post("/api/games", json={"deck": deck["key"]}).json()["error"]

    assert client.delete("/api/decks/built-in").status_code == 400
    client.delete(f"/api/decks/{deck['key']}").raise_for_status()
    assert [deck["key"] for deck in client.get("/api/decks").json()["decks"]] == ["built-in"]


@pytest.mark.parametrize(
    ("files", "naming", "message"),
    [
        ([("../out.png", png())], {}, "cannot be the name"),
        ([("a\\b.png", png())], {}, "cannot be the name"),
        ([("a.png", png())], {"name": ".."}, "cannot be the name"),
        ([("bot.py", b"")], {}, "not a picture"),
        ([("a.png", png()), ("a.png", png())], {}, "Two files"),
        ([("a.png", png()), ("b.png", png()[:99])], {}, "b.png is a damaged"),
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
    assert list((home / "data").rglob("*")) == [home / "data" / "decks"]


@pytest.mark.parametrize(("limit", "value"), [("MOST_CARDS", 1), ("MOST_ZIP_BYTES", len(png()))])
def test_limits_count_the_whole_deck(client, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    assert "at most" in upload(client, [("a.png", png()), ("b.png", png())]).json()["error"]
