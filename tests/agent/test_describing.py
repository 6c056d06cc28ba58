import itertools
import shutil

import pytest

from halfsaid.cards.decks import Notes, load_deck
from tests.agent.endpoints import said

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


def test_one_picture_that_is_refused_does_not_stop_the_rest(describe, server, folder):
    server.answers = [
        said("I'm sorry, I can't help with that."),
        writer,
    ]
    assert describe()[0] == 1
    assert notes_of(folder) == [None, *[WRITTEN] * 3]


@pytest.mark.parametrize(
    ("reply", "themes"),
    [
        ("sea, sky, a boat, home", ("sea", "sky", "a boat", "home")),
        (
            "A large giant stands in a deep gorge and plays his accordion. Folk dance.",
            ("A large giant stands in a deep gorge", "and plays his accordion", "Folk dance"),
        ),
    ],
)  # fmt: skip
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
