"""A round whose ticks come by the clock."""

from typing import ClassVar

from gridhall_server.rooms.journal import JournalEntry
from gridhall_server.rooms.people import Person
from gridhall_server.rooms.rounds.base import Round
from gridhall_server.rooms.rounds.tick_wait import TickWait
from gridhall_shared.events import Late, Phase
from gridhall_shared.games import GAMES
from gridhall_shared.games.base import MoveRequest

# Shorter ticks than this run in the server's spare time, so that they delay no other room.
SHORT_TICK_MS = 50
# Windows may fire a timer 15.6 ms late, which is no stall.
COARSE_TIMER_MS = 16
# A move counts as late, rather than as meant for the next tick, if a round trip this long explains it.
MAX_ROUND_TRIP_MS = 250


class TickRound(Round, dict=True):
    """Each tick is a frame. With `late_turns`, a person's move is allowed its time on the network."""

    saves_each_frame: ClassVar[bool] = False

    # When the latest tick was sent.
    ticked_at: int = 0

    def __post_init__(self) -> None:
        people = [seat for seat, each in enumerate(self.players) if not each.bot]
        self._wait = TickWait(people if self.options.late_turns else [])
        self._seats = {each.id: seat for seat, each in enumerate(self.players)}
        self._move = GAMES[self.game_name].request

    def arrive(self, seat: int, person: Person, seed: str) -> None:
        """Bring somebody into the round."""
        super().arrive(seat, person, seed)
        self.__post_init__()

    def clock_ms(self, now: int) -> int | None:
        """Return the time left on the countdown."""
        return None if self.phase == "playing" else super().clock_ms(now)

    def seat_for(self, player: str, request: MoveRequest) -> int | None:
        """Return the player's seat, if this is a move of the round's game."""
        return self._seats.get(player) if type(request) is self._move else None

    def set_round_trip(self, seat: int, ms: int) -> None:
        """Take a player's measured round trip."""
        self._wait.set_round_trip(seat, ms)

    def move(self, seat: int, request: MoveRequest, now: int) -> Late | None:
        """Take a move. Moves race with ticks, so one that can't count is no error."""
        game = self.game
        if self.phase == "paused" or not game.is_in(seat):
            return None
        if seat not in self.moved:
            self.moved.append(seat)
        if (tick := request.only_at) is not None and tick != game.ticks:
            return Late(tick)
        late = 0 if (seen := request.seen_at) is None else game.ticks - seen
        if late > 0 and self._may_be_late(seat, late, now) and game.play_late(seat, request.move, late):
            self.journal.append(JournalEntry(game.ticks, seat, request.move, late))
        else:
            self._play(seat, request.move, now)
        if self._wait.since is not None:
            # The tick that waits is tried again at once.
            self.due = now
        return None

    def _may_be_late(self, seat: int, late: int, now: int) -> bool:
        """Say whether a move may count from `late` ticks ago, or can only be queued."""
        out_of_date_ms: int = now - self.ticked_at + (late - 1) * self.game.tick_ms
        return seat in self._wait.seats and out_of_date_ms <= MAX_ROUND_TRIP_MS

    def _time_is_up(self, now: int) -> None:
        game, wait, due = self.game, self._wait, self.due or now
        if endangered := game.tick(wait.seats):
            self.due = wait.until(endangered, due, game.ticks, game.tick_ms)
            if self.due > now:
                return
            game.tick()
        if wait.since is not None:
            wait.end(now)
        self.ticked_at = now
        self._next_frame(due, now)

    def _enter(self, phase: Phase) -> None:
        if self._wait.since is not None:
            self._wait.end(self.due or self._wait.since)
        super()._enter(phase)

    def _set_due(self, since: int, now: int) -> None:
        period = self.game.tick_ms
        self.in_spare_time = period < SHORT_TICK_MS
        # After a stall the missed ticks are skipped: nobody could steer through a burst.
        self.due = since + period if now - since <= max(period // 2, COARSE_TIMER_MS) else now + period
