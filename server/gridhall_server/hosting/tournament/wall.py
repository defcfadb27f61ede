"""The wall: some of a tournament's live boards, for a projector."""

from typing import TYPE_CHECKING, Any

import msgspec

from gridhall_server.hosting.client import Client
from gridhall_server.hosting.runner import RoomRunner
from gridhall_server.scheduler import Job, Scheduler
from gridhall_shared import events
from gridhall_shared.codec import encode
from gridhall_shared.colours import SEAT_COLOURS
from gridhall_shared.errors import Refusal
from gridhall_shared.labels import add_labels

if TYPE_CHECKING:
    from gridhall_server.hosting.tournament.runner import TournamentRunner

MAX_BOARDS = 12
MAX_FOLLOWERS = 20
FRAME_MS = 50


class Wall(Job):
    """A board stays until its room closes. Its place then goes to the game of the best-ranked player."""

    def __init__(self, scheduler: Scheduler, owner: "TournamentRunner") -> None:
        super().__init__()
        self._scheduler = scheduler
        self._owner = owner
        self._followers: list[Client] = []
        self._codes: list[str] = []
        self._shown: bytes | None = None

    def add(self, client: Client) -> None:
        """Send the client the wall whenever it changes. Raises a Refusal."""
        is_organiser = client.person.id == self._owner.tournament.organiser.id
        self.remove(client)
        if len(self._followers) >= MAX_FOLLOWERS and not is_organiser:
            raise Refusal("room_full", f"{MAX_FOLLOWERS} screens show this tournament's boards already.")
        self._followers.append(client)
        self._shown = None
        self._scheduler.add_chore(self)

    def remove(self, client: Client) -> None:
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
            for client in self._followers:
                # Somebody who plays must not lose their own game's snapshot to a newer wall.
                (client.channel.send if client.room else client.channel.send_latest)(message)

    def _choose(self) -> list[RoomRunner]:
        games = self._owner.games
        live = {code for code, runner in games.rooms.items() if runner.connections.snapshot}
        if not live.issuperset(self._codes) or len(self._codes) < min(MAX_BOARDS, len(live)):
            by_rank = dict.fromkeys(
                games.room_codes.get(line.player) for line in self._owner.announcer.standings
            )
            spare = (code for code in by_rank if code in live and code not in self._codes)
            kept = [code if code in live else next(spare, None) for code in self._codes]
            self._codes = [code for code in [*kept, *spare] if code][:MAX_BOARDS]
        return [games.rooms[code] for code in self._codes]


def _board(runner: RoomRunner) -> events.WallBoard:
    round = runner.room.round
    players = [
        events.Player(seat, each.id, each.name, each.bot, True, each.tag, each.colour or SEAT_COLOURS[seat])
        for seat, each in enumerate(round.players if round else [])
    ]
    add_labels(players, runner.room.options.game)
    snapshot: Any = msgspec.Raw(runner.connections.snapshot or b"null")
    return events.WallBoard(runner.room.code, players, snapshot)
