"""Choices, uploads and slow starts that outlast the set-up screen, in Chromium."""

from playwright.sync_api import expect

from halfsaid.cards.deck_locations import uploads_folder
from halfsaid.hosting.rulings import load_rulings, remember_ruling
from tests.web.player import dixit_move, phase, press, to_the_end, until
from tests.web.test_decks_page import choose, landscape
from tests.web.test_uploads import upload, zipped


def pictures(count, first=0):
    return {f"{at}.png": landscape(at) for at in range(first, first + count)}


def hold(page, pattern):
    """The next request of that kind waits in the list that is returned."""
    held = []
    page.route(pattern, lambda route: held.append(route), times=1)
    return held


def test_a_slow_start_that_was_left_takes_no_one_out_of_another_game(page, client):
    other = client.post("/api/games", json={"rules": {"first": 0}}).json()["id"]
    page.goto("/#/new/odyssey")
    held = hold(page, "**/api/games")
    press(page, "Start the game")
    expect(page.locator(".patience")).to_be_visible()
    page.goto(f"/#/game/{other}")
    phase(page)
    expect(page.locator(".patience")).to_have_count(0)
    with page.expect_response(lambda reply: reply.request.method == "DELETE"):
        held.pop().continue_()
    assert page.url.endswith(other)
    assert [game["id"] for game in client.get("/api/games").json()["games"]] == [other]


def test_decks_queue_up_and_the_last_is_chosen_though_it_ends_on_another_screen(page):
    page.goto("/#/new/dixit")
    held = hold(page, "**/api/uploads")
    choose(page, pictures(2))
    choose(page, {"Rome.zip": zipped(pictures(3, first=10)), "cover.png": landscape(99)})
    expect(page.locator(".upload")).to_contain_text("1 more deck will follow")
    page.get_by_role("link", name="Statistics").click()
    with page.expect_response(lambda reply: reply.ok and '"name": "Rome"' in reply.text()):
        held.pop().continue_()
    page.go_back()
    expect(page.get_by_role("radio", name="Rome 3 cards")).to_be_checked()
    expect(page.get_by_role("radio", name="My pictures 2 cards")).to_be_attached()
    expect(page.locator(".upload")).to_contain_text("Left out of Rome: cover.png")


def test_a_reload_during_an_upload_asks_first_and_leaves_nothing(page):
    page.goto("/#/new/dixit")
    page.get_by_role("heading", name="Set up a game").click()
    held = hold(page, "**/api/uploads/*?name=1.png")
    choose(page, pictures(2))
    until(page, lambda: held)
    assert list(uploads_folder().iterdir())
    asked = []
    page.once("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    page.reload()
    assert asked == ["beforeunload"]
    until(page, lambda: not list(uploads_folder().iterdir()))


def test_choices_outlast_a_look_at_another_game_and_come_back_for_a_new_one(page, client, server):
    cards = server.library.deck("built-in").cards[:25]
    rows = "".join(f'{at}.png,"{card.notes.description}"\n' for at, card in enumerate(cards))
    files = pictures(25) | {"cards.csv": f"Image,Caption\n{rows}".encode()}
    upload(client, files.items(), name="Rome").raise_for_status()

    def expect_the_choices():
        expect(page.get_by_role("radio", name="Rome")).to_be_checked()
        expect(page.get_by_role("radio", name="Easy")).to_be_checked()
        expect(page.get_by_role("spinbutton")).to_have_value("1")

    page.goto("/#/new/dixit")
    for choice in ("Rome", "Easy", "After so many rounds"):
        page.locator(".options").get_by_text(choice, exact=True).click()
    page.get_by_role("spinbutton").fill("1")
    page.get_by_role("radiogroup").get_by_text("Party", exact=True).click()
    expect(page.locator(".go")).to_contain_text("Party for 6 needs 30 cards, and this deck has 25.")
    page.get_by_role("link", name="Halfsaid: home").click()
    page.get_by_role("navigation", name="Games").get_by_text("Dixit", exact=True).click()
    expect_the_choices()
    expect(page.locator(".shortfall")).to_be_hidden()

    press(page, "Start the game")
    to_the_end(page, dixit_move)
    page.reload()
    page.get_by_role("link", name="New game").click()
    expect_the_choices()
    page.get_by_role("link", name="Memory").click()
    expect(page.get_by_role("radio", name="Rome")).to_be_checked()


def test_one_ruling_is_forgotten_alone(page):
    remember_ruling("cat & dog", "is shiny", True)
    remember_ruling("cat & dog", "is wet", False)
    page.goto("/#/memory")
    press(page, "Forget “cat & dog is shiny”")
    page.get_by_role("dialog").get_by_role("button", name="Forget").click()
    expect(page.get_by_role("heading", name="Your rulings")).to_be_focused()
    assert load_rulings() == {("cat & dog", "is wet", "en"): False}
