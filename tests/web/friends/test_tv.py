"""The shared screen at its fullest. HALFSAID_SCREENSHOTS names a folder for pictures of it."""

import os
import random
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.friends.evening import THINGS, until

NAMES = ["Ana", "Marieke", "Grandma Wilhelmina", "W" * 60, "Priya", "Sam", "Uncle Bartholomew"]
NAMES += ["Noor", "Kit", "Maximiliane", "Zoë"]
FULL_HD = {"width": 1920, "height": 1080}
# What many TVs' browsers make of the same screen.
DOUBLED = {"width": 960, "height": 540}
LONG_TEXT = "the night that the lighthouse keeper forgot to wind the moon, " * 4
# What is cut off, lies under something else, or is too small to read from a sofa.
FAULTS = """() => {
    const faults = [];
    const { scrollWidth, scrollHeight } = document.documentElement;
    if (scrollWidth > innerWidth || scrollHeight > innerHeight) faults.push("it scrolls");
    const parts = ".slot, .space, .tv-scores > li, .seat-list li, .evening li, .tv-team, .qr,"
        + ".clue, .advice, .clock, .tv-thing, .winners, .tv-best, .threats";
    const boxes = [...document.querySelectorAll(parts)]
        .filter((part) => part.checkVisibility())
        .map((part) => [part, part.getBoundingClientRect()]);
    for (const [part, a] of boxes) {
        if (a.left < 0 || a.top < 0 || a.right > innerWidth || a.bottom > innerHeight)
            faults.push(`${part.className} is outside`);
        for (const [other, b] of boxes) {
            const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
            const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
            if (across > 1 && down > 1 && !part.contains(other) && !other.contains(part))
                faults.push(`${part.className} lies on ${other.className}`);
        }
    }
    for (const part of document.querySelectorAll(".tv *:not(.unseen)")) {
        const hasWords = [...part.childNodes].some((node) => node.data?.trim());
        const at1080p = parseFloat(getComputedStyle(part).fontSize) * 1080 / innerHeight;
        if (hasWords && part.checkVisibility() && at1080p < 24)
            faults.push(`“${part.textContent}” is small`);
    }
    for (const name of document.querySelectorAll(".tv-scores bdi")) {
        if (name.textContent.length <= 7 && name.scrollWidth > name.clientWidth)
            faults.push(`“${name.textContent}” is cut short`);
    }
    return faults;
}"""


@pytest.fixture(scope="module")
def tv(browser):
    # The layout is the same, with a sixteenth of the pixels to paint.
    scale = 1 if os.environ.get("HALFSAID_SCREENSHOTS") else 0.25
    page = browser.new_page(viewport=FULL_HD, device_scale_factor=scale, reduced_motion="reduce")
    page.errors = []
    page.on("pageerror", lambda error: page.errors.append(error))
    return page


@pytest.fixture
def look(tv, request):
    def look(name):
        # What has just been drawn is fitted only before the next frame.
        deadline = time.monotonic() + 30
        while (faults := tv.evaluate(FAULTS)) and time.monotonic() < deadline:
            tv.evaluate("new Promise(requestAnimationFrame)")
        if folder := os.environ.get("HALFSAID_SCREENSHOTS"):
            until(lambda: tv.evaluate("[...document.images].every((image) => image.complete)"))
            tv.screenshot(path=Path(folder, f"tv-{request.node.callspec.id}-{name}.png"))
        assert faults == [], name

    tv.set_viewport_size(FULL_HD)
    yield look
    tv.goto("about:blank")
    assert tv.errors == []


def fill_the_table(evening, tv, look, game, **rules):
    """Returns everyone, by seat."""
    players = 6 if game == "dixit" else 12
    host = evening.invite(players - 1, game=game, players=players, first=1, **rules)
    host.post("settings", timer=300).raise_for_status()
    tv.goto(host.made["screen_link"])
    guests = [evening.join(host, name) for name in NAMES[: players - 2]]
    expect(tv.locator(".seat-list .guest")).to_have_count(players - 2)
    expect(tv.locator(".qr svg")).to_be_visible()
    look("lobby")
    return [host, *guests, evening.join(host, NAMES[-1])]


