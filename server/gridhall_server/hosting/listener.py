"""A connection as rooms and tournaments see it."""

from typing import Protocol

from gridhall_server.hosting.context import Context
from gridhall_server.limits import AddressUsage, Socket
from gridhall_server.rooms.people import Person
from gridhall_shared import events
from gridhall_shared.codec import encode
from gridhall_shared.errors import Refusal
from gridhall_shared.text import clean

NOBODY = Person("", "")


class Channel(Socket, Protocol):
    """A client's socket. Nothing here waits, and nothing raises."""

    def send(self, message: bytes) -> None:
        """Send a message."""

    def send_frame(self, frame: bytes, is_replaceable: bool) -> None:
        """Send a message that was framed once for all. A slow client may miss a replaceable one."""

    def ping(self) -> None:
        """Measure the round trip now, rather than at the next regular ping."""

    def throttle(self, on: bool) -> None:
        """Stop or resume reading from the client."""

    def close(self) -> None:
        """Close the connection, after what has been sent."""


class Listener:
    """Somebody who is told what happens in a `room`, a `tournament` or both, whose runners set those."""

    __slots__ = (
        "_context", "address", "channel", "gone", "muted", "person", "room", "round_trip_ms",
        "saw_tournament_end", "tournament", "user",
    )  # fmt: skip

    def __init__(self, channel: Channel, address: AddressUsage, context: Context) -> None:
        self.channel = channel
        self.address = address
        # NOBODY until `hello` has been checked.
        self.person = NOBODY
        # Whose queries and stored rounds theirs count as, among those behind the address.
        self.user = ""
        self.room: object = None
        self.tournament: object = None
        # A tournament that ends lets go of its clients, who may still say `leave`.
        self.saw_tournament_end = False
        self.muted: frozenset[str] = frozenset()
        self.round_trip_ms: int | None = None
        self.gone = False
        self._context = context

    def tell(self, event: events.Event) -> None:
        """Send an event."""
        self.channel.send(encode(event))

    def refuse(self, refusal: Refusal, ref: int | None = None) -> None:
        """Send an error."""
        self._context.metrics.refusals.labels(refusal.code).inc()
        self.tell(events.Error(refusal.code, clean(refusal.message), ref, list(refusal.instead)))

    def dismiss(self, refusal: Refusal | None = None, ref: int | None = None) -> None:
        """Close the connection, after saying why."""
        if refusal:
            self.refuse(refusal, ref)
        self.gone = True
        self.channel.close()
