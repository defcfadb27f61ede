"""A whole lobby on a real database, with a fake clock and no sockets. It moves only when a test says so."""

import asyncio
import contextlib
import dataclasses
import json
from collections import deque
from unittest import mock

from gridhall_server.hosting.client import Client
from gridhall_server.hosting.context import Context
from gridhall_server.lobby.dispatch import Refused
from gridhall_server.lobby.lobby import Lobby
from gridhall_server.metrics import Metrics
from gridhall_server.scheduler import Scheduler
from gridhall_server.settings import Limits, Settings
from gridhall_server.store.database import Database
from gridhall_server.store.store import Store
from gridhall_shared.codec import decode_event, decode_request
from gridhall_shared.errors import Refusal

BEAT_MS = 500


class SteppedWorker:
    """Stands in for a thread: its jobs run when the world lets them."""

    def __init__(self, _name):
        self.jobs = deque()

    def run(self, job, urgent=False):
        self.jobs.append((job, future := asyncio.get_running_loop().create_future()))
        return future

    def step(self):
        job, future = self.jobs.popleft()
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)

    def stop(self):
        self.jobs.clear()


class FakeClient:
    """A connection. `sent` is all that it sent, and `heard` all that it got."""

    def __init__(self, world, address, is_forwarded):
        self.world = world
        self.sent, self.heard = [], []
        self.closed = False
        self.round_trip_ms = world.round_trip_ms
        usage = world.lobby.addresses.arrive(address, is_forwarded)
        self.client = Client(self, usage, world.lobby.context)
        self.client.turned_away = world.lobby.addresses.refusal(usage)

    def send(self, message):
        if not self.closed:
            assert decode_event(message), f"Our own clients can't read {message}"
            self.heard.append(json.loads(message))
            self.world.on_message(self, self.heard[-1])

    def send_frame(self, frame, is_replaceable):
        self.send(frame[{126: 4, 127: 10}.get(frame[1], 2) :])

    def ping(self):
        if self.round_trip_ms is not None:
            asyncio.get_running_loop().call_soon(self.client.set_round_trip, self.round_trip_ms)

    def throttle(self, on):
        pass

    def cut(self, why):
        self.close()

    def close(self):
        if not self.closed:
            self.closed = True
            asyncio.get_running_loop().call_soon(self.world.lobby.dispatcher.disconnect, self.client)

    def post(self, type, /, **fields):
        """Send a request, and let nothing happen yet."""
        self.sent.append({"type": type, **fields})
        try:
            request = decode_request(json.dumps({"type": type, **fields}))
        except Refusal as refusal:
            request = Refused(refusal, fields.get("ref"))
        self.world.lobby.dispatcher.receive(self.client, request)

    async def ask(self, type, /, **fields):
        """Send a request, and return what came back."""
        before = len(self.heard)
        self.post(type, **fields)
        await self.world.settle()
        return self.heard[before:]

    async def do(self, type, /, **fields):
        """Send a request that must not be refused, and return the last answer."""
        answers = await self.ask(type, **fields)
        assert not [each for each in answers if each["type"] == "error"]
        return answers[-1] if answers else None

    async def refused(self, type, /, **fields):
        """Send a request that must get an error and nothing else, and return its code."""
        (error,) = await self.ask(type, **fields)
        assert error["type"] == "error", error
        return error["code"]

    async def waits_for(self, type, /, **fields):
        """Send a request that may be slowed, and return its error's code or else its answer's type."""
        before = len(self.heard)
        await self.ask(type, **fields)
        while len(self.heard) == before:
            await self.world.wait(100)
        return self.heard[before].get("code" if self.heard[before]["type"] == "error" else "type")

    async def drop(self):
        self.close()
        await self.world.settle()

    def all(self, type):
        return [message for message in self.heard if message["type"] == type]

    def last(self, type):
        return self.all(type)[-1]

    id = property(lambda self: self.last("welcome")["player"])
    token = property(lambda self: self.last("welcome")["token"])
    room = property(lambda self: self.last("room"))
    code = property(lambda self: self.room["code"])
    snapshot = property(lambda self: self.last("snapshot"))
    state = property(lambda self: self.snapshot["state"])


