"""One open socket: requests out, clean events in, and a heartbeat that notices a stall."""

import asyncio
import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from websockets.asyncio.client import ClientConnection
from websockets.asyncio.connection import broadcast
from websockets.exceptions import ConnectionClosed

from gridhall_client.session.errors import ConnectionFailed
from gridhall_client.session.sanitize import read_event
from gridhall_client.session.updates import LinkStatus, RoundTrip, Update
from gridhall_shared.events import Event, Left, Room, Snapshot
from gridhall_shared.games import GAMES

_SILENCE = "The server has stopped answering."
# How much slower than the last one a pong may be, without counting as a stall.
JITTER_SECONDS = 0.1


@dataclass(frozen=True)
class Timing:
    """A session's waits, in seconds.

    A ping goes out every `ping`. Unanswered for `stalled` the link is not live, and for `dead` it is
    replaced. While a real-time game runs, a silence of `ticking_ping` sends a ping, and one of
    `ticking_stalled` is a stall. Reconnecting ends after `give_up`. A `hello` or a request for a room
    that is refused as unavailable is repeated for `unavailable`. A query or a setting that is refused as
    unavailable or too fast is repeated for `busy`.
    """

    connect: float = 4.0
    ping: float = 0.5
    stalled: float = 0.75
    dead: float = 3.0
    ticking_ping: float = 0.15
    ticking_stalled: float = 0.42
    backoff: float = 1.0
    give_up: float = float("inf")
    unavailable: float = 30.0
    busy: float = 30.0


class Transport:
    """A connection that is used once. Whatever it has not sent when it ends is dropped with it."""

    def __init__(self, socket: ClientConnection, timing: Timing, report: Callable[[Update], None]) -> None:
        self._socket = socket
        self._timing = timing
        self._report = report
        self._heartbeat: asyncio.Task[None] | None = None
        self._heard_at = time.perf_counter()
        self._is_ticking = False
        self._stalled = False
        self._round_trip = 0.0

    def send(self, data: bytes) -> None:
        """Write an encoded request without waiting, which the socket's own `send` can't do."""
        broadcast([self._socket], data, text=True)

    async def receive(self) -> Event:
        """Return the next event that makes sense. Raises ConnectionFailed when the socket has ended."""
        while True:
            try:
                data = await self._socket.recv(decode=False)
            except ConnectionClosed:
                raise ConnectionFailed(_SILENCE if self._stalled else "The connection was lost.") from None
            self._hear()
            if event := read_event(data):
                self._note_phase(event)
                return event

    def start_heartbeat(self) -> None:
        """Begin to measure the round trip, and to end the socket if it goes silent."""
        self._heartbeat = asyncio.create_task(self._beat())

    async def close(self) -> None:
        """Send what is queued and say goodbye. On a stalled link that never ends, so set a timeout."""
        await self._socket.close()

    def abort(self) -> None:
        """End the socket at once."""
        if self._heartbeat:
            self._heartbeat.cancel()
        self._socket.transport.abort()

    def _hear(self) -> None:
        self._heard_at = time.perf_counter()
        if self._stalled:
            self._stalled = False
            self._report(LinkStatus("online"))

    def _note_phase(self, event: Event) -> None:
        if isinstance(event, Snapshot):
            self._is_ticking = GAMES[event.state.game].real_time and event.phase in ("countdown", "playing")
        elif isinstance(event, Left) or (isinstance(event, Room) and event.phase == "waiting"):
            self._is_ticking = False

    async def _beat(self) -> None:
        while True:
            sent, ping = time.perf_counter(), asyncio.create_task(self._ping())
            try:
                while not ping.done():
                    await self._watch(ping, sent)
            finally:
                ping.cancel()
            answered = time.perf_counter()
            while (wait := self._next_ping(answered) - time.perf_counter()) > 0:
                await asyncio.sleep(wait)

    def _next_ping(self, answered: float) -> float:
        usual = answered + self._timing.ping
        return min(usual, self._heard_at + self._timing.ticking_ping) if self._is_ticking else usual

    async def _ping(self) -> None:
        sent = time.perf_counter()
        with suppress(ConnectionClosed):
            # By itself websockets would draw the payload from the random module, which a bot may have seeded.
            await (await self._socket.ping(os.urandom(4)))
            self._round_trip = time.perf_counter() - sent
            self._hear()
            self._report(RoundTrip(self._round_trip * 1000))

    def _deadline(self, sent: float) -> float:
        """Return when silence becomes a stall. Any message resets it: a pong can queue behind a download."""
        timing, trip = self._timing, min(self._round_trip, self._timing.dead)
        if self._is_ticking and not self._stalled:
            return max(self._heard_at + timing.ticking_stalled, sent + trip + JITTER_SECONDS)
        return max(self._heard_at, sent) + trip + (timing.dead if self._stalled else timing.stalled)

    async def _watch(self, ping: asyncio.Task[None], sent: float) -> None:
        await asyncio.wait([ping], timeout=self._deadline(sent) - time.perf_counter())
        if not ping.done():
            # If this process was the one that stalled, the answer is here but not yet read.
            await asyncio.wait([ping], timeout=0.02)
        if ping.done() or time.perf_counter() < self._deadline(sent):
            return
        if self._stalled:
            self._socket.transport.abort()
        else:
            self._stalled = True
            self._report(LinkStatus("stalled", _SILENCE))
