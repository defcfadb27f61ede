"""A teacher and 25 pupils behind the same address as a bot with a bug."""

import asyncio
import contextlib
import json
import multiprocessing
import time

from websockets.exceptions import WebSocketException

from tests.bench.hostile import bugs
from tests.bench.hostile.bugs import CLOCKWISE, PASSWORD, Refused, ask, hello, open_socket, send
from tests.bench.rig import gridhall, percentile

PUPILS = 25
# The bug has the server to itself at first, which is long enough to use up every burst.
HEAD_START_SECONDS = 8
PLAY_SECONDS = 5
# A pupil turns this long after seeing a tick, which leaves the server 75 ms.
REACTION_SECONDS = 0.05
BOARD = {"width": 64, "height": 64, "tick_rate": 8, "speed_up": False, "countdown": 0}
# Storing the default 200 MB takes most of an hour.
FLAGS = {"stores rounds": ("--max-address-megabytes", 1)}
FAILURES = Refused, OSError, EOFError, WebSocketException


async def open_tournament(stack, url, name):
    socket = await stack.enter_async_context(open_socket(url))
    await hello(socket, name)
    return (await ask(socket, "create_tournament", "tournament", game="snake", format="league"))["code"]


async def arrive(stack, url, code, number):
    """Enter the tournament, look at the record, and sit down against the computer. Returns the socket."""
    socket = await stack.enter_async_context(open_socket(url))
    await hello(socket, f"Pupil {number}")
    await ask(socket, "join", "tournament", code=code)
    await ask(socket, "stats", "stats")
    await ask(socket, "leave", "left")
    await ask(socket, "create", "room", game="snake", ai=["easy"], options=BOARD)
    return socket


async def play(socket, row, answers_ms):
    """Circle. Each turn names its tick, so the server says if it came too late."""
    await ask(socket, "ping", "pong")
    sent = 0
    async for text in socket:
        message = json.loads(text)
        row["late turns"] += message["type"] == "late"
        if message["type"] == "pong":
            answers_ms.append((time.perf_counter() - sent) * 1000)
        elif message.get("outcome"):
            await send(socket, "again")
        elif message["type"] == "snapshot" and (tick := message["state"]["tick"]) % 2:
            await asyncio.sleep(REACTION_SECONDS)
            sent = time.perf_counter()
            await send(socket, "turn", direction=CLOCKWISE[tick // 2 % 4], tick=tick)
            await send(socket, "ping")
            row["turns"] += 1


async def attend(name, url):
    row = {"got in": 0, "seconds to get in": 0, "teacher": 0, "turns": 0, "late turns": 0}
    answers_ms = []
    async with contextlib.AsyncExitStack() as stack:
        code = await open_tournament(stack, url, "Teacher")
        bug = multiprocessing.get_context("spawn").Process(target=bugs.run, args=(name, url, code))
        bug.start()
        try:
            await asyncio.sleep(HEAD_START_SECONDS)
            began = time.perf_counter()
            arriving = [arrive(stack, url, code, number) for number in range(PUPILS)]
            results = await asyncio.gather(*arriving, return_exceptions=True)
            sockets = [each for each in results if not isinstance(each, FAILURES)]
            row |= {"got in": len(sockets), "seconds to get in": time.perf_counter() - began}
            with contextlib.suppress(*FAILURES):
                row["teacher"] = bool(await open_tournament(stack, url, "Colleague"))
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(PLAY_SECONDS):
                    await asyncio.gather(*(play(socket, row, answers_ms) for socket in sockets))
        finally:
            bug.kill()
    if answers_ms:
        row |= {f"turn p{part} ms": percentile(answers_ms, part / 100) for part in (50, 99)}
    return row


def lesson(name):
    """Return how the class fared. `teacher` is 1 if another tournament could be opened."""
    with gridhall("--password", PASSWORD, *FLAGS.get(name, ())) as server:
        return asyncio.run(attend(name, f"ws://127.0.0.1:{server.port}"))
