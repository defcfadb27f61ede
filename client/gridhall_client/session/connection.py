"""A player's link to a server, which outlives any one socket."""

import asyncio
import random
from contextlib import suppress
from typing import Self

from gridhall_client.session.address import Address, BadAddress, parse_address
from gridhall_client.session.dial import dial, not_gridhall
from gridhall_client.session.failure import ConnectionFailed
from gridhall_client.session.identity import Identity
from gridhall_client.session.intent import Intent
from gridhall_client.session.updates import Backlog, Link, Update
from gridhall_client.session.wire import Timing, Wire
from gridhall_shared import events, requests
from gridhall_shared.codec import encode
from gridhall_shared.text import clean, clean_name

__all__ = ["ConnectionFailed", "Session", "Timing"]

MAX_HOPS = 3
MAX_ALTERNATES = 8
GOODBYE_SECONDS = 1.0
# A connection that ends sooner than this counts as a failed attempt, so that nothing loops hot.
SETTLED_SECONDS = 1.0
FINAL_CODES = ("replaced", "banned", "bad_password", "unsupported_protocol")
NEW_IDENTITY = events.Notice("new_identity", "This server no longer knows you, so you are a new player here.")


class _Final(ConnectionFailed):
    """A failure that trying again would not mend."""


class Session:
    """Connects, says `hello`, follows `moved`, and reconnects by itself once it has been online.

    Iterate over it for updates. They end after `close`, or after a `Link` whose state is `failed`.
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
        self.link = Link("connecting")
        self.welcome: events.Welcome | None = None
        self._hello = requests.Hello(requests.PROTOCOL, clean_name(name), None, bot, password, colour or None)
        self._timing = timing or Timing()
        self._intent = Intent()
        self._backlog = Backlog()
        self._wire: Wire | None = None
        self._task: asyncio.Task[None] | None = None
        self._news = asyncio.Event()
        self._outside = asyncio.Event()
        self._greeted: asyncio.Event = asyncio.Event()
        self._online_at: float | None = None
        self._hops = 0

    def start(self) -> None:
        """Begin to connect, without waiting."""
        if self._task is None:
            self._report(self.link)
            self._task = asyncio.create_task(self._run())
            self._task.add_done_callback(self._finish)

    async def connect(self) -> events.Welcome:
        """Start, and wait to be welcomed. Raises ConnectionFailed."""
        self.start()
        await self._greeted.wait()
        if self.welcome is None:
            raise ConnectionFailed(self.link.message or "The session was closed.", self.link.code)
        return self.welcome

    def send(self, request: requests.Request) -> bool:
        """Send a request, and return False if it was dropped.

        Without a connection, moves and chat are dropped, since they would arrive stale. Entering or
        leaving a room, a change of profile and questions are sent as soon as there is one.
        """
        if (data := _encoded(request)) is None:
            self._report(events.Error("bad_message", "That is too long to send, or is not valid text."))
            return False
        kept = self._intent.note_request(request)
        if self._wire:
            self._wire.send(data)
        if isinstance(request, requests.Profile):
            self._hello.name = clean_name(request.name or self._hello.name)
            self._hello.colour = self._hello.colour if self._wire else request.colour or self._hello.colour
            kept = True
        return self._wire is not None or (kept and self.link.state != "failed")

    async def close(self, *, leave: bool = True) -> None:
        """End the session, within a second or so. With `leave` false, the seat waits for a return."""
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(GOODBYE_SECONDS):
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
            if self._task and self._task.done():
                raise StopAsyncIteration
            self._news.clear()
            await self._news.wait()
        return update

    def poll(self) -> list[Update]:
        """Return the updates that have arrived, without waiting."""
        return self._backlog.take_all()

    async def _say_goodbye(self, leave: bool) -> None:
        if self._wire is None or self._task is None:
            return
        if leave and (self._intent.room or self._intent.entering or (self.welcome and self.welcome.room)):
            self._outside.clear()
            self.send(requests.Leave())
            await self._outside.wait()
        if wire := self._wire:
            self._online_at = None
            self._hops = -1
            await wire.close()

    def _report(self, update: Update) -> None:
        if isinstance(update, Link):
            self.link = update
        self._backlog.put(update)
        self._news.set()

    def _finish(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and (error := task.exception()):
            known = error if isinstance(error, ConnectionFailed) else ConnectionFailed(clean(repr(error)))
            self._report(Link("failed", known.message, known.code))
        self.identity.release()
        for waiter in (self._greeted, self._news, self._outside):
            waiter.set()

    async def _run(self) -> None:
        """Keep a connection going, from the address that the player gave and then from its alternates."""
        clock = asyncio.get_running_loop().time
        failures, down_since = 0, clock()
        while True:
            route = [self.address, *self._alternates()]
            try:
                await self._follow(route[max(failures - 1, 0) % len(route)])
            except ConnectionFailed as failure:
                if self._hops < 0:
                    return
                if self._online_at is not None and clock() - self._online_at >= SETTLED_SECONDS:
                    failures, down_since = 0, clock()
                final = isinstance(failure, _Final) or self.welcome is None
                if final or clock() - down_since >= self._timing.give_up:
                    raise
                if (link := Link("reconnecting", failure.message, failure.code)) != self.link:
                    self._report(link)
            await asyncio.sleep(backoff(failures, self._timing.backoff))
            failures += 1

    def _alternates(self) -> list[Address]:
        found = []
        for url in self.welcome.alternates[:MAX_ALTERNATES] if self.welcome else []:
            with suppress(ConnectionFailed):
                found.append(self._node(url))
        return found

    def _node(self, url: str) -> Address:
        """Return the address of another node, unless the token would travel there unprotected."""
        try:
            node = parse_address(url)
        except BadAddress:
            raise _Final("The server sent us on to something that is not an address.") from None
        if self.address.secure and not node.secure:
            raise _Final(f"The server sent us on to {node}, which is not secure. Tell its host.")
        return node

    async def _follow(self, address: Address) -> None:
        """Play at `address` and wherever it sends us, until that raises ConnectionFailed."""
        self._hops = 0
        while True:
            moved = await self._visit(address)
            self._hops += 1
            if self._hops > MAX_HOPS:
                kind = _Final if self._intent.entering else ConnectionFailed
                raise kind("The server's nodes keep sending us on to each other. Try again later.")
            address = self._node(moved.url)

    async def _visit(self, address: Address) -> events.Moved:
        self._online_at = None
        deadline = asyncio.get_running_loop().time() + self._timing.connect
        wire = Wire(await dial(address, deadline), self._timing, self._report)
        try:
            answer = await self._greet(wire, address, deadline)
            if isinstance(answer, events.Moved):
                return answer
            self._go_online(wire, answer)
            while not isinstance(event := await wire.receive(), events.Moved):
                self._handle(event)
            return event
        finally:
            self._wire = None
            wire.abort()

    async def _greet(self, wire: Wire, address: Address, deadline: float) -> events.Welcome | events.Moved:
        answer = await self._ask(wire, address, deadline, self.identity.token)
        # Only the server that the player named may end their identity, and only by issuing another.
        if isinstance(answer, events.Error) and answer.code == "bad_token" and address == self.address:
            answer = await self._ask(wire, address, deadline, None)
            if isinstance(answer, events.Welcome):
                self._report(NEW_IDENTITY)
        if isinstance(answer, events.Error):
            raise _refusal(answer)
        if isinstance(answer, events.Welcome) and answer.protocol != requests.PROTOCOL:
            raise _refusal(events.Error("unsupported_protocol", f"It speaks protocol {answer.protocol}."))
        return answer

    async def _ask(
        self, wire: Wire, address: Address, deadline: float, token: str | None
    ) -> events.Welcome | events.Moved | events.Error:
        self._hello.token = token
        if (data := _encoded(self._hello)) is None:
            raise _Final("The password is too long, or is not valid text.", "bad_password")
        wire.send(data)
        try:
            async with asyncio.timeout_at(deadline):
                while not isinstance(event := await wire.receive(), _Answer):
                    pass
        except (TimeoutError, ConnectionFailed):
            raise ConnectionFailed(not_gridhall(address)) from None
        return event

    def _go_online(self, wire: Wire, welcome: events.Welcome) -> None:
        self._wire, self.welcome = wire, welcome
        self._online_at = asyncio.get_running_loop().time()
        self.identity.update(welcome.token, seated=welcome.room is not None)
        repeats, left = self._intent.resume(welcome)
        for request in repeats:
            wire.send(encode(request))
        self._report(welcome)
        if left:
            self._handle(left)
        self._report(Link("online"))
        self._greeted.set()
        wire.start_heartbeat()

    def _handle(self, event: events.Event) -> None:
        if not isinstance(event, events.Snapshot):
            if isinstance(event, events.Error) and event.code in FINAL_CODES:
                raise _refusal(event)
            event = self._intent.note_event(event)
            if isinstance(event, events.Profile):
                self._hello.name, self._hello.colour = event.name, event.colour
            elif isinstance(event, events.Room | events.Left):
                self._hops = min(self._hops, 0)
                self.identity.update(self.identity.token, seated=self._intent.seated)
            if not self._intent.leaving:
                self._outside.set()
        self._report(event)


_Answer = events.Welcome | events.Moved | events.Error


def backoff(failures: int, longest: float) -> float:
    """Return the seconds to wait: none at first, then doubling, spread so that a crowd doesn't stampede."""
    return min(longest, 0.05 * 2.0 ** min(failures, 10)) * random.uniform(0.5, 1) if failures else 0


def _refusal(error: events.Error) -> ConnectionFailed:
    message = error.message
    if error.code == "unsupported_protocol":
        message = f"The server runs another version of Gridhall: update the older one. {message}"
    return (_Final if error.code in FINAL_CODES else ConnectionFailed)(message, error.code)


def _encoded(request: requests.Request) -> bytes | None:
    """Return the request's bytes, or None if it can't be sent: a large one would cost the connection."""
    try:
        data = encode(request)
    except UnicodeError:
        return None
    return data if len(data) <= requests.MAX_REQUEST_BYTES else None
