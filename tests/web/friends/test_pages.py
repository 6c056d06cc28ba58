"""Three browsers at one table. HALFSAID_SCREENSHOTS names a folder for pictures of each screen."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.friends.evening import NETWORK, THINGS, is_listening, until
from tests.web.player import (
    ASKED,
    PHONE,
    ask_about_every_call,
    dibs_move,
    dixit_move,
    fits_the_window,
    phase,
    play,
    press,
)

LAPTOP = {"width": 1280, "height": 800}
TV = {"width": 1920, "height": 1080}
ODD_NAME = "<b>Bo</b> & “co” Wolfeschlegelsteinhausenbergerdorff"
# Chromium logs each request that fails, and some are meant to.
UNREACHED = re.compile("Failed to load resource|ERR_")
# Any move of a game with pictures. A real click costs several frames, in each of three browsers.
HASTY_MOVE = """stage => {
    stage.dataset.done = "";
    const clue = stage.querySelector("input");
    if (clue) clue.value = "a quiet night";
    const onward = stage.querySelector(".dock :is(.primary, .answer)");
    for (const card of stage.querySelectorAll(".card[aria-pressed]")) {
        card.click();
        if (!onward.disabled) break;
    }
    onward.dispatchEvent(new MouseEvent("click", { detail: 1, bubbles: true }));
}"""
# Counts the notes that the page plays and its vibrations, which no headless browser makes.
SPY = """
    const signals = (window.signals = { notes: 0, vibrations: 0 });
    navigator.vibrate = () => (signals.vibrations += 1);
    const { start } = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function (when) {
        signals.notes += 1;
        start.call(this, when);
    };
"""
# From now on the page gives up on a request only when the test calls one of the `watchdogs`.
HOLD_WATCHDOGS = """() => {
    const { setInterval: repeat } = window;
    window.watchdogs = [];
    window.setInterval = (act, gap) => (gap > 1000 ? void watchdogs.push(act) : repeat(act, gap));
}"""


@pytest.fixture(scope="module")
def windows(browser):
    """Shared, since opening a window costs more than loading the page. The first is the host's."""
    pages, errors = [], []
    # The layout is the same, with a sixteenth of the pixels to paint.
    scale = 1 if os.environ.get("HALFSAID_SCREENSHOTS") else 0.25
    for size in (LAPTOP, PHONE, LAPTOP, TV):
        context = browser.new_context(
            viewport=size, device_scale_factor=scale, reduced_motion="reduce"
        )
        context.set_default_timeout(60_000)
        context.add_init_script(SPY)
        context.on("console", lambda line: line.type == "error" and errors.append(line.text))
        context.on("weberror", lambda error: errors.append(str(error.error)))
        pages.append(context.new_page())
    return pages, errors


@pytest.fixture
def pages(windows, evening):
    pages, errors = windows
    errors.clear()
    yield pages
    for page in pages:
        page.goto("about:blank")
        page.context.clear_cookies()
    assert [error for error in errors if not UNREACHED.search(error)] == []


@pytest.fixture
def look(request):
    seen = set()

    def look(page, name):
        width = page.viewport_size["width"]
        if (name, width) in seen:
            return
        seen.add((name, width))
        assert fits_the_window(page), name
        if folder := os.environ.get("HALFSAID_SCREENSHOTS"):
            until(lambda: page.evaluate("[...document.images].every((image) => image.complete)"))
            page.screenshot(path=Path(folder, f"{request.node.name[5:]}-{name}-{width}.png"))

    return look


def sit_down(page, link, name, face, look=lambda page, name: None):
    page.goto(link)
    page.get_by_label("Your name", exact=True).fill(name)
    page.locator(f".face-choice label:has([aria-label={face}])").click()
    look(page, "joining")
    press(page, "Sit down")
    page.locator(".joining").wait_for(state="detached")


