"""With every message in other letters, any Latin word at the table has missed the catalogue."""

import json
import re

import pytest
from PIL import Image

from halfsaid.cards.decks import load_deck
from halfsaid.cards.dibs_cards import built_in_categories
from halfsaid.hosting import Session, saved_games
from halfsaid.hosting.characters import CHARACTERS
from halfsaid.languages.wording import wording
from tests.cli.person import anyone, halfsaid, play
from tests.languages.made_up import BACK, THERE
from tests.languages.test_wording import GERMAN
from tests.web.friends.conftest import evening, shared_kits  # noqa: F401
from tests.web.friends.evening import until
from tests.web.player import ask_about_every_call, begin, close_dialog, done, phase

NAMES = [
    "Halfsaid",
    "Halfdreamt",
    "Dixit",
    "Odyssey",
    "Party",
    "Team",
    "Ultimate Dibs",
    *(each.name for each in CHARACTERS[1:]),
]
# All that is seen or heard, but for the pictures' descriptions.
WORDS = """() => [...document.querySelectorAll("#screen *, dialog, dialog *, #announcer")].flatMap(
    (part) => [
        ...[...part.childNodes].map((node) => node.nodeValue),
        ...["aria-label", "aria-description", "title", "placeholder"].map(part.getAttribute, part),
        ...["::before", "::after"].map(
            (side) => getComputedStyle(part, side).content.match(/^"(.*)"$/)?.[1],
        ),
    ].filter(Boolean),
)"""
# Any move, without a word of the page's to go by. To decline is to press the button before.
MOVE = """(stage, declines) => {
    for (const field of stage.querySelectorAll("input[type=text]")) field.value ||= "42";
    const onward = stage.querySelector(":is(.dock, .actions) .primary");
    for (const pick of document.querySelectorAll(".card[aria-pressed], .space:enabled")) {
        pick.click();
        if (!onward.disabled) break;
    }
    const click = new MouseEvent("click", { detail: 1, bubbles: true });
    (declines ? onward.previousElementSibling : onward).dispatchEvent(click);
}"""


@pytest.fixture
def translated(languages, monkeypatch, home):
    languages.add_made_up("ru")
    monkeypatch.setenv("HALFSAID_LANGUAGE", "ru")


@pytest.fixture
def switch(page, address, server, monkeypatch):
    """The games stay English, so that the bots need no other model."""
    monkeypatch.setattr(server, "named_language", "en")

    def to(page, code):
        page.context.add_cookies([{"name": "halfsaid-language", "value": code, "url": address}])

    yield to
    page.context.clear_cookies()


def english(texts, *allowed):
    """The texts that have a Latin word, once the allowed phrases are taken out whole."""
    phrases = sorted({*NAMES, *filter(None, allowed)}, key=len, reverse=True)
    known = re.compile("|".join(rf"(?<!\w){re.escape(each)}(?!\w)" for each in phrases), re.I)
    rest = (known.sub("", text) for text in texts)
    return {found for text in rest for found in re.findall("[A-Za-z][A-Za-z ]*[a-z]", text)}


def players_words(reply):
    """Clues, things, reasons and categories."""
    said = json.dumps([reply["view"], reply["thoughts"]])
    found = re.findall(r'"(?:clue|thing|category|reason)": ("(?:[^"\\]|\\.)*")', said)
    return [*map(json.loads, found), *(each.name for each in built_in_categories("en"))]


def models(client):
    """The parts of their names."""
    sources = " ".join(client.get("/api/progress").json()["sources"])
    return [word for word in re.findall(r"[\w.-]+", sources) if "-" in word]


class Reader:
    def __init__(self, page):
        self.page, self.texts, self.met = page, set(), set()

    def read(self, *clicks, until=None):
        for selector in clicks:
            self.page.locator(selector).first.dispatch_event("click")
        if until:
            self.page.locator(until).first.wait_for(state="attached")
        self.texts |= set(self.page.evaluate(WORDS))

    def open(self, selector):
        self.read(selector, until="dialog")
        close_dialog(self.page)

    def play(self):
        """In Dibs it calls until it has refereed a tie, and challenges until it has pressed."""
        while (now := phase(self.page)) != "over":
            self.met.add(now)
            self.read()
            yield now
            done(self.page)
            declines = {"call": "verdict" in self.met, "answer": "press" not in self.met}
            self.page.locator("[data-done]").evaluate(MOVE, declines.get(now, now == "name"))
        self.read()


