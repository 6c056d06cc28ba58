import emoji
import pytest

from halfsaid.engine import IllegalMove
from halfsaid.engine.text_checks import LONGEST_TEXT, check_text, is_mime, thing_key


def test_every_emoji_is_a_mime():
    assert len(emoji.EMOJI_DATA) > 3000
    assert [picture for picture in emoji.EMOJI_DATA if not is_mime(picture)] == []
    assert is_mime(" ".join(emoji.EMOJI_DATA))


@pytest.mark.parametrize("text", ["", " ", "\u200d\ufe0f", "cat", "🐈s", "1", "#", "猫", ":-)"])
def test_other_text_is_not_a_mime(text):
    assert not is_mime(text)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" \n\u200b", "empty"),
        ("\x1b[2J", "control"),
        ("\ud800", "control"),
        ("a" * (LONGEST_TEXT + 1), "2,000 characters"),
    ],
    ids=["blank", "escape", "surrogate", "long"],
)
def test_text_that_cannot_be_shown_or_saved_is_refused(text, reason):
    with pytest.raises(IllegalMove, match=reason):
        check_text(text, "clue")


def test_one_thing_has_one_key_and_others_have_their_own():
    same = ["cat", "A Cat", " the  CAT. ", "“a cat”", 'a "cat"', "ｃａｔ", "ca\u00adt", "some cat"]
    assert {thing_key(thing) for thing in same} == {"cat"}
    different = ["theatre", "atre", "C", "C++", "a", "ant", "nt", "cat's cradle"]
    assert len({thing_key(thing) for thing in different}) == len(different)
