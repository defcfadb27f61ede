"""zeroconf speaks on every interface, so it runs only in a network namespace with no way out."""

import asyncio
import ipaddress
import os
import sys
import threading

import pytest

from gridhall_client.session.discovery import Browser
from gridhall_client.session.local_server import LocalServer
from gridhall_client.session.session import Session
from gridhall_shared import discovery
from tests.support.namespace import run_isolated


def test_a_hosted_server_appears_can_be_joined_and_goes():
    done = run_isolated(sys.executable, "-m", "tests.client.session.test_discovery", seconds=60)
    assert done.stdout.splitlines() == [
        "told: 10.7.0.5 192.168.77.1",
        "found: 10.7.0.5 192.168.77.1",
        "joined: Red",
        "gone",
    ], done.stderr


def test_where_discovery_cannot_work_the_list_stays_empty(monkeypatch):
    tried = threading.Event()

    def no_multicast():
        tried.set()
        raise OSError("No such device")

    monkeypatch.setattr("zeroconf.Zeroconf", no_multicast)
    monkeypatch.setattr(threading, "excepthook", (escaped := []).append)
    monkeypatch.setenv("GRIDHALL_NO_DISCOVERY", "0")
    browser = Browser()
    assert tried.wait(10)
    browser._thread.join()
    assert browser.servers == escaped == []


@pytest.mark.parametrize("main", ["10.0.0.7", None])
def test_the_address_that_is_on_our_network_but_not_ours_comes_first(monkeypatch, main):
    own = [ipaddress.IPv4Interface(text) for text in ("192.168.56.1/24", "10.0.0.7/24")]
    monkeypatch.setattr(discovery, "_interfaces", lambda: own)
    monkeypatch.setattr(discovery, "_default_route_address", lambda: main)
    assert (
        discovery.likeliest_first(["fe80::1%2", "192.168.56.1", "192.168.9.9", "10.0.0.5"])[0] == "10.0.0.5"
    )
    assert discovery.network_addresses() == ["10.0.0.7", "192.168.56.1"]


async def join(address):
    async with Session(address, name="Red") as session:
        return session.welcome.name


def inside_the_namespace():
    os.environ.pop("GRIDHALL_NO_DISCOVERY", None)
    changed = threading.Semaphore(0)
    browser = Browser(changed.release)
    with LocalServer(hosting=True, temporary=True) as server:
        server.wait()
        print("told:", *server.addresses_for_friends())
        while not browser.servers:
            assert changed.acquire(timeout=20)
        print("found:", browser.servers[0].address, *browser.servers[0].address.fallbacks)
        print("joined:", asyncio.run(join(browser.servers[0].address)))
    while browser.servers:
        assert changed.acquire(timeout=20)
    print("gone")


if __name__ == "__main__":
    inside_the_namespace()
