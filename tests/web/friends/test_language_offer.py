"""A clue or a thing in another language than the game's, on the host's page and a guest's."""

import os
from pathlib import Path

from playwright.sync_api import expect

from halfsaid.hosting import saved_games
from tests.web.friends.evening import until
from tests.web.friends.test_pages import pages, sit_down, windows  # noqa: F401
from tests.web.player import WATCH_MICROPHONE, phase, press

DUTCH = "een lange weg naar huis"


def tell(page, clue):
    assert phase(page) == "tell"
    page.locator(".card[aria-pressed]").first.click()
    page.get_by_label("Your clue").fill(clue)
    press(page, "Give the clue")


def look(page, name):
    if folder := os.environ.get("HALFSAID_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png")


def alone(evening, page, **order):
    host = evening.person(evening.url, "")
    host.game = host.call("POST", "/api/games", json=order).raise_for_status().json()["id"]
    page.goto(f"{evening.url}/#/game/{host.game}")
    return host


def test_the_host_is_offered_a_game_in_that_language(evening, pages):  # noqa: F811
    page = pages[1]
    host = alone(evening, page, rules={"players": 5, "first": 0}, language="en")
    tell(page, DUTCH)
    expect(page.get_by_role("dialog")).to_contain_text("That looks like Dutch")
    look(page, "other-language")
    press(page, "Change it")
    page.locator("dialog").wait_for(state="detached")
    assert host.look()["state"] == 0
    press(page, "Give the clue")
    press(page, "Switch to Dutch")
    expect(page).not_to_have_url(f"{evening.url}/#/game/{host.game}")
    following = evening.person(evening.url, page.url.rpartition("/")[2]).look()
    assert (following["language"], following["view"]["rules"]["players"]) == ("nl", 5)
    assert len(saved_games()) == 2


def test_a_guest_is_only_told_and_may_play_it(evening, pages):  # noqa: F811
    host = evening.invite(1, {"language": "en"}, players=3, first=1)
    page = pages[1]
    sit_down(page, host.made["link"], "Bo", "Owl")
    tell(page, DUTCH)
    expect(page.get_by_role("dialog")).to_contain_text("The host can start a new game in Dutch.")
    expect(page.get_by_role("button", name="Switch to Dutch")).to_have_count(0)
    press(page, "Play it anyway")
    until(lambda: host.look()["view"]["clue"] == DUTCH)


def test_a_thing_in_dibs(evening, pages, server):  # noqa: F811
    evening.server._setup, evening.server._kits = server._setup, server._kits
    page = pages[1]
    alone(evening, page, rules={"game": "dibs", "players": 2, "first": 0}, language="en")
    press(page, "Let’s play")
    page.locator("dialog").wait_for(state="detached")
    page.locator("[data-phase=name] input").fill("Elefant")
    press(page, "Name it")
    expect(page.locator(".doubt")).to_contain_text("elephant")
    expect(page.get_by_role("dialog")).to_have_count(0)
    press(page, "Keep it")
    press(page, "Change it")
    page.locator("dialog").wait_for(state="detached")
    page.locator("[data-phase=name] input").fill("Fisch")
    press(page, "Name it")
    expect(page.get_by_role("button", name="Switch to German")).to_be_visible()
    look(page, "other-language-dibs")


def test_the_microphone_is_heard_in_the_games_language(evening, pages, monkeypatch):  # noqa: F811
    page = pages[0]
    monkeypatch.setattr(evening.server.transcriber, "transcribe", lambda pcm, code, progress: code)
    alone(evening, page, rules={"first": 0}, language="nl")
    page.evaluate(WATCH_MICROPHONE)
    press(page, "Speak or sing")
    until(lambda: page.evaluate("window.microphone?.stats.deliveredFramesDuration > 500"))
    press(page, "Stop listening")
    expect(page.get_by_label("Your clue")).to_have_value("nl")


def test_the_first_round_says_that_bots_tell_in_english(evening, pages):  # noqa: F811
    host = alone(evening, pages[1], language="fr")
    expect(pages[1].locator(".notice")).to_contain_text("give their own clues in English")
    look(pages[1], "told-in-english")
    while not (now := host.settled())["scene"]["rounds"]:
        host.play(now)
    assert now["language_notice"] is None
