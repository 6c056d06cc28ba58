"""The four picture games, in Chromium."""

import json
import re
import threading
import wave

import pytest
from playwright.sync_api import expect

from halfsaid.agent.setup import Setup
from halfsaid.engine import Match, Record
from halfsaid.progress import SILENT
from halfsaid.web.page_progress import PageProgress
from tests.web.player import (
    PHONE,
    WATCH_MICROPHONE,
    deafen,
    dixit_move,
    done,
    fits_the_window,
    phase,
    play,
    press,
    read_on,
    start,
    strike,
    to_the_end,
    until,
)


def exported(page):
    with page.expect_download() as download:
        page.get_by_role("link", name="Export").click()
    return Match.replay(Record.loads(download.value.path().read_bytes()))


@pytest.mark.parametrize(
    ("game", "players", "rounds", "phases"),
    [
        ("dixit", 3, 2, {"tell", "give", "vote", "reveal"}),
        ("odyssey", 12, 2, {"tell", "give", "vote", "reveal"}),
        ("party", 6, None, {"tell", "give", "vote", "reveal"}),
        ("team", 6, None, {"tell", "confer", "choose", "give", "vote", "reveal"}),
    ],
)
def test_each_game_is_played_to_its_end_on_a_phone(page, game, players, rounds, phases):
    def look(now):
        assert fits_the_window(page), now
        if now == "vote" and players == 12:
            page.locator(".card").last.scroll_into_view_if_needed()
            expect(page.locator(".clue")).to_be_in_viewport(ratio=1)

    page.set_viewport_size(PHONE)
    start(page, game, players, "You", rounds=rounds)
    assert set(to_the_end(page, dixit_move, look)) == phases

    match = exported(page)
    shown = [int(score) for score in page.locator(".standings .points").all_inner_texts()]
    scores = [match.outcome().scores[side[0]] for side in match.rules.sides]
    assert shown == sorted(scores, reverse=True)
    first, second, *_ = match.view(0).history
    assert second.owners.count(0) == {"dixit": 2, "team": 0}.get(game, 1)
    assert len(second.votes[0]) == match.rules.most_votes
    assert (first.red is not None) == (game == "party")


def test_one_click_starts_a_game_and_the_home_page_leads_back_to_it(page):
    page.goto("/")
    press(page, "Play Dixit")
    phase(page)
    expect(page.locator(".seat")).to_have_count(4)
    game = page.url
    page.get_by_role("link", name="Halfsaid: home").click()
    expect(page.locator(".readiness")).to_contain_text("notes")
    page.get_by_role("link", name="Continue Dixit").click()
    assert page.url == game


def test_the_home_page_says_when_the_bots_cannot_be_loaded(page, server, monkeypatch, tmp_path):
    monkeypatch.setattr(server, "_setup", Setup(deck=tmp_path / "lost"))
    monkeypatch.setattr(server, "progress", PageProgress(SILENT))
    page.goto("/")
    threading.Thread(target=server.prepare, daemon=True).start()
    expect(page.locator(".readiness .warning")).to_contain_text(re.compile("could not wake.*lost"))
    expect(page.get_by_role("progressbar")).to_have_count(0)


def test_a_round_is_played_with_the_keyboard_alone(page):
    start(page, "dixit", 4, "You", rounds=2)
    keys = page.keyboard

    assert phase(page) == "tell"
    keys.press("z")
    expect(page.get_by_role("dialog").get_by_role("img")).to_have_attribute("alt", re.compile(" "))
    keys.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)
    keys.press("2")
    keys.type("1984")
    assert strike(page, "Enter") == "reveal"
    expect(page.locator(".clue bdi")).to_have_text("1984")
    assert read_on(page) == "give"
    assert strike(page, "ArrowRight", "ArrowRight", "Enter", "Enter") == "vote"
    free = page.locator(".card[aria-pressed] .number").first.inner_text()
    assert strike(page, free, "Enter") == "reveal"
    assert read_on(page) == "over"


def test_the_reveal_explains_itself_and_can_be_seen_again(page):
    start(page, "dixit", 4, "Ember", rounds=1)
    for _ in range(2):
        dixit_move(page, phase(page))
    assert phase(page) == "reveal"
    page.reload()
    assert phase(page) == "reveal"
    expect(page.locator(".told .owner")).to_contain_text("Ember’s")
    expect(page.locator(".vote")).to_have_count(3)
    points = page.locator(".ledger .points").all_inner_texts()
    press(page, "What were they thinking?")
    expect(page.get_by_role("dialog")).to_contain_text(re.compile(r"Ember aimed for \d+%"))
    expect(page.locator("td.voted")).to_have_count(2)
    press(page, "Close")
    play(page, "See the result")
    assert [int(gain) for gain in points] == list(exported(page).outcome().scores)

    press(page, "Replay")
    expect(page.locator(".stepper")).to_contain_text("Round 1 of 1")
    press(page, "Back to the result")
    press(page, "Rematch")
    expect(page.locator("[data-phase=give]")).to_be_visible()
    page.goto("/#/statistics")
    expect(page.get_by_role("row", name="Dixit")).to_be_visible()
    page.goto("/#/saves")
    expect(page.locator(".save")).to_have_count(2)
    press(page, "Delete")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator(".save")).to_have_count(1)


