import pytest
from PIL import Image

from halfsaid.cards.reading.opening_ahead import open_ahead
from halfsaid.errors import HalfsaidError


def test_a_large_deck_comes_in_order_and_a_bad_picture_fails_in_its_place(tmp_path):
    paths = [tmp_path / f"{width}.png" for width in range(1, 131)]
    for width, path in enumerate(paths, 1):
        Image.new("RGB", (width, 1)).save(path)
    paths[-1].write_bytes(b"no picture")
    pictures = open_ahead(paths, 900)
    assert [next(pictures).width for _ in paths[:-1]] == list(range(1, 130))
    with pytest.raises(HalfsaidError, match=r"130\.png"):
        next(pictures)
