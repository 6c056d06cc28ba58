"""A deck's screen, by its routes."""

import time
from unittest import mock

import httpx
import pytest

from halfsaid.agent.dixit.chosen_model import with_chosen_model
from halfsaid.agent.setup import Setup
from halfsaid.cards.decks import load_deck
from halfsaid.engine import Match, Rules, Tell, Vote
from halfsaid.errors import Cancelled
from halfsaid.hosting import Session
from halfsaid.presenter.catalogue import reading_in
from halfsaid.presenter.motifs import motifs_seen
from halfsaid.progress import SILENT
from halfsaid.web.game_server import GameServer, Order
from tests.agent.conftest import server as model_server  # noqa: F401
from tests.agent.test_describing import WRITTEN, writer
from tests.cards.test_teaching import contents, fill
from tests.web.test_uploads import png, upload, zipped

THINGS = "anchor bread candle drum eagle forest garden hammer island jungle kettle ladder mirror"
THINGS += " needle ocean piano queen river snow tiger umbrella violin window yacht zebra apple"
THINGS += " bridge castle desert engine feather ghost"


@pytest.fixture
def deck(client):
    """The path of an upload's routes. Each of its cards is named for its one theme."""
    names = THINGS.split()
    notes = "card,description,themes\n" + "".join(f"{name},,{name}\n" for name in names)
    files = {f"{name}.png": png(at) for at, name in enumerate(names)} | {"cards.csv": notes}
    return f"/api/decks/{upload(client, [('things.zip', zipped(files))]).json()['key']}"


def key_of(deck):
    return deck.rpartition("/")[2]


def cards_of(client, deck):
    return {card["id"]: card for card in client.get(f"{deck}/cards").json()["cards"]}


def teach(client, deck, card, **lesson):
    reply = client.post(f"{deck}/cards/{cards_of(client, deck)[card]['digest']}", json=lesson)
    return reply.raise_for_status().json()


def start(client, server, deck):
    game = client.post("/api/games", json={"deck": key_of(deck)}).raise_for_status().json()["id"]
    return server.tables.call(game, lambda live: live.session_of(game))


def finished(server, key, job):
    while (status := getattr(server.deck_screens.work(key), job)).is_running:
        time.sleep(0.02)
    return status


def served(place, **options):
    return GameServer(Setup(deck=place, **options), None, None, 7, SILENT)


def test_a_taught_word_makes_the_next_games_bots_pick_and_tell_the_card(client, server, deck):
    rules, word = Rules(players=4), "Uncle Zbigniew"
    before = start(client, server, deck).kit
    assert word not in before.book.texts
    # The card that they would have thought of least.
    card = before.cards[before.book.fit_of(word).argmin()]
    assert teach(client, deck, card, words={word: True})["words"] == [word]
    kit = start(client, server, deck).kit

    told, votes = set(), []
    for seed in range(150):
        match = Match(rules, kit.cards, seed)
        teller = match.due()[0]
        if card not in (view := match.view(teller)).hand:
            continue
        bot = kit.bot("hard", rules, seed)
        told.add(bot.act(view))
        match.apply(teller, Tell(word, card))
        for seat in match.due():
            match.step(seat, bot)
        votes.append(bot.act(match.view(match.due()[0])))
    assert len(votes) > 5
    assert set(votes) == {Vote((card,))}
    assert Tell(word, card) in told


def test_a_card_left_out_is_not_dealt_and_breaks_no_save(client, server, deck):
    game = start(client, server, deck).id
    opened = Session.resume(game)
    assert "ghost" in opened.deck
    shown = teach(client, deck, "ghost", is_left_out=True)
    assert shown["is_left_out"] and client.get(shown["picture"]["url"]).is_success
    assert "ghost" not in start(client, server, deck).kit.cards
    for session in (opened, Session.resume(game)):
        session.seat_bots(server._kit_for(session))
        assert "ghost" in session.kit.cards
    teach(client, deck, "ghost", is_left_out=False)
    assert "ghost" in start(client, server, deck).kit.cards


def test_an_upload_grows_and_takes_its_teaching_with_it(client, deck, home):
    struck = teach(client, deck, "drum", struck={"drum": True})
    assert (struck["seen"], struck["struck"]) == ([], [{"name": "drum", "label": "drum"}])
    more = zipped({"in/moon.png": png(200), "in/cards.csv": "card,themes\nmoon,night;cheese"})
    added = upload(client, [("more.zip", more)], deck=key_of(deck)).json()
    assert (added["pictures"], added["noted"]) == (1, 1)
    moon = cards_of(client, deck)["moon"]
    assert [thing["name"] for thing in moon["seen"]] == ["night", "cheese"]
    assert client.get(moon["picture"]["url"]).is_success
    refusal = upload(client, [("torn.zip", more[:60])], deck=key_of(deck)).json()["error"]
    assert "torn.zip" in refusal and str(home) not in refusal

    client.delete(deck).raise_for_status()
    assert not list((home / "data").glob("teaching/*/*")) + list((home / "data").glob("decks/.*"))


