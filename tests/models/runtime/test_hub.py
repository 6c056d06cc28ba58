"""Against a hub of our own on loopback."""

import hashlib
import os
import random
import re
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from halfsaid.errors import HalfsaidError
from halfsaid.models.inventory import USES
from halfsaid.models.runtime import downloads, hub, hub_cache
from halfsaid.models.runtime.pinned import PINS, Pin
from halfsaid.models.sight.model_choice import settle_encoder
from halfsaid.progress import Progress
from tests.hub_server import REVISION, serving

WEIGHTS = random.Random(0).randbytes(400_000)
DIGEST = hashlib.sha256(WEIGHTS).hexdigest()
SETTINGS = {"config.json": b"{}", "tokenizer.json": b"[1]", "1_Pooling/config.json": b"[2]"}
FILES = SETTINGS | {"model.safetensors": WEIGHTS}
OURS = "our/model"
PINNED = "b" * 40


@pytest.fixture
def our_hub(tmp_path, monkeypatch):
    monkeypatch.setenv("HALFSAID_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(downloads, "_PAUSES", (0, 0))
    with serving(monkeypatch, tmp_path / "hub") as served:
        served.models[OURS] = FILES | {"README.md": b"Hello", "../outside.json": b"{}"}
        yield served


@pytest.fixture
def pinned(monkeypatch):
    sizes = {name: len(content) for name, content in FILES.items()}
    monkeypatch.setitem(PINS, OURS, Pin("words", PINNED, DIGEST, sizes))


def run(*arguments):
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def partials():
    return hub_cache.ModelFolder(OURS).partials()


def refusal():
    with pytest.raises(hub.ModelUnavailable) as raised:
        hub.fetch(OURS)
    return str(raised.value)


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def test_every_model_that_we_choose_is_pinned():
    assert PINS.keys() == USES.keys()


def test_a_download_shows_progress_and_is_never_asked_for_again(our_hub):
    steps, progress = [], Progress()
    progress.step = lambda *step: steps.append(step)
    weights = hub.fetch(OURS, progress=progress)
    assert contents(weights.parent.parent) == {f"{REVISION}/{n}": c for n, c in FILES.items()}
    assert steps[-1] == ("Downloading our/model (400 kB)", 400_008, 400_008)
    our_hub.asked.clear()
    assert hub.fetch(OURS) == weights
    assert not our_hub.asked


def test_a_line_that_keeps_breaking_gets_there(our_hub):
    our_hub.cut_after = 30_000
    assert hub.fetch(OURS).read_bytes() == WEIGHTS
    assert our_hub.sent == sum(map(len, FILES.values()))


def test_a_line_that_stalls_is_not_waited_for_and_loses_nothing(our_hub, pinned, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DOWNLOAD_TIMEOUT", 0.3)
    our_hub.hold_at = 200_000
    assert hub.NO_ANSWER in refusal()
    assert hub.bytes_fetched(OURS) > 200_000


def test_a_silent_hub_is_not_waited_for_by_the_next_command(our_hub, monkeypatch):
    monkeypatch.delenv("HALFSAID_ENCODER", raising=False)
    monkeypatch.setattr(downloads, "REPLY_SECONDS", 0.3)
    our_hub.is_silent = True
    assert [settle_encoder(None, Progress()) for _ in range(2)] == ["spelling"] * 2
    assert len(our_hub.asked) == 1


def test_a_mirror_that_cannot_resume_is_given_up_on_and_then_read_from_the_start(our_hub):
    our_hub.cut_after, our_hub.knows_ranges = 30_000, False
    assert "the connection to the hub failed" in refusal()
    our_hub.cut_after = None
    assert hub.fetch(OURS).read_bytes() == WEIGHTS


def test_quitting_loses_nothing_and_leaves_nothing(our_hub, pinned):
    our_hub.hold_at = 300_000
    code = f"from halfsaid.models.runtime import hub; hub.fetch({OURS!r})"
    with subprocess.Popen([sys.executable, "-c", code]) as fetching:
        until(lambda: sum(map(hub_cache.size_of, partials())) > 250_000)
        fetching.kill()
    assert 250_000 < hub.bytes_fetched(OURS) < 400_000
    before, our_hub.hold_at = our_hub.sent, None
    assert hub.fetch(OURS).read_bytes() == WEIGHTS
    # The first reply may go on into a closed socket for a moment.
    assert our_hub.sent - before < 250_000
    assert not partials()


@pytest.mark.parametrize("longest", [WEIGHTS[:300_000], bytes(300_000)], ids=["sound", "damaged"])
def test_what_the_hubs_client_left_is_used_and_cleared(our_hub, longest):
    blobs = hub_cache.ModelFolder(OURS).blob(DIGEST).parent
    blobs.mkdir(parents=True)
    (blobs / f"{DIGEST}.0a1b2c3d.incomplete").write_bytes(WEIGHTS[:1000])
    (blobs / f"{DIGEST}.4e5f6a7b.incomplete").write_bytes(longest)
    assert hub.fetch(OURS).read_bytes() == WEIGHTS
    assert (our_hub.sent < 101_000) == WEIGHTS.startswith(longest)
    (blobs / f"{DIGEST}.8c9d0e1f.incomplete").write_bytes(longest)
    hub.fetch(OURS)
    assert not partials()


def test_a_garbled_file_is_not_kept(our_hub):
    our_hub.garbles = True
    with pytest.raises(HalfsaidError, match="came damaged"):
        hub.fetch(OURS)
    our_hub.garbles = False
    assert contents(hub.fetch(OURS).parent) == FILES


def test_two_who_want_one_model_fetch_it_once(our_hub, pinned):
    our_hub.hold_at = 200_000
    has_watched, progress = threading.Event(), Progress()
    progress.step = lambda _, done, __: done > 100_000 and has_watched.set()
    with ThreadPoolExecutor() as pool:
        first = pool.submit(hub.fetch, OURS)
        until(lambda: hub.bytes_fetched(OURS) > 100_000)
        second = pool.submit(hub.fetch, OURS, progress=progress)
        assert has_watched.wait(30)
        our_hub.hold_at = None
    assert first.result() == second.result()
    assert our_hub.sent == PINS[OURS].size


def test_one_busy_reply_is_passed_over_and_many_are_not_remembered(our_hub):
    our_hub.status = 503
    assert "the hub is busy or down (HTTP 503)" in refusal()
    our_hub.failures = 1
    assert hub.fetch(OURS).read_bytes() == WEIGHTS


def test_a_pinned_model_does_not_follow_the_main_branch(our_hub, pinned):
    assert hub.fetch(OURS).parent.name == PINNED
    assert all(f"/resolve/{PINNED}/" in path for path in our_hub.asked)


@pytest.mark.parametrize("weights", [WEIGHTS, WEIGHTS[::-1]], ids=["same", "other"])
def test_another_revision_serves_only_with_the_pinned_weights(our_hub, request, weights):
    our_hub.models[OURS]["model.safetensors"] = weights
    hub.fetch(OURS)
    request.getfixturevalue("pinned")
    assert bool(hub.at_hand(OURS)) == (weights == WEIGHTS)


@pytest.mark.parametrize("is_pinned", [True, False])
@pytest.mark.parametrize("lost", SETTINGS)
def test_a_partly_filled_cache_is_not_taken_for_whole(our_hub, request, is_pinned, lost):
    if is_pinned:
        request.getfixturevalue("pinned")
    folder = hub.fetch(OURS).parent
    (folder / lost).resolve().unlink()
    our_hub.status = 403
    assert not hub.at_hand(OURS)
    assert "HTTP 403" in refusal()
    our_hub.status, our_hub.sent = 200, 0
    assert contents(hub.fetch(OURS).parent) == FILES
    assert our_hub.sent == len(FILES[lost])


def test_a_pinned_file_that_was_cut_short_is_fetched_again(our_hub, pinned):
    hub.fetch(OURS).write_bytes(WEIGHTS[:1000])
    assert not hub.at_hand(OURS)
    assert hub.fetch(OURS).read_bytes() == WEIGHTS


def test_weights_that_another_program_fetched_are_completed_and_not_replaced(our_hub):
    from huggingface_hub import hf_hub_download

    for name in ("config.json", "model.safetensors"):
        theirs = Path(hf_hub_download(OURS, name))
    our_hub.main = "c" * 40
    assert hub.fetch(OURS) == theirs
    assert contents(theirs.parent) == FILES


def test_downloads_can_be_turned_off_even_half_way(our_hub, pinned, monkeypatch):
    monkeypatch.setattr(downloads, "_REPORT_SECONDS", 0)
    progress = Progress()
    progress.step = lambda _, done, __: done > 1000 and downloads.turn(on=False)
    with pytest.raises(hub.ModelUnavailable, match=r"turned off.*--downloads"):
        hub.fetch(OURS, progress=progress)
    our_hub.asked.clear()
    assert "turned off" in refusal()
    assert not our_hub.asked
    downloads.turn(on=True)
    assert hub.fetch(OURS).read_bytes() == WEIGHTS


@pytest.mark.slow
def test_doctor_says_how_much_room_the_models_take_and_how_to_free_it(
    our_hub, pinned, monkeypatch, command
):
    monkeypatch.setitem(USES, OURS, "For tests.")
    our_hub.cut_after, our_hub.knows_ranges = 200_000, False
    refusal()
    said = command("doctor")[1]
    assert "50% here our/model (400 kB)" in said
    assert "These models take 200 kB" in said
    freeing = re.search(r"hf'? (cache rm .*)", said)[1].split()
    assert run("-m", "huggingface_hub.cli.hf", *freeing, "--yes")[0] == 0
    assert "These models take" not in command("doctor")[1]


@pytest.mark.parametrize("status", [401, 403])
def test_a_gated_model_says_to_log_in(our_hub, status):
    our_hub.status, our_hub.error_code = status, "GatedRepo"
    said = refusal()
    assert "gated" in said
    assert "hf auth login" in said
    assert "no such model" not in said


@pytest.mark.parametrize(("keeping_links", "is_pinned"), [(True, False), (False, True)])
def test_the_advice_for_a_machine_with_no_network_works(
    our_hub, tmp_path, monkeypatch, request, keeping_links, is_pinned
):
    if is_pinned:
        request.getfixturevalue("pinned")
    monkeypatch.chdir(tmp_path)
    our_hub.status, our_hub.models[OURS] = 403, FILES
    advice = re.search(r"run `hf (.*?)`.* in `(.*?)` into (.*)\.", refusal())
    command, carried, cache = advice.groups()
    our_hub.status = 200
    assert run("-m", "huggingface_hub.cli.hf", *command.split())[0] == 0
    # The real hub's large files are kept like this, outside the model's folder.
    blob = next(Path(carried).rglob("model.safetensors")).resolve()
    Path(carried, "blobs").mkdir(exist_ok=True)
    blob.rename(Path(carried, "blobs", "weights"))
    blob.symlink_to(Path("..", "..", "blobs", "weights"))
    shutil.copytree(carried, cache, symlinks=keeping_links, dirs_exist_ok=True)
    shutil.rmtree(carried)
    our_hub.status = 403
    assert hub.fetch(OURS).read_bytes() == WEIGHTS


def test_a_proxy_of_no_known_kind_is_named(our_hub, monkeypatch):
    for name in [name for name in os.environ if name.casefold().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("all_proxy", "socks4://127.0.0.1")
    code = f"from halfsaid.models.runtime import hub; hub.fetch({OURS!r})"
    assert "the proxy in ALL_PROXY" in run("-c", code)[1]


def test_only_the_default_model_falls_back_to_notes(our_hub, bare_deck, tmp_path, command):
    our_hub.status = 403
    rounds = tmp_path / "rounds.csv"
    rounds.write_text("clue,table\nsnow,c00;c01\n", "utf-8")
    noted = shutil.copytree(bare_deck, tmp_path / "noted")
    notes = "".join(f"c{n:02},Card number {n},winter;theme {n}\n" for n in range(24))
    (noted / "cards.csv").write_text(f"card,description,themes\n{notes}", "utf-8")
    guess = ("guess", rounds, "--encoder", "spelling", "--deck")
    code, _, said = command(*guess, noted)
    assert (code, said.count("HTTP 403")) == (0, 1)
    assert "read the cards' notes" in said
    # The next command asks again.
    our_hub.status = 503
    assert "HTTP 503" in command(*guess, noted)[2]

    code, _, said = command(*guess, noted, "--model", f"hf-hub:{OURS}")
    assert code == 1
    assert said.startswith("Error: Cannot get the model")
    code, _, said = command(*guess, bare_deck)
    assert code == 1
    assert "has no notes" in said
