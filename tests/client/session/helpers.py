"""Mock servers on loopback, and players that keep a model."""

import asyncio
import json
import socket
from contextlib import asynccontextmanager, suppress

from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from gridhall_client.session.address import Address
from gridhall_client.session.errors import ConnectionFailed
from gridhall_client.session.model import Model
from gridhall_client.session.session import Session, Timing
from gridhall_client.session.updates import LinkStatus
from gridhall_shared import requests
from tests.support.answers import with_ref

QUICK = Timing(backoff=0.02)
# Gives up on a silent link within a fraction of a second.
IMPATIENT = Timing(ping=0.02, stalled=0.1, dead=0.3, backoff=0.02)


def welcome(**fields):
    return {
        "type": "welcome",
        "protocol": 1,
        "player": "p1",
        "name": "Red",
        "token": "secret",
        "room": None,
        "release": "0.2.0",
    } | fields


def room(**fields):
    players = [
        {
            "seat": seat,
            "player": f"p{seat + 1}",
            "name": "Red",
            "label": "Red",
            "bot": False,
            "connected": True,
        }
        for seat in (0, 1)
    ]
    usual = {
        "code": "CCCCCC",
        "game": "tictactoe",
        "seat": 0,
        "host": 0,
        "options": {},
        "players": players,
        "phase": "playing",
    }
    return dict(type="room", **usual) | fields


def snapshot(board=".........", turn=0, **fields):
    state = {"game": "tictactoe", "board": board, "marks": ["X", "O"], "turn": turn, "line": None}
    return {
        "type": "snapshot",
        "round": 1,
        "seq": 1,
        "phase": "playing",
        "state": state,
        "outcome": None,
    } | fields


def regrouped():
    """Answers for a quick match that is won, goes back to waiting, and is moved to a younger room."""
    won = snapshot("XXXOO....", None, phase="over", seq=9, outcome={"winner": 0, "reason": "line"})
    alone = room(phase="waiting", quick=True, players=room()["players"][:1])
    other = room(code="DDDDDD", quick=True, seat=1)
    return {
        "quick": [room(quick=True), won],
        "again": [alone, other, snapshot(turn=1)],
        "place": [won | {"seq": 2}],
    }


def error(code, message="Not now."):
    return {"type": "error", "code": code, "message": message}


def moved(node):
    return {"type": "moved", "url": node.address.url}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Mock:
    """A server that answers each type of request with a list of messages, or with a function's."""

    def __init__(self, **answers):
        self.answers = {"hello": [welcome()], "leave": [{"type": "left"}]} | answers
        self.heard = []

    async def __aenter__(self):
        self._server = await serve(self._talk, "127.0.0.1", 0)
        self.address = Address("127.0.0.1", self._server.sockets[0].getsockname()[1])
        return self

    async def __aexit__(self, *_):
        await self.die()

    async def die(self):
        self.cut()
        self._server.close()
        await self._server.wait_closed()

    def cut(self):
        for connection in self._server.connections:
            connection.transport.abort()

    def got(self, kind):
        """Return the requests of a type, without their `ref`."""
        found = [request for request in self.heard if request["type"] == kind]
        return [{key: value for key, value in each.items() if key != "ref"} for each in found]

    async def _talk(self, connection):
        with suppress(ConnectionClosed):
            async for data in connection:
                self.heard.append(request := json.loads(data))
                answers = self.answers.get(request["type"], [])
                for answer in with_ref(answers(request) if callable(answers) else answers, request):
                    await connection.send(json.dumps(answer) if isinstance(answer, dict) else answer)


def in_turn(*answers):
    """Give each of these answers once, and the last from then on."""
    left = list(answers)
    return lambda request: left.pop(0) if len(left) > 1 else left[0]


@asynccontextmanager
async def listener(reply, *, ssl=None):
    """Accept connections and answer them with these bytes, or with None stay silent."""

    async def talk(reader, writer):
        with suppress(OSError):
            await reader.read(4096 if reply is not None else -1)
            writer.write(reply or b"")
        writer.close()

    async with await asyncio.start_server(talk, "127.0.0.1", 0, ssl=ssl) as server:
        yield Address("127.0.0.1", server.sockets[0].getsockname()[1], secure=ssl is not None)


class Player:
    """A session, its model, and every update so far."""

    def __init__(self, address, name="Red", timing=QUICK, **options):
        self.session = Session(address, name=name, timing=timing, **options)
        self.send = self.session.send
        self.model = Model()
        self.updates = []

    async def __aenter__(self):
        self.session.start()
        return self

    async def __aexit__(self, *_):
        await self.session.close()

    @property
    def board(self):
        return self.model.snapshot and self.model.snapshot.state.board

    @property
    def links(self):
        return [update.state for update in self.seen(LinkStatus)]

    def seen(self, kind):
        return [update for update in self.updates if isinstance(update, kind)]

    async def until(self, condition, timeout=20):
        try:
            async with asyncio.timeout(timeout):
                while not condition(self.model):
                    self.updates.append(update := await self._next())
                    self.model.apply(update, 0)
        except (TimeoutError, StopAsyncIteration):
            raise AssertionError(f"It never came. The last updates: {self.updates[-5:]}") from None
        return self.model

    async def _next(self):
        try:
            return await anext(self.session)
        except ConnectionFailed as failure:
            if self.model.link.state == "failed":
                raise
            return LinkStatus("failed", failure.message, failure.code)

    async def link(self, state):
        return (await self.until(lambda model: model.link.state == state)).link

    async def sees(self, board):
        await self.until(lambda model: model.live and self.board == board)


async def seat_both(host, guest, game="tictactoe", **options):
    guest.session.start()
    host.send(requests.Create(game, options))
    await host.until(lambda model: model.room)
    guest.send(requests.Join(host.model.room.code))
    for player in (host, guest):
        await player.until(lambda model: model.snapshot)
