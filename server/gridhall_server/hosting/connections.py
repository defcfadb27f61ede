"""The connections in a room, and what each of them is told."""

import itertools
from collections.abc import Callable, Collection, Iterable
from functools import partial

from msgspec.structs import replace

from gridhall_server.frames import text_frame
from gridhall_server.hosting.broadcast import Broadcast
from gridhall_server.hosting.chat_log import ChatLog
from gridhall_server.hosting.listener import Listener
from gridhall_server.rooms.effects import Effects
from gridhall_server.rooms.news import RoomNews, status_of
from gridhall_server.scheduler import Job, Scheduler
from gridhall_shared import events
from gridhall_shared.codec import encode
from gridhall_shared.labels import add_labels

NAMED_WATCHERS = 16
# With more watchers than are named, their coming and going is announced no more often than this.
CROWD_NEWS_MS = 1000
MAX_FORMER_WATCHERS = 64
# No player has this id.
ANY_WATCHER = "watcher"


class RoomConnections(Job):
    """A room's connected members, by id, and its other watchers. `snapshot` is the last one shown.

    `on_news` is called when the room should be announced again, because its watchers have changed.
    `allowed` returns what each of some players may do.
    """

    __slots__ = (
        "_allowed", "_former", "_newcomers", "_news", "_on_news", "_scheduler",
        "_watchers_changed", "broadcast", "chat", "members", "snapshot",
    )  # fmt: skip

    def __init__(
        self,
        scheduler: Scheduler,
        on_news: Callable[[], None],
        allowed: Callable[[Iterable[str]], dict[str, list[str]]],
    ) -> None:
        super().__init__()
        self.members: dict[str, Listener] = {}
        # Most rooms are never watched.
        self.broadcast: Broadcast | None = None
        self.snapshot: bytes | None = None
        self._newcomers: list[Listener] = []
        self._former: list[str] = []
        self._watchers_changed = False
        self._scheduler = scheduler
        self._on_news = on_news
        self._allowed = allowed
        self._news = RoomNews()
        self.chat = ChatLog()

    @property
    def watchers(self) -> dict[Listener, int]:
        """The clients who have no place in the room."""
        return self.broadcast.members if self.broadcast else {}

    def watcher_ids(self) -> list[str]:
        """Return who watches, and who did lately."""
        return [*self._former, *(client.person.id for client in self.watchers)]

    def first_person_watching(self) -> Listener | None:
        """Return the watcher who has been here longest, bots apart."""
        return next((each for each in self.watchers if not (each.person.bot or each.gone)), None)

    def add_member(self, client: Listener) -> None:
        """Let a member in, who gets the latest snapshot after the next `room`."""
        if self.watchers.pop(client, None) is not None:
            self._news.note(_watcher(client), has_come=False)
        self.members[client.person.id] = client
        self._newcomers.append(client)
        self.chat.add_reader(client.person.id)

    def add_watcher(self, client: Listener, room: events.Room) -> None:
        """Let a watcher in, show them the room, and tell the others."""
        self.broadcast = self.broadcast or Broadcast(self._scheduler)
        self.broadcast.add(client)
        self.chat.add_reader(client.person.id)
        self._news.note(_watcher(client), has_come=True)
        self._former = [player for player in self._former if player != client.person.id]
        if len(self.watchers) <= NAMED_WATCHERS and not self.broadcast.is_behind:
            self._announce(room)
        else:
            client.tell(self._for_watchers(self._with_watchers(room)))
            self.note_watchers_changed()
        if self.snapshot:
            client.channel.send(self.snapshot)

    def remove(self, client: Listener) -> None:
        """Tell a client nothing more."""
        client.room = None
        if self.members.get(client.person.id) is client:
            del self.members[client.person.id]
        if client in self._newcomers:
            self._newcomers.remove(client)
        if self.watchers.pop(client, None) is not None:
            self._news.note(_watcher(client), has_come=False)
            self._former = [*self._former[1 - MAX_FORMER_WATCHERS :], client.person.id]
            self.note_watchers_changed()

    def remove_members(self) -> None:
        """Let the members go without `left`, as when a game ends and they are still in its tournament."""
        for client in list(self.members.values()):
            self.remove(client)

    def note_watchers_changed(self) -> None:
        """Have the room announced again: at once, or soon if it has many watchers."""
        if self.wake_time is None:
            delay = 0 if len(self.watchers) <= NAMED_WATCHERS else CROWD_NEWS_MS
            self._scheduler.wake_at(self, self._scheduler.clock() + delay)

    def wake(self, now: int) -> None:
        """Ask for the announcement that is due."""
        self._watchers_changed = True
        self._on_news()

    def send_away(self, client: Listener, reason: str | None) -> None:
        """Tell a client that they are out of the room."""
        self.remove(client)
        client.tell(events.Left(reason))

    def close(self) -> None:
        """Send everybody away, after the messages that are still queued for them."""
        for client in list(self.members.values()):
            self.send_away(client, "closed")
        if self.broadcast:
            self.broadcast.post(lambda client: self.send_away(client, "closed"))

    def show(self, effects: Effects) -> None:
        """Tell everybody what has happened: first who left, then the room, then the game."""
        if effects.room:
            self._send_leavers_away(effects.room, dict(effects.departures))
            self._announce(effects.room, [player for player, why in effects.departures if why == "kicked"])
        if not (snapshot := effects.snapshot):
            self._send_newcomers_the_snapshot()
            return
        self._newcomers.clear()
        self.snapshot = message = encode(snapshot)
        frame, is_replaceable = text_frame(message), snapshot.outcome is None
        for client in self.members.values():
            client.channel.send_frame(frame, is_replaceable)
        if self.broadcast:
            self.broadcast.post(partial(_send_frame, frame, is_replaceable), is_replaceable)

    def refresh(self, describe: Callable[[], events.Room]) -> None:
        """Send a room that has not changed to members who reconnected, or to all if its watchers have."""
        if self._watchers_changed:
            self._announce(describe())
        elif self._newcomers:
            self._tell_members(self._newcomers, self._with_watchers(describe()))
        self._send_newcomers_the_snapshot()

    def post(self, deliver: Callable[[Listener], None]) -> None:
        """Call `deliver` for everybody."""
        for client in self.members.values():
            deliver(client)
        if self.broadcast:
            self.broadcast.post(deliver)

    def _with_watchers(self, room: events.Room) -> events.Room:
        named = map(_watcher, itertools.islice(self.watchers, NAMED_WATCHERS))
        count = room.watcher_count + len(self.watchers)
        room = replace(room, watchers=[*room.watchers, *named], watcher_count=count)
        add_labels([*room.played, *room.players, *room.watchers], room.game)
        return room

    def _for_watchers(self, room: events.Room) -> events.Room:
        return replace(
            room, can=self._allowed([ANY_WATCHER])[ANY_WATCHER], status=status_of(room, ANY_WATCHER)
        )

    def _tell_members(self, clients: Collection[Listener], room: events.Room) -> None:
        seats, allowed = _seats(room), self._allowed(client.person.id for client in clients)
        for client in clients:
            player = client.person.id
            client.tell(
                replace(room, seat=seats.get(player), can=allowed[player], status=status_of(room, player))
            )

    def _send_leavers_away(self, room: events.Room, reasons: dict[str, str | None]) -> None:
        staying = {*_seats(room), *(watcher.player for watcher in room.watchers)}
        for player in [player for player in self.members if player not in staying]:
            self.send_away(self.members[player], reasons.get(player))
        for client in [client for client in self.watchers if client.person.id in reasons] if reasons else ():
            self.send_away(client, reasons[client.person.id])
        for player in (player for player, reason in reasons.items() if reason == "kicked"):
            self.chat.follow(removed := events.Removed(player))
            self.post(partial(Listener.tell, event=removed))

    def _announce(self, room: events.Room, removed: Collection[str] = ()) -> None:
        if room.phase == "waiting":
            self.snapshot = None
        self._watchers_changed = False
        self._scheduler.wake_at(self, None)
        room = self._with_watchers(replace(room, news=self._news.take(room, removed)))
        self._tell_members(self.members.values(), room)
        if self.broadcast:
            message = encode(self._for_watchers(room))
            self.broadcast.post(lambda client: client.channel.send(message))

    def _send_newcomers_the_snapshot(self) -> None:
        if self.snapshot:
            for client in self._newcomers:
                client.channel.send(self.snapshot)
        self._newcomers.clear()


def _send_frame(frame: bytes, is_replaceable: bool, client: Listener) -> None:
    client.channel.send_frame(frame, is_replaceable)


def _watcher(client: Listener) -> events.Watcher:
    return events.Watcher(client.person.id, client.person.name, client.person.tag)


def _seats(room: events.Room) -> dict[str, int]:
    return {player.player: player.seat for player in room.players}
