"""Compressed messages from a server."""

import asyncio

import pytest
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosedError

from gridhall_client.session.address import Address
from gridhall_client.session.net.websocket import MAX_EVENT_BYTES, open_websocket


async def test_a_message_may_inflate_to_the_limit_and_no_further():
    async def talk(socket):
        for size in MAX_EVENT_BYTES, MAX_EVENT_BYTES + 1:
            await socket.send(" " * size)
        await socket.wait_closed()

    async with serve(talk, "127.0.0.1", 0) as server:
        address = Address("127.0.0.1", server.sockets[0].getsockname()[1])
        socket = await open_websocket(address, asyncio.get_running_loop().time() + 20)
        assert [each.name for each in socket.protocol.extensions] == ["permessage-deflate"]
        assert len(await socket.recv()) == MAX_EVENT_BYTES
        with pytest.raises(ConnectionClosedError, match="too big"):
            await socket.recv()
