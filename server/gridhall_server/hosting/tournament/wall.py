"""The wall: some of a tournament's live boards, for a projector."""

import itertools
from collections.abc import Callable
from typing import Any

import msgspec

from gridhall_server.frames import text_frame
from gridhall_server.hosting.listener import Listener
from gridhall_server.hosting.room_runner import RoomRunner
from gridhall_server.scheduler import Job, Scheduler
from gridhall_shared import events
from gridhall_shared.codec import encode
from gridhall_shared.colours import SEAT_COLOURS
from gridhall_shared.errors import Refusal
from gridhall_shared.labels import add_labels

MAX_BOARDS = 12
MAX_FOLLOWERS = 20
FRAME_MS = 50


class Wall(Job):
    """A board stays until its room closes. Its place then goes to the game of the best-ranked player."""

    def __init__(self, scheduler: Scheduler, rooms_by_rank: Callable[[], list[RoomRunner]]) -> None:
        super().__init__()
        self._scheduler = scheduler
        self._rooms_by_rank = rooms_by_rank
        self._followers: list[Listener] = []
        self._rooms: list[RoomRunner] = []
        self._shown: bytes | None = None

    def add(self, client: Listener, is_organiser: bool) -> None:
        """Send the client the wall whenever it changes. Raises a Refusal."""
        self.remove(client)
        if len(self._followers) >= MAX_FOLLOWERS and not is_organiser:
            raise Refusal("room_full", f"{MAX_FOLLOWERS} screens show this tournament's boards already.")
        self._followers.append(client)
        self._shown = None
        self._scheduler.add_chore(self)

    def remove(self, client: Listener) -> None:
        """Send the client no more boards."""
        self._followers = [each for each in self._followers if each is not client]

    def wake(self, now: int) -> None:
        """Make the next frame in spare time."""
        self._scheduler.add_chore(self)

    def work(self, now: int) -> None:
        """Send the boards, if any has changed."""
        if not self._followers:
            return
        self._scheduler.wake_at(self, now + FRAME_MS)
        if (message := encode(events.Wall([_board(runner) for runner in self._choose()]))) != self._shown:
            self._shown = message
            frame = text_frame(message)
            for client in self._followers:
                # Somebody who plays must not lose their own game's snapshot to a newer wall.
                client.channel.send_frame(frame, not client.room)

    def _choose(self) -> list[RoomRunner]:
        live = [runner for runner in self._rooms_by_rank() if runner.connections.snapshot]
        spare = (runner for runner in live if runner not in self._rooms)
        kept = [runner if runner in live else next(spare, None) for runner in self._rooms]
        self._rooms = [*filter(None, kept), *itertools.islice(spare, MAX_BOARDS)][:MAX_BOARDS]
        return self._rooms


def _board(runner: RoomRunner) -> events.WallBoard:
    round = runner.room.round
    players = [
        events.Player(seat, each.id, each.name, each.bot, True, each.tag, each.colour or SEAT_COLOURS[seat])
        for seat, each in enumerate(round.players if round else [])
    ]
    add_labels(players, runner.room.options.game)
    snapshot: Any = msgspec.Raw(runner.connections.snapshot or b"null")
    return events.WallBoard(runner.room.code, players, snapshot)