def test_the_page_says_nothing_of_its_own_in_a_picture_game(translated, page, client, switch):
    switch(page, "ru")
    game, reader = begin(page, client, rounds=2, first=0, mime_and_song=True), Reader(page)
    assert page.get_attribute("html", "lang") == "ru"
    for selector in ("nav button:has([href='#help'])", "nav button:has([href='#eye'])", ".lens"):
        reader.open(selector)
    reader.read(".coach", ".card", until=".feedback .warning, .mark")
    page.locator("input").fill("42")
    reader.read(".coach", until=".feedback .meter")
    for now in reader.play():
        if now == "reveal":
            reader.open(".dock button:has([href='#bulb'])")
    reader.read(".dock button", until=".stepper")
    assert reader.met == {"tell", "give", "vote", "reveal"}
    assert english(reader.texts, *players_words(client.get(game).json()), *models(client)) == set()


def test_the_page_says_nothing_of_its_own_in_dibs(translated, page, client, switch):
    switch(page, "ru")
    order = {"rules": {"game": "dibs", "players": 2, "first": 0}, "referees_ties": True}
    game = client.post("/api/games", json=order).json()["id"]
    page.goto(f"/#/game/{game}")
    reader = Reader(page)
    reader.read(until="dialog")
    close_dialog(page)
    ask_about_every_call(page)
    page.locator("input").fill("xqzvt")
    reader.read(".desk .primary", until=".doubt")
    reader.read(".desk .primary", until="[data-phase=call]")
    reader.read(".desk button:has([href='#bulb'])", until=".odds:not(:empty)")
    list(reader.play())
    reader.read(".desk button", until=".stepper")
    assert {"call", "defend", "ballot", "verdict", "answer", "press"} <= reader.met
    assert english(reader.texts, *players_words(client.get(f"/api/games/{game}").json())) == set()


def test_the_page_words_a_message_as_the_server_does(languages, page, switch):
    languages.add("de", GERMAN)
    asked = [
        ("seats.points", {"count": 1}),
        ("try.by", {"who": ["du", "$& *{who}*", "constructor"]}),
        ("try.card", {"whose": "$&"}),
        ("try.won", {"Who": ["Du", "Ember"], "with_you": True}),
        ("try.won", {"Who": "Ember", "who": "Ember"}),
        ("try.won", {"Who": ["Ember", "Sage"], "who": ["Ember", "Sage"]}),
        ("try.figures", {"size": 1234.56, "share": 0.5, "code": "nl", "names": [1, 2, 3]}),
    ]
    switch(page, "de")
    page.goto("/#/saves")
    shown = page.evaluate(
        """async (asked) => {
            const { pieces } = await import("/static/js/words.js");
            return asked.map((each) => pieces(...each));
        }""",
        asked,
    )
    assert shown == [wording("de").marked(key, **values) for key, values in asked]


def test_a_table_with_guests_says_nothing_of_its_own(translated, browser, evening):  # noqa: F811
    host = evening.invite(2, {"waits_for_host": True}, first=1)
    addresses = {
        "host": f"{evening.url}/#/game/{host.game}",
        "screen": host.made["screen_link"],
        "guest": host.made["link"],
    }
    with browser.new_context(locale="ru", reduced_motion="reduce") as context:
        readers = {name: Reader(context.new_page()) for name in addresses}

        def read(name, *clicks, until):
            readers[name].read(*clicks, until=until)
            assert readers[name].page.locator("[href='#globe']").count() == 1

        readers["guest"].page.goto(evening.network_url)
        read("guest", until=".uninvited")
        for name, address in addresses.items():
            readers[name].page.goto(address)
        read("guest", until=".joining")
        readers["guest"].page.locator("input[type=text]").fill("42")
        read("guest", ".joining .primary", until=".waiting-room")
        read("screen", until=".tv-lobby")
        read("host", until=".waiting-room")
        host.post("start").raise_for_status()
        read("guest", until="[data-phase=tell]")
        read("screen", until=".tv-where:not(:empty):not(:has(.tv-lobby))")
        read("host", until=".card")
        readers["host"].open("nav button:has([href='#people'])")
    texts = {re.sub(r"http\S+", "", text) for each in readers.values() for text in each.texts}
    own = [host.look()["friends"]["links"]["screen_code"]]
    assert english(texts, *own) == set()