def test_a_clue_is_text_and_is_remembered_until_it_is_wiped(page):
    start(page, "dixit", 4, "You")
    dixit_move(page, phase(page))
    phase(page)
    expect(page.locator(".clue bdi")).to_have_text("a quiet <b>night</b>")
    page.goto("/#/memory")
    expect(page.locator(".impressions")).to_contain_text("a quiet <b>night</b>")
    with page.expect_response("**/api/memory"):
        page.get_by_role("switch").uncheck()
    page.reload()
    expect(page.get_by_role("switch")).not_to_be_checked()
    press(page, "Forget this deck")
    page.get_by_role("dialog").get_by_role("button", name="Forget").click()
    expect(page.get_by_text("You are strangers still")).to_be_visible()


def test_a_double_click_and_a_stale_tab_play_no_second_move(page, client):
    start(page, "dixit", 4, "Ember")
    assert phase(page) == "give"
    stale = page.context.new_page()
    deafen(stale)
    stale.goto(page.url)
    stale.locator(".card").nth(1).click()
    page.locator(".card").first.click()
    given = page.locator(".card").first.get_attribute("data-card")
    done(page)
    page.get_by_role("button", name="Give this card").dblclick()
    assert phase(page) == "vote"

    play(stale, "Give this card")
    expect(stale.locator(".toast")).to_contain_text("moved on")
    assert phase(stale) == "vote"
    assert client.get(f"/api/games/{page.url.split('/')[-1]}").json()["view"]["given"] == [given]
    assert "409" in page.errors.pop()


def test_the_coach_and_the_flags_on_a_clue(page):
    start(page, "dixit", 4, "You", "Mime and song", "Hard")
    feedback, clue = page.locator(".feedback"), page.get_by_label("Your clue")
    page.locator(".card").first.click()
    press(page, "Give the clue")
    expect(feedback).to_have_text("Give a clue first.")
    clue.fill("a long way home " * 50)
    expect(feedback).to_contain_text("only its beginning")
    clue.fill("x" * 2001)
    expect(feedback).to_contain_text("2,000 characters")
    clue.fill("home")
    page.route(
        "**/coach",
        lambda route: route.fulfill(json=route.fetch().json() | {"verdict": "As the server says."}),
    )
    press(page, "Coach")
    expect(feedback).to_have_text(re.compile(r"^About \d+% of the table.*As the server says\.$"))

    press(page, "Mime")
    for name in ("😴", "👻", "Undo", "Nature", "🌙"):
        press(page, name)
    play(page, "Give the clue")
    phase(page)
    expect(page.locator(".clue")).to_have_text("You mime 😴🌙")


def test_a_sung_clue_is_put_into_words_to_confirm(page, spoken):
    with wave.open(str(spoken)) as sound:
        sentence_milliseconds = 1000 * sound.getnframes() / sound.getframerate()
    start(page, "dixit", 4, "You", "Mime and song")
    page.evaluate(WATCH_MICROPHONE)
    page.locator(".card").first.click()
    press(page, "Song")
    press(page, "Speak or sing")
    expect(page.locator(".feedback")).to_contain_text("Listening")
    # The microphone repeats the sentence, so twice its length holds it whole.
    heard = "microphone.stats.deliveredFramesDuration"
    until(page, lambda: page.evaluate(heard) >= 2 * sentence_milliseconds)
    press(page, "Stop listening")
    expect(page.locator(".feedback")).to_contain_text("Is that what you said?", timeout=240_000)
    expect(page.get_by_label("Your clue")).to_have_value(re.compile("moon|shining", re.IGNORECASE))
    assert phase(page) == "tell"


def test_pictures_dropped_on_the_set_up_screen_become_a_deck(page, server):
    cards = server.library.deck("built-in").cards[:26]
    rows = "".join(f"{card.id} #1,{json.dumps(card.notes.description)}\n" for card in cards)
    files = {f"{card.id} #1.webp": card.path.read_bytes() for card in cards}
    files |= {"cards.csv": f"card,description\n{rows}".encode(), "read me.txt": b"hello"}
    page.goto("/#/new/dixit")
    page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()]
    )
    expect(page.locator(".deck:has(:checked)")).to_contain_text("My pictures26 cards")
    expect(page.locator(".upload")).to_contain_text("Left out: 1 file")

    page.locator(".drop").evaluate(
        """zone => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File(["not a zip"], "broken.zip"));
            zone.dispatchEvent(new DragEvent("drop", {dataTransfer}));
        }"""
    )
    expect(page.locator(".upload")).to_contain_text("broken.zip is not")
    assert "400" in page.errors.pop()

    page.get_by_role("group", name="Players").get_by_text("6", exact=True).click()
    press(page, "Start the game")
    expect(page.locator(".toast")).to_contain_text("26")
    assert "400" in page.errors.pop()
    page.get_by_role("group", name="Players").get_by_text("4", exact=True).click()
    press(page, "Start the game")
    phase(page)
    assert page.locator(".toast").count() == 0
    assert page.locator(".card").first.get_attribute("data-card").endswith(" #1")
    expect(page.locator(".card img").first).to_have_js_property("naturalWidth", 600)
