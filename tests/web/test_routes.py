import dataclasses
import json
import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from halfsaid.engine import Match, Move
from halfsaid.hosting import Session, saves
from halfsaid.hosting.database import saves_file


def begin(client, **rules):
    reply = client.post("/api/games", json={"rules": rules})
    return f"/api/games/{reply.raise_for_status().json()['id']}"


def refused(reply):
    return reply.status_code, reply.json()["error"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "games.example"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "https://games.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(client, url, headers):
    assert client.get("/api/games", headers={"Origin": url}).status_code == 200
    assert client.get("/api/games", headers=headers).status_code == 403
    assert client.post("/api/games", json={}, headers=headers).status_code == 403


def test_a_link_from_elsewhere_opens_the_page(client):
    reply = client.get("/", headers={"Sec-Fetch-Site": "cross-site"})
    assert "<title>Halfsaid</title>" in reply.text
    assert "default-src 'self'" in reply.headers["content-security-policy"]


@pytest.mark.parametrize(
    "order",
    [
        {"bots": "mine.py:bot"},
        {"deck": "halfsaid/cards/built_in_decks/built-in"},
        {"deck": ".."},
        {"setup": {"model": "mine"}},
        {"rules": {"deck": "halfsaid"}},
        {"rules": {"players": 99}},
    ],
)
def test_the_page_cannot_name_a_path_or_a_plugin(client, order):
    assert refused(client.post("/api/games", json=order))[0] in (400, 404)
    assert client.get("/api/games").json()["games"] == []


@pytest.mark.parametrize(("game", "players"), [("dixit", 3), ("party", 6), ("team", 6)])
def test_no_reply_holds_what_the_seat_may_not_know(client, game, players):
    path = begin(client, game=game, players=players, first=0)
    session, rng = Session.resume(path.split("/")[-1]), random.Random(1)

    def check(reply):
        record = saves.read(session.id)
        view = Match.replay(record).view(0)
        past = [card for reveal in view.history for card in reveal.table]
        named = {card for card in record.cards if card in reply.text}
        assert named == {*view.hand, *view.given, *view.table, *past}
        if game == "party" and view.phase == "tell" and view.storyteller == 0:
            assert reply.json()["view"]["hand"] == []
        assert "seed" not in reply.json() | reply.json()["view"]
        assert all(t["round"] <= len(view.history) for t in reply.json()["thoughts"])
        return view

    check(client.get(path))
    while len((view := check(client.post(f"{path}/answer", json={}))).history) < 2:
        move = view.random_move(rng, lambda: "moon").to_json()
        check(client.post(f"{path}/move", json={"state": session.snapshot().state, "move": move}))
    assert "once it is over" in refused(client.get(f"{path}/export"))[1]


def test_pictures_are_served_by_id_whoever_holds_them(client, server):
    client.get(begin(client))
    for card in server.library.deck("built-in").cards[:30]:
        reply = client.get("/api/picture", params={"card": card.id, "version": card.digest[:16]})
        assert reply.headers["content-type"].startswith("image/")
    for name in (str(card.path), card.path.name, "cards.csv"):
        reply = client.get("/api/picture", params={"card": name, "version": card.digest[:16]})
        assert reply.status_code == 404


@pytest.mark.parametrize(
    ("clue", "message"), [(" ", "cannot be empty"), ("🌙" * 2001, "2,000 characters")]
)
def test_empty_and_overlong_clues_are_refused(client, clue, message):
    path = begin(client, first=0)
    card = client.get(path).json()["view"]["hand"][0]
    move = {"type": "tell", "clue": clue, "card": card}
    assert message in refused(client.post(f"{path}/move", json={"state": 0, "move": move}))[1]
    assert message in refused(client.post(f"{path}/coach", json={"clue": clue}))[1]


def test_the_coach_judges_only_the_persons_own_cards(client, server):
    path = begin(client, first=0)
    hand = client.get(path).json()["view"]["hand"]
    deck = server.library.deck("built-in")

    def coach(card, clue):
        return client.post(f"{path}/coach", json={"card": card, "clue": clue})

    literal = deck[hand[0]].notes.description
    assert coach(hand[0], literal).json()["share"] > coach(hand[1], literal).json()["share"]
    other = next(card for card in deck.ids if card not in hand)
    assert refused(coach(other, "moon")) == (400, "That card is not in your hand.")
    assert refused(client.get(f"{path}/hints"))[0] == 400


def test_the_coach_knows_what_the_bots_remember_now(client):
    path = begin(client, first=0)
    card = client.get(path).json()["view"]["hand"][0]
    draft = {"card": card, "clue": "Tuesday's invoice"}
    waiting = f"/api/games/{saves.insert(Match.replay(saves.read(path.split('/')[-1])))}"

    def share():
        return client.post(f"{waiting}/coach", json=draft).json()["share"]

    as_strangers = share()
    client.post(f"{path}/move", json={"state": 0, "move": {"type": "tell", **draft}})
    client.post(f"{path}/answer", json={})
    assert share() > as_strangers + 0.2
    client.delete("/api/memory")
    assert share() == as_strangers


def test_oversized_requests_are_refused_with_or_without_a_length(client):
    body = json.dumps({"bots": "x" * 70_000}).encode()
    for content in (body, iter([body[:40_000], body[40_000:]])):
        assert refused(client.post("/api/games", content=content)) == (
            413,
            "That request is larger than the limit of 64,000 bytes.",
        )
    assert refused(client.put("/api/speech", content=bytes(960_002)))[0] == 413


@pytest.mark.parametrize(("pcm", "message"), [(bytes(32_000), "heard"), (b"abc", "16-bit")])
def test_silence_and_broken_sound_are_refused(client, pcm, message):
    assert message in refused(client.put("/api/speech", content=pcm))[1]


def test_damaged_saves_are_explained(client):
    path = begin(client)
    saves_file().write_bytes(saves_file().read_bytes()[:5000])
    status, message = refused(client.get(path))
    assert (status, "move it aside" in message) == (507, True)


TEXT = st.text(st.characters(), max_size=8)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=4,
)
KINDS = {kind.__name__.lower(): dataclasses.fields(kind) for kind in Move.__subclasses__()}


