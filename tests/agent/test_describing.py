import itertools
import shutil

import pytest

from halfsaid.cards.decks import Notes, load_deck
from tests.agent.endpoints import said

pytestmark = pytest.mark.slow

LIKELY = [f"likely {number}" for number in range(120)]
WRITTEN = Notes('A "cat", asleep.', (*LIKELY, "=odd", "tick, tock", "one", "two"))


def writer(body):
    text, picture = body["messages"][0]["content"]
    assert picture["image_url"]["url"].startswith("data:image/jpeg")
    if "likeliest first" in text["text"]:
        return said("Here:\n" + "\n".join(f"{at}. {each}" for at, each in enumerate(LIKELY, 1)))
    if "likely 119" in text["text"]:
        return said("<think>hm</think>Likely 3!\n=odd\ntick, tock\none; two")
    return said('A "cat",\nasleep.\x1b')


@pytest.fixture
def folder(tmp_path):
    for card, name in zip(load_deck(), ("a", "b", "x/c", "y/c"), strict=False):
        (copy := tmp_path / "deck" / f"{name}.webp").parent.mkdir(exist_ok=True)
        shutil.copy(card.path, copy)
    return tmp_path / "deck"


@pytest.fixture
def describe(command, server, folder):
    server.answers = [writer]
    options = ("--llm-url", server.endpoint.url, "--llm-model", server.endpoint.model)
    return lambda: command("deck", "describe", folder, *options)


def notes_of(folder):
    return [card.notes for card in load_deck(folder)]


def test_it_saves_each_card_and_resumes(describe, server, folder):
    server.answers = [writer] * 3 + [(401, "no")]
    code, _, err = describe()
    assert (code, "HTTP 401" in err, "Still to describe: b, x/c, y/c" in err) == (1, True, True)
    assert notes_of(folder) == [WRITTEN, None, None, None]

    server.answers, server.requests = [writer], []
    code, out, err = describe()
    assert (code, len(server.requests), "Describing the cards" in err) == (0, 9, True)
    assert "3 cards to" in out
    assert notes_of(folder) == [WRITTEN] * 4
    assert not (folder / "cards-described.csv").exists()


def test_notes_are_asked_for_in_a_language(command, server, folder):
    server.answers = [writer]
    options = ("--llm-url", server.endpoint.url, "--llm-model", server.endpoint.model)
    assert command("deck", "describe", folder, *options, "--language", "de")[0] == 0
    assert {"Write in German" in str(body) for *_, body in server.requests} == {True}


def test_one_picture_that_is_refused_does_not_stop_the_rest(describe, server, folder):
    server.answers = [
        said("I'm sorry, I can't help with that."),
        writer,
    ]
    assert describe()[0] == 1
    assert notes_of(folder) == [None, *[WRITTEN] * 3]


@pytest.mark.parametrize(
    "apology",
    [
        "I'm sorry, but I don't see any picture.\n\nCould you describe it? Then I can help.",
        "There is no image attached to your message.",
        "It seems you forgot to attach the picture! Please try again.",
        "As a text-based AI, I have no eyes.",
        "Unfortunately, I’m unable to view images. Here are some general clues:\n1. a\n2. b\n3. c",
        "No picture was provided.\nHope\nFear\nLoss",
        "Please upload the picture, and I will list them.",
        "The image didn't come through.",
        "There doesn't appear to be a picture here.",
        "Hope\nFear\nLoss\nJoy\n\nNote: I can't actually see the picture, so these are generic.",
    ],
)
def test_a_model_that_sees_no_picture_writes_nothing(describe, server, folder, apology):
    # Some make clues up, and own up only when they are asked for a description.
    made_up = 2 if "\n" in apology else 0
    server.answers = [writer] * made_up + [said(apology)]
    code, _, err = describe()
    assert (code, "sees no picture" in err, len(server.requests)) == (1, True, made_up + 1)
    assert not list(folder.glob("*.csv"))


def test_an_apology_is_not_kept_for_when_the_model_can_see(describe, server, folder):
    server.answers = [said("I cannot see images."), writer]
    assert (describe()[0], describe()[0], notes_of(folder)) == (1, 0, [WRITTEN] * 4)


def test_pictures_that_a_filter_refuses_do_not_stop_the_rest(describe, server, folder):
    server.answers = [(400, "content_filter")] * 3 + [writer]
    assert (describe()[0], notes_of(folder)) == (1, [None, None, None, WRITTEN])


@pytest.mark.parametrize(
    ("reply", "themes"),
    [
        (
            "Sorry\nI can't see the picture\nsea\nsky<eos>",
            ("Sorry", "I can't see the picture", "sea", "sky"),
        ),
        ("A man who cannot see the picture.", ("A man who cannot see the picture",)),
        ("sea, sky, a boat, home", ("sea", "sky", "a boat", "home")),
        (
            "A large giant stands in a deep gorge and plays his accordion. Folk dance.",
            ("A large giant stands in a deep gorge", "and plays his accordion", "Folk dance"),
        ),
    ],
)
def test_a_small_models_reply_gives_themes(describe, server, folder, reply, themes):
    server.answers = [said(reply)]
    assert describe()[0] == 0
    assert notes_of(folder)[0].themes == themes


@pytest.mark.parametrize(
    ("own", "first", "joins"),
    [
        (b"\xef\xbb\xbfThemes,card,by,Description\r\np;q,a,me,mine", ("p", "q"), True),
        (b'card,description,themes\na,mine,"p, q"\n', ("p", "q"), False),
        (b"card;description;themes\na;mine;caf\xe9\n", ("caf\xe9",), False),
        (b"Image,Caption\na.webp,mine\n", WRITTEN.themes, False),
        (b"card,description,themes\na,mine,\nb,,\n", WRITTEN.themes, True),
    ],
)
def test_the_users_own_notes_stay_as_they_are(describe, server, folder, own, first, joins):
    (folder / "cards.csv").write_bytes(own)
    for _ in range(2):
        assert describe()[0] == 0
        assert notes_of(folder) == [Notes("mine", first), *itertools.repeat(WRITTEN, 3)]
    now = (folder / "cards.csv").read_bytes()
    assert (now.startswith(own), now != own) == (True, joins)
    assert "mine" not in str(server.requests)
