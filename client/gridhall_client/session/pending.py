"""The requests that have no answer yet, and what a new connection must send."""

import itertools
from dataclasses import dataclass

from msgspec.structs import replace

from gridhall_client.session.updates import Refused, Succeeded, Update
from gridhall_shared import events, requests
from gridhall_shared.text import clean_code

Entry = requests.EntryRequest | requests.CreateTournament
_Query = requests.Query | requests.List | requests.Replay | requests.Review | requests.TournamentQuery
_Setting = requests.Profile | requests.Wall | requests.Mute
# Sending one of these twice does no harm.
Idempotent = _Query | _Setting
# These mean the same on a new connection. Anything else, such as a move or chat, would arrive stale.
Repeatable = Entry | requests.Leave | Idempotent
DISCONNECTED = "disconnected"


@dataclass
class OpenRequest:
    """A request as its caller made it, and the `ref` under which the server gets it."""

    request: requests.Request
    ref: int
    # The session made it, to restore what an earlier connection had.
    is_internal: bool = False
    was_sent: bool = False
    # A later request has made it pointless to send this one again.
    is_superseded: bool = False
    first_refused_at: float | None = None


class PendingRequests:
    """The table of open requests, and the place and settings that a new connection must get back."""

    def __init__(self) -> None:
        self.open: dict[int, OpenRequest] = {}
        self.room: events.Room | None = None
        # The code of the tournament that we are in, until it is over.
        self.tournament: str | None = None
        # Whether the server holds a place for us: a seat, a place in line or an entry in a tournament.
        self.has_place = False
        self._refs = itertools.count(1)
        self._player = ""
        self._in_line = False
        # What the server forgets when a connection ends.
        self._following: requests.List | None = None
        self._wall: requests.Wall | None = None

    @property
    def is_entering(self) -> bool:
        """Whether a request for a room or a tournament is open."""
        return any(isinstance(each.request, Entry) for each in self.open.values())

    @property
    def is_leaving(self) -> bool:
        """Whether a `leave` is open."""
        return any(isinstance(each.request, requests.Leave) for each in self.open.values())

    def add(self, request: requests.Request, *, is_internal: bool = False) -> OpenRequest:
        """Enter a request in the table."""
        for earlier in self.open.values():
            if isinstance(request, requests.Profile) and isinstance(old := earlier.request, requests.Profile):
                request = replace(request, name=request.name or old.name, colour=request.colour or old.colour)
            # A caller who gave a `ref` is waiting for that very answer.
            if earlier.request.ref is None and _supersedes(request, earlier.request):
                earlier.is_superseded = True
        ref = next(self._refs)
        self.open[ref] = OpenRequest(request, ref, is_internal)
        return self.open[ref]

    def answer(self, ref: int, error: events.Error | None = None) -> list[Update]:
        """Close a request, with or without an error, and return what to tell its caller."""
        closed = self.open.pop(ref)
        request = closed.request
        if error is None:
            if isinstance(request, requests.List):
                self._following = request if request.follow else None
            elif isinstance(request, requests.Wall):
                self._wall = request if request.on else None
            return [] if closed.is_internal else [Succeeded(request)]
        if closed.is_internal:
            reason = "closed" if error.code == "no_such_room" else "lost"
            return [events.Left(reason)] if isinstance(request, Entry) else []
        if (
            isinstance(request, requests.Leave)
            and error.code == "not_seated"
            and (self.room or self.tournament)
        ):
            # The server let us go while we were disconnected.
            return [events.Left(), Succeeded(request)]
        return [Refused(error.code, error.message, request.ref, error.instead, request=request)]

    def note(self, update: Update) -> None:
        """Keep track of where we are."""
        match update:
            case events.Room():
                self._in_line = any(each.in_line and each.player == self._player for each in update.watchers)
                self.has_place = self.has_place or self._in_line or update.seat is not None
                self.room, self._following = update, None
            case events.Left() | events.Tournament(phase="over"):
                self.room = self.tournament = self._wall = None
                self.has_place = False
            case events.Tournament():
                is_entered = update.you is not None and update.you.status != "left"
                self.has_place = is_entered or update.organiser == self._player
                self.tournament, self._following = update.code, None

    def resume(self, welcome: events.Welcome) -> list[Update]:
        """Leave in the table, in order, what a new connection must send. Return the news of the rest."""
        self._player, is_leaving = welcome.player, self.is_leaving
        held = welcome.tournament or welcome.room
        self.has_place = held is not None
        if held:
            self.room, self.tournament = self.room if welcome.room else None, welcome.tournament
        way_back = None if held or is_leaving else self._way_back()
        earlier, self.open = self.open, {}
        for request in (way_back, self._following, self._wall):
            if request:
                self.add(request, is_internal=True)
        news: list[Update] = (
            [events.Left("lost")] if self.room and not (held or is_leaving or way_back) else []
        )
        for each in earlier.values():
            if not (each.is_internal or each.is_superseded):
                self.open[each.ref] = each
                news += self._settle(each, None if is_leaving else held)
        return news

    def _way_back(self) -> requests.Request | None:
        """Return the request that regains our place, unless that was a seat in a game."""
        if self.tournament:
            # This also brings the final standings, if it has ended meanwhile.
            return requests.Watch(self.tournament)
        if self.room is None:
            return None
        if self.room.seat is not None:
            # A server may stop halfway through moving a waiting player to another room.
            asked = (each.request for each in self.open.values() if not each.is_internal)
            goes_elsewhere = any(isinstance(request, Entry) for request in asked)
            is_queued = self.room.quick and self.room.phase == "waiting"
            return requests.Quick(self.room.game) if is_queued and not goes_elsewhere else None
        return requests.Join(self.room.code, wait=True) if self._in_line else requests.Watch(self.room.code)

    def _settle(self, pending: OpenRequest, held: str | None) -> list[Update]:
        """Answer a request that must not be repeated. `held` is the code of the place that we keep."""
        request = pending.request
        if not isinstance(request, Repeatable):
            message = "The connection broke, so that may not have arrived."
            return self.answer(pending.ref, events.Error(DISCONNECTED, message))
        if not (held and isinstance(request, Entry)):
            return []
        code = clean_code(request.code) if isinstance(request, requests.Join | requests.Watch) else None
        if isinstance(request, requests.Join) and code == self.tournament:
            # An organiser has a place in their tournament before they enter it.
            return []
        has_worked = code == held if code else pending.was_sent
        # Otherwise it is sent, and the server gives the old place up unless we are playing there.
        return self.answer(pending.ref) if has_worked else []


def _supersedes(later: requests.Request, earlier: requests.Request) -> bool:
    if isinstance(later, requests.Mute) and isinstance(earlier, requests.Mute):
        return later.player == earlier.player
    if isinstance(earlier, Entry):
        return isinstance(later, Entry | requests.Leave)
    return isinstance(later, Idempotent) and type(later) is type(earlier)
