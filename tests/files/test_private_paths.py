import pytest

from halfsaid.files.private_paths import without_folders


@pytest.mark.parametrize(
    ("text", "shared"),
    [
        ("/home/jo bloggs/my deck (2)", "my deck (2)"),
        (r"C:\Users\Jo\bots\mine.py:tell", "mine.py:tell"),
        (r"\\server\jo\deck.zip", "deck.zip"),
        ("~jo/mine.py:tell", "mine.py:tell"),
        ("CLIP (/home/jo/tuned/)", "CLIP (tuned/)"),
        ("memory (9 rounds, /home/jo/encoder)", "memory (9 rounds, encoder)"),
        ("notes (BAAI/bge-small)", "notes (BAAI/bge-small)"),
        ("org/model at http://localhost:8000/v1", "org/model at http://localhost:8000/v1"),
    ],
)
def test_only_the_folders_of_a_whole_path_are_left_out(text, shared):
    assert without_folders({"deck": [text, None], "on": True}) == {
        "deck": [shared, None],
        "on": True,
    }
