"""What a beginner's `while True` does. Each function is one pass of the loop."""

import asyncio
import contextlib
import itertools
import json
import os

from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

PASSWORD = "right"
LOCKSTEP = {"lockstep": True, "countdown": 0, "tick_rate": 60}
CLOCKWISE = "down", "left", "up", "right"
# Sockets that a bug leaves open. The bound is the benchmark's own.
MOST_LEFT_OPEN = 1500


class Refused(Exception):
    pass


async def send(socket, type, **fields):
    await socket.send(json.dumps({"type": type, **fields}))


async def ask(socket, type, answer, **fields):
    await send(socket, type, **fields)
    while (message := json.loads(await socket.recv()))["type"] != answer:
        if message["type"] == "error":
            raise Refused(message["message"])
    return message


async def hello(socket, name, **fields):
    return await ask(
        socket, "hello", "welcome", **{"protocol": 1, "name": name, "password": PASSWORD} | fields
    )


def open_socket(url):
    return connect(url, proxy=None, max_queue=None, compression=None)


class Bot:
    def __init__(self, url, code):
        self.url, self.code, self.token, self.left_open = url, code, None, []

    @contextlib.asynccontextmanager
    async def session(self, name="mybot", keeps_token=False, **fields):
        async with open_socket(self.url) as socket:
            token = (await hello(socket, name, bot=True, token=self.token, **fields))["token"]
            self.token = token if keeps_token else None
            yield socket

    async def once(self, name, *request, **fields):
        async with self.session(name) as socket:
            await ask(socket, *request, **fields)

    async def wrong_password(self, password):
        async with self.session(password=password):
            pass

    async def wrong_code(self, code):
        async with self.session(keeps_token=True) as socket:
            await ask(socket, "join", "room", code=code)

    async def query(self):
        async with self.session(keeps_token=True) as socket:
            while True:
                with contextlib.suppress(Refused):
                    await ask(socket, "history", "history")
                await asyncio.sleep(0.01)

    async def leave_open(self, says_hello):
        if len(self.left_open) >= MOST_LEFT_OPEN:
            await self.left_open.pop(0).close()
        self.left_open.append(socket := await open_socket(self.url))
        if says_hello:
            await hello(socket, "mybot")
            await ask(socket, "join", "tournament", code=self.code)

    async def play(self, ais, **options):
        async with self.session(keeps_token=True) as socket:
            await send(socket, "create", game="snake", ai=ais, options=LOCKSTEP | options)
            async for text in socket:
                if (message := json.loads(text))["type"] == "error":
                    await asyncio.sleep(0.01)
                if message["type"] == "error" or message.get("outcome"):
                    await send(socket, "again")
                elif message["type"] == "snapshot":
                    await send(socket, "turn", direction=CLOCKWISE[message["state"]["tick"] // 2 % 4])


def tournament(bot, name):
    return bot.once(name, "create_tournament", "tournament", game="snake", format="arena")


def room(bot, name, *ais):
    return bot.once(name, "create", "room", game="snake", ai=ais)


# For each row: how many copies run, and a pass, which gets the bot and the pass's number.
BUGS = {
    "no bug": (0, None),
    "the same wrong password": (1, lambda bot, n: bot.wrong_password("wrong")),
    "a new wrong password each time": (1, lambda bot, n: bot.wrong_password(f"wrong{n}")),
    "the same wrong code": (1, lambda bot, n: bot.wrong_code("WRONG")),
    "a new wrong code each time": (1, lambda bot, n: bot.wrong_code(f"X{n}")),
    "new codes, names and identities": (1, lambda bot, n: bot.once(f"bot{n}", "join", "room", code=f"X{n}")),
    "enters without its token": (1, lambda bot, n: bot.once("mybot", "join", "tournament", code=bot.code)),
    "enters under new names": (1, lambda bot, n: bot.once(f"bot{n}", "join", "tournament", code=bot.code)),
    "stores rounds": (1, lambda bot, n: bot.play(["easy"] * 7, max_ticks=1)),
    "abandons tournaments": (1, lambda bot, n: tournament(bot, f"bot{n}")),
    "abandons rooms": (1, lambda bot, n: room(bot, f"bot{n}")),
    "abandons AIs": (1, lambda bot, n: room(bot, "mybot", "easy")),
    "asks for records": (2, lambda bot, n: bot.query()),
    "leaves entrants connected": (1, lambda bot, n: bot.leave_open(says_hello=True)),
    "leaves silent sockets open": (1, lambda bot, n: bot.leave_open(says_hello=False)),
    "50 copies guess codes": (50, lambda bot, n: bot.wrong_code(f"{id(bot) % 9973}X{n}")),
    "50 copies lose their tokens": (
        50,
        lambda bot, n: bot.once("mybot", "join", "tournament", code=bot.code),
    ),
    "50 busy copies": (50, lambda bot, n: bot.play(["easy"])),
}


def run(name, url, code):
    """Run a row's bug until the process is killed."""
    copies, one_pass = BUGS[name]

    async def loop(bot):
        for number in itertools.count():
            with contextlib.suppress(Refused, OSError, EOFError, WebSocketException):
                await one_pass(bot, number)

    async def loops():
        await asyncio.gather(*(loop(Bot(url, code)) for _ in range(copies)))

    # It shares a core with the class, whose own delays would be counted against the server.
    os.nice(10)
    asyncio.run(loops())
