import itertools

import numpy as np
import pytest
from PIL import Image


@pytest.fixture
def paint():
    """Saves a blotchy picture that differs with its seed, and is a new one without."""
    unused = itertools.count(1000)

    def save(path, seed=None, size=(40, 60)):
        seed = next(unused) if seed is None else seed
        blots = np.random.default_rng(seed).integers(0, 256, (6, 4, 3), dtype=np.uint8)
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(blots).resize(size, Image.Resampling.BICUBIC).save(path)
        return path

    return save


@pytest.fixture
def folder(tmp_path, paint):
    """A deck of three cards, two of them with notes."""
    folder = tmp_path / "pets"
    for seed, name in enumerate(("cat.png", "dog.jpg", "007.webp")):
        paint(folder / name, seed)
    notes = "card,description,themes\ncat,a cat,purr;nine lives\ndog,=a dog,\n"
    (folder / "cards.csv").write_text(notes, encoding="utf-8")
    return folder