class World:
    """With `stalled` set, the database's writer gets no turn."""

    def __init__(self, database):
        self.database = str(database)
        self.now = 1_000_000
        self.stalled = self.spaces_commits = False
        # What the pings of new connections measure. By default they are never answered.
        self.round_trip_ms = None
        self.visitors = []
        self.on_message = lambda visitor, message: None
        self.lobby = None

    async def start(self, **chosen):
        """Start a server with these settings and limits, after a crash of any that runs."""
        self.crash()
        names = {field.name for field in dataclasses.fields(Limits)}
        # The work budget counts real time, which the fake clock would never earn back.
        chosen = {"max_address_percent": 100} | chosen
        limits = Limits(**{key: value for key, value in chosen.items() if key in names})
        settings = Settings(**{key: value for key, value in chosen.items() if key not in names})
        database = Database(self.database)
        database.migrate()
        with mock.patch("gridhall_server.store.store.Worker", SteppedWorker):
            self.store = Store(database, lambda: self.now, None if database.path else "ws://node")
        self.scheduler = Scheduler(1, lambda ms: None, lambda: self.now)
        self.lobby = Lobby(Context(settings, limits, self.scheduler, self.store, Metrics()))
        self.registry = self.lobby.registry
        self._beating, self._beats = None, 0
        await self.beat()
        return self

    def crash(self):
        """Lose all that is not committed, as `kill -9` does."""
        if not self.lobby:
            return
        self.scheduler.stop()
        for visitor in self.visitors:
            visitor.closed = True
            if visitor.client.task:
                visitor.client.task.cancel()
        if self._beating:
            self._beating.cancel()
        # In a cluster, the lease runs out.
        self.store._leave()
        self.visitors, self.lobby, self.stalled = [], None, False

    def connect(self, address="192.0.2.1", is_forwarded=False):
        self.visitors.append(FakeClient(self, address, is_forwarded))
        return self.visitors[-1]

    async def player(self, name="Player", address="192.0.2.1", **hello):
        visitor = self.connect(address)
        await visitor.do("hello", protocol=1, name=name, **hello)
        return visitor

    async def back(self, visitor):
        """Connect again as the same player."""
        return await self.player(visitor.last("welcome")["name"], token=visitor.token)

    async def table(self, game, people=2, **create):
        """Return the players of a new room, its host first."""
        host = await self.player("Host")
        await host.do("create", game=game, **create)
        guests = [await self.player(f"Guest {number}") for number in range(1, people)]
        for guest in guests:
            await guest.do("join", code=host.code)
        return [host, *guests]

    async def settle(self):
        """Do all that can be done without time passing."""
        loop = asyncio.get_running_loop()
        while True:
            self.scheduler.run()
            self.scheduler.stop()
            if loop._ready:
                await asyncio.sleep(0)
            elif self.store._reader.jobs:
                self.store._reader.step()
            elif self.store._writer.jobs and not self.stalled:
                self.store._writer.step()
            elif self.registry.commits._next and not (self.registry.commits._commit or self.spaces_commits):
                # Most tests let no time pass between requests, so a commit can't wait for it.
                self.registry.commits._not_before = 0
                self.registry.commits.wake(self.now)
            elif not self.scheduler._chores and self._next_deadline() > self.now:
                return

    async def beat(self):
        self._next_beat = self.now + BEAT_MS
        if not self._beating or self._beating.done():
            self._beating = asyncio.create_task(self._beat())
        await self.settle()
        if self._beating.done():
            self._beating.result()

    async def wait(self, ms):
        """Let time pass, stopping at each deadline."""
        end = self.now + ms
        while self.now < end:
            self.now = max(self.now, min(end, self._next_beat, self._next_deadline()))
            await (self.beat() if self.now >= self._next_beat else self.settle())

    async def _beat(self):
        self._beats += 1
        for task, seconds in self.lobby.periodic_tasks().items():
            if self._beats % (seconds * 1000 / BEAT_MS) == 0:
                with contextlib.suppress(Refusal):
                    await task()

    def _next_deadline(self):
        return self.scheduler._next_slot()


async def play(players, *places):
    """Play Tic Tac Toe places, as indexes into the board, each by whoever's turn it is."""
    for place in places:
        mover = next(each for each in players if each.room["seat"] == players[0].state["turn"])
        await mover.do("place", row=place // 3, col=place % 3)
