"""The load test's connection, against a mock node that sends it on."""

import json
from contextlib import asynccontextmanager

import pytest
from websockets.asyncio.server import serve

from gridhall_client import ConnectionFailed
from gridhall_client.bots.line import Line
from gridhall_client.session.address import parse_address
from gridhall_shared.requests import Create, Join


@asynccontextmanager
async def node(target=None, token=None):
    """Answers with `moved`, by default to itself. Given a token, it first welcomes the client."""
    heard = []

    async def answer(socket):
        async for text in socket:
            heard.append(kind := json.loads(text)["type"])
            welcome = {
                "type": "welcome",
                "protocol": 1,
                "player": "p",
                "name": "A",
                "token": token,
                "room": None,
            }
            moved = {"type": "moved", "url": target or here}
            await socket.send(json.dumps(welcome if token and kind == "hello" else moved))

    async with serve(answer, "127.0.0.1", 0) as mock:
        here = f"ws://127.0.0.1:{mock.sockets[0].getsockname()[1]}"
        yield parse_address(here), heard


async def test_a_join_is_repeated_on_the_node_that_has_the_room(url):
    host, stranger = Line(parse_address(url), "Host"), Line(parse_address(url), "Guest")
    await host.open()
    await stranger.open()
    await stranger.close()
    code = (await host.enter(Create("tictactoe"))).code
    async with node(url, stranger._hello.token) as (address, heard):
        guest = Line(address, "Guest")
        await guest.open()
        room = await guest.enter(Join(code))
    assert (heard, room.code, room.seat) == (["hello", "join"], code, 1)
    await guest.close()
    await host.close()


async def test_it_follows_three_hops_and_no_more():
    async with node() as (address, heard):
        with pytest.raises(ConnectionFailed, match="keep sending"):
            await (line := Line(address, "Guest")).open()
        await line.close(0)
    assert heard.count("hello") == 4