SHAPED = st.one_of(
    st.fixed_dictionaries({"type": st.just(kind)} | {field.name: JUNK for field in fields})
    for kind, fields in KINDS.items()
)
# Each takes a legal request and returns the one to send.
TAMPERING = st.one_of(
    st.just(lambda sent: sent),
    JUNK.map(lambda junk: lambda sent: sent | {"state": junk}),
    (SHAPED | JUNK).map(lambda junk: lambda sent: sent | {"move": junk}),
    JUNK.map(lambda junk: lambda sent: junk),
    st.tuples(st.integers(0, 3), JUNK).map(
        lambda change: lambda sent: sent | {"move": with_field(sent["move"], *change)}
    ),
)


def with_field(move, place, value):
    return move | {list(move)[-place % len(move)]: value}


@pytest.mark.parametrize("game", ["dixit", "party", "team", "dibs"])
@settings(max_examples=12, suppress_health_check=list(HealthCheck))
@given(tamperings=st.lists(TAMPERING, min_size=8, max_size=8))
def test_a_move_is_saved_whole_or_refused_with_a_reason(client, game, tamperings):
    session = Session.resume(begin(client, game=game, players=6).split("/")[-1])
    path, rng = f"/api/games/{session.id}", random.Random(1)
    for tamper in tamperings:
        client.post(f"{path}/answer", json={}).raise_for_status()
        before = session.snapshot()
        if before.outcome:
            break
        move = before.view.random_move(rng, lambda: "moon").to_json()
        legal = {"state": before.state, "move": move}
        body = json.dumps(tamper(legal))
        headers = {"Content-Type": "application/json"}
        reply = client.post(f"{path}/move", content=body, headers=headers)
        if reply.status_code == 200:
            assert reply.json()["state"] == session.snapshot().state == before.state + 1
        else:
            assert reply.status_code in (400, 409) and reply.json()["error"]
            assert session.snapshot() == before
            assert body != json.dumps(legal)
