"""A connection as the lobby sees it."""

import asyncio
from collections import deque
from typing import TYPE_CHECKING, NamedTuple, Protocol

from gridhall_server.lobby.context import Context
from gridhall_server.lobby.limits import Bucket, Visitor
from gridhall_server.rooms.seats import Person
from gridhall_shared import events
from gridhall_shared.codec import encode
from gridhall_shared.errors import Refusal
from gridhall_shared.requests import Request
from gridhall_shared.text import clean

if TYPE_CHECKING:
    from gridhall_server.lobby.live import LiveRoom

NOBODY = Person("", "")
# One connection may use this part of its address's guesses, so it can't lock the others out.
GUESS_SHARE = 5


class Regroup(NamedTuple):
    """The lobby's own request, on a client's behalf: to move from one waiting quick-match room to another."""

    source: "LiveRoom"
    target: "LiveRoom"


Errand = Request | Refusal | Regroup


class Link(Protocol):
    """The way to a client. Nothing here waits, and nothing raises."""

    def send(self, message: bytes) -> None:
        """Send a message."""

    def show(self, snapshot: bytes) -> None:
        """Send a snapshot that a slow client may miss in favour of the next."""

    def throttle(self, on: bool) -> None:
        """Stop or resume reading from the client."""

    def close(self) -> None:
        """Close the connection, after what has been sent."""


class Client:
    """Who is on a connection, and where. `person` is NOBODY until `hello` has been checked."""

    __slots__ = (
        "_context", "chat", "gone", "guesses", "inbox", "link", "muted", "person", "room", "seat", "task",
        "visitor", "welcomed",
    )  # fmt: skip

    def __init__(self, link: Link, visitor: Visitor, context: Context) -> None:
        self.link = link
        self.visitor = visitor
        self.person = NOBODY
        self.room: LiveRoom | None = None
        # As last shown, and so None for a watcher.
        self.seat: int | None = None
        self.muted: frozenset[str] = frozenset()
        self.welcomed = self.gone = False
        # Both are set only while requests wait for an earlier one to be answered.
        self.inbox: deque[Errand] | None = None
        self.task: asyncio.Task[None] | None = None
        self.chat = Bucket.per_second(context.limits.max_chat_rate)
        self.guesses = Bucket(max(1, context.limits.max_address_guesses // GUESS_SHARE), 60)
        self._context = context

    def tell(self, event: events.Event) -> None:
        """Send an event."""
        self.link.send(encode(event))

    def refuse(self, refusal: Refusal) -> None:
        """Send an error."""
        self._context.metrics.refusals.labels(refusal.code).inc()
        self.tell(events.Error(refusal.code, clean(refusal.message)))

    def dismiss(self, refusal: Refusal | None = None) -> None:
        """Close the connection, after saying why, and do nothing more that it asked for."""
        if refusal:
            self.refuse(refusal)
        self.gone = True
        if self.inbox:
            self.inbox.clear()
        self.link.close()
