"""Nothing that the person has begun is lost to a reload, a slip or a bad connection."""

import pytest
from playwright.sync_api import expect

from tests.web.player import begin, deafen, dixit_move, done, phase, play, press, read_on, strike


def marks(page):
    """The number of each card that bears a mark of the person's making, with its words."""
    return page.locator(".card").evaluate_all(
        """cards => cards.flatMap((card, at) =>
            [...card.querySelectorAll(".mark:not(.own)")].map(mark => [at + 1, mark.textContent])
        )"""
    )


def test_a_clue_a_mime_and_a_card_outlast_a_reload_but_not_their_turn(page, client):
    begin(page, client, first=0, mime_and_song=True)
    clue = page.get_by_label("Your clue")
    page.locator(".card").nth(2).click()
    card = page.locator(".card").nth(2).get_attribute("data-card")
    clue.fill("half a thought")
    press(page, "Mime")
    press(page, "👻")
    page.reload()
    expect(clue).to_have_value("👻")
    assert marks(page) == [[3, "Your card"]]
    press(page, "Song")
    expect(clue).to_have_value("half a thought")
    play(page, "Give the clue")
    assert phase(page) == "reveal"
    expect(page.locator(".clue")).to_have_text("You sing half a thought")
    expect(page.locator(".told .card")).to_have_attribute("data-card", card)
    play(page, "Next round")
    assert (phase(page), marks(page)) == ("give", [])


def test_two_decoys_are_kept_and_only_a_click_drops_one(page, client):
    begin(page, client, players=3, first=1)
    for key in ("2", "Enter", "z"):
        page.keyboard.press(key)
    press(page, "Pick this card")
    assert marks(page) == [[2, "Your pick"]]
    expect(page.locator(".dock .primary")).to_have_text("Pick one more card")
    page.locator(".card").nth(4).click()
    page.reload()
    expect(page.get_by_role("button", name="Give these two cards")).to_be_enabled()
    assert marks(page) == [[2, "Your pick"], [5, "Your pick"]]
    page.locator(".card").nth(1).click()
    assert marks(page) == [[5, "Your pick"]]


def test_the_red_token_is_kept_and_is_not_placed_by_a_second_enter(page, client):
    begin(page, client, game="party", players=6, first=0)
    for _ in range(2):
        dixit_move(page, phase(page))
    assert phase(page) == "vote"
    for key in ("ArrowRight", "Enter", "Enter"):
        page.keyboard.press(key)
    assert marks(page) == [[1, "Your vote"]]
    page.reload()
    expect(page.locator(".dock .primary")).to_have_text("Now the red token")
    page.keyboard.press("4")
    page.reload()
    expect(page.locator(".dock .primary")).to_have_text("Vote for 1")
    assert marks(page) == [[1, "Your vote"], [4, "Red token"]]
    play(page, "Vote for 1")
    phase(page)
    expect(page.locator(".spoilt .number")).to_have_text("4")
    page.goto("/#/statistics")
    expect(page.locator(".skill")).to_contain_text("of 1 votes scored with a crowd")


def test_a_reveal_stays_until_it_is_read_and_a_replay_keeps_its_place(page, client):
    begin(page, client, first=1, rounds=3)
    dixit_move(page, phase(page))
    phase(page)
    page.keyboard.press(page.locator(".card[aria-pressed] .number").first.inner_text())
    # What a second Enter does, the moment that the reveal is up.
    page.evaluate(
        """() => new MutationObserver((_, watcher) => {
            watcher.disconnect();
            document.activeElement.click();
        }).observe(document.querySelector("#screen"), {childList: true})"""
    )
    assert strike(page, "Enter") == "reveal"
    other = page.context.new_page()
    other.goto(page.url)
    assert phase(other) == "reveal"
    assert read_on(page) == "give"
    other.reload()
    assert phase(other) == "give"
    other.close()

    for _ in range(3):
        dixit_move(page, phase(page))
    phase(page)
    press(page, "Earlier rounds")
    page.keyboard.press("Enter")
    expect(page.locator(".stepper")).to_have_text("Round 1 of 2")
    assert strike(page, "Enter") == "give"

    while (now := phase(page)) != "over":
        dixit_move(page, now)
    press(page, "Replay")
    page.keyboard.press("Enter")
    page.reload()
    expect(page.locator(".stepper")).to_have_text("Round 2 of 3")
    page.keyboard.press("Enter")
    expect(page.locator(".stepper")).to_have_text("Round 3 of 3")
    assert strike(page, "Enter") == "over"
    page.reload()
    assert phase(page) == "over"


def test_a_move_on_its_way_cannot_be_changed_and_a_failed_one_can(page, client):
    begin(page, client, first=0)
    held = []
    page.route("**/move", lambda route: held.append(route))
    page.keyboard.press("2")
    page.keyboard.type("dawn")
    with page.expect_request("**/move"):
        page.keyboard.press("Enter")
    page.keyboard.type("ing")
    page.locator(".card").nth(3).click()
    assert marks(page) == [[2, "Your card"]]
    expect(page.get_by_label("Your clue")).to_have_value("dawn")
    held.pop().abort()
    expect(page.locator(".toast")).to_contain_text("did not arrive")
    assert "ERR_FAILED" in page.errors.pop()
    page.keyboard.type("ing")
    expect(page.get_by_label("Your clue")).to_have_value("dawning")


@pytest.mark.parametrize(
    "lose",
    [
        lambda route: route.abort(),
        lambda route: route.fulfill(body='{"id": "'),
        lambda route: route.fulfill(response=route.fetch()),
    ],
    ids=["dropped", "cut short", "sent again"],
)
def test_a_saved_move_whose_reply_is_lost_counts_as_played(page, client, lose):
    begin(page, client, first=1)
    page.route("**/move", lambda route: (route.fetch(), lose(route)))
    dixit_move(page, "give")
    assert phase(page) == "vote"
    assert page.locator(".toast").count() == 0
    page.errors[:] = [error for error in page.errors if "Failed to load" not in error]


def test_a_second_try_is_told_that_the_first_was_saved(page, client):
    game = begin(page, client, first=1)
    deafen(page)
    page.reload()
    assert phase(page) == "give"
    page.route("**/move", lambda route: (route.fetch(), route.abort()), times=1)
    page.route(f"**{game}", lambda route: route.abort(), times=1)
    first = page.locator(".card").first.get_attribute("data-card")
    page.keyboard.press("1")
    page.keyboard.press("Enter")
    expect(page.locator(".toast")).to_contain_text("may have been saved")
    page.keyboard.press("2")
    done(page)
    page.keyboard.press("Enter")
    assert phase(page) == "vote"
    expect(page.locator(".toast")).to_contain_text("first try had been saved")
    expect(page.locator(".barred .card")).to_have_attribute("data-card", first)
    page.errors[:] = [error for error in page.errors if "Failed to load" not in error]
