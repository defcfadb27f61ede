"""A class for the tests of tournaments: scripted pupils who play Tic Tac Toe."""

import asyncio
import contextlib
import csv
import io
import json

from tests.support.browser import link

NAMES = [
    "Zoë",
    "=1+1",
    "Rude Word",
    "Wilhelmina Wolkenkratzer",
    "Åsa",
    "Kwame",
    "Mei",
    "Noor",
    "Ivo",
    "Tariq",
]


async def organise(server, tab, format, choices=(("Game", "Tic Tac Toe"), ("Clock", "60 s"))):
    """Open a tournament in the tab, and return its code."""
    await tab.page.goto(link(server.url))
    await tab.press("New tournament")
    for row, label in ("Format", format), *choices:
        await tab.choose(row, label)
    await tab.press("Open the tournament")
    await tab.page.get_by_label("Your name", exact=True).fill("Teacher")
    await tab.press("Continue")
    return await tab.page.locator(".code").inner_text()


async def enter(server, code, name):
    client = await server.client(name)
    await client.send("join", code=code)
    await client.expect("tournament")
    return client


async def download(tab, steps):
    """Return the rows of the CSV file that awaiting `steps` leads to."""
    async with tab.page.expect_download() as started:
        await steps
    data = (await (await started.value).path()).read_bytes()
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


class Pupils:
    """Each takes the first free place, but only while `go` is set."""

    def __init__(self, server):
        self.go = asyncio.Event()
        self._server = server
        self._tasks = []

    async def enter(self, code, names):
        for name in names:
            pupil = await enter(self._server, code, name)
            self._tasks.append(asyncio.create_task(self._play(pupil)))

    async def _play(self, pupil):
        async for text in pupil.socket:
            message = json.loads(text)
            if message["type"] == "room":
                seat = message["seat"]
            elif message["type"] == "snapshot" and message["state"].get("turn", -1) == seat:
                await self.go.wait()
                row, col = divmod(message["state"]["board"].index("."), 3)
                await pupil.send("place", row=row, col=col)

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        for task in self._tasks:
            task.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await task
