"""A person at the page, for any of the five games."""

import re
import time

ASKED = "[data-phase]:not([data-phase=wait]):not([data-done])"
PHONE = {"width": 390, "height": 844}
# Keeps the track that is being recorded as `microphone`.
WATCH_MICROPHONE = """() => {
    const { start } = MediaRecorder.prototype;
    MediaRecorder.prototype.start = function () {
        window.microphone = this.stream.getAudioTracks()[0];
        start.call(this);
    };
}"""


def until(page, condition):
    """Playwright handles routes and events only while it is called, so it does the pausing."""
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        page.wait_for_timeout(20)


def start(page, game, players, *choices, rounds=None):
    page.goto(f"/#/new/{game}")
    page.get_by_role("group", name="Players").get_by_text(str(players), exact=True).click()
    for choice in choices:
        page.locator(".options").get_by_text(choice, exact=True).click()
    if rounds:
        page.get_by_text("After so many rounds").click()
        page.get_by_role("spinbutton").fill(str(rounds))
    press(page, "Start the game")


def begin(page, client, **rules):
    """Quicker than `start`. Waits for the first question, and returns the game's route."""
    game = client.post("/api/games", json={"rules": {"game": "dixit"} | rules}).json()["id"]
    page.goto(f"/#/game/{game}")
    phase(page)
    return f"/api/games/{game}"


def deafen(page):
    """From its next load the page hears no events, and knows only what it is sent in replies."""
    page.route("**/events", lambda route: None)


def press(page, name):
    # A card's name is its description, which may hold any word.
    page.get_by_role("button", name=name).and_(page.locator(":not(.card)")).first.click()


def close_dialog(page):
    """A closed dialog stays in the page until the next frame, and could be taken for the next."""
    page.keyboard.press("Escape")
    page.locator("dialog").wait_for(state="detached")


def phase(page):
    """Waits until the person is asked something."""
    return page.locator(ASKED).get_attribute("data-phase")


def done(page):
    """Call it before a move, so that `phase` waits for the next question."""
    page.locator(ASKED).evaluate(
        """stage => {
            stage.dataset.done = "";
            new MutationObserver((_, watcher) => {
                delete stage.dataset.done;
                watcher.disconnect();
            }).observe(stage, {childList: true});
        }"""
    )


def play(page, name):
    done(page)
    press(page, name)


def strike(page, *keys):
    """A move by keyboard. Returns the next phase."""
    done(page)
    for key in keys:
        page.keyboard.press(key)
    return phase(page)


def read_on(page):
    """Leaves a reveal by keyboard, which it heeds only after a glance."""
    before = _reveals_read(page)

    def is_heeded():
        page.keyboard.press("Enter")
        return _reveals_read(page) != before

    done(page)
    until(page, is_heeded)
    return phase(page)


def _reveals_read(page):
    """The page stores this as it takes the key, before it draws anything new."""
    return page.evaluate(
        """() => JSON.parse(localStorage.getItem("halfsaid-drafts") ?? "[]")
            .filter(({owner}) => owner.endsWith(" reveals"))
            .map(({values}) => values.read)"""
    )


def fits_the_window(page):
    return page.evaluate(
        """() => [...document.querySelectorAll("main button, main input, main h1, .card")]
            .map((part) => part.getBoundingClientRect())
            .every(({left, right}) => left >= 0 && right <= innerWidth)"""
    )


def dixit_move(page, now, look=lambda name: None):
    cards = page.locator(".card[aria-pressed]")
    advice = page.locator(".advice").inner_text()
    if now in ("tell", "give", "vote") and cards.count():
        cards.nth(0).click()
        if re.search("two decoys|second vote|hide the red", advice):
            cards.nth(1).click()
    if now == "tell":
        page.get_by_label("Your clue").fill("a quiet <b>night</b>")
    look(now)
    answers = {
        "tell": "Give the clue",
        "confer": "Fair",
        "choose": "gives",
        "give": "Give th",
        "vote": "Vote for",
        "reveal": re.compile("Next round|See the result"),
    }
    play(page, answers[now])


def ask_about_every_call(page):
    """No call passes by itself, under a click that is on its way."""
    page.evaluate(
        """async () => {
            const { draft } = await import("/static/js/drafts.js");
            draft("dibs").set("passing", false);
        }"""
    )


def dibs_move(page, now, look=lambda name: None, *, challenging=False):
    """Takes the coach's advice, and prefers spaces that it can lock."""
    if now == "name":
        press(page, "Ideas")
        page.locator(".ideas button").first.click()
        name = "Name it"
    elif now == "call":
        press(page, "Coach")
        page.locator(".odds:not(:empty)").first.wait_for()
        good = page.locator(".space:has(.good)")
        name = "Dibs!" if good.count() else "End my turn"
        if good.count():
            good.first.click()
            page.get_by_label("Your reason").fill("Everyone knows <i>that</i>")
    elif now == "penalty":
        page.locator(".space:enabled").first.click()
        name = "Take this token"
    else:
        name = {
            "answer": "Challenge" if challenging else "Accept",
            "press": "Put it to the vote",
            "defend": "Stand by it",
            "ballot": "stretch" if challenging else "It fits",
            "verdict": "stretch" if challenging else "It fits",
            "honour": "Give in",
            "lock": "Lock it",
        }[now]
    look(now)
    play(page, name)


def to_the_end(page, move, look=lambda name: None):
    """Returns the phases in which the person was asked something."""
    met = []
    while (now := phase(page)) != "over":
        met.append(now)
        move(page, now, look)
    look("over")
    return met
