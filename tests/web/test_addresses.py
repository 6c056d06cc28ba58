"""Which of the computer's addresses the invitation names."""

import socket
from types import SimpleNamespace

import pytest

from halfsaid.web.friends import listener

ADAPTERS = {
    "VMware Network Adapter VMnet8": "192.168.17.1",
    "Ethernet 2": "192.168.56.1",
    "Wi-Fi": "10.0.0.12",
    "vEthernet (External)": "172.20.0.4",
    "ProtonVPN": "10.2.0.2",
}


@pytest.mark.parametrize(
    ("routed", "first"),
    [
        ("Wi-Fi", "Wi-Fi"),
        ("vEthernet (External)", "vEthernet (External)"),
        ("ProtonVPN", "Ethernet 2"),
        (None, "Ethernet 2"),
    ],
)
def test_the_default_routes_address_is_first_unless_it_is_a_vpns(monkeypatch, routed, first):
    entries = {
        name: [SimpleNamespace(family=socket.AF_INET, address=address)]
        for name, address in ADAPTERS.items()
    }
    monkeypatch.delenv("HALFSAID_ADDRESS", raising=False)
    monkeypatch.setattr(listener.psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(listener.psutil, "net_if_stats", dict)
    monkeypatch.setattr(listener, "_default_routes_address", lambda: ADAPTERS.get(routed))
    found = listener.home_addresses()
    assert (found[0], set(found)) == (ADAPTERS[first], set(ADAPTERS.values()))
