import socket
import subprocess
import sys
import time

import pytest

from gridhall_client.session import local_server
from gridhall_client.session.address import Address
from gridhall_client.session.errors import ConnectionFailed
from gridhall_client.session.local_server import LocalServer
from gridhall_client.session.storage.identity import claim_identity
from gridhall_client.testing import serve
from gridhall_shared import requests
from gridhall_shared.games.tictactoe import Place
from tests.client.session.helpers import Player

OWNER = """
from gridhall_client.session.local_server import LocalServer
server = LocalServer()
print(server.wait().port, flush=True)
input()
"""


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_it_stops_when_its_client_is_killed_and_a_relaunch_gets_the_record_at_once():
    with subprocess.Popen(
        [sys.executable, "-c", OWNER], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as owner:
        port = int(owner.stdout.readline())
        assert is_listening(port)
        owner.kill()
    with LocalServer() as relaunched:
        assert relaunched.wait().key == "local"
        deadline = time.monotonic() + 10
        while is_listening(port):
            assert time.monotonic() < deadline


def test_a_second_one_gets_a_temporary_database_and_both_stop(home, monkeypatch):
    # Meant for a server that the user runs, so it must not reach ours.
    monkeypatch.setenv("GRIDHALL_TICK_RATE", "nonsense")
    with LocalServer() as first, LocalServer() as second:
        addresses = first.wait(), second.wait()
        assert [(address.host, address.key) for address in addresses] == [
            ("127.0.0.1", "local"),
            ("127.0.0.1", ""),
        ]
        assert all(is_listening(address.port) for address in addresses)
    assert (home / "local.db").exists()
    assert not any(is_listening(address.port) for address in addresses)


async def test_if_the_server_is_killed_it_comes_back_with_the_game():
    with LocalServer(temporary=True) as server:
        async with Player(server.wait()) as red:
            red.send(requests.Create("tictactoe", {"step": True}, ["perfect"]))
            await red.sees(".........")
            red.send(Place(1, 1))
            await red.sees("....X....")
            server._child.process.kill()
            await red.link("reconnecting")
            await red.sees("....X....")
    assert not is_listening(red.session.address.port)


def test_a_server_that_cannot_start_says_why(home):
    home.mkdir()
    (home / "local.db").write_text("This is no database. " * 100)
    with LocalServer() as server, pytest.raises(ConnectionFailed, match=r"could not start\. .*database"):
        server.wait()


def test_if_the_port_is_taken_after_it_was_found_free_another_is_used():
    with socket.create_server(("127.0.0.1", 0)) as other:
        taken, server = other.getsockname()[1], LocalServer(temporary=True)
        server._launch(server._claim_database(), taken)
        with server:
            assert server.wait().port != taken
            assert is_listening(server.wait().port)


@pytest.mark.parametrize("password", ["sésame", None])
def test_a_host_who_was_killed_in_a_seat_gets_the_password_back(home, monkeypatch, password):
    monkeypatch.setattr(LocalServer, "_launch", lambda *_: None)
    monkeypatch.setattr(local_server, "_is_free", lambda port: False)
    identity = claim_identity(Address("127.0.0.1", alias="local"))
    for seated, hosting, found in [(True, True, password or ""), (True, False, None), (False, True, None)]:
        identity.update("secret", seated=seated)
        identity.release()
        with LocalServer(hosting=hosting, password=password):
            pass
        assert local_server.interrupted_hosting() == found
        assert (home / "local.hosting").exists() == (found is not None)


@pytest.mark.parametrize("taken", [socket.AF_INET, socket.AF_INET6, "127.0.0.1", None])
def test_a_port_is_free_only_if_loopback_and_both_families_are(monkeypatch, taken):
    """On Windows and macOS a loopback socket, an IPv4 one and a dual-stack one can share a port."""

    def create_server(address, family=socket.AF_INET, **_):
        if taken in (family, address[0]):
            raise OSError("in use")
        return socket.socket()

    monkeypatch.setattr(socket, "create_server", create_server)
    monkeypatch.setattr(socket, "has_dualstack_ipv6", lambda: True)
    assert local_server._is_free(8765) == (taken is None)


async def test_a_test_server_ignores_the_variables_of_whoever_runs_the_tests(tmp_path, monkeypatch):
    (config := tmp_path / "server.toml").write_text('name = "From the file"')
    monkeypatch.setenv("GRIDHALL_CONFIG", str(config))
    monkeypatch.setenv("GRIDHALL_PASSWORD", "sesame")
    monkeypatch.setenv("GRIDHALL_NO_CHAT", "1")
    async with serve() as server:
        welcome = (await server.client("Red")).welcome
    assert (welcome["server"], welcome["chat"]) == ("", True)
