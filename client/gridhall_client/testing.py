"""A real server and scripted clients, for anybody's pytest-asyncio tests.

    async with serve() as server:
        red = await server.client("Red")
        await red.send("create", game="tictactoe", ai=["perfect"])
        await red.expect("snapshot", phase="playing")

Messages are the plain JSON objects of the protocol. Whatever goes wrong raises AssertionError.
"""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

from gridhall_client.session.child_server import LOOPBACK_ONLY, ChildServer
from gridhall_shared.requests import PROTOCOL

__all__ = ["Client", "Server", "serve"]

_Message = dict[str, Any]
_MESSAGE_SECONDS = 10.0
_PROCESS_SECONDS = 30.0


class Client:
    """One connection, which does only what the test says: it never reconnects or follows `moved`.

    `welcome` is the answer to its `hello`, and `socket` the websockets connection underneath.
    """

    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.welcome: _Message = {}

    async def send(self, type: str, /, **fields: Any) -> None:
        """Send a message of this type."""
        await self.socket.send(json.dumps({"type": type, **fields}))

    async def receive(self, *, timeout: float = _MESSAGE_SECONDS) -> _Message:
        """Return the next message, whatever it is."""
        __tracebackhide__ = True
        try:
            async with asyncio.timeout(timeout):
                message: _Message = json.loads(await self.socket.recv())
        except TimeoutError:
            raise AssertionError(f"No message came within {timeout:g} s.") from None
        except ConnectionClosed as closed:
            raise AssertionError(f"The connection closed: {closed}.") from None
        return message

    async def expect(self, type: str, /, *, timeout: float = _MESSAGE_SECONDS, **fields: Any) -> _Message:
        """Skip to the first message of this type that has these fields, and return it.

        A dict matches on the keys that it has: `state={"tick": 3}`. An `error` is never skipped.
        """
        __tracebackhide__ = True
        wanted = {"type": type, **fields}
        skipped: list[_Message] = []
        try:
            async with asyncio.timeout(timeout):
                while not _matches(message := json.loads(await self.socket.recv()), wanted):
                    if message["type"] == "error":
                        raise AssertionError(f"Expected {wanted}, but got {message}.")
                    skipped.append(message)
                return dict(message)
        except TimeoutError:
            trouble = f"it didn't come within {timeout:g} s"
        except ConnectionClosed as closed:
            trouble = f"the connection closed: {closed}"
        last = "".join(f"\n  {message}" for message in skipped[-5:])
        raise AssertionError(f"Expected {wanted}, but {trouble}. Skipped {len(skipped)} messages.{last}")

    async def close(self) -> None:
        """Close the connection without leaving the room, so the seat is kept for the grace period."""
        await self.socket.close()


def _matches(found: object, wanted: object) -> bool:
    if isinstance(found, dict) and isinstance(wanted, dict):
        return all(key in found and _matches(found[key], value) for key, value in wanted.items())
    return found == wanted


class Server:
    """A server in a process of its own, made by `serve`. `url` is its `ws://` address."""

    def __init__(self, flags: tuple[str, ...], database: str, folder: Path) -> None:
        self.url = ""
        self.database = database
        self._flags = flags
        self._folder = folder
        self._log = folder / "server.log"
        self._clients: list[Client] = []
        self._child: ChildServer

    @property
    def pid(self) -> int:
        """The id of the server's process."""
        return self._child.process.pid

    @property
    def log(self) -> str:
        """All that the server has written to stderr, earlier runs included."""
        return self._log.read_text(encoding="utf-8", errors="replace")

    async def connect(self) -> Client:
        """Return a client that has not said `hello` yet."""
        # Without a limit on the queue, a client that the test isn't reading still answers pings.
        socket = await connect(self.url, proxy=None, max_queue=None, max_size=None, close_timeout=1)
        self._clients.append(client := Client(socket))
        return client

    async def client(self, name: str, token: str | None = None, bot: bool = False, **hello: Any) -> Client:
        """Return a client that has been welcomed. `hello` adds fields, such as a password."""
        __tracebackhide__ = True
        client = await self.connect()
        await client.send("hello", protocol=PROTOCOL, name=name, token=token, bot=bot, **hello)
        client.welcome = await client.expect("welcome")
        return client

    async def kill(self) -> None:
        """End the server at once, as a crash would."""
        self._child.process.kill()
        await self.stop()

    async def stop(self) -> int:
        """Have the server shut down cleanly, and return its exit status."""
        has_stopped = await asyncio.to_thread(self._child.stop, _PROCESS_SECONDS)
        status = self._child.wait()
        if not has_stopped:
            raise AssertionError(f"The server did not stop.\n{self.log}")
        return status

    async def restart(self) -> None:
        """Start the server again on the same port and database, first stopping it if it runs."""
        await self.stop()
        await self._start(self.url.rpartition(":")[2])

    async def _start(self, port: str) -> None:
        flags = [*LOOPBACK_ONLY, "--port", port, "--database", self.database, *self._flags]
        with self._log.open("ab") as log:
            self._child = ChildServer(flags, log, {"GRIDHALL_HOME": str(self._folder)})
        url = None
        with suppress(TimeoutError):
            url = await asyncio.wait_for(asyncio.to_thread(self._child.read_url), _PROCESS_SECONDS)
        if not url:
            await self.kill()
            raise AssertionError(f"The server did not start.\n{self.log}")
        self.url = url

    async def _close(self) -> None:
        for client in self._clients:
            client.socket.transport.abort()
        await self.stop()
        await asyncio.gather(*(client.socket.wait_closed() for client in self._clients))


@asynccontextmanager
async def serve(*extra_flags: str, database: str | Path | None = None) -> AsyncIterator[Server]:
    """Run a server on a free loopback port, with discovery off and by default a temporary database.

    `extra_flags` are those of `gridhall-server`; its variables are ignored.
    On the way out, it and its clients are closed.
    """
    with TemporaryDirectory(prefix="gridhall-", ignore_cleanup_errors=True) as folder:
        server = Server(extra_flags, str(database or Path(folder, "gridhall.db")), Path(folder))
        await server._start("0")
        try:
            yield server
        finally:
            await server._close()
