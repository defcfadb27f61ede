"""A connection as the lobby sees it."""

import asyncio
from typing import Any

from msgspec.structs import replace

from gridhall_server.hosting.context import Context
from gridhall_server.hosting.listener import Channel, Listener
from gridhall_server.hosting.room_runner import RoomRunner
from gridhall_server.hosting.tournament.runner import TournamentRunner
from gridhall_server.limits import AddressUsage, TokenBucket
from gridhall_server.rooms.people import Person
from gridhall_shared import events
from gridhall_shared.errors import Refusal

# One connection may use this part of its address's guesses, so it can't lock the others out.
GUESS_SHARE = 5


class Client(Listener):
    """A listener who also makes requests."""

    __slots__ = (
        "_last_ping_ms", "chat", "given_name", "guesses", "inbox", "is_owner", "name_fixed", "sign_outs",
        "task", "token", "turned_away", "was_returned", "welcomed",
    )  # fmt: skip

    room: RoomRunner | None
    tournament: TournamentRunner | None

    def __init__(self, channel: Channel, address: AddressUsage, context: Context) -> None:
        super().__init__(channel, address, context)
        # Why there is no room for this connection, unless it returns to a place that it has.
        self.turned_away: Refusal | None = None
        self.welcomed = self.name_fixed = self.is_owner = False
        # Their token, and how often their player had signed devices out when it was checked.
        self.token, self.sign_outs = "", 0
        # Whether `hello` returned them to their room, and they have done nothing there since.
        self.was_returned = False
        # What they are called by the organiser of the tournament that they last came to.
        self.given_name: str | None = None
        # The requests that wait for `task`, which is answering an earlier one.
        self.inbox: list[Any] = []
        self.task: asyncio.Future[None] | None = None
        self.chat = TokenBucket.per_second(context.limits.max_chat_rate)
        self.guesses = TokenBucket(max(1, context.limits.max_address_guesses // GUESS_SHARE), 60)
        self._last_ping_ms = 0

    @property
    def person_in_tournament(self) -> Person:
        """The player under any name that the organiser gave them, unless the operator has chosen one."""
        return (
            replace(self.person, name=self.given_name)
            if self.given_name and not self.name_fixed
            else self.person
        )

    def set_round_trip(self, ms: int) -> None:
        """Take a measured round trip. The longer of the last two counts, since links vary."""
        self.round_trip_ms, self._last_ping_ms = max(ms, self._last_ping_ms), ms
        if self.room:
            self.room.room.set_round_trip(self.person.id, self.round_trip_ms)

    def become(self, person: Person) -> None:
        """Show the player under a new name or colour, to themselves and to their room."""
        self.person = person
        self.tell(events.Profile(person.name, person.colour))
        if self.room and self in self.room.connections.watchers:
            self.room.connections.note_watchers_changed()
        elif self.room:
            self.room.update_presence()

    def dismiss(self, refusal: Refusal | None = None, ref: int | None = None) -> None:
        """Close the connection, and do nothing more that it asked for."""
        self.inbox.clear()
        super().dismiss(refusal, ref)
