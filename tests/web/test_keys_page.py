"""Picking cards by key and by a second click, in Chromium."""

from playwright.sync_api import expect

from tests.web.player import begin, dixit_move, phase
from tests.web.test_kept_work import marks


def test_two_digits_name_one_card_and_disturb_no_other_pick(page, client):
    begin(page, client, game="odyssey", players=12, first=1)
    dixit_move(page, "give")
    assert phase(page) == "vote"
    own = page.locator(".barred .number").inner_text()
    first, second = [number for number in ("12", "11", "10") if number != own][:2]
    page.keyboard.type(first)
    assert marks(page) == [[int(first), "Your vote"]]
    page.keyboard.type(second)
    assert marks(page) == [[int(second), "Your vote"], [int(first), "Your vote"]]


def test_escape_goes_from_the_clue_back_to_the_cards(page, client):
    begin(page, client, first=0)
    page.keyboard.press("2")
    expect(page.locator(".feedback")).to_contain_text("Esc goes back")
    page.keyboard.type("1984")
    page.keyboard.press("Escape")
    expect(page.locator(".card").nth(1)).to_be_focused()
    page.keyboard.press("3")
    assert marks(page) == [[3, "Your card"]]
    expect(page.get_by_label("Your clue")).to_have_value("1984")


def test_the_button_says_when_the_red_token_is_on_one_s_own_vote(page, client):
    begin(page, client, game="party", players=12, first=0)
    for _ in range(2):
        dixit_move(page, phase(page))
    assert phase(page) == "vote"
    page.keyboard.type("12")
    assert marks(page) == [[12, "Your vote"]]
    for words in ("Vote for 12, with the red token on it", "Now the red token"):
        page.locator(".card").last.click()
        expect(page.locator(".dock .primary")).to_have_text(words)
