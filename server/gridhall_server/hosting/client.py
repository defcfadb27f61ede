"""A connection as rooms and the lobby see it."""

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

from gridhall_server.hosting.context import Context
from gridhall_server.limits import AddressUsage, TokenBucket
from gridhall_server.rooms.people import Person
from gridhall_shared import events
from gridhall_shared.codec import encode
from gridhall_shared.errors import Refusal
from gridhall_shared.text import clean

if TYPE_CHECKING:
    from gridhall_server.hosting.runner import RoomRunner
    from gridhall_server.hosting.tournament.runner import TournamentRunner

NOBODY = Person("", "")
# One connection may use this part of its address's guesses, so it can't lock the others out.
GUESS_SHARE = 5


class ChannelGroup(Protocol):
    """Channels that get the same snapshots."""

    def send_latest(self, snapshot: bytes) -> None:
        """Do what `send_latest` on each channel would, in less time."""

    def release(self) -> None:
        """Drop the references to the channels. They stay open."""


class Channel(Protocol):
    """A client's socket. Nothing here waits, and nothing raises."""

    @staticmethod
    def group(channels: Sequence[Any], /) -> ChannelGroup:
        """Put channels of this class in a new group."""

    def send(self, message: bytes) -> None:
        """Send a message."""

    def send_latest(self, snapshot: bytes) -> None:
        """Send a snapshot that a slow client may miss in favour of the next."""

    def ping(self) -> None:
        """Measure the round trip now, rather than at the next regular ping."""

    def throttle(self, on: bool) -> None:
        """Stop or resume reading from the client."""

    def close(self) -> None:
        """Close the connection, after what has been sent."""


class Client:
    """Who is on a connection, and where. `person` is NOBODY until `hello` has been checked."""

    __slots__ = (
        "_context", "_round_trip_ms", "address", "channel", "chat", "gone", "guesses", "inbox", "muted",
        "name_fixed", "person", "room", "saw_tournament_end", "seat", "task", "tournament", "turned_away",
        "welcomed",
    )  # fmt: skip

    def __init__(self, channel: Channel, address: AddressUsage, context: Context) -> None:
        self.channel = channel
        self.address = address
        self.person = NOBODY
        self.room: RoomRunner | None = None
        # A copy of the client's seat in `room`. While it is None, their moves don't take the fast path.
        self.seat: int | None = None
        self.tournament: TournamentRunner | None = None
        # A tournament that ends lets go of its clients, who may still say `leave`.
        self.saw_tournament_end = False
        # Why there is no room for this connection, unless it returns to a place that it has.
        self.turned_away: Refusal | None = None
        self.muted: frozenset[str] = frozenset()
        self.welcomed = self.gone = self.name_fixed = False
        # The requests that wait for `task`, which is answering an earlier one.
        self.inbox: list[object] = []
        self.task: asyncio.Task[None] | None = None
        self.chat = TokenBucket.per_second(context.limits.max_chat_rate)
        self.guesses = TokenBucket(max(1, context.limits.max_address_guesses // GUESS_SHARE), 60)
        self._context = context
        self._round_trip_ms = 0

    def tell(self, event: events.Event) -> None:
        """Send an event."""
        self.channel.send(encode(event))

    def set_round_trip(self, ms: int) -> None:
        """Take a measured round trip. The longer of the last two counts, since links vary."""
        if self.room:
            self.room.room.set_round_trip(self.person.id, max(ms, self._round_trip_ms))
        self._round_trip_ms = ms

    def refuse(self, refusal: Refusal) -> None:
        """Send an error."""
        self._context.metrics.refusals.labels(refusal.code).inc()
        self.tell(events.Error(refusal.code, clean(refusal.message), instead=list(refusal.instead)))

    def dismiss(self, refusal: Refusal | None = None) -> None:
        """Close the connection, after saying why, and do nothing more that it asked for."""
        if refusal:
            self.refuse(refusal)
        self.gone = True
        self.inbox.clear()
        self.channel.close()