@pytest.mark.model
@pytest.mark.parametrize(
    ("options", "typed"),
    [
        ("--rounds 2 --mime-and-song", "/why, 9, 1, /help, /coach 42, 42, /why, /scores, /look 1"),
        ("--game dibs --players 2", "/help, /hint, xqzvt, 1, /hint, 99, 1, 9, 1, 1, /wait, /why"),
    ],
)
def test_the_terminal_says_nothing_of_its_own(translated, options, typed, monkeypatch):
    if "dibs" in options:
        # The test's language has only messages, and Dibs needs things and categories too.
        monkeypatch.setattr("halfsaid.agent.setup.game_language", lambda _: "en")
    answer = anyone()

    def then(shown):
        return answer(shown.translate(BACK)).replace("stop", "stop".translate(THERE))

    run = play(*options.split(), "--first", 0, "--seed", 1, typed=typed.split(", "), then=then)
    (saved,) = saved_games()
    assert saved.won is not None
    lines = (run.out + halfsaid("replay", saved.id, "--thinking").out).splitlines()
    # The board's cells break their categories up, and what is typed is shown again.
    board = [word for line in lines if "│" in line for word in line.split()]
    categories = [each.name for each in built_in_categories("en")]
    assert english(board, *" ".join(categories).split()) == set()
    text = " ".join(" ".join(line for line in lines if "│" not in line and line[:1] != ">").split())
    text = re.sub(rf"“.*?”|\S*/\S+|halfsaid replay {saved.id}", "", text)
    notes = [card.notes.description for card in load_deck()]
    sources = re.findall("The bots go by".translate(THERE) + r" (.*?)\.", text)
    assert english([text], *notes, *categories, *sources) == set()


def test_the_menus_say_nothing_of_their_own(translated, page, client, switch, tmp_path):
    switch(page, "ru")
    reader = Reader(page)

    def visit(*screens):
        for screen, part in screens:
            page.goto(f"/#/{screen}")
            reader.read(until=part)

    visit(("saves", ".empty"), ("statistics", ".empty"), ("memory", ".empty"))
    begin(page, client, rounds=1, first=1)
    list(Reader(page).play())
    visit(("statistics", ".skill"), ("memory", ".impressions"))
    reader.open(".heading button")
    visit(("saves", ".save"))
    reader.open(".save button")
    reader.open("nav button:has([href='#globe'])")
    visit(("", ".models details p"), ("game/0", ".empty"))
    for game in ("dibs", "team", "dixit"):
        visit((f"new/{game}", f".tile:has(:checked) :text('{game}')"))
    (tmp_path / "1.png").write_bytes(b"1")
    (tmp_path / "cards.csv").write_text("1,2")
    Image.new("RGB", (8, 8)).save(tmp_path / "2.png")
    for names, part in (
        ("1.png", ".upload .warning"),
        ("2.png cards.csv", ".upload .warning:has-text('cards.csv')"),
        ("1.png 2.png", ".findings .warning"),
    ):
        page.set_input_files("[type=file]", [tmp_path / name for name in names.split()])
        reader.read(until=part)
    reader.open(".deck button")
    page.errors[:] = [error for error in page.errors if "Failed to load resource" not in error]
    clues = page.request.get("/api/memory?deck=built-in").json()["impressions"]
    decks = [deck["name"] for deck in client.get("/api/decks").json()["decks"][:-1]]
    own = ["Half", "said", "English", "png", "cards.csv", "card", "halfsaid deck import", "out DIR"]
    own += models(client)
    assert english(reader.texts, *own, *decks, *(each["clue"] for each in clues)) == set()


def test_two_guests_read_one_game_differently(translated, evening):  # noqa: F811
    _, first, second = evening.table(2, first=1)
    first.headers["Accept-Language"] = "fr, ru;q=0.8, en;q=0.5"
    second.headers |= {"Accept-Language": "ru", "Cookie": "halfsaid-language=en"}
    first.listen(), second.listen()
    first.play().raise_for_status()
    until(lambda: first.heard["scene"]["speaker"] and second.heard["scene"]["speaker"])
    assert first.heard["scene"]["speaker"] == "You say".translate(THERE)
    assert second.heard["scene"]["speaker"] == "Guest 1 says"
    waiting = [each.look()["friends"]["waiting"] for each in (first, second)]
    assert [text.startswith("Waiting for") for text in waiting] == [False, True]
    refusals = [each.call("GET", "/api/games").json()["error"] for each in (first, second)]
    assert refusals[0].translate(BACK) == refusals[1] != refusals[0]


def test_the_switch_changes_what_is_read_and_the_language_of_the_next_game(
    translated, page, client, switch, server, monkeypatch
):
    monkeypatch.setattr(server, "named_language", None)
    monkeypatch.setattr(server, "_setup", server._setup)
    page.goto("/#/new")
    page.get_by_role("button", name="Language").click()
    page.get_by_role("button", name="Русский").click()
    page.get_by_role("heading", name="Set up a game".translate(THERE)).wait_for()
    assert page.get_by_role("radio", name="Русский").is_checked()
    page.get_by_text("Английский").click()
    page.get_by_role("button", name="Start the game".translate(THERE)).click()
    phase(page)
    (saved,) = saved_games()
    assert Session.resume(saved.id).chosen.language == "en"
