"""A round whose ticks wait for every client's move."""

from collections.abc import Collection

from gridhall_server.rooms.rounds.ticks import TickRound
from gridhall_shared.games.base import Move


class LockstepRound(TickRound):
    """A tick comes once all clients have moved, or after `turn_ms`. With only AIs left, by the clock."""

    awaited: list[int] = []
    # The earliest time for the next tick.
    earliest: int = 0

    def forfeit(self, seats: Collection[int], reason: str) -> None:
        """Take the seats out of the round, and wait for them no longer."""
        super().forfeit(seats, reason)
        self._stop_awaiting(seats)

    def _play(self, seat: int, move: Move, now: int) -> None:
        super()._play(seat, move, now)
        self._stop_awaiting([seat])

    def _set_due(self, since: int, now: int) -> None:
        self.awaited = [seat for seat in self.game.movers() if seat not in self.ai_dice]
        if not self.awaited:
            super()._set_due(since, now)
            return
        self.in_spare_time = True
        self.earliest = now + max(self.min_tick_ms, self.game.tick_ms if self.options.paced else 0)
        self.due = max(now + self.options.turn_ms, self.earliest)

    def _stop_awaiting(self, seats: Collection[int]) -> None:
        if self.awaited and self.phase == "playing":
            self.awaited = [seat for seat in self.awaited if seat not in seats]
            if not self.awaited:
                self.due = self.earliest
