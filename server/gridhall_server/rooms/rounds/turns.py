"""A round in which the players take turns, perhaps against a clock."""

from gridhall_server.rooms.rounds.base import PATIENCE_MS, Round
from gridhall_shared.games.base import Move

# The time for the first move of somebody who had not said that they were ready.
FIRST_MOVE_MS = 20_000


class TurnRound(Round):
    """Each move is a frame. Whoever runs out of time forfeits."""

    clock_stopped: bool = False

    def stop_clocks(self) -> None:
        """Stop the turn clock. Moves can still be made."""
        self.due, self.clock_stopped = None, True

    def restart_clocks(self, now: int) -> None:
        """Give the player to move a whole turn."""
        self.clock_stopped = False
        if self.phase == "playing" and self.due is None and self.options.turn_ms and not self.thinking:
            self._play_on(now)

    def set_awaited(self, is_awaited: bool, now: int) -> None:
        """Give a turn that has no clock a limit, for as long as somebody waits in line."""
        self.is_awaited = is_awaited
        turn_ms = self._turn_ms()
        self.due = min(self.due or now + turn_ms, now + turn_ms) if turn_ms else None

    def _play(self, seat: int, move: Move, now: int) -> None:
        super()._play(seat, move, now)
        self._next_frame(now, now)

    def _time_is_up(self, now: int) -> None:
        if self.thinking:
            self.think(now)
        else:
            self.forfeit(self.game.movers(), "timeout")

    def _set_due(self, since: int, now: int) -> None:
        turn_ms = self._turn_ms()
        self.due = now + turn_ms if turn_ms else None

    def _turn_ms(self) -> int | None:
        if self.clock_stopped or (self.thinking and not self.options.step):
            return None
        turn_ms = 0 if self.thinking else self.options.turn_ms
        if self.is_awaited and any(
            seat in self.unready and seat not in self.moved for seat in self.game.movers()
        ):
            return min(turn_ms or FIRST_MOVE_MS, FIRST_MOVE_MS)
        return turn_ms or (PATIENCE_MS if self.is_awaited else None)
