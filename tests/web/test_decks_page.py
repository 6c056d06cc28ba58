"""The set-up screen and the person's own decks, in Chromium."""

import io
from dataclasses import replace

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.agent.conftest import server as model_server  # noqa: F401
from tests.agent.test_describing import writer
from tests.web.player import phase, press


def landscape(shade):
    content = io.BytesIO()
    Image.new("RGB", (300, 200), (shade, 90, 200 - shade)).save(content, "PNG")
    return content.getvalue()


def choose(page, files):
    page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()]
    )


def test_a_deck_is_awaited_framed_renamed_and_removed(page, server, client):
    cards = server.library.deck("built-in").cards[:25]
    rows = "".join(f'{at}.png,"{card.notes.description}"\n' for at, card in enumerate(cards))
    files = {f"{at}.png": landscape(8 * at) for at in range(len(cards))}
    page.goto("/#/new/dixit")
    held = []
    page.route("**/api/uploads", lambda route: held.append(route), times=1)
    choose(page, files | {"cards.csv": f"Image,Caption\n{rows}".encode(), "unsynced.jpg": b""})
    press(page, "Start the game")
    expect(page.locator(".patience")).to_contain_text("Waiting for your pictures")
    held[0].continue_()
    phase(page)
    assert page.locator(".card").first.get_attribute("data-card").isdecimal()
    frame = page.locator(".card img").first.bounding_box()
    assert frame["width"] / frame["height"] == pytest.approx(1.5, abs=0.01)
    assert frame["width"] > 280
    game = page.url

    page.go_back()
    expect(page.locator(".findings")).to_contain_text("unsynced.jpg is an empty file")
    press(page, "Rename My pictures")
    page.get_by_role("textbox", name="Name").fill("<b>Rome</b>")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Rename <b>Rome</b>")).to_be_focused()
    assert "unsynced.jpg" in client.get("/api/progress").text
    press(page, "Remove <b>Rome</b>")
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(page.get_by_role("radio", name="Halfsaid 84 cards")).to_be_focused()
    assert "unsynced.jpg" not in client.get("/api/progress").text

    page.goto("/#/saves")
    expect(page.locator(".save")).to_contain_text("The deck <b>Rome</b> was removed.")
    assert page.get_by_role("link", name="Continue").count() == 0
    page.goto(game)
    expect(page.locator(".empty")).to_contain_text("The deck <b>Rome</b> was removed.")
    assert "410" in page.errors.pop()
    press(page, "Delete")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator(".empty")).to_contain_text("No games yet")


def test_a_small_deck_is_told_so_and_can_be_mixed(page):
    page.goto("/#/new/dixit")
    choose(page, {"cards.pdf": b"%PDF"})
    expect(page.locator(".upload")).to_contain_text("halfsaid deck import")
    choose(page, {f"{at}.png": landscape(at) for at in range(5)})
    expect(page.locator(".findings")).to_contain_text("needs 21 cards, and the deck has 5")
    page.get_by_text("Shuffle decks together").click()
    page.locator(".deck").get_by_text("Halfsaid").click()
    expect(page.locator(".findings")).to_contain_text("89 cards from 2 decks")
    press(page, "Start the game")
    phase(page)
    page.goto("/#/saves")
    expect(page.locator(".save")).to_contain_text("My pictures + Halfsaid")


def test_the_set_up_on_a_phone_keeps_choices_and_the_focus_in_sight(page):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto("/#/new")
    page.get_by_role("radiogroup").get_by_text("Odyssey").click()
    page.get_by_text("At a score").click()
    page.get_by_role("spinbutton").fill("0")
    press(page, "Start the game")
    expect(page.locator(".toast")).to_have_text("Choose from 1 to 1000 points.")
    for _ in range(3):
        page.keyboard.press("Tab")
        focused = page.locator("label:has(:focus)").bounding_box()
        assert focused["y"] + focused["height"] <= page.locator(".go").bounding_box()["y"]
    page.get_by_role("spinbutton").fill("12")
    press(page, "Start the game")
    phase(page)
    page.go_back()
    expect(page.get_by_role("radio", name="Odyssey")).to_be_checked()
    expect(page.get_by_role("spinbutton")).to_have_value("12")


def test_a_deck_is_taught_on_its_screen(page, server):
    files = {f"{at:02}.png": landscape(8 * at) for at in range(30)}
    page.goto("/#/new/dixit")
    choose(page, files | {"cards.csv": b"card,themes\n00,<b>cat</b>;dog\n"})
    page.get_by_role("link", name="Teach the bots about My pictures").click()
    first = page.locator(".taught").first
    press(page, "Strike “<b>cat</b>”")
    expect(first.get_by_role("button", name="Strike “dog”")).to_be_focused()
    first.get_by_role("textbox").fill("Grandma, Rome 2019")
    page.keyboard.press("Enter")
    expect(first.locator(".chip")).to_have_text(["Grandma", "Rome 2019", "dog", "<b>cat</b>"])
    press(page, "Bring back “<b>cat</b>”")
    press(page, "Remove “Rome 2019”")

    page.get_by_role("searchbox").fill("29")
    expect(page.locator(".taught")).to_have_count(1)
    press(page, "Leave out")
    expect(page.locator(".deck-cards")).to_contain_text("29 cards are dealt. 1 is left out.")
    choose(page, {"my notes.csv": b"card,themes\n01,moon\n"})
    expect(page.locator(".upload")).to_contain_text("1 card was given notes.")
    page.get_by_role("searchbox").fill("moon")
    expect(page.locator(".taught h2")).to_have_text(["01"])

    deck = server.library.deck(page.url.rpartition("/")[2])
    assert (deck["00"].own_words, deck["00"].notes.themes) == (("Grandma",), ("<b>cat</b>", "dog"))
    assert "29" not in deck


def test_one_button_has_the_notes_written(page, server, model_server, monkeypatch):  # noqa: F811
    endpoint, screens = model_server.endpoint, server.deck_screens
    setup = replace(screens._setup, llm_url=endpoint.url, llm_model=endpoint.model)
    monkeypatch.setattr(screens, "_setup", setup)
    model_server.answers = [writer] * 3 + [(401, "no")]
    page.goto("/#/new/dixit")
    choose(page, {"a.png": landscape(0), "b.png": landscape(99)})
    page.get_by_role("link", name="Teach the bots").click()
    press(page, "Write notes for 2 cards")
    expect(page.locator(".describer")).to_contain_text("Still to describe: b.")
    model_server.answers = [writer]
    press(page, "Write notes for 1 card")
    expect(page.locator(".taught").last).to_contain_text("likely 0")
    expect(page.locator(".describer")).to_be_empty()


def test_the_built_in_decks_are_offered_alone_and_together(page, client):
    listed = client.get("/api/decks").json()
    first = listed["decks"][0]
    listed["decks"] = [first, first | {"key": "built-in-2", "name": "Second"}]
    page.route("**/api/decks", lambda route: route.fulfill(json=listed))
    page.goto("/#/new/dixit")
    for name, keys in (("Both", ["built-in", "built-in-2"]), ("Second", ["built-in-2"])):
        page.locator(".deck b", has_text=name).click()
        page.reload()
        expect(page.locator(".deck:has(:checked) b")).to_contain_text([name])
        assert page.evaluate("history.state.choices.deck") == keys
