"""This server's rooms and players, and how they come through an outage."""

import logging

from gridhall_server.lobby.client import Client
from gridhall_server.lobby.context import Context
from gridhall_server.lobby.directory import Directory
from gridhall_server.lobby.entries import NO_ENTRY, entry_of
from gridhall_server.lobby.limits import Visitor
from gridhall_server.lobby.live import LiveRoom
from gridhall_server.lobby.saver import Saver
from gridhall_server.rooms.room import Room
from gridhall_server.rooms.setup import HouseRules
from gridhall_server.store.checkpoints import Save
from gridhall_server.store.directory import Entry, Place
from gridhall_server.store.store import Unavailable
from gridhall_shared.errors import Refusal

log = logging.getLogger(__name__)


class Hall:
    """The live rooms by code, each seated player's room, and who is connected."""

    def __init__(self, context: Context, directory: Directory) -> None:
        self.context = context
        self.directory = directory
        self.saver = Saver(context, on_failure=self.suspend)
        self.house = HouseRules(
            grace_ms=round(context.settings.grace_seconds * 1000),
            pace_ms=1000 // context.limits.max_lockstep_rate,
        )
        self.rooms: dict[str, LiveRoom] = {}
        self.seats: dict[str, LiveRoom] = {}
        self.online: dict[str, Client] = {}
        # Until the rooms have been loaded.
        self.suspended = True
        # Checkpoints that can't be read, which are to be deleted.
        self.unreadable: list[str] = []
        self._openers: dict[str, Visitor] = {}
        self._ais: dict[str, int] = {}

    @property
    def can_serve(self) -> bool:
        """Whether rooms are running, and can be saved."""
        return self.context.store.healthy and not self.suspended

    def check_service(self) -> None:
        """Refuse while nothing can be saved."""
        if not self.can_serve:
            raise Unavailable

    def check_room_limits(self, visitor: Visitor) -> None:
        """Refuse if one more room would be too many."""
        limits = self.context.limits
        if len(self.rooms) >= limits.max_rooms:
            raise Refusal("server_full", "This server has no space for another room. Join one, or try later.")
        if len(visitor.rooms) >= limits.max_address_rooms:
            raise Refusal("rate_limited", "Too many rooms have been opened from your address.")

    def check_ai_limits(self, visitor: Visitor, more: int) -> None:
        """Refuse if that many more AI seats would be too many."""
        limits = self.context.limits
        if more and sum(self._ais.values()) + more > limits.max_ais:
            raise Refusal("server_full", "This server's AI is in too many games. Try again in a while.")
        if more and sum(self._ais.get(code, 0) for code in visitor.rooms) + more > limits.max_address_ais:
            raise Refusal("rate_limited", "The AI is in too many games from your address.")

    def open(self, room: Room, visitor: Visitor) -> LiveRoom:
        """Add a new room."""
        live = self.rooms[room.code] = LiveRoom(room, self)
        self._openers[room.code] = visitor
        visitor.rooms.add(room.code)
        self._count_ais(room)
        return live

    async def discard(self, code: str) -> None:
        """Delete a stored room that is not running, or a code that was only reserved. Raises Unavailable."""
        await self.context.store.save([Save(code, None)])

    def at(self, place: Place) -> LiveRoom | None:
        """Return a room that the directory says is on this node, loading it if it has just come."""
        if place.checkpoint and not self.suspended:
            self.load(place.code, place.checkpoint)
        self.check_service()
        return self.rooms.get(place.code)

    def load(self, code: str, checkpoint: bytes) -> None:
        """Run a room from its checkpoint."""
        try:
            room = Room.restore(checkpoint, self.house, self.context.now())
        except Exception:
            log.exception("The checkpoint of room %s can't be read, so the room is closed", code)
            self.unreadable.append(code)
            return
        live = self.rooms[code] = self.rooms.get(code) or LiveRoom(room, self)
        live.revive(room)
        self.index(live, entry_of(room))
        # A join may have been committed although the player was told that it had failed.
        for player in live.entry.players:
            if (client := self.online.get(player)) and client.welcomed and not client.room:
                client.room = live
                live.audience.add_player(client)
        live.roll_call()

    def index(self, live: LiveRoom, entry: Entry) -> None:
        """Take note of what a room has committed."""
        code = live.room.code
        for player in live.entry.players:
            if self.seats.get(player) is live:
                del self.seats[player]
        self.seats.update(dict.fromkeys(entry.players, live))
        self.directory.note(code, live.entry, entry)
        live.entry = entry
        self._count_ais(live.room)
        if entry is NO_ENTRY:
            del self.rooms[code]
            self._ais.pop(code, None)
            if opener := self._openers.pop(code, None):
                opener.rooms.discard(code)

    def suspend(self) -> None:
        """Stop every room until it has been loaded again."""
        if self.suspended:
            return
        self.suspended = True
        self.saver.forget()
        for live in self.rooms.values():
            live.suspend()

    def reload(self, checkpoints: dict[str, bytes]) -> None:
        """Go on from what the database holds, after a start or an outage."""
        self.suspend()
        self.suspended = False
        for code, checkpoint in checkpoints.items():
            self.load(code, checkpoint)
        for live in [live for code, live in self.rooms.items() if code not in checkpoints]:
            live.room.closed = True
            live.audience.close()
            self.index(live, NO_ENTRY)

    def abandon(self) -> None:
        """Let go of rooms that are another node's now. Their clients reconnect, and are sent there."""
        self.suspend()
        for live in list(self.rooms.values()):
            for client in live.audience:
                client.dismiss()
            self.index(live, NO_ENTRY)

    def _count_ais(self, room: Room) -> None:
        if ais := sum(bool(seat.person.ai) for _, seat in room.seating.taken()):
            self._ais[room.code] = ais
        else:
            self._ais.pop(room.code, None)