def gather(evening, pages, order=(), **rules):
    """A host, a guest on a phone and a guest on a laptop, in a game that has begun."""
    host = evening.invite(2, order, **rules)
    host.post("settings", quick_bots=True, allows_coach=True).raise_for_status()
    pages[0].goto(f"{evening.url}/#/game/{host.game}")
    sit_down(pages[1], host.made["link"], "Ana", "Owl")
    sit_down(pages[2], host.made["link"], ODD_NAME, "Lion")
    until(lambda: connected(host) == [0, 1, 2])
    return host


def connected(host):
    seats = host.look()["friends"]["seats"]
    return [seat for seat, each in enumerate(seats) if each["is_connected"]]


def see_both_guests(page):
    """Until then the list of seats is still being redrawn, which would lose a click."""
    expect(page.locator(".seat-list .here")).to_have_count(2)


def asked(page):
    return page.evaluate(f"document.querySelector('{ASKED}')?.dataset.phase")


def pictures_move():
    """By real clicks when a size of window first meets a phase, and in haste after that."""
    met = set()

    def move(page, now, look):
        if (kind := (now, page.viewport_size["width"])) in met:
            return page.evaluate(f"({HASTY_MOVE})(document.querySelector('{ASKED}'))")
        met.add(kind)
        return dixit_move(page, now, look)

    return move


def to_the_end(pages, move, look, halfway=lambda moves: None):
    """Whoever is asked something answers. Returns the phases that each met."""
    met = {page: [] for page in pages}
    playing = list(pages)
    while playing:
        page, now = until(lambda: next(((p, n) for p in playing if (n := asked(p))), None))
        playing.remove(page)
        if now == "over":
            look(page, now)
            continue
        playing.append(page)
        met[page].append(now)
        move(page, now, lambda name, page=page: look(page, name))
        until(lambda page=page: page.evaluate("!document.querySelector('[aria-busy=true]')"))
        halfway(sum(map(len, met.values())))
    return list(met.values())


def results(pages):
    return [page.locator(".standings .points").all_inner_texts() for page in pages]


