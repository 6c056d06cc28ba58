import json
from pathlib import Path

import pytest

from halfsaid.errors import HalfsaidError
from halfsaid.hosting.rulings import forget_ruling, forget_rulings, load_rulings, remember_ruling

FIXTURE = Path(__file__).parents[1] / "fixtures" / "dibs-rulings-1.json"
SECOND_FIXTURE = FIXTURE.with_name("dibs-rulings-2.json")


def store(home, content):
    path = home / "data" / "dibs-rulings.json"
    path.parent.mkdir()
    path.write_bytes(content)
    return path


def test_the_latest_ruling_is_kept_until_forgotten(home):
    assert load_rulings() == {}
    remember_ruling("A Cat", "flies", True)
    remember_ruling("dog", "flies", True)
    remember_ruling("cat", "flies", False)
    assert list(load_rulings().items()) == [
        (("dog", "flies", "en"), True),
        (("cat", "flies", "en"), False),
    ]
    forget_rulings()
    assert load_rulings() == {}


def test_version_1_opens(home):
    store(home, FIXTURE.read_bytes())
    assert load_rulings() == {("tomato", "is a toy", "en"): True}


def test_version_1_is_kept_whole_when_a_ruling_is_added(home):
    path = store(home, FIXTURE.read_bytes())
    remember_ruling("Tomate", "ist rund", False, "de")
    assert json.loads(path.read_bytes()) == json.loads(SECOND_FIXTURE.read_bytes())


def test_version_2_opens_and_a_ruling_is_forgotten_by_its_own_words(home):
    store(home, SECOND_FIXTURE.read_bytes())
    assert forget_ruling("tomato", "is a toy")
    assert load_rulings() == {("tomate", "ist rund", "de"): False}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"{", "damaged"),
        (b"[]", "damaged"),
        (b'{"version": 1, "rulings": [{"thing": 1, "category": "", "upheld": true}]}', "damaged"),
        (b'{"version": 3}', "newer"),
    ],
)
def test_a_file_that_cannot_be_read_is_not_overwritten(home, content, message):
    path = store(home, content)
    with pytest.raises(HalfsaidError, match=message):
        remember_ruling("cat", "flies", True)
    assert path.read_bytes() == content
