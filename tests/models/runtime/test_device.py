import pytest
import torch

from halfsaid.errors import HalfsaidError
from halfsaid.models.runtime import device

pytestmark = pytest.mark.model


def test_a_card_that_is_available_and_then_raises_gives_way_to_the_cpu(monkeypatch, caplog):
    def no_kernel(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available\nmore")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.setattr(torch, "ones", no_kernel)
    device._best_device.cache_clear()
    try:
        assert [device.pick_device(name) for name in (None, "auto")] == ["cpu", "cpu"]
    finally:
        device._best_device.cache_clear()
    [notice] = caplog.messages
    assert "no kernel image" in notice and "CPU" in notice
    with pytest.raises(HalfsaidError, match=r"'cuda' cannot be used .*no kernel image"):
        device.pick_device("cuda")
