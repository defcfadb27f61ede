"""The bridge to a Battlesnake. The requests go from this process: the server never fetches a URL."""

import asyncio
import http.client
import json
import socket
import time
import uuid
from collections.abc import Callable
from contextlib import closing, suppress
from urllib.parse import urlsplit

from gridhall_client.bots.drivers.base import Driver
from gridhall_client.bots.drivers.battlesnake_messages import Json, describe_game, describe_turn
from gridhall_client.bots.errors import BotError, Crash
from gridhall_client.bots.games.base import View
from gridhall_client.bots.games.snake import SnakeView
from gridhall_client.session.address import Address
from gridhall_client.session.net.tcp import open_socket
from gridhall_client.session.net.tls import tls_context
from gridhall_client.session.threads import in_daemon_thread
from gridhall_shared.games.base import Move
from gridhall_shared.games.snake import STEPS
from gridhall_shared.text import clean

TIMEOUT_MS = 500
CHECK_MS = 5000
MAX_ANSWER_BYTES = 2**16
# The game that Battlesnakes are written for.
ROOM_OPTIONS = {"lockstep": True, "width": 11, "height": 11, "hunger": 100}


class NoAnswer(Exception):
    """The message completes "The Battlesnake ..."."""


class BattlesnakeDriver(Driver):
    """Asks a Battlesnake for each move. `warn` hears of a round's first late or invalid answer.

    It has `timeout_ms` to answer, by default the usual time or less in a room that wouldn't wait.
    """

    def __init__(self, url: str, warn: Callable[[str], None], timeout_ms: int | None = None) -> None:
        try:
            self._url = urlsplit(url)
            secure = self._url.scheme == "https"
            self._address = Address(
                self._url.hostname or "", self._url.port or (443 if secure else 80), secure
            )
        except ValueError:
            self._address = Address("")
        if not self._address.host:
            raise BotError(f"“{url}” is not a URL like http://127.0.0.1:8000.")
        self._warn = warn
        self._timeout_ms = timeout_ms
        self._game: Json = {}
        self._latency_ms = 0
        # The IP address that answered. On Windows, each try of one that doesn't listen costs two seconds.
        self._ip: str | None = None

    async def check(self) -> None:
        """Check that a Battlesnake is there, and note at which of the host's addresses. Raises Crash."""
        where = f"The Battlesnake at {self._url.geturl()}"
        try:
            with await open_socket(
                self._address, asyncio.get_running_loop().time() + CHECK_MS / 1000
            ) as probe:
                self._ip = probe.getpeername()[0]
            about = _parsed(await self._ask("", None, CHECK_MS))
        except (NoAnswer, OSError, ValueError) as error:
            self._ip = None
            trouble = error if isinstance(error, NoAnswer) else _unreachable(error)
            raise Crash(f"{where} {trouble}. Is it running there?") from None
        if str(about.get("apiversion")) != "1":
            self._ip = None
            raise Crash(f'{where} must answer GET / with {{"apiversion": "1"}}.')

    async def begin(self, view: View, seed: str | None) -> None:
        self._latency_ms, self.missed = 0, None
        if self._ip is None:
            await self.check()
        self._game = describe_game(view, str(uuid.uuid4()), self._timeout_ms or _timeout_ms(view))
        with suppress(NoAnswer):
            await self._post("start", view)

    async def choose(self, view: View) -> Move:
        assert isinstance(view, SnakeView)
        began = time.perf_counter()
        try:
            move = _parsed(await self._post("move", view)).get("move")
            for direction in STEPS:
                if move == direction:
                    return direction
            raise NoAnswer("gave no valid move")
        except NoAnswer as trouble:
            if self.missed is None:
                self.missed = Crash(f"At tick {view.tick} the Battlesnake {trouble}, so it went straight on.")
                self.missed.view = view
                self._warn(str(self.missed))
            return view.me.heading
        finally:
            self._latency_ms = round((time.perf_counter() - began) * 1000)

    async def end(self, view: View) -> None:
        if self._game:
            with suppress(NoAnswer):
                await self._post("end", view)
        self._game = {}

    async def _post(self, path: str, view: View) -> bytes:
        body = json.dumps(describe_turn(self._game, view, self._latency_ms)).encode()
        return await self._ask(path, body, self._game["timeout"])

    async def _ask(self, path: str, body: bytes | None, timeout_ms: int) -> bytes:
        """Make a request on a thread of its own, so that a late answer holds up no later one."""
        try:
            answer = in_daemon_thread(lambda: self._request(path, body, timeout_ms / 1000))
            return await asyncio.wait_for(answer, timeout_ms / 1000)
        except TimeoutError:
            raise NoAnswer(f"was late: no answer within {timeout_ms} ms") from None
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise NoAnswer(_unreachable(error)) from None

    def _request(self, path: str, body: bytes | None, seconds: float) -> bytes:
        # http.client follows no redirect and uses no proxy, so only the named host is ever asked.
        url, address = self._url, self._address
        target = f"{url.path.rstrip('/')}/{path}" if path else url.path or "/"
        target += f"?{url.query}" if url.query else ""
        with closing(http.client.HTTPConnection(address.host, address.port)) as connection:
            connection.sock = socket.create_connection((self._ip or address.host, address.port), seconds)
            if address.secure:
                connection.default_port = http.client.HTTPS_PORT
                connection.sock = tls_context().wrap_socket(connection.sock, server_hostname=address.host)
            if body is None:
                connection.request("GET", target)
            else:
                connection.request("POST", target, body, {"Content-Type": "application/json"})
            with connection.getresponse() as response:
                if response.status != 200:
                    raise NoAnswer(f"answered with HTTP {response.status}")
                return response.read(MAX_ANSWER_BYTES)


def _timeout_ms(view: View) -> int:
    assert isinstance(view, SnakeView)
    waits = view.options.get("turn_ms", 1000) if view.options.get("lockstep") else view.tick_ms
    return max(1, min(TIMEOUT_MS, int(waits * 0.8)))


def _unreachable(error: Exception) -> str:
    return f"could not be reached ({clean(getattr(error, 'strerror', None) or type(error).__name__, 80)})"


def _parsed(answer: bytes) -> Json:
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(answer), dict):
            return found
    raise NoAnswer("answered with something that is not a JSON object")