def test_an_evening_from_the_invitation_to_the_second_game(evening, pages, look):
    host, phone, laptop, screen = pages
    host.goto(f"{evening.url}/#/new/dixit")
    host.get_by_text("After so many rounds").click()
    host.get_by_role("spinbutton").fill("2")
    host.get_by_role("group", name="Who tells first").get_by_text("Ember").click()
    look(host, "set-up")
    assert not is_listening(NETWORK, evening.port)
    press(host, "Invite friends")
    link = host.locator(".link").inner_text()
    until(lambda: host.locator(".qr").evaluate("code => code.naturalWidth"))
    press(host, "Change your name or face")
    host.get_by_role("textbox", name="Your name").fill("Mo")
    look(host, "renaming")
    press(host, "That’s me")
    expect(host.locator(".seat-list .host")).to_contain_text("Mo")
    look(host, "invitation")

    phone.goto(link.partition("#")[0])
    expect(phone.get_by_text("This table is by invitation")).to_be_visible()
    look(phone, "uninvited")
    sit_down(phone, link, "Ana", "Owl", look)
    sit_down(laptop, link, ODD_NAME, "Lion")
    see_both_guests(host)

    # The TV has no camera, so it is given the short code, and the host confirms its number.
    press(host, "For a TV")
    address, code = host.locator(".how b").all_inner_texts()
    look(host, "tv-code")
    screen.goto(f"http://{address}")
    screen.get_by_label("The table’s code").fill(code.lower())
    look(screen, "tv-code")
    press(screen, "Show the table")
    expect(host.locator("dialog output")).to_have_text(screen.locator("output").inner_text())
    look(screen, "tv-number")
    look(host, "tv-number")
    press(host, "Let it in")
    expect(screen.locator(".qr svg")).to_be_visible()
    for page, name in zip(pages, ("lobby", "lobby", "guest-lobby", "screen-lobby"), strict=True):
        expect(page.locator(".seat-list bdi")).to_have_text(["Mo", "Ana", ODD_NAME, "Open seat"])
        look(page, name)
    press(host, "Start with 1 bot")

    assert phase(phone) == "tell"
    assert phone.evaluate("signals") == {"notes": 2, "vibrations": 1}
    expect(laptop.locator(".strip")).to_have_text("Waiting for Ana")
    assert laptop.evaluate("signals") == {"notes": 0, "vibrations": 0}
    press(laptop, "Mute")
    expect(phone.get_by_role("button", name=re.compile("^Coach|Speak or sing"))).to_have_count(0)
    expect(screen.locator(".tv-stage h1")).to_have_text("Ana is thinking of a clue")
    expect(screen.locator("img.picture")).to_have_count(0)
    look(laptop, "waiting")
    look(screen, "screen-telling")
    dixit_move(phone, "tell", lambda name: look(phone, name))

    # One person's move takes neither the pick nor the keyboard from another.
    assert (phase(host), phase(laptop)) == ("give", "give")
    assert laptop.evaluate("signals") == {"notes": 0, "vibrations": 1}
    laptop.locator(".card").nth(2).click()
    dixit_move(host, "give")
    expect(laptop.locator(".strip")).to_have_text("Waiting for you")
    expect(laptop.locator(".card[aria-pressed=true]")).to_be_focused()
    play(laptop, "Give this card")
    expect(screen.locator(".card")).to_have_count(4)
    expect(phone.locator(".card")).to_have_count(4)
    look(screen, "screen-voting")
    look(phone, "waiting")
    for page in (host, laptop):
        dixit_move(page, phase(page))

    # Each reads the reveal at their own pace.
    assert [phase(page) for page in pages[:3]] == ["reveal"] * 3
    expect(screen.locator(".told .owner")).to_contain_text("Ana")
    look(screen, "screen-reveal")
    dixit_move(laptop, "reveal")
    dixit_move(laptop, phase(laptop))
    expect(phone.locator(".strip")).to_have_text("Waiting for you and Mo")
    assert phase(phone) == "reveal"
    expect(phone.locator(".clue bdi")).to_have_text("a quiet <b>night</b>")

    to_the_end(pages[:3], pictures_move(), look)
    assert results(pages[:3]) == results([host]) * 3
    expect(phone.get_by_role("link", name="Export")).to_have_count(0)
    with host.expect_download() as download:
        host.get_by_role("link", name="Export the rounds").click()
    assert len(download.value.path().read_text("utf-8").splitlines()) == 3

    for page in pages[:3]:
        expect(page.locator(".evening")).to_contain_text("after 1 game")

    # Another game, with other teams. No guest has to touch anything.
    host.get_by_role("link", name="Another game").click()
    host.locator(".tile", has_text="Team").click()
    look(host, "next-game")
    press(host, "Arrange the seats")
    see_both_guests(host)
    press(host, f"Move {ODD_NAME}")
    look(host, "arranging")
    host.locator("[data-seat='4']").get_by_role("button").click()
    expect(phone.locator("[data-seat='4'] bdi")).to_have_text(ODD_NAME)
    press(phone, "Change your name or face")
    phone.get_by_role("textbox", name="Your name").fill("Anabel")
    look(phone, "renaming")
    press(phone, "That’s me")
    for page in pages:
        pair = page.locator(".seat-list section").nth(1).locator("bdi")
        expect(pair).to_have_text(["Anabel", ODD_NAME])
        expect(page.locator(".evening")).to_contain_text("Anabel")
        look(page, "between-games")
    press(host, "Start the game")
    _, *pair = to_the_end(pages[:3], pictures_move(), look)
    # Both confer in other teams' four rounds, and whoever sits sooner after the teller decides.
    assert [(each.count("confer"), each.count("choose")) for each in pair] == [(4, 2)] * 2
    expect(phone.locator(".evening")).to_contain_text("after 2 games")
    screen.reload()
    expect(screen.locator(".evening")).to_contain_text("after 2 games")
    look(screen, "screen-over")

    press(host, "Rematch")
    for page in pages:
        expect(page.locator(".where, .tv-where")).to_contain_text("Round 1")
    until(lambda: 1 in connected(evening.person(evening.url, host.url.rpartition("/")[2])))
    host.goto(f"{evening.url}/#/")
    expect(host.locator(".open-table")).to_have_count(1)
    look(host, "home")
    press(host, "Close it")
    expect(phone.locator(".strip")).to_have_text("The host has closed the table.")
    until(lambda: not is_listening(NETWORK, evening.port))


