"""Ultimate Dibs, in Chromium."""

from playwright.sync_api import expect

from halfsaid.cards.dibs_cards import built_in_categories
from tests.web.player import (
    ask_about_every_call,
    begin,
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
    press(page, "Let’s play")
    ask_about_every_call(page)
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


def in_sight(page, selector):
    """Whether the last of these is whole in the window, with nothing over it."""
    return page.locator(selector).last.evaluate(
        """part => {
            const { left, right, top, bottom } = part.getBoundingClientRect();
            const at = (y) => document.elementFromPoint((left + right) / 2, y);
            return [top + 2, bottom - 2].every((y) => part.contains(at(y)));
        }"""
    )


def test_a_person_argues_votes_and_referees_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 664})
    start(page, "dibs", 2, "You", "I referee ties")
    expect(page.get_by_role("dialog")).to_contain_text("You play for the Suns")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Your thing")).to_be_focused()
    ask_about_every_call(page)
    assert in_sight(page, ".team .badge")
    page.keyboard.type("xqzzyv")
    page.reload()
    expect(page.get_by_label("Your thing")).to_have_value("xqzzyv")
    page.keyboard.press("Enter")
    expect(page.locator(".doubt")).to_contain_text("The bots don't know that")
    assert strike(page, "Enter") == "call"
    for key in ("ArrowDown", "ArrowDown", "Enter", "ArrowUp", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".space").nth(5)).to_have_attribute("aria-pressed", "true")
    page.keyboard.type("Trust me")
    page.reload()
    expect(page.get_by_label("Your reason")).to_have_value("Trust me")
    play(page, "Dibs!")
    phase(page)
    page.get_by_label("Add to your reason").fill("I have one at home")
    for asked, answer in (("defend", "Stand by it"), ("ballot", "It fits"), ("verdict", "It fits")):
        assert phase(page) == asked
        assert fits_the_window(page)
        assert in_sight(page, ".desk .primary") and in_sight(page, ".line")
        play(page, answer)
    assert phase(page) == "call"
    expect(page.locator(".tally")).to_contain_text("A tie")
    expect(page.locator(".insist")).to_contain_text("I have one at home")
    expect(page.locator(".last-vote")).to_contain_text("1 for, 1 against, upheld by the referee")
    expect(page.locator(".space.sun")).to_have_count(1)
    play(page, "End my turn")

    dibs_move(page, phase(page))
    while (now := phase(page)) != "penalty":
        dibs_move(page, now, challenging=True)
    expect(page.locator(".called")).to_have_count(0)
    tokens = page.locator(".space.moon").count()
    page.locator(".space:enabled").first.click()
    page.reload()
    play(page, "Take this token")
    phase(page)
    expect(page.locator(".space.moon")).to_have_count(tokens - 1)

    page.goto("/#/memory")
    expect(page.locator(".rulings")).to_contain_text("xqzzyv")
    press(page, "Forget my rulings")
    page.get_by_role("dialog").get_by_role("button", name="Forget").click()
    expect(page.locator(".rulings")).to_have_count(0)


def test_a_kept_spelling_wins_on_a_word_of_honour_and_the_bots_are_hurried(page, client):
    page.set_viewport_size({"width": 390, "height": 664})
    begin(page, client, game="dibs", players=7)
    press(page, "Let’s play")
    page.get_by_label("Your thing").fill("A very long and rather tedious name for one small Chiar")
    press(page, "Name it")
    expect(page.locator(".doubt")).to_contain_text("small chair")
    play(page, "Keep it")
    assert phase(page) == "call"
    page.locator(".space").first.click()
    assert in_sight(page, ".claim span")
    page.get_by_label("Your reason").fill("I made that up")
    for answer in ("Dibs!", "Stand by it"):
        play(page, answer)
        phase(page)
    expect(page.locator(".desk")).to_contain_text("I made that up")
    play(page, "It fits")
    assert phase(page) == "honour"
    assert fits_the_window(page)
    play(page, "It’s true, on my honour")
    assert phase(page) == "call"
    expect(page.locator(".space.sun")).to_have_count(1)
    play(page, "End my turn")
    page.get_by_label("Let plain calls pass").uncheck()
    press(page, "Hurry up")
    expect(page.locator(".space.moon").nth(1)).to_be_visible()
    page.goto("/#/memory")
    expect(page.locator(".rulings")).to_contain_text("small chiar")


def test_the_coach_stays_up_and_plain_calls_pass(page, client):
    begin(page, client, game="dibs", players=7)
    press(page, "Let’s play")
    dibs_move(page, "name")
    dibs_move(page, phase(page))
    assert phase(page) == "call"
    expect(page.locator(".odds:not(:empty)")).to_have_count(15)
    play(page, "End my turn")
    assert phase(page) == "answer"
    expect(page.locator(".odds:not(:empty)")).to_have_count(0)
    page.get_by_label("Let plain calls pass").check()
    expect(page.locator(".space.moon").first).to_be_visible()


def test_refereeing_is_offered_only_where_a_vote_can_tie(page):
    page.goto("/#/new/dibs")
    for players, offered in ((4, 1), (7, 0)):
        page.get_by_role("group", name="Players").get_by_text(str(players), exact=True).click()
        expect(page.get_by_text("I referee ties")).to_have_count(offered)


def test_every_category_is_shown_whole_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 664})
    start(page, "dibs", 2, "You")
    phase(page)
    cut = page.evaluate(
        """async (categories) => {
            const { board } = await import("/static/js/dibs/board.js");
            const cut = [];
            while (categories.length) {
                const spaces = categories.splice(0, 16).map(category => ({category, team: null}));
                const view = {board: spaces, line: [], history: []};
                const drawn = board({view, scene: {threats: []}}).firstChild;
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
        [category.name for category in built_in_categories("en") if category.dealt],
    )
    assert cut == []
