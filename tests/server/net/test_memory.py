"""A closed connection is freed at once. Thousands left to the garbage collector would pause every room."""

import asyncio
import gc
import json
import socket

import pytest
from websockets.server import ServerProtocol

from gridhall_server.hosting.client import Client
from gridhall_server.net.connection import Connection, Services
from gridhall_server.net.proxies import ProxyPolicy
from gridhall_server.net.write_batch import WriteBatch
from gridhall_server.web.site import Site
from tests.support.web import UPGRADE, client_frame, request_bytes

URL = "ws://127.0.0.1:1"
OPEN = request_bytes(URL, headers=UPGRADE), b"101"
HELLO = client_frame(json.dumps({"type": "hello", "protocol": 1, "name": "A"}).encode()), b"welcome"
CLOSE = client_frame(b"", 0x88), b"\x88"
# What is sent, and a part of its answer.
VISITS = {
    "a page": [(request_bytes(URL, "/healthz"), b"200")],
    "no hello": [OPEN],
    "a clean close": [OPEN, HELLO, CLOSE],
    "a lost link": [OPEN, HELLO],
}


def in_memory():
    return [each for each in gc.get_objects() if type(each) in (Connection, Client, ServerProtocol)]


@pytest.fixture
def no_collector():
    gc.collect()
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize("visit", VISITS)
async def test_a_closed_connection_is_freed_without_the_garbage_collector(world, no_collector, visit):
    await world.start()
    lobby, before = world.lobby, len(in_memory())
    policy, writes = ProxyPolicy(lobby.context.settings), WriteBatch(lobby.context.scheduler)
    services = Services(lobby, policy, Site(lobby, "127.0.0.1:1"), set(), writes)
    ours, theirs = socket.socketpair()
    await asyncio.get_running_loop().connect_accepted_socket(lambda: Connection(services), ours)
    reader, writer = await asyncio.open_connection(sock=theirs)
    for request, answer in VISITS[visit]:
        writer.write(request)
        answered = asyncio.create_task(reader.readuntil(answer))
        while not answered.done():
            await world.wait(1)
        await answered
    assert len(in_memory()) > before
    writer.close()
    while services.connections:
        await world.wait(1)
    await world.settle()
    assert len(in_memory()) == before