def test_odyssey_through_a_dropped_connection(evening, pages, look, let_pass):
    host, phone, *_ = pages
    phone.route("**/api/picture?*", lambda route: route.abort())
    table = gather(evening, pages, game="odyssey", players=12, rounds=2, first=3)
    assert phase(phone) == "give"
    phone.locator(".card").nth(1).click()
    phone.context.set_offline(True)
    expect(phone.locator(".strip")).to_contain_text("Out of touch")
    phone.unroute_all()
    look(phone, "lost")
    dixit_move(host, phase(host))
    expect(host.locator(".strip")).to_contain_text("Ana is away")
    look(host, "away")
    phone.context.set_offline(False)
    expect(phone.locator(".strip")).to_have_text(f"Waiting for you and {ODD_NAME}")
    until(lambda: phone.evaluate("[...document.images].every((image) => image.naturalWidth)"))
    with phone.expect_response("**/events"):
        phone.reload()
    expect(phone.locator(".card").nth(1)).to_have_attribute("aria-pressed", "true")

    address = phone.url
    phone.goto("about:blank")
    until(lambda: connected(table) == [0, 2])
    press(host, "Let a bot play")
    expect(host.locator(".seat.stand-in")).to_contain_text("Ana")
    phone.goto(address)
    expect(phone.locator(".strip")).to_contain_text("A bot is playing for you")
    press(host, "Your table")
    host.get_by_text("5 min").click()
    expect(phone.get_by_role("timer")).to_be_visible()
    look(host, "controls")
    look(phone, "stood-in")
    host.keyboard.press("Escape")
    table.settled()
    press(phone, "Take my seat back")
    expect(phone.locator(".strip")).to_contain_text(f"Waiting for {ODD_NAME}")
    move = pictures_move()
    for page in (pages[2], host, pages[2]):
        move(page, phase(page), lambda name, page=page: look(page, name))
    expect(phone.locator(".strip")).to_contain_text(re.compile(r"Waiting for you\d"))
    phone.evaluate("scrollTo(0, 2000)")
    expect(phone.get_by_role("timer")).to_be_in_viewport(ratio=1)
    look(phone, "clock")

    press(host, "Pause")
    expect(phone.locator(".strip")).to_contain_text("The host has paused the game.")
    look(host, "paused")
    look(phone, "paused")
    host.get_by_role("button", name="Resume", exact=True).click()

    # The timer plays the card that she had picked.
    card = phone.locator(".card[aria-pressed]").last
    picked = card.get_attribute("data-card")
    with phone.expect_response("**/draft"):
        card.click()
    let_pass(table, 300)
    expect(phone.locator(".toast")).to_contain_text("what you had picked")
    table.post("settings", timer=None).raise_for_status()
    assert table.look()["view"]["history"][0]["votes"][1] == [picked]
    look(phone, "hurried")

    met = to_the_end(pages[:3], move, look)
    assert met[1][0] == "reveal"
    assert results(pages[:3]) == results([host]) * 3


