import multiprocessing
import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor

import filelock
import numpy as np
import pytest

from halfsaid.errors import HalfsaidError
from halfsaid.home import cache_dir, write_atomically
from halfsaid.models.encoders.sentences import ENCODERS, SentenceEncoder
from halfsaid.models.runtime import cache, hub
from halfsaid.progress import Progress


@pytest.fixture(autouse=True)
def cold(tmp_path, monkeypatch):
    monkeypatch.setenv("HALFSAID_HOME", str(tmp_path / "home"))


class Told(Progress):
    def __init__(self):
        self.notices = []

    def notice(self, message):
        self.notices.append(message)


@pytest.mark.model
def test_a_warm_cache_loads_no_model_and_gives_the_same_numbers():
    first = SentenceEncoder("small").embed(["dawn", "a longer clue", "dawn"])
    again = SentenceEncoder("small")
    assert np.array_equal(again.embed(["dawn", "a longer clue", "dawn"]), first)
    assert again._parts is None


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: b"junk" * 99])
def test_damaged_files_are_rebuilt(damage):
    built = []

    def build():
        built.append(1)
        return {"numbers": np.arange(1000)}

    cache.cached_arrays("test", "key", build)
    cache.keep({"key": b"value" * 5000})
    for path in filter(lambda path: path.is_file(), cache_dir().rglob("*")):
        path.write_bytes(damage(path.read_bytes()))
    for _ in range(2):
        assert cache.cached_arrays("test", "key", build)["numbers"][-1] == 999
    assert len(built) == 2
    assert cache.recall(["key"]) == {}
    cache.keep({"key": b"new"})
    assert cache.recall(["key"]) == {"key": b"new"}


def test_a_changed_value_is_not_believed():
    cache.keep({"key": b"value"})
    with sqlite3.connect(cache._database_path()) as db:
        db.execute("UPDATE shelf SET value = ?", (b"valve",))
    assert cache.recall(["key"]) == {}


def test_a_file_is_known_by_its_content(tmp_path):
    for name in ("a", "b"):
        (tmp_path / name).write_bytes(b"same")
    before = cache.file_digest(tmp_path / "a")
    assert cache.file_digest(tmp_path / "b") == before
    (tmp_path / "a").write_bytes(b"other")
    assert cache.file_digest(tmp_path / "a") != before


@pytest.mark.model
def test_work_goes_on_when_the_cache_cannot_be_written(tmp_path):
    (tmp_path / "home").write_text("a file is in the way", "utf-8")
    told = Told()
    assert SentenceEncoder("small").embed(["dawn"], told).shape == (1, 384)
    assert cache.cached_arrays("test", "key", lambda: {"one": np.ones(1)}, told)["one"] == 1
    assert len(told.notices) == 2
    assert all("HALFSAID_HOME" in notice for notice in told.notices)


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "out" / "results"
    write_atomically(path, b"old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(HalfsaidError, match="No space left"):
        write_atomically(path, b"new")
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"old"]


def test_a_link_is_followed_and_not_replaced(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    write_atomically(tmp_path / "link", b"new")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_bytes() == b"new"


def test_work_in_hand_is_waited_for_and_not_repeated(monkeypatch):
    built, is_waited_for = [], threading.Event()

    class WatchedLock(filelock.FileLock):
        def __enter__(self):
            try:
                self.acquire(blocking=False)
            except filelock.Timeout:
                is_waited_for.set()
                self.acquire()
            return self

    monkeypatch.setattr(filelock, "FileLock", WatchedLock)

    def build():
        built.append(1)
        assert is_waited_for.wait(30)
        return {"one": np.ones(1)}

    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda _: cache.cached_arrays("test", "key", build), range(2)))
    assert (len(built), [result["one"] for result in results]) == (1, [1, 1])


def test_two_processes_share_one_cache():
    values = [{f"{number}": bytes([number]) * 2000} for number in range(200)]
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        pool.map(cache.keep, values, chunksize=1)
    assert cache.recall([f"{number}" for number in range(200)]) == {
        key: value for each in values for key, value in each.items()
    }


@pytest.mark.model
def test_a_folders_pooling_is_part_of_the_key(tmp_path):
    folder = shutil.copytree(hub.fetch(ENCODERS["small"]).parent, tmp_path / "encoder")
    mean = SentenceEncoder(str(folder)).embed(["a clue"])
    pooling = '{"embedding_dimension": 384, "pooling_mode": "cls"}'
    (folder / "1_Pooling" / "config.json").write_text(pooling, "utf-8")
    assert not np.allclose(SentenceEncoder(str(folder)).embed(["a clue"]), mean, atol=0.01)
