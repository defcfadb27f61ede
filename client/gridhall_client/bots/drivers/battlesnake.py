"""The bridge to a Battlesnake. The requests go from this process: the server never fetches a URL."""

import asyncio
import json
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit

import aiohttp

from gridhall_client.bots.drivers.base import Driver
from gridhall_client.bots.drivers.battlesnake_messages import Json, describe_game, describe_turn
from gridhall_client.bots.errors import BotError, Crash
from gridhall_client.bots.games import ADAPTERS
from gridhall_client.bots.games.base import View
from gridhall_client.bots.games.snake import SnakeView
from gridhall_client.session.address import Address
from gridhall_client.session.net.http import http_client
from gridhall_shared.games.base import Move
from gridhall_shared.games.snake import STEPS
from gridhall_shared.text import clean

TIMEOUT_MS = 500
CHECK_MS = 5000
MAX_ANSWER_BYTES = 2**16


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
            address = Address(self._url.hostname or "", self._url.port or (443 if secure else 80), secure)
        except ValueError:
            address = Address("")
        if not address.host:
            raise BotError(f"“{url}” is not a URL like http://127.0.0.1:8000.")
        self._client = http_client(address)
        self._warn = warn
        self._timeout_ms = timeout_ms
        self._game: Json = {}
        self._latency_ms = 0
        self._is_checked = False

    async def load(self) -> None:
        if self._is_checked:
            return
        where = f"The Battlesnake at {self._url.geturl()}"
        try:
            about = _parsed(await self._ask("GET", self._url.geturl(), None, CHECK_MS))
        except NoAnswer as trouble:
            raise Crash(f"{where} {trouble}. Is it running there?") from None
        if str(about.get("apiversion")) != "1":
            raise Crash(f'{where} must answer GET / with {{"apiversion": "1"}}.')
        self._is_checked = True

    async def begin(self, view: View, seed: str | None) -> None:
        self._latency_ms, self.missed = 0, None
        await self.load()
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
                words = f"At tick {view.tick} the Battlesnake {trouble}, so it went straight on."
                self.missed = Crash(words, view)
                self._warn(words)
            return view.me.heading
        finally:
            self._latency_ms = round((time.perf_counter() - began) * 1000)

    async def end(self, view: View) -> None:
        if self._game:
            with suppress(NoAnswer):
                await self._post("end", view)
        self._game = {}

    async def close(self) -> None:
        await self._client.close()

    async def _post(self, path: str, view: View) -> bytes:
        url = self._url._replace(path=f"{self._url.path.rstrip('/')}/{path}").geturl()
        body = describe_turn(self._game, view, self._latency_ms)
        return await self._ask("POST", url, body, self._game["timeout"])

    async def _ask(self, method: str, url: str, body: Json | None, timeout_ms: int) -> bytes:
        """Return an answer's body. The time covers the redirects too, of which up to ten are followed."""
        try:
            async with (
                asyncio.timeout(timeout_ms / 1000),
                self._client.request(method, url, json=body) as answer,
            ):
                if answer.status != 200:
                    raise NoAnswer(f"answered with HTTP {answer.status}")
                content = b""
                async for piece in answer.content.iter_chunked(MAX_ANSWER_BYTES):
                    if len(content := content + piece) > MAX_ANSWER_BYTES:
                        raise NoAnswer(f"answered with more than {MAX_ANSWER_BYTES:,} bytes")
                return content
        except TimeoutError:
            raise NoAnswer(f"was late: no answer within {timeout_ms} ms") from None
        except aiohttp.TooManyRedirects:
            raise NoAnswer("redirected too often") from None
        except (OSError, ValueError, aiohttp.ClientError) as error:
            raise NoAnswer(f"could not be reached ({clean(str(error), 160)})") from None


def _timeout_ms(view: View) -> int:
    return max(1, min(TIMEOUT_MS, int(ADAPTERS["snake"].wait_ms(view) * 0.8)))


def _parsed(answer: bytes) -> Json:
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(answer), dict):
            return found
    raise NoAnswer("answered with something that is not a JSON object")
