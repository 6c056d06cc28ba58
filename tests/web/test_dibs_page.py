"""Ultimate Dibs, in Chromium."""

from playwright.sync_api import expect

from halfsaid.cards.dibs_cards import built_in
from tests.web.player import (
    dibs_move,
    fits_the_window,
    phase,
    play,
    press,
    start,
    strike,
    to_the_end,
)


def test_a_game_is_played_to_a_win_and_replayed(page):
    threats = []
    start(page, "dibs", 2, "You", "Easy")
    met = to_the_end(page, dibs_move, lambda now: threats.append(page.locator(".threat").count()))
    assert {"name", "call", "answer", "lock"} <= set(met)
    assert any(threats)
    expect(page.locator(".winners")).to_contain_text("Three locked spaces in a line")
    expect(page.locator(".space.winning.locked")).to_have_count(3)
    expect(page.locator(".talk")).to_contain_text("Everyone knows <i>that</i>")

    press(page, "Replay")
    expect(page.locator(".line")).to_have_count(0)
    page.get_by_role("slider").press("ArrowRight")
    expect(page.locator(".talk")).to_contain_text("My thing:")
    page.reload()
    expect(page.get_by_role("slider")).to_have_value("1")
    expect(page.locator(".space .counter")).to_have_count(0)
    press(page, "Back to the result")
    assert phase(page) == "over"


def test_a_person_argues_votes_and_referees_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 844})
    start(page, "dibs", 2, "You", "I referee ties")
    phase(page)
    page.keyboard.type("xqzzyv")
    assert strike(page, "Enter") == "call"
    for key in ("ArrowDown", "ArrowDown", "Enter", "ArrowUp", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".space").nth(5)).to_have_attribute("aria-pressed", "true")
    strike(page, "Enter")
    for asked, answer in (("defend", "Stand by it"), ("ballot", "It fits"), ("verdict", "It fits")):
        assert phase(page) == asked
        assert fits_the_window(page)
        play(page, answer)
    assert phase(page) == "call"
    expect(page.locator(".tally")).to_contain_text("A tie")
    expect(page.locator(".space.sun")).to_have_count(1)
    play(page, "End my turn")

    dibs_move(page, phase(page))
    while (now := phase(page)) != "penalty":
        dibs_move(page, now, challenging=True)
    expect(page.locator(".called")).to_have_count(0)
    tokens = page.locator(".space.moon").count()
    dibs_move(page, now)
    phase(page)
    expect(page.locator(".space.moon")).to_have_count(tokens - 1)

    page.goto("/#/memory")
    expect(page.locator(".rulings")).to_contain_text("xqzzyv")
    press(page, "Forget my rulings")
    page.get_by_role("dialog").get_by_role("button", name="Forget").click()
    expect(page.locator(".rulings")).to_have_count(0)


def test_every_category_is_shown_whole_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 844})
    start(page, "dibs", 2, "You")
    phase(page)
    cut = page.evaluate(
        """async (categories) => {
            const { board } = await import("/static/js/dibs/board.js");
            const cut = [];
            while (categories.length) {
                const spaces = categories.splice(0, 16).map(category => ({category, team: null}));
                const drawn = board({view: {board: spaces, line: []}, lines: []}).firstChild;
                document.querySelector(".board").replaceWith(drawn);
                await new Promise(done => new ResizeObserver(done).observe(drawn));
                cut.push(...[...drawn.querySelectorAll(".category")].filter(label =>
                    getComputedStyle(label).overflowWrap !== "normal"
                    || label.scrollWidth > label.clientWidth
                    || label.scrollHeight > label.clientHeight + 2
                ).map(label => label.textContent));
            }
            return cut;
        }""",
        [category.name for category in built_in().categories if category.dealt],
    )
    assert cut == []
