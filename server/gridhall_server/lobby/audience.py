"""The connections in a room, and what each of them is told."""

from collections.abc import Iterator

from msgspec.structs import replace

from gridhall_server.lobby.client import Client
from gridhall_server.lobby.gallery import Gallery
from gridhall_server.rooms.effects import Effects
from gridhall_server.scheduler import Scheduler
from gridhall_shared import events
from gridhall_shared.codec import encode


class Audience:
    """A room's connected players, by id, and its watchers. `snapshot` is the last one shown."""

    __slots__ = ("_newcomers", "_scheduler", "gallery", "players", "snapshot")

    def __init__(self, scheduler: Scheduler) -> None:
        self.players: dict[str, Client] = {}
        # Most rooms are never watched.
        self.gallery: Gallery | None = None
        self.snapshot: bytes | None = None
        self._newcomers: list[Client] = []
        self._scheduler = scheduler

    def __iter__(self) -> Iterator[Client]:
        return iter([*self.players.values(), *self.watchers])

    @property
    def watchers(self) -> dict[Client, int]:
        """The clients without a seat."""
        return self.gallery.members if self.gallery else {}

    def add_player(self, client: Client) -> None:
        """Let a player in, who gets the latest snapshot after the next `room`."""
        self.players[client.person.id] = client
        self._newcomers.append(client)

    def add_watcher(self, client: Client, room: events.Room) -> None:
        """Let a watcher in, and show them the room."""
        self.gallery = self.gallery or Gallery(self._scheduler)
        self.gallery.add(client)
        client.tell(room)
        if self.snapshot:
            client.link.send(self.snapshot)

    def remove(self, client: Client) -> None:
        """Tell a client nothing more."""
        client.room = client.seat = None
        self.watchers.pop(client, None)
        if self.players.get(client.person.id) is client:
            del self.players[client.person.id]
        if client in self._newcomers:
            self._newcomers.remove(client)

    def see_out(self, client: Client, reason: str | None) -> None:
        """Tell a client that they are out of the room."""
        self.remove(client)
        client.tell(events.Left(reason))

    def close(self) -> None:
        """See everybody out, after whatever they have still to be told."""
        for client in list(self.players.values()):
            self.see_out(client, "closed")
        if self.gallery:
            self.gallery.post(lambda client: self.see_out(client, "closed"))

    def show(self, effects: Effects) -> None:
        """Tell everybody what has happened: first who left, then the room, then the game."""
        if effects.room:
            self._see_off(effects.room, dict(effects.departures))
            self._announce(effects.room)
        if effects.snapshot:
            self._newcomers.clear()
            self._show_snapshot(effects.snapshot)
        elif self._newcomers:
            self._catch_up()

    def greet(self, room: events.Room) -> None:
        """Show the room to the players who came in without changing it."""
        for client in self._newcomers:
            _tell_room(client, room, _seats(room).get(client.person.id))
        self._catch_up()

    def say(self, chat: events.Chat) -> None:
        """Pass a line of chat to all who have not muted its sender."""
        message = encode(chat)

        def deliver(client: Client) -> None:
            if chat.player not in client.muted:
                client.link.send(message)

        for client in self.players.values():
            deliver(client)
        if self.gallery:
            self.gallery.post(deliver)

    def _see_off(self, room: events.Room, reasons: dict[str, str | None]) -> None:
        seats = _seats(room)
        for player in [player for player in self.players if player not in seats]:
            self.see_out(self.players[player], reasons.get(player))
        if "kicked" in reasons.values():
            for client in [client for client in self.watchers if client.person.id in reasons]:
                self.see_out(client, "kicked")

    def _announce(self, room: events.Room) -> None:
        if room.phase == "waiting":
            self.snapshot = None
        for player in room.players:
            if client := self.players.get(player.player):
                _tell_room(client, room, player.seat)
        if self.gallery:
            message = encode(room)
            self.gallery.post(lambda client: client.link.send(message))

    def _show_snapshot(self, snapshot: events.Snapshot) -> None:
        self.snapshot = message = encode(snapshot)
        if snapshot.outcome:
            for client in self.players.values():
                client.link.send(message)
            if self.gallery:
                self.gallery.post(lambda client: client.link.send(message))
        else:
            for client in self.players.values():
                client.link.show(message)
            if self.gallery:
                self.gallery.post(lambda client: client.link.show(message), replaceable=True)

    def _catch_up(self) -> None:
        if self.snapshot:
            for client in self._newcomers:
                client.link.send(self.snapshot)
        self._newcomers.clear()


def _tell_room(client: Client, room: events.Room, seat: int | None) -> None:
    client.seat = seat
    client.tell(replace(room, seat=seat))


def _seats(room: events.Room) -> dict[str, int]:
    return {player.player: player.seat for player in room.players}
