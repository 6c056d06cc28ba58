import pytest

from halfsaid.hosting import Character
from halfsaid.hosting.seating import Seating, SeatingError

SEATING = Seating.inviting(Character("Ana", "star"), 4, 2)
UNSEEN = "\u200b\u200d\u00ad\u2060\u034f\ufe0f\ufe00\u180e\u3164\u115f\u2800\u202e\U000e0041"


def seated(name):
    return SEATING.with_guest(1, "token", name, None).characters[1].name


@pytest.mark.parametrize("unseen", UNSEEN, ids=ascii)
def test_a_character_that_shows_nothing_makes_no_name(unseen):
    with pytest.raises(SeatingError, match="cannot be empty"):
        seated(f" {unseen * 2}\u0301")
    assert seated(f"ANA{unseen}").endswith(" 2")


@pytest.mark.parametrize("name", ["👩‍👩‍👧", "❤️", "می‌خواهم", "Zoë", "李", "J.-P. 3", "?"])
def test_a_real_name_is_kept_as_typed(name):
    assert seated(name) == name
