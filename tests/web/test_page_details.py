"""Keys, clicks, layout and the Memory screen, in Chromium."""

import itertools
import re

from playwright.sync_api import expect

from halfsaid.engine import Match
from halfsaid.engine.game import plain
from halfsaid.hosting import saves
from halfsaid.hosting.database import transaction
from halfsaid.presenter.families import present
from halfsaid.presenter.names import Names
from tests.web.player import PHONE, begin, deafen, dixit_move, fits_the_window, phase, press

NOTICE = "Until their models arrive, the bots read your clues by spelling."
LOW_WINDOWS = ((844, 390), (1024, 600), (1024, 768), (1280, 720), (1366, 650))


def boxes(page, selector):
    return page.locator(selector).evaluate_all(
        "parts => parts.map(part => part.getBoundingClientRect().toJSON())"
    )


def overlap(a, b):
    across = min(a["right"], b["right"]) - max(a["left"], b["left"])
    return min(across, min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])) > 0.5


def test_keys_act_on_the_card_that_was_last_handled_in_any_browser_and_layout(page, client):
    begin(page, client, first=1)
    cards, place = page.locator(".card"), page.locator("dialog .stepper")

    def hit(key, code):
        page.locator(":focus").dispatch_event("keydown", {"key": key, "code": code})

    hit("é", "Digit2")
    expect(cards.nth(1)).to_have_attribute("aria-pressed", "true")
    # As in Safari, where pressing a button does not focus it.
    page.evaluate("addEventListener('mousedown', event => event.preventDefault())")
    cards.nth(3).click()
    hit("я", "KeyZ")
    expect(place).to_have_text("4 of 6")
    hit("я", "KeyZ")
    expect(place).to_have_count(0)

    page.locator(".lens").nth(4).dblclick()
    expect(place).to_have_text("5 of 6")
    page.keyboard.press("ArrowRight")
    page.get_by_role("button", name="Pick this card").dblclick()
    expect(cards.nth(5)).to_be_focused()
    expect(cards.nth(5)).to_have_attribute("aria-pressed", "true")
    expect(page.locator("dialog")).to_have_count(0)


def expect_in_sight(page, selector):
    for width, height in LOW_WINDOWS:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("scrollTo(0, 0)")
        assert max(box["bottom"] for box in boxes(page, selector)) <= height, (width, height)


def test_the_main_button_is_in_sight_when_setting_up_and_in_dibs(page, client):
    page.goto("/#/new/odyssey")
    page.get_by_role("group", name="Players").get_by_text("12", exact=True).click()
    expect_in_sight(page, ".go .primary")
    begin(page, client, game="dibs", players=12, first=0)
    expect_in_sight(page, ".desk .primary")


def test_twelve_players_fit_a_low_window_and_no_face_on_the_chart_is_hidden(page, client):
    begin(page, client, game="odyssey", players=12, first=1, rounds=1)

    def look(now):
        for width, height in LOW_WINDOWS:
            page.set_viewport_size({"width": width, "height": height})
            cards, controls = boxes(page, ".card"), boxes(page, ".dock .button")
            assert not any(overlap(*pair) for pair in itertools.product(cards, controls)), now
            badges, scores = boxes(page, ".gained"), boxes(page, ".score")
            assert not any(overlap(*pair) for pair in itertools.product(badges, scores)), now
        expect_in_sight(page, ".card, .dock .button")

    while (now := phase(page)) != "over":
        dixit_move(page, now, look)
    expect_in_sight(page, ".dock .button")
    faces = boxes(page, ".chart circle")
    assert len(faces) == 12
    assert not any(overlap(*pair) for pair in itertools.combinations(faces, 2))


def test_a_notice_fits_a_phone_and_goes_without_moving_the_cards(page, client):
    notice = {"notice": NOTICE}
    page.route(
        lambda url: "/api/games/" in url,
        lambda route: route.fulfill(json=route.fetch().json() | notice),
    )
    deafen(page)
    page.set_viewport_size(PHONE)
    begin(page, client, first=0)
    line = page.get_by_text(NOTICE)
    expect(line).to_be_in_viewport(ratio=1)
    before = boxes(page, ".card")
    page.get_by_label("Your clue").focus()
    notice["notice"] = None
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(line).to_be_hidden()
    expect(page.get_by_label("Your clue")).to_be_focused()
    assert boxes(page, ".card") == before


def test_a_task_s_progress_never_runs_backwards(page):
    page.goto("/#/statistics")
    shown = page.evaluate(
        """async (steps) => {
            const { loading } = await import("/static/js/overlays.js");
            return steps.map(([task, done, total]) => loading({task, done, total})[0][1].position);
        }""",
        [("a", 0, 0), ("a", 1, 2), ("a", 1, 8), ("b", 1, 4), ("a", 0, 0), ("a", 6, 8)],
    )
    assert shown == [-1, 0.5, 0.5, 0.25, 0.5, 0.75]


