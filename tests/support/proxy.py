"""A TCP proxy on loopback that misbehaves on request, for tests and benchmarks."""

import asyncio
import random
from contextlib import suppress


class Proxy:
    """Forwards to `port` on 127.0.0.1. Use it with `async with`, and connect to `url`.

    Each direction is late by `delay` seconds plus up to `jitter`, so a round trip takes twice that.
    Bytes keep their order. `target`, `delay` and `jitter` may be changed at any time.
    """

    def __init__(self, port, *, delay=0.0, jitter=0.0, seed=0):
        self.target = port
        self.delay = delay
        self.jitter = jitter
        self.accepted = 0
        self._random = random.Random(seed)
        self._links = set()
        self._stall_new = False

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        self.url = f"ws://127.0.0.1:{self.port}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()
        await asyncio.gather(*(link.task for link in self._links), return_exceptions=True)

    def stall(self, *, new_too=True):
        """Pass nothing on, not even a close, while both ends still look open.

        With `new_too` false, later connections work: that is a link lost to a change of network.
        """
        self._stall_new = new_too
        for link in self._links:
            link.flowing.clear()

    def flow(self):
        """End a stall. What was held back is delivered."""
        self._stall_new = False
        for link in self._links:
            link.flowing.set()

    def cut(self):
        """Break every open connection, losing what is on its way. New ones are accepted as before."""
        for link in self._links:
            link.task.cancel()

    def _accept(self, reader, writer):
        self.accepted += 1
        link = _Link(self._lateness, flowing=not self._stall_new)
        link.task = asyncio.create_task(link.run(reader, writer, self.target))
        self._links.add(link)
        link.task.add_done_callback(lambda _: (self._links.discard(link), writer.transport.abort()))

    def _lateness(self):
        return self.delay + self._random.uniform(0, self.jitter)


class _Link:
    def __init__(self, lateness, *, flowing):
        self.lateness = lateness
        self.flowing = asyncio.Event()
        if flowing:
            self.flowing.set()

    async def run(self, near_reader, near_writer, port):
        with suppress(OSError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
            try:
                await asyncio.gather(
                    self._carry(near_reader, far_writer), self._carry(far_reader, near_writer)
                )
            finally:
                far_writer.transport.abort()

    async def _carry(self, reader, writer):
        clock = asyncio.get_running_loop().time
        underway = asyncio.Queue(1024)
        collector = asyncio.create_task(self._collect(reader, underway, clock))
        try:
            with suppress(OSError):
                while True:
                    due, data = await underway.get()
                    await asyncio.sleep(due - clock())
                    await self.flowing.wait()
                    if not data:
                        break
                    writer.write(data)
                    await writer.drain()
            writer.close()
        finally:
            collector.cancel()

    async def _collect(self, reader, underway, clock):
        with suppress(OSError):
            while data := await reader.read(65536):
                await underway.put((clock() + self.lateness(), data))
        await underway.put((clock() + self.lateness(), b""))
