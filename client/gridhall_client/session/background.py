"""A session on a thread of its own, for a consumer that must never wait for the network."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from gridhall_client.session.address import Address
from gridhall_client.session.errors import ConnectionFailed
from gridhall_client.session.local_server import LocalServer
from gridhall_client.session.storage.identity import claim_identity
from gridhall_client.session.updates import Backlog, LinkStatus, Update
from gridhall_shared.requests import Request

if TYPE_CHECKING:
    from gridhall_client.session.session import Session


class BackgroundSession:
    """Starts connecting at once, as a stored identity. Only `close` ever blocks.

    `wake` is called from the network thread when updates begin to wait, and then not again until
    `poll` has taken them. A LocalServer is started if need be, and left for its owner to stop.
    """

    def __init__(
        self,
        server: Address | LocalServer,
        *,
        name: str,
        colour: str | None = None,
        password: str | None = None,
        role: str = "person",
        give_up: float = float("inf"),
        wake: Callable[[], object] = lambda: None,
    ) -> None:
        self._has_address = isinstance(server, Address)
        self._wake = wake
        self._backlog = Backlog()
        self._loop = asyncio.new_event_loop()
        self._requests: asyncio.Queue[Request | None] = asyncio.Queue()
        self._leave = True
        self._closing = False

        def open_session() -> "Session":
            # Imported here, so that a menu can be drawn before websockets has loaded.
            from gridhall_client.session.session import Session, Timing

            address = server if isinstance(server, Address) else server.wait()
            self._has_address = True
            identity, timing = claim_identity(address, role), Timing(give_up=give_up)
            return Session(
                address, name=name, colour=colour, password=password, identity=identity, timing=timing
            )

        self._thread = threading.Thread(target=self._run, args=(open_session,), name="session", daemon=True)
        self._thread.start()

    def send(self, request: Request) -> None:
        """Send a request, as `Session.send` does."""
        self._post(request)

    def poll(self) -> list[Update]:
        """Return the updates that have arrived since the last call."""
        return self._backlog.take_all()

    def close(self, *, leave: bool = True) -> None:
        """Leave the room and end the session. That takes up to two seconds."""
        self._leave, self._closing = leave, True
        self._post(None)
        if self._has_address:
            self._thread.join(2)

    def _post(self, request: Request | None) -> None:
        # The loop is closed once the session has failed, and then there is nobody to tell.
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._requests.put_nowait, request)

    def _report(self, update: Update) -> None:
        if self._backlog.put(update) and not self._closing:
            self._wake()

    def _run(self, open_session: Callable[[], "Session"]) -> None:
        try:
            self._loop.run_until_complete(self._serve(open_session()))
        except ConnectionFailed as failure:
            self._report(LinkStatus("failed", failure.message, failure.code))
        finally:
            self._loop.close()

    async def _serve(self, session: "Session") -> None:
        session.start()
        sender = asyncio.create_task(self._forward(session))
        try:
            async for update in session:
                self._report(update)
        finally:
            self._requests.put_nowait(None)
            await sender

    async def _forward(self, session: "Session") -> None:
        while (request := await self._requests.get()) is not None:
            session.send(request)
        await session.close(leave=self._leave)
