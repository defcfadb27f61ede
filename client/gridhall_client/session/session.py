"""A player's session with a server, which reconnects when its socket ends."""

import asyncio
from contextlib import suppress
from typing import Self

import msgspec

from gridhall_client.session.address import Address
from gridhall_client.session.errors import ConnectionFailed, FinalFailure
from gridhall_client.session.net.handshake import FINAL_CODES, encoded, refusal, say_hello
from gridhall_client.session.net.reconnect import MAX_HOPS, addresses_to_try, backoff, node_address
from gridhall_client.session.net.transport import Timing, Transport
from gridhall_client.session.net.websocket import open_websocket
from gridhall_client.session.pending import (
    DISCONNECTED,
    Entry,
    Idempotent,
    OpenRequest,
    PendingRequests,
    Repeatable,
)
from gridhall_client.session.storage.identity import Identity
from gridhall_client.session.updates import MAX_OPEN_REQUESTS, TRY_AGAIN, Backlog, LinkStatus, Refused, Update
from gridhall_shared import events, requests
from gridhall_shared.codec import encode
from gridhall_shared.games import GAMES
from gridhall_shared.games.base import MoveRequest
from gridhall_shared.text import clean, clean_name

__all__ = ["Session", "Timing"]

# A connection that ends sooner than this counts as a failed attempt, so that the backoff grows.
SETTLED_SECONDS = 1.0
NEW_IDENTITY = events.Notice("new_identity", "This server no longer knows you, so you are a new player here.")