def test_a_built_in_deck_is_shown_and_not_taught(client):
    deck = "/api/decks/built-in"
    card, shown = load_deck().cards[0], cards_of(client, deck)
    assert shown[card.id]["description"] == card.notes.description
    assert tuple(thing["name"] for thing in shown[card.id]["seen"]) == card.notes.themes[:6]
    with pytest.raises(httpx.HTTPStatusError, match="400"):
        teach(client, deck, card.id, words={"Grandma": True})
    assert client.post(f"{deck}/large-model", json={"on": True}).status_code == 400
    assert upload(client, [("a.png", png())], deck="built-in").status_code == 400


@pytest.mark.model
def test_a_struck_motif_makes_way_for_the_next(home, tiny_clip, bare_deck):
    server = served(bare_deck, model=str(tiny_clip))
    assert not finished(server, "given", "looking").failure
    card = server.deck_screens.show("given")["cards"][0]
    wrong, *rest = card.seen
    after = server.deck_screens.teach(
        "given", card.digest, {}, {wrong.name: True}, is_left_out=None
    )
    assert (len(after.seen), after.seen[:5], after.struck) == (6, rest, [wrong])
    assert load_deck(bare_deck)[card.id].struck == {wrong.name}


def test_words_are_taught_while_the_picture_model_is_missing(home, bare_deck, tmp_path):
    server = served(bare_deck, model=str(tmp_path / "absent"))
    assert "absent" in finished(server, "given", "looking").failure
    digest = server.deck_screens.show("given")["cards"][0].digest
    card = server.deck_screens.teach("given", digest, {"Grandma": True}, {}, is_left_out=None)
    assert (card.seen, card.words) == ([], ("Grandma",))


def test_the_large_model_is_offered_kept_and_asked_for(home, bare_deck, monkeypatch):
    offer = served(bare_deck).library.describe("given")["large_model"]
    assert (offer["is_on"], offer["size"]) == (False, "3.6 GB")
    assert served(bare_deck).library.describe("built-in")["large_model"] is None
    assert served(bare_deck, model="mine").library.describe("given")["large_model"] is None
    served(bare_deck).library.choose_large_model("given", on=True)
    assert with_chosen_model(Setup(deck=bare_deck, model="mine")).model == "mine"

    def load_kit(rules, setup, progress, at_once):
        raise Cancelled(str(setup.model))

    monkeypatch.setattr("halfsaid.web.kits.load_kit", load_kit)
    server = served(bare_deck)
    for decks, model in ((None, "large"), (["given", "built-in"], "large"), ("built-in", "None")):
        with pytest.raises(Cancelled, match=model):
            server.start(Order(deck=decks))


@pytest.mark.parametrize(
    ("is_on", "named", "model"),
    [(True, None, "large"), (False, None, "None"), (False, "large", "large")],
)
def test_a_rematch_follows_the_switch_of_the_large_model(
    home, bare_deck, monkeypatch, is_on, named, model
):
    server, rules = served(bare_deck, model=named), Rules(players=3)
    played = Setup(deck=bare_deck, model="large")
    kit = mock.MagicMock(setup=played, cards=load_deck(bare_deck).ids, sources=())
    game = Session.start(rules, kit).id
    server.library.choose_large_model("given", on=is_on)

    def load_kit(rules, setup, progress, at_once):
        raise Cancelled(str(setup.model))

    monkeypatch.setattr("halfsaid.web.kits.load_kit", load_kit)
    with pytest.raises(Cancelled, match=model):
        server.rematch(game, Order())


def test_describing_resumes_and_keeps_its_notes_out_of_the_folder(home, tmp_path, model_server):  # noqa: F811
    place, endpoint = fill(tmp_path / "deck", a=0, b=80), model_server.endpoint
    before = contents(place)
    assert served(place, model="notes").deck_screens.show("given")["describer"] is None
    server = served(place, model="notes", llm_url=endpoint.url, llm_model=endpoint.model)
    model_server.answers = [writer] * 3 + [(401, "no")]
    server.deck_screens.begin_describing("given", "en")
    assert "Still to describe: b" in finished(server, "given", "describing").failure
    assert server.deck_screens.show("given")["describer"]["cards"] == 1

    model_server.answers = [writer]
    server.deck_screens.begin_describing("given", "en")
    assert not finished(server, "given", "describing").failure
    assert [card.notes for card in load_deck(place)] == [WRITTEN, WRITTEN]
    assert contents(place) == before


def test_motifs_are_worded_for_the_reader(languages):
    languages.add_made_up("ru")
    (languages.root / "ru" / "lexicon.txt").write_text("a ladder|лестница\n", "utf-8")
    note = {"saw": ["a ladder", "clouds", 3]}
    assert motifs_seen(note) == ["a ladder", "clouds"]
    with reading_in("ru"):
        assert motifs_seen(note) == ["лестница", "clouds"]
    assert motifs_seen({"saw": "anything"}) == []
