"""Chooses the device that torch runs on, and whether it uses bf16, a quick 16-bit float."""

import contextlib
import functools
import os
from collections.abc import Iterator

from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message
from halfsaid.models.runtime import libraries
from halfsaid.progress import notice_once

# In bf16, torch keeps megabytes for each shape of batch that it meets: a gigabyte on a long run.
for _cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_cache, "16")


def check_device(name: str | None) -> None:
    """Refuse a bad --device even when every answer is in the cache."""
    if name not in (None, "auto", "cpu") and libraries.are_whole():
        pick_device(name)


def pick_device(name: str | None) -> str:
    if name is None or name == "auto":
        return _best_device()
    if cause := _fault_of(name):
        raise HalfsaidError(Message("model.bad_device", name=repr(name), cause=cause))
    return name


@functools.cache
def _best_device() -> str:
    """The first GPU that works, or else the CPU.

    Each is tried, since torch calls one available even when it no longer has code for it.
    """
    import torch

    for name, backend in (("cuda", torch.cuda), ("mps", torch.backends.mps)):
        if backend.is_available():
            if not (cause := _fault_of(name)):
                return name
            notice_once(Message("model.on_cpu", name=name, cause=cause))
    return "cpu"


def _fault_of(name: str) -> str | None:
    """Why a small product of matrices fails on a device, or None if it works."""
    import torch

    try:
        square = torch.ones(2, 2, device=name)
        (square @ square).cpu()
    except Exception as error:
        return str(error).strip().partition("\n")[0][:160] or type(error).__name__
    return None


def has_bf16(device: str) -> bool:
    """Whether bf16 is native there. Emulated, it is slower than fp32."""
    import torch

    if device.startswith("cuda"):
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    checks = ("_is_avx512_bf16_supported", "_is_amx_tile_supported")
    return device == "cpu" and any(getattr(torch.cpu, check, bool)() for check in checks)


@contextlib.contextmanager
def inference(device: str, *, bulk: bool) -> Iterator[None]:
    """Bulk work takes bf16 where it is quick; a few clues are worth full precision."""
    import torch

    # Not inference_mode: it stops autocast from keeping the weights that it has cast.
    with torch.no_grad(), contextlib.ExitStack() as stack:
        if bulk and has_bf16(device):
            stack.enter_context(torch.autocast(device.partition(":")[0], torch.bfloat16))
        yield