def test_the_clock_warns_and_then_what_was_typed_is_played(evening, pages, look, let_pass):
    phone = pages[1]
    table = evening.invite(1, game="dixit", first=1)
    sit_down(phone, table.made["link"], "Ana", "Owl")
    table.post("settings", timer=300).raise_for_status()
    with phone.expect_response(
        lambda reply: (
            "half a thought" in (reply.request.post_data or "") and reply.url.endswith("/draft")
        )
    ):
        phone.get_by_label("Your clue").fill("half a thought")
    dial = phone.get_by_role("timer")
    expect(dial).to_have_text(re.compile(r"[45]:\d\d"))
    expect(dial).not_to_have_class(re.compile("hurry"))
    vibrations = phone.evaluate("signals.vibrations")

    # As for a phone that was locked, the clock never shows the eleventh second.
    let_pass(table, 293)
    expect(dial).to_have_class(re.compile("hurry"))
    expect(dial).to_be_in_viewport(ratio=1)
    assert phone.evaluate("signals.vibrations") == vibrations + 1
    look(phone, "warning")

    let_pass(table, 7)
    expect(phone.locator(".toast")).to_contain_text("what you had picked or typed")
    now = table.look()
    assert (now["view"]["clue"], now["scene"]["speaker"]) == ("half a thought", "Ana says")


def test_the_timer_names_a_thing_that_was_typed_before_a_reload(evening, server, pages, let_pass):
    phone = pages[1]
    evening.server._setup, evening.server._kits = server._setup, server._kits
    table = evening.invite(1, game="dibs", players=2, first=1)
    sit_down(phone, table.made["link"], "Ana", "Owl")
    press(phone, "Let’s play")
    phone.locator("dialog").wait_for(state="detached")
    phone.get_by_label("Your thing").fill("teapot")
    phone.reload()
    with phone.expect_response("**/draft"):
        table.post("settings", timer=60).raise_for_status()
    let_pass(table, 60)
    assert until(lambda: table.look()["view"]["thing"]) == "teapot"


def test_party_through_a_restart(evening, pages, look):
    table = gather(evening, pages, game="party", players=6, first=1)

    def restart(moves):
        if moves == 3:
            evening.kill()
            expect(pages[1].locator(".strip")).to_contain_text("Out of touch")
            evening.start(evening.port)
            until(lambda: connected(table) == [0, 1, 2])

    met = to_the_end(pages[:3], pictures_move(), look, restart)
    assert [(each.count("tell"), each.count("vote")) for each in met] == [(1, 6)] * 3
    assert results(pages[:3]) == results(pages[:1]) * 3


def test_a_move_whose_request_hangs_holds_no_one(evening, pages):
    _, phone, laptop, _ = pages
    table = gather(evening, pages, game="dixit", players=4, first=3)
    assert (phase(phone), phase(laptop)) == ("give", "give")
    # One never arrives, and nor does the question what became of it. The other loses its reply.
    phone.route(re.compile(r"/games/\w+(/move)?$"), lambda route: None)
    laptop.route("**/move", lambda route: route.fetch())
    for page in (phone, laptop):
        page.evaluate(HOLD_WATCHDOGS)
        dixit_move(page, "give")
    expect(laptop.locator("main")).to_have_attribute("aria-busy", "false")
    # Any later news of the game would settle her doubt.
    table.settled()
    expect(phone.locator(".strip")).to_have_text("Waiting for you and Host")
    for _ in range(2):
        until(lambda: phone.evaluate("watchdogs.length"))
        phone.evaluate("watchdogs.pop()()")
    expect(phone.locator(".toast")).to_contain_text("may have been saved")
    expect(phone.locator("main")).to_have_attribute("aria-busy", "false")

    dixit_move(pages[0], "give")
    expect(phone.locator(".toast")).to_have_text("Your move did not arrive. Try it again.")
    for page in (phone, laptop):
        page.unroute_all(behavior="ignoreErrors")
    press(phone, "Give this card")
    expect(phone.locator("[data-phase=vote]")).to_be_visible()
    assert phone.locator(".toast").count() == laptop.locator(".toast").count() == 0