def test_saved_games_tell_a_draw_from_a_shared_win(page, client):
    for won, scores in ((1 / 3, "[9, 9, 9, 2]"), (1 / 4, "[9, 9, 9, 9]")):
        game = client.post("/api/games", json={}).json()["id"]
        with transaction() as database:
            ended = "json_set(summary, '$.won', ?, '$.scores', json(?))"
            database.execute(
                f"UPDATE games SET summary = {ended} WHERE id = ?", (won, scores, game)
            )
    page.goto("/#/saves")
    expect(page.locator(".save .badge")).to_have_text(["A draw", "A shared win"])


def test_the_memory_switch_shows_what_is_saved(page):
    page.goto("/#/memory")
    page.route("**/api/memory", lambda route: route.fulfill(status=507, json={"error": "Full."}))
    page.get_by_role("switch").click()
    expect(page.locator(".toast")).to_contain_text("Full.")
    expect(page.get_by_role("switch")).to_be_checked()
    assert "507" in page.errors.pop()


def test_memory_shows_and_forgets_the_deck_that_is_selected(page):
    names = ["Attic", "Barn", "Cellar with a very long name that no phone has room for"]
    decks = [{"key": name[0], "name": name} for name in names]
    clues = [{"clue": f"clue {n}", "card": "gone", "how": "told"} for n in range(9)]
    known = {"on": True, "total": 27, "impressions": clues, "pictures": {}, "rulings": []}
    slow, wiped = [], []

    def answer(route):
        key = route.request.url[-1]
        if route.request.method == "DELETE":
            wiped.append(key)
        if key == "B":
            slow.append(route)
        else:
            route.fulfill(json=known | {"impressions": [] if key in wiped else clues})

    page.route("**/api/decks", lambda route: route.fulfill(json={"decks": decks}))
    page.route("**/api/memory?*", answer)
    page.set_viewport_size(PHONE)
    page.goto("/#/memory")
    page.get_by_text("and 3 more").click()
    expect(page.get_by_text("clue 0")).to_be_visible()

    page.get_by_role("radio").first.focus()
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    heading = page.locator(".heading h2")
    expect(heading).to_have_text(f"9 memories of {names[2]}")
    with page.expect_response("**deck=B"):
        slow.pop().fulfill(json=known)
    assert fits_the_window(page)
    press(page, f"Forget this deck: {names[2]}")
    page.get_by_role("dialog").get_by_role("button", name="Forget").click()
    expect(heading).to_have_text(f"0 memories of {names[2]}")
    expect(heading).to_be_focused()
    assert wiped == ["C"]


def test_help_follows_the_rules_that_are_chosen(page):
    page.goto("/#/new/odyssey")
    guide = page.locator(".guide")
    expect(guide).to_contain_text("reaches 30")
    page.get_by_text("At a score").click()
    page.get_by_role("spinbutton").fill("10")
    page.get_by_text("Lone finder").click()
    expect(guide).to_contain_text(re.compile("get 4.*reaches 10"))
    press(page, "Start the game")
    press(page, "How to play")
    expect(page.get_by_role("dialog")).to_contain_text(re.compile("get 4.*reaches 10"))


def test_the_page_takes_its_seat_from_the_reply(page, client):
    def seen_from(seat, **rules):
        game = client.post("/api/games", json={"rules": rules | {"first": 2}}).json()["id"]
        view = Match.replay(saves.read(game)).view(2)
        view = view.public() if seat is None else view
        names = ["Ann", "Bo", "Cy", "Di"]
        reply = client.get(f"/api/games/{game}").json() | {"bots_due": False, "guide": None}
        reply["characters"] = [{"name": name, "animal": "fox"} for name in names]
        reply |= plain({"view": view, "scene": present(view, Names(tuple(names), seat))})
        page.route(f"**/api/games/{game}", lambda route: route.fulfill(json=reply))
        page.goto(f"/#/game/{game}")

    deafen(page)
    heading = page.locator("main h1")
    seen_from(2)
    expect(heading).to_have_text("You are the storyteller")
    expect(page.locator(".seat .name")).to_contain_text(["Ann", "Bo", "You", "Di"])
    seen_from(None)
    expect(heading).to_have_text("Cy is thinking of a clue")
    seen_from(None, game="dibs")
    expect(heading).to_have_text("Cy is thinking of a thing")
    expect(page.get_by_text("Your team")).to_have_count(0)
