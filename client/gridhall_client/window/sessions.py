"""The connections to one server: the player's session, and a guest's when two share the keyboard."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from gridhall_client.session.address import Address
from gridhall_client.session.background import BackgroundSession
from gridhall_client.session.local_server import LocalServer
from gridhall_client.session.model import Model
from gridhall_client.session.pending import Entry
from gridhall_client.session.storage.identity import claim_identity, has_seat
from gridhall_client.session.storage.settings import Settings
from gridhall_client.session.updates import Refused, RoundTrip, Succeeded, Update
from gridhall_shared import events, requests
from gridhall_shared.colours import UnknownColour, parse_colour

GUEST_NAME = "Guest"
# Give up on our own server after this many seconds of silence, so that a new one can be started.
OWN_SERVER_TIMEOUT = 5.0


class Sessions:
    """Keeps `model` current, and the server told of the player's name and colour."""

    def __init__(
        self,
        server: Address | LocalServer,
        settings: Settings,
        password: str | None,
        wake: Callable[[], None],
    ) -> None:
        self.model = Model()
        self._server = server
        self._profile = _profile(settings)
        timeout = float("inf") if isinstance(server, Address) else OWN_SERVER_TIMEOUT

        self._connect = partial(BackgroundSession, server, password=password, give_up=timeout, wake=wake)
        self._session = self._connect(role="person", name=settings.name, colour=self._profile.colour)
        self._waiting: list[requests.Request] = []
        # The codes of the room and the tournament that we have asked to leave.
        self._leaving: set[str] = set()
        # The room that `hello` has returned us to, while our request for another has no answer.
        self._old_room: str | None = None
        self._guest: _Guest | None = None

    @property
    def room(self) -> events.Room | None:
        """The room that we are in and have not asked to leave."""
        room = self.model.room
        return None if room is None or room.code in (*self._leaving, self._old_room) else room

    @property
    def tournament(self) -> events.Tournament | None:
        """The tournament that we are in and have not asked to leave."""
        tournament = self.model.tournament
        return None if tournament is None or tournament.code in self._leaving else tournament

    @property
    def was_replaced(self) -> bool:
        """Whether the player has gone on elsewhere, which has ended this connection."""
        return self.model.link.code == "replaced"

    @property
    def seats(self) -> list[int]:
        """The seats of the round on show that are played at this window."""
        guest = self._guest.seat_in(self.room) if self._guest else None
        return [seat for seat in (self.model.board_seat, guest) if seat is not None]

    def begin(self, request: requests.Request | None, guest_colour: str | None) -> None:
        """Make a request once we are online. A guest follows us into the room that it leads to."""
        self._waiting = [request] if request else []
        if guest_colour and not self._guest:
            self._guest = _Guest(self._connect(role="guest", name=GUEST_NAME, colour=guest_colour))
        if self._guest:
            self._guest.colour = guest_colour

    def send(self, request: requests.Request, seat: int | None = None) -> None:
        """Send a request as the player, or as the guest if `seat` is theirs."""
        # The guest's own connection may hear of their seat later than the player's does.
        as_guest = self._guest and seat is not None and seat == self._guest.seat_in(self.room)
        (self._guest.session if self._guest and as_guest else self._session).send(request)

    def leave(self) -> None:
        """Leave the room or the tournament. The guest follows."""
        if codes := {place.code for place in (self.room, self.tournament) if place}:
            self._leaving = codes
            self._session.send(requests.Leave())

    def update(self, now: float, settings: Settings, *, naming: bool) -> list[Update]:
        """Apply the updates that have arrived, and return all but the round trips.

        While the player is `naming` themselves the server is not told, as it limits changes of profile.
        """
        updates = self._session.poll()
        for update in updates:
            self.model.apply(update, now)
            self._note_leaving(update, now)
            self._note_old_room(update)
        if self.model.link.state == "online":
            if not naming and (profile := _profile(settings)) != self._profile:
                # A new colour must not undo a change of name on another device.
                name = None if profile.name == self._profile.name else profile.name
                self._profile = profile
                self._session.send(requests.Profile(name, profile.colour))
            while self._waiting:
                self._session.send(self._waiting.pop(0))
        if self._guest:
            updates += self._guest.follow(self.room, now)
        return [update for update in updates if not isinstance(update, RoundTrip)]

    def _note_old_room(self, update: Update) -> None:
        if isinstance(update, events.Welcome) and any(isinstance(each, Entry) for each in self._waiting):
            self._old_room = update.room
        elif isinstance(update, Succeeded | Refused) and isinstance(update.request, Entry):
            self._old_room = None

    def _note_leaving(self, update: Update, now: float) -> None:
        if isinstance(update, Refused) and isinstance(update.request, requests.Leave):
            self._leaving = set()
            if update.code == "not_seated":
                # A tournament that is over holds no place for us, though it is still on show.
                self.model.apply(events.Left(), now)
        elif not (self.model.room or self.model.tournament):
            self._leaving = set()

    def close(self, *, leave: bool = True) -> None:
        """End the sessions, which may take a second or two. An organiser keeps their place."""
        if self.tournament and self.tournament.phase != "over" and self.model.is_organiser:
            leave = False
        if self._guest:
            self._guest.session.close(leave=leave)
        self._session.close(leave=leave)
        if leave and not self.model.live and isinstance(self._server, Address) and has_seat(self._server):
            # The server could not be told. The next start should not go looking for it again.
            identity = claim_identity(self._server)
            identity.update(identity.token, seated=False)
            identity.release()


class _Guest:
    """The second player at the keyboard. While they have a `colour`, they join the player's room."""

    def __init__(self, session: BackgroundSession) -> None:
        self.session = session
        self.model = Model()
        self.colour: str | None = None
        self._sent_to: str | None = None

    def seat_in(self, room: events.Room | None) -> int | None:
        me = self.model.me
        return next((p.seat for p in room.players if p.player == me.player), None) if room and me else None

    def follow(self, room: events.Room | None, now: float) -> list[Update]:
        """Join or leave the player's room as they do. Returns the guest's errors, to be shown."""
        updates = self.session.poll()
        for update in updates:
            self.model.apply(update, now)
        code = room.code if room and self.colour else None
        if code != self._sent_to and (me := self.model.me):
            # A seat may also be left over from a window that was killed.
            if self._sent_to or me.room:
                self.session.send(requests.Leave())
            self._sent_to, me.room = code, None
            if code:
                self.session.send(requests.Profile(colour=self.colour))
                self.session.send(requests.Join(code))
        return [update for update in updates if isinstance(update, events.Error)]


def _profile(settings: Settings) -> requests.Profile:
    with suppress(UnknownColour):
        if settings.colour:
            return requests.Profile(settings.name, parse_colour(settings.colour))
    return requests.Profile(settings.name)