def test_people_come_and_go_and_are_told_the_truth(evening, pages, look):
    host, phone, laptop, screen = pages
    table = evening.invite(1, game="dixit", players=4, first=2)
    host.goto(f"{evening.url}/#/game/{table.game}")
    screen.goto(table.made["screen_link"])
    # A seat at another table is no seat at this one.
    sit_down(laptop, evening.invite(2, game="dixit").made["link"], "Bo", "Lion")
    sit_down(laptop, table.made["link"], "Bo", "Lion")
    assert phase(laptop) == "give"
    sit_down(phone, table.made["link"], "Ana", "Pig", look)
    for page in (host, laptop):
        expect(page.locator(".seat .name").nth(2)).to_contain_text("Ana")
    expect(phone.get_by_text(re.compile(r"^\d+ cards left"))).to_be_in_viewport()

    press(laptop, "Your table")
    look(laptop, "own-seat")
    press(laptop, "Leave the table")
    laptop.locator("dialog .danger").click()
    expect(laptop.get_by_text("You have left the table")).to_be_visible()
    expect(host.locator(".strip")).to_contain_text("A free seat waits")
    expect(screen.locator(".qr svg")).to_be_visible()
    expect(phone.locator(".strip")).to_contain_text("A free seat waits")
    look(host, "free-seat")
    look(screen, "free-seat")
    laptop.goto(table.made["link"])
    expect(laptop.get_by_label("Your name")).to_have_value("Bo")
    press(laptop, "Sit down")
    assert phase(laptop) == "give"

    for page in (host, phone):
        expect(page.locator(".seat .name").nth(1)).to_contain_text("Bo")
    press(phone, "Your table")
    look(phone, "own-seat")
    press(host, "Your table")
    see_both_guests(host)
    press(host, "Remove Ana")
    host.locator("dialog .danger").click()
    removed = phone.get_by_text("The host has removed you")
    expect(removed).to_be_visible()
    look(phone, "removed")
    phone.goto("about:blank")
    phone.goto(table.made["link"])
    expect(removed).to_be_visible()

    table.call("DELETE", "").raise_for_status()
    for page in (laptop, screen):
        expect(page.get_by_text("The host has deleted this game")).to_be_visible()


def test_dibs_with_a_challenge_between_guests(evening, server, pages, look):
    host, ana, _, screen = pages
    # Its referee needs the models that the solo tests have loaded.
    evening.server._setup, evening.server._kits = server._setup, server._kits
    screen.goto(gather(evening, pages, game="dibs", players=4, first=1).made["screen_link"])
    for page in pages[:3]:
        ask_about_every_call(page)
        press(page, "Let’s play")
    things = iter(THINGS)

    def move(page, now, look):
        """Ana takes a line, for her or her bot to lock. Bo makes one call, which she challenges."""
        if now == "name" and page is host:
            return play(page, "Pass")
        if now == "name":
            page.get_by_label("Your thing").fill(next(things))
            look(now)
            return play(page, "Name it")
        if now != "call":
            return dibs_move(page, now, look, challenging=page is ana)
        spaces = page.locator(".space").all()
        wanted = [
            each for each in (spaces[:3] if page is ana else spaces[-1:]) if each.is_enabled()
        ]
        if not wanted:
            return play(page, "End my turn")
        wanted[0].click()
        page.get_by_label("Your reason").fill("Everyone knows <i>that</i>")
        look(now)
        return play(page, "Dibs!")

    def watch(moves):
        if moves == 10:
            look(screen, "screen")

    met = to_the_end(pages[:3], move, look, watch)
    assert all("ballot" in each for each in met)
    assert "press" in met[1] and "defend" in met[2]
    for page in pages:
        expect(page.locator(".talk")).to_contain_text("Everyone knows <i>that</i>")
        won = "You and Puddle win!" if page is ana else "Ana and Puddle win"
        expect(page.locator(".winners h1")).to_have_text(won)
    look(screen, "screen-over")
