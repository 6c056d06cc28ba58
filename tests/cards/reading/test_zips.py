import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from halfsaid.cards import limits
from halfsaid.cards.decks import gather_deck, load_deck
from halfsaid.errors import HalfsaidError


@pytest.fixture
def pack(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("HALFSAID_HOME", str(tmp_path / "home"))

    def save(extra=(), method=zipfile.ZIP_DEFLATED):
        with zipfile.ZipFile(tmp_path / "Pets.zip", "w", method) as archive:
            for file in folder.iterdir():
                archive.write(file, f"top/{file.name}")
            for name, content in dict(extra).items():
                archive.writestr(name, content)
        return tmp_path / "Pets.zip"

    return save


def test_a_zip_is_the_same_deck_as_its_folder(pack, folder):
    path = pack({"__MACOSX/top/._cat.png": "x", "run.sh": "x"})
    deck, loose = load_deck(path), load_deck(folder)
    assert (deck.name, deck.source, deck.fingerprint) == ("Pets", path, loose.fingerprint)
    assert deck["cat"].notes == loose["cat"].notes
    assert [file.name for file in deck["cat"].path.parents[1].iterdir()] == ["top"]
    assert gather_deck(path)[2] == [
        f"{path / 'run.sh'} is not a picture that can be a card, and is left out."
    ]


def test_it_is_unpacked_once_and_again_if_the_cache_loses_a_file(pack):
    path = pack()
    with ThreadPoolExecutor(4) as pool:
        (deck,) = set(pool.map(load_deck, [path] * 4))
    written = deck["cat"].path.stat().st_mtime_ns
    assert load_deck(path)["cat"].path.stat().st_mtime_ns == written
    deck["cat"].path.unlink()
    assert load_deck(path) == deck


def test_names_from_macos_and_windows(pack, paint, tmp_path):
    names = ("cafXX.png", "more\\fox.png")
    path = pack({name: paint(tmp_path / "new.png").read_bytes() for name in names})
    path.write_bytes(path.read_bytes().replace(b"cafXX", "café".encode()))
    assert {"café", "fox"} < set(load_deck(path).ids)


@pytest.mark.parametrize(
    "name", ["../out.png", "a/../../out.png", "..\\out.png", "C:/out.png", "{}/out.png"]
)
def test_nothing_is_written_outside(pack, tmp_path, name):
    with pytest.raises(HalfsaidError, match="outside the zip"):
        load_deck(pack({name.format(tmp_path): "x"}))
    assert not list(tmp_path.rglob("out.png"))


def test_a_broken_picture_is_named_within_the_zip(pack):
    path = pack({"bad.png": "x"})
    (notice,) = gather_deck(path).notices
    assert f"{path / 'bad.png'} is damaged" in notice


def test_a_damaged_zip_leaves_nothing_half_unpacked(pack, tmp_path):
    path = pack(method=zipfile.ZIP_STORED)
    path.write_bytes(path.read_bytes().replace(b"nine lives", b"five lives"))
    with pytest.raises(HalfsaidError, match="sound zip"):
        load_deck(path)
    assert not [found for found in (tmp_path / "home/cache/decks").iterdir() if found.is_dir()]


def test_rare_compression_is_refused(pack):
    with pytest.raises(HalfsaidError, match="Unzip it"):
        load_deck(pack(method=zipfile.ZIP_LZMA))


@pytest.mark.parametrize(
    ("limit", "most"),
    [
        ("MOST_ZIP_ENTRIES", 4),
        ("MOST_CARDS", 3),
        ("MOST_ZIP_BYTES", 10**5),
        ("MOST_PICTURE_BYTES", 10**5),
    ],
)
def test_limits_hold_before_anything_is_unpacked(pack, tmp_path, monkeypatch, limit, most):
    monkeypatch.setattr(limits, limit, most)
    with pytest.raises(HalfsaidError, match="limit"):
        load_deck(pack({"zeros.bmp": bytes(10**6)}))
    assert not (tmp_path / "home").exists()