def next_move(people, rng):
    """Whoever is due, the reply that they have, and a move for them."""
    due = people[0].look()["view"]["due"][0]
    person = people[0 if due == "referee" else due]
    now = person.look()
    return person, now, person.any_move(now, rng)


@pytest.mark.parametrize("game", ["dixit", "odyssey", "party", "team"])
def test_every_phase_of_a_picture_game_fits(evening, tv, look, game):
    people = fill_the_table(evening, tv, look, game)
    rng, met = random.Random(1), []
    while not (view := people[0].look()["view"])["history"]:
        if view["phase"] not in met:
            met.append(view["phase"])
            tv.locator(f"[data-showing={view['phase']}]").wait_for()
            look(view["phase"])
        person, now, move = next_move(people, rng)
        if move["type"] == "tell":
            move["clue"] = LONG_TEXT if game == "party" else "A long way home"
        person.post("move", state=now["state"], move=move).raise_for_status()
    tv.locator("[data-showing=reveal]").wait_for()
    look("reveal")
    expect(tv.locator(".qr")).to_be_hidden()

    # A freed seat brings the code back, beside all the scores.
    people[0].call("DELETE", "seats/2").raise_for_status()
    expect(tv.locator(".qr svg")).to_be_visible()
    look("seat-free")
    tv.set_viewport_size(DOUBLED)
    look("doubled")


@pytest.mark.parametrize("game", ["odyssey"])
def test_the_result_fits(evening, tv, look, game):
    people, rng = fill_the_table(evening, tv, look, game, rounds=1), random.Random(1)
    while not people[0].look()["outcome"]:
        people[people[0].look()["view"]["due"][0]].play(rng=rng).raise_for_status()
    # Which spares the wait for the last reveal.
    tv.reload()
    expect(tv.locator(".evening li")).to_have_count(12)
    look("over")


@pytest.mark.parametrize("game", ["dibs"])
def test_dibs_fits_with_its_thing_in_large_letters(evening, server, tv, look, game):
    # Its referee needs the models that the solo tests have loaded.
    evening.server._setup, evening.server._kits = server._setup, server._kits
    people, rng = fill_the_table(evening, tv, look, game), random.Random(1)

    def play(move):
        person, now, _ = next_move(people, rng)
        tv.locator(f"[data-showing={now['view']['phase']}]").wait_for()
        if now["view"]["phase"] not in met:
            met.add(now["view"]["phase"])
            look(now["view"]["phase"])
        person.post("move", state=now["state"], move=move).raise_for_status()

    met = set()
    play({"type": "name", "thing": "teapot"})
    thing = tv.locator(".tv-thing bdi")
    expect(thing).to_have_text("Teapot")
    assert thing.evaluate("thing => parseFloat(getComputedStyle(thing).fontSize)") > 100
    play({"type": "call", "space": 0, "reason": LONG_TEXT})
    for move in ("challenge", "insist", "challenge"):
        play({"type": move})
    for _ in people:
        play({"type": "ballot", "upheld": True})
    tv.set_viewport_size(DOUBLED)
    look("doubled")
    tv.set_viewport_size(FULL_HD)
    play({"type": "stop"})

    # One team passes, and the other takes a line and locks it.
    things = iter(THINGS[1:])
    while not (now := people[0].look())["outcome"]:
        view = now["view"]
        wanted = [at for at in range(3) if at in now["scene"]["open_spaces"]]
        is_winners = view["representative"] % 2
        if view["phase"] == "name" and is_winners:
            play({"type": "name", "thing": next(things)})
        elif view["phase"] == "call" and wanted:
            play({"type": "call", "space": wanted[0]})
        else:
            play({"type": {"answer": "accept", "lock": "lock"}.get(view["phase"], "stop")})
    tv.locator("[data-showing=over]").wait_for()
    look("over")
