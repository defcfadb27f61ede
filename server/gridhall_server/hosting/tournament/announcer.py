"""The connections in a tournament, and sending them its standings at a bounded rate."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from gridhall_server.hosting.broadcast import Broadcast
from gridhall_server.hosting.chat_log import ChatLog
from gridhall_server.hosting.listener import Listener
from gridhall_server.rooms.people import Person
from gridhall_server.scheduler import Scheduler
from gridhall_server.tournaments.tournament import Tournament
from gridhall_shared import events
from gridhall_shared.codec import encode

# All but the organiser get this many lines until the end, so an entrant costs the same however many play.
TOP = 50
ANNOUNCE_MS = 500
LARGE_ANNOUNCE_MS = 1000
MAX_SPEAKERS = 100


class Edition:
    """One state of the tournament, with its standings encoded once for all readers."""

    def __init__(self, event: events.Tournament) -> None:
        self.event = event
        self._lines = {line.player: line for line in event.standings}
        self._top: Any = msgspec.Raw(encode(event.standings[:TOP]))
        self._all: Any = msgspec.Raw(encode(event.standings))

    def send(self, client: Listener) -> None:
        """Send it to a client, with their own line."""
        event, player = self.event, client.person.id
        standings = self._all if event.phase == "over" or player == event.organiser else self._top
        client.tell(replace(event, standings=standings, you=self._lines.get(player)))


class Announcer:
    """`connected` has everybody in the tournament by id: entrants, the organiser and watchers."""

    def __init__(self, scheduler: Scheduler, describe: Callable[[], events.Tournament]) -> None:
        self.connected: dict[str, Listener] = {}
        self.broadcast = Broadcast(scheduler)
        self.chat = ChatLog()
        # Those who have chatted lately, with the name that their lines have.
        self._speakers: dict[str, str] = {}
        self._describe = describe
        self._edition: Edition | None = None
        self._is_stale = True
        self._announced: Edition | None = None
        self._announced_at = 0

    @property
    def is_behind(self) -> bool:
        """Whether somebody has yet to hear that the tournament runs."""
        return not self._announced or self._announced.event.phase != "running" or self.broadcast.is_behind

    @property
    def standings(self) -> list[events.Standing]:
        """The standings as last worked out."""
        return self._edition.event.standings if self._edition else []

    def add(self, client: Listener) -> None:
        """Include a client from now on."""
        self.connected[client.person.id] = client
        self.broadcast.add(client)
        self.chat.add_reader(client.person.id)
        self.note_change()

    def remove(self, client: Listener) -> None:
        """Tell a client nothing more."""
        if self.connected.get(client.person.id) is client:
            del self.connected[client.person.id]
        self.broadcast.members.pop(client, None)
        self.note_change()

    def post(self, news: Sequence[events.Event]) -> None:
        """Send some events to everybody."""
        messages = [encode(each) for each in news]
        for each in news:
            self.chat.follow(each)

        def deliver(client: Listener) -> None:
            for message in messages:
                client.channel.send(message)

        if messages:
            self.broadcast.post(deliver)

    def note_speaker(self, person: Person) -> None:
        """Take note that somebody has a line in the chat."""
        self._speakers.pop(person.id, None)
        self._speakers = dict([*self._speakers.items(), (person.id, person.name)][-MAX_SPEAKERS:])

    def rename_speakers(self, tournament: Tournament) -> None:
        """Have old chat shown under the names that the entrants have now."""
        now = {each: tournament.shown(each).name for each in self._speakers if each in tournament.entries}
        changed = {player: name for player, name in now.items() if name != self._speakers[player]}
        self._speakers |= changed
        self.post([events.Renamed(player, name, tournament.code) for player, name in changed.items()])

    def note_change(self) -> None:
        """Have everybody told soon."""
        self._is_stale = True

    def edition(self, is_saved: bool) -> Edition | None:
        """Return the tournament as it is, or as last shown while a change awaits its commit."""
        return self._current() if is_saved else self._edition

    def announce_if_due(self, now: int) -> None:
        """Send any news to everybody, unless the last was too recent. A new phase is sent at once."""
        last = self._announced
        if last and not self._is_stale and last is self._edition:
            return
        pause_ms = ANNOUNCE_MS if len(self.connected) <= TOP else LARGE_ANNOUNCE_MS
        is_new_phase = not last or (
            self._edition is not None and self._edition.event.phase != last.event.phase
        )
        if is_new_phase or now - self._announced_at >= pause_ms:
            self._announced, self._announced_at = self._current(), now
            self.broadcast.post(self._send_latest, replaceable=True)

    def _send_latest(self, client: Listener) -> None:
        # A delivery may be slow, and must not follow an answer that was newer.
        if self._edition and self._edition.event.phase != "over":
            self._edition.send(client)

    def _current(self) -> Edition:
        if self._is_stale or not self._edition:
            self._edition, self._is_stale = Edition(self._describe()), False
        return self._edition
