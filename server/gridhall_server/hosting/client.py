"""A connection as the lobby sees it."""

import asyncio
import itertools
from typing import Any

from msgspec.structs import replace

from gridhall_server.allowances import Allowance, OverLimit, Pause, TokenBucket
from gridhall_server.hosting.context import Context
from gridhall_server.hosting.listener import Channel, Listener
from gridhall_server.hosting.room_runner import RoomRunner
from gridhall_server.hosting.tournament.runner import TournamentRunner
from gridhall_server.limits import AddressUsage
from gridhall_server.rooms.people import Person
from gridhall_shared import events
from gridhall_shared.errors import Refusal
from gridhall_shared.text import DEFAULT_NAME

_VISITS = itertools.count(1)


class Client(Listener):
    """A listener who also makes requests."""

    __slots__ = (
        "_last_ping_ms", "chat", "given_name", "hello_name", "inbox", "is_owner", "is_page",
        "name_fixed", "sign_outs", "task", "token", "turned_away", "was_returned", "welcomed",
    )  # fmt: skip

    room: RoomRunner | None
    tournament: TournamentRunner | None

    def __init__(self, channel: Channel, address: AddressUsage, context: Context) -> None:
        super().__init__(channel, address, context)
        # Why there is no room for this connection, unless it returns to a place that it has.
        self.turned_away: Refusal | None = None
        self.welcomed = self.name_fixed = self.is_owner = False
        # Whether the connection is a browser's.
        self.is_page = False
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
        # The name that it came with. Limits go by it, since a program that loses its token keeps its name.
        self.hello_name = ""
        self._last_ping_ms = 0

    @property
    def person_in_tournament(self) -> Person:
        """The player under any name that the organiser gave them, unless the operator has chosen one."""
        return (
            replace(self.person, name=self.given_name)
            if self.given_name and not self.name_fixed
            else self.person
        )

    @property
    def who(self) -> str:
        """The client as the log names it."""
        return repr(self.hello_name) if self.hello_name else "a client with no name"

    @property
    def is_person_in_room(self) -> bool:
        """Whether their moves and pongs go before their neighbours' work."""
        return self.room is not None and not self.person.bot

    def come_as(self, name: str) -> None:
        """Set `hello_name`. Browsers say hello before anybody has typed a name, so those count apart."""
        is_nameless_page = self.is_page and name == DEFAULT_NAME
        self.hello_name = f"{name} in browser {next(_VISITS)}" if is_nameless_page else name

    def count_chat(self, message: str = "That is too many changes at once. Wait a moment.") -> None:
        """Count a chat line, or a change that others are told of. Raises a Refusal."""
        if not self.chat.take(self._context.now()):
            raise OverLimit("--max-chat-rate", message)

    async def slow_down(self, allowance: Allowance, ms: int) -> None:
        """Have the client wait, if `ms` is not 0. The log names the heaviest user, who may be a neighbour."""
        if ms:
            self.address.report(allowance.rate.limit, repr(allowance.heaviest_user() or self.hello_name))
            await Pause(self._context.scheduler, ms).over.wait()

    def refuse(self, refusal: Refusal, ref: int | None = None) -> None:
        """Send an error, and log it if it is a limit's."""
        if isinstance(refusal, OverLimit):
            self.address.report(refusal.limit, self.who)
        super().refuse(refusal, ref)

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
            self.room.update_presence(self)

    def dismiss(self, refusal: Refusal | None = None, ref: int | None = None) -> None:
        """Close the connection, and do nothing more that it asked for."""
        self.inbox.clear()
        super().dismiss(refusal, ref)
