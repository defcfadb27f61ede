"""Private rooms whose people are all away. They have no timer, and count for no other limit."""

from gridhall_server.hosting.context import Context
from gridhall_server.hosting.room_runner import RoomRunner
from gridhall_server.store.tables import wall_ms

WAIT_MS = 6 * 3_600_000


class DormantRooms:
    """Closes such a room after some hours, or sooner if there are too many."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._closes_at: dict[RoomRunner, int] = {}

    def __len__(self) -> int:
        return len(self._closes_at)

    def add(self, runner: RoomRunner, since: int) -> None:
        """Take a room that has been dormant since a time of the wall clock."""
        left_ms = WAIT_MS - max(0, wall_ms() - since)
        self._closes_at.setdefault(runner, self._context.now() + left_ms)
        if left_ms <= 0:
            self._close(runner)
        elif len(self) > self._context.limits.max_dormant_rooms:
            self._close(min(self._closes_at, key=self._closes_at.__getitem__))

    def discard(self, runner: RoomRunner) -> None:
        """Forget a room that has closed, or that somebody has come to."""
        self._closes_at.pop(runner, None)

    def sweep(self) -> None:
        """Close the rooms that have waited long enough."""
        now = self._context.now()
        for runner in [runner for runner, due in self._closes_at.items() if due <= now]:
            self._close(runner)

    def _close(self, runner: RoomRunner) -> None:
        self.discard(runner)
        runner.submit(lambda now: runner.room.close(now) if runner.room.is_dormant else None)