class Session:
    """Connects, says `hello`, follows `moved`, and reconnects by itself once it has been online.

    Iterate over it for updates. They end after `close`. A link that is lost for good raises ConnectionFailed.
    `async with` connects and closes. The session releases its `identity` when it ends.
    """

    def __init__(
        self,
        address: Address,
        *,
        name: str,
        colour: str | None = None,
        bot: bool = False,
        password: str | None = None,
        identity: Identity | None = None,
        timing: Timing | None = None,
    ) -> None:
        self.address = address
        self.identity = identity or Identity()
        self.link = LinkStatus("connecting")
        self.welcome: events.Welcome | None = None
        self._name = clean_name(name)
        self._hello = requests.Hello(requests.PROTOCOL, None, None, bot, password, colour or None)
        self._timing = timing or Timing()
        self._pending = PendingRequests()
        self._backlog = Backlog()
        self._transport: Transport | None = None
        self._task: asyncio.Task[None] | None = None
        self._has_updates = asyncio.Event()
        self._left_room = asyncio.Event()
        self._welcomed = asyncio.Event()
        self._online_at: float | None = None
        self._hops = 0
        self._closing = self._ended = False
        self._failure: ConnectionFailed | None = None

    def start(self) -> None:
        """Begin to connect, without waiting."""
        if self._task is None:
            self._report(self.link)
            self._task = asyncio.create_task(self._run())
            self._task.add_done_callback(self._finish)

    async def connect(self) -> events.Welcome:
        """Start, and wait to be welcomed. Raises ConnectionFailed."""
        self.start()
        await self._welcomed.wait()
        if self.welcome is None:
            raise self._failure or ConnectionFailed("The session was closed.")
        return self.welcome

    def send(self, request: requests.Request) -> None:
        """Send a request. A `Succeeded` or a `Refused` will answer it, unless a later one supersedes it.

        Without a connection, a `Repeatable` request waits for the next one, and any other is refused.
        A move in a real-time game gets no answer unless it has a `ref`.
        """
        room = self._pending.room
        if room and GAMES[room.game].real_time and isinstance(request, MoveRequest) and request.ref is None:
            if self._transport:
                self._transport.send(encode(request))
        elif error := self._why_not(request):
            self._report(Refused(error.code, error.message, request.ref, request=request))
        else:
            self._transmit(self._pending.add(request))
            if isinstance(request, Entry):
                self._hops = 0
            elif isinstance(request, requests.Profile) and request.name:
                self._name = clean_name(request.name)

    def _why_not(self, request: requests.Request) -> events.Error | None:
        """Return the reason why a request can't be sent, if there is one."""
        if encoded(msgspec.structs.replace(request, ref=2**53)) is None:
            return events.Error("bad_message", "That is too long to send, or is not valid text.")
        if self._ended or not (self._transport or isinstance(request, Repeatable)):
            return events.Error(DISCONNECTED, "That was not sent: there is no connection just now.")
        if len(self._pending.open) >= MAX_OPEN_REQUESTS:
            return events.Error("rate_limited", "Too many requests are waiting for the server's answer.")
        return None

    def _transmit(self, pending: OpenRequest) -> None:
        if self._transport:
            pending.was_sent = True
            self._transport.send(encode(msgspec.structs.replace(pending.request, ref=pending.ref)))

    async def close(self, *, leave: bool = True, seconds: float = 1.0) -> None:
        """End the session within `seconds`. With `leave` false, the seat waits for a return."""
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._say_goodbye(leave)
        finally:
            if self._task:
                self._task.cancel()
                await asyncio.wait([self._task])
            self.identity.release()

    async def __aenter__(self) -> Self:
        try:
            await self.connect()
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Update:
        self.start()
        while (update := self._backlog.take()) is None:
            if self._ended:
                raise self._failure or StopAsyncIteration
            self._has_updates.clear()
            await self._has_updates.wait()
        return update

    async def _say_goodbye(self, leave: bool) -> None:
        if self._transport is None or self._task is None:
            return
        pending = self._pending
        if leave and (pending.room or pending.tournament or pending.is_entering or pending.has_place):
            self._left_room.clear()
            self.send(requests.Leave())
            await self._left_room.wait()
        if transport := self._transport:
            self._closing = True
            await transport.close()

    def _report(self, update: Update) -> None:
        if isinstance(update, LinkStatus):
            self.link = update
        self._backlog.put(update)
        self._has_updates.set()

    def _finish(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and (error := task.exception()):
            self._failure = (
                error if isinstance(error, ConnectionFailed) else ConnectionFailed(clean(repr(error)))
            )
        self._ended = True
        self.identity.release()
        for waiter in (self._welcomed, self._has_updates, self._left_room):
            waiter.set()

    async def _run(self) -> None:
        """Keep a connection going, from the address that the player gave and then from its alternates."""
        failures, down_since = 0, _now()
        while True:
            route = addresses_to_try(self.address, self.welcome.alternates if self.welcome else [])
            try:
                await self._follow_moved(route[max(failures - 1, 0) % len(route)], failures)
            except ConnectionFailed as failure:
                if self._closing:
                    return
                if self._online_at is not None:
                    down_since = _now()
                    failures = 0 if self._has_settled() else failures
                if _now() - down_since >= self._retry_seconds(failure):
                    raise
                link = LinkStatus(
                    "reconnecting" if self.welcome else "connecting", failure.message, failure.code
                )
                if link != self.link:
                    self._report(link)
            await asyncio.sleep(backoff(failures, self._timing.backoff))
            failures += 1

    def _retry_seconds(self, failure: ConnectionFailed) -> float:
        """Return how long to keep trying after such a failure."""
        if isinstance(failure, FinalFailure):
            return 0
        if self.welcome:
            return self._timing.give_up
        # A server that has answered is at the right address, so wait for its storage or our room's node.
        is_temporary = failure.code == "unavailable" or 0 < self._hops <= MAX_HOPS
        return min(self._timing.unavailable, self._timing.give_up) if is_temporary else 0

    async def _follow_moved(self, address: Address, failures: int) -> None:
        """Play at `address` and wherever it sends us, until that raises ConnectionFailed."""
        self._hops = 0
        while True:
            moved = await self._run_connection(address)
            # Only a lasting connection or a new request for a room resets the count.
            self._hops = 1 if self._has_settled() else self._hops + 1
            if self._hops > MAX_HOPS:
                kind = FinalFailure if self._pending.is_entering else ConnectionFailed
                raise kind("The server's nodes keep sending us on to each other. Try again later.")
            address = node_address(moved.url, self.address)
            await asyncio.sleep(backoff(failures if self._hops > 1 else 0, self._timing.backoff))

    def _has_settled(self) -> bool:
        return self._online_at is not None and _now() - self._online_at >= SETTLED_SECONDS

    async def _run_connection(self, address: Address) -> events.Moved:
        self._online_at = None
        deadline = _now() + self._timing.connect
        transport = Transport(await open_websocket(address, deadline), self._timing, self._report)
        try:
            answer = await self._say_hello(transport, address, deadline)
            if isinstance(answer, events.Moved):
                return answer
            self._go_online(transport, answer)
            while not isinstance(event := await transport.receive(), events.Moved):
                self._handle(event)
            return event
        finally:
            self._transport = None
            transport.abort()

    async def _say_hello(
        self, transport: Transport, address: Address, deadline: float
    ) -> events.Welcome | events.Moved:
        identity, name, secret = self.identity, self._name, self.address.secret
        if secret and not identity.came_from(secret):
            hello = msgspec.structs.replace(self._hello, secret=secret)
            answer = await say_hello(transport, hello, address, deadline)
            if isinstance(answer, events.Welcome):
                identity.adopt(answer.token, secret)
                self._report(events.Notice("linked", f"You are {answer.name} here now."))
        else:
            answer = await self._say_hello_as_before(transport, address, deadline)
        if isinstance(answer, events.Welcome):
            identity.note_name(name)
        return answer

    async def _say_hello_as_before(
        self, transport: Transport, address: Address, deadline: float
    ) -> events.Welcome | events.Moved:
        newcomer, token = msgspec.structs.replace(self._hello, name=self._name), self.identity.token
        # Repeating a name would undo a change that the player has made on another device.
        is_told = token and self.identity.has_given(self._name)
        known = msgspec.structs.replace(self._hello if is_told else newcomer, token=token)
        try:
            return await say_hello(transport, known, address, deadline)
        except ConnectionFailed as failure:
            # Only the server that the player named may replace their token.
            if failure.code != "bad_token" or address != self.address:
                raise
        answer = await say_hello(transport, newcomer, address, deadline)
        if isinstance(answer, events.Welcome):
            self._report(NEW_IDENTITY)
        return answer

    def _go_online(self, transport: Transport, welcome: events.Welcome) -> None:
        self._transport, self.welcome, self._online_at = transport, welcome, _now()
        self.identity.update(welcome.token, seated=bool(welcome.room or welcome.tournament))
        news = self._pending.resume(welcome)
        for pending in self._pending.open.values():
            self._transmit(pending)
        self._tell(welcome, *news)
        self._report(LinkStatus("online"))
        self._welcomed.set()
        transport.start_heartbeat()

    def _handle(self, event: events.Event) -> None:
        match event:
            case events.Snapshot():
                self._report(event)
            case events.Error() if event.code in FINAL_CODES:
                raise refusal(event)
            case events.Error(code="bad_token"):
                # Coming back at once would store the name of somebody who has just been forgotten.
                raise FinalFailure(event.message, event.code)
            case events.Done(ref=ref) if ref in self._pending.open:
                self._tell(*self._pending.answer(ref))
            case events.Error(ref=int(ref)) if ref in self._pending.open:
                if not self._retry_later(self._pending.open[ref], event):
                    self._tell(*self._pending.answer(ref, event))
            case events.Done() | events.Error(ref=int()):
                pass
            case _:
                self._tell(event)

    def _tell(self, *updates: Update) -> None:
        """Take note of updates, and report them."""
        for update in updates:
            self._pending.note(update)
            if isinstance(update, events.Profile):
                self._hello.colour = update.colour
                self.identity.note_name(self._name)
            elif isinstance(update, events.Room | events.Tournament | events.Left):
                self.identity.update(self.identity.token, seated=self._pending.has_place)
            self._report(update)
        if not self._pending.is_leaving:
            self._left_room.set()

    def _retry_later(self, pending: OpenRequest, error: events.Error) -> bool:
        """Plan to repeat a request that may work in a moment, and return whether it will be repeated."""
        is_first, transport = pending.first_refused_at is None, self._transport
        pending.first_refused_at = pending.first_refused_at or _now()
        if isinstance(pending.request, Entry) and error.code == "unavailable":
            seconds = self._timing.unavailable
            if is_first:
                self._report(events.Notice("unavailable", f"{error.message} Trying again."))
        elif error.code in TRY_AGAIN and (isinstance(pending.request, Idempotent) or pending.is_internal):
            seconds = self._timing.busy
        else:
            return False

        def retry() -> None:
            # A new connection repeats its open requests by itself.
            if self._transport is not transport:
                return
            if pending.is_superseded:
                self._pending.open.pop(pending.ref, None)
            else:
                self._transmit(pending)

        if will_retry := _now() - pending.first_refused_at < seconds:
            asyncio.get_running_loop().call_later(backoff(10, self._timing.backoff), retry)
        return will_retry


def _now() -> float:
    return asyncio.get_running_loop().time()
