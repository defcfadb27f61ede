"""Group commit: one transaction at a time, with every room that has asked for a save since the last."""

import asyncio
import itertools
import logging
import time
from collections.abc import Callable
from typing import Protocol

from gridhall_server.hosting.context import Context
from gridhall_server.scheduler import Job
from gridhall_server.store.checkpoints import Save
from gridhall_server.store.store import Unavailable

log = logging.getLogger(__name__)

# The longest that a tick waits, after it was shown, for a sweep to save it.
LAZY_MS = 820
# Each commit has a large fixed cost, but a large one delays ticks. So sweeps use the longest of these
# periods that puts no more than about `SWEEP_ROOMS` rooms in each.
SWEEP_ROOMS = 64
SWEEP_PERIODS_MS = 200, 100, 50
# A batch's effects are shown in one go, which no tick may wait long for.
MAX_BATCH = 100
# While this many rooms have asked for a commit within a window, commits are spaced out so that each
# takes more of them. A lone room, however fast, never waits.
BUSY_ROOMS, WINDOW_MS = 10, 100
SPACING_MS = 6


class Savable(Protocol):
    """Something that can be saved in a group commit."""

    def take_save(self) -> Save:
        """Return what is to be committed, as of now."""

    def saved(self) -> None:
        """Take note that it has been."""


class GroupCommit(Job):
    """Batches the rooms' saves. If a batch fails, it forgets them all and calls `on_failure`."""

    def __init__(self, context: Context, on_failure: Callable[[], None]) -> None:
        super().__init__()
        self._context = context
        self._on_failure = on_failure
        self._clock = context.scheduler.clock
        self._next: dict[Savable, None] = {}
        # By the time of their oldest unsaved tick, and so in order.
        self._lazy: dict[Savable, int] = {}
        self._batch: list[Savable] = []
        self._commit: asyncio.Future[None] | None = None
        self._began = 0.0
        self._recent: set[Savable] = set()
        self._window_ends = self._busy_until = self._not_before = 0

    def holds_lease(self) -> bool:
        """Say whether this node's lease still runs. If not, its rooms may be another's, and are stopped."""
        if self._context.store.holds_lease():
            return True
        self._on_failure()
        return False

    def save_now(self, room: Savable) -> None:
        """Put the room in the next commit."""
        if (now := self._clock()) >= self._window_ends:
            self._recent, self._window_ends = set(), now + WINDOW_MS
        self._recent.add(room)
        if len(self._recent) >= BUSY_ROOMS:
            self._busy_until = now + WINDOW_MS
        self._lazy.pop(room, None)
        self._next[room] = None
        self._start()

    def save_later(self, room: Savable, now: int) -> None:
        """Put the room in a commit within the second."""
        self._lazy.setdefault(room, now)
        if self.wake_time is None:
            self._wake_by(self._next_sweep(now))

    def forget(self) -> None:
        """Save none of the waiting rooms, and tell none that it was saved."""
        self._next.clear()
        self._lazy.clear()
        self._batch = []

    async def drain(self) -> None:
        """Save everything."""
        while self._commit or self._lazy or self._next:
            self._not_before = 0
            self._sweep(until=float("inf"))
            if self._commit:
                await asyncio.wait([self._commit])

    def wake(self, now: int) -> None:
        """Save the rooms that can't wait for the next sweep, once the ticks of this moment have been sent."""
        next_sweep = self._next_sweep(now)
        # Not `after_batch`: rooms that are woken later in this batch would send their ticks after the sweep.
        asyncio.get_running_loop().call_soon(self._sweep, next_sweep - LAZY_MS)
        if self._lazy:
            self._wake_by(next_sweep)

    def _next_sweep(self, now: int) -> int:
        longest_ms = SWEEP_ROOMS * LAZY_MS / max(1, len(self._lazy))
        period = next((each for each in SWEEP_PERIODS_MS if each <= longest_ms), SWEEP_PERIODS_MS[-1])
        # Sweep on a fixed grid to keep the gaps between ticks even.
        return now + period - now % period

    def _wake_by(self, when: int) -> None:
        if self.wake_time is None or when < self.wake_time:
            self._context.scheduler.wake_at(self, when)

    def _sweep(self, until: float) -> None:
        for room, _ in list(itertools.takewhile(lambda item: item[1] <= until, self._lazy.items())):
            del self._lazy[room]
            self._next[room] = None
        self._start()

    def _start(self) -> None:
        if self._commit or not self._next:
            return
        if (now := self._clock()) < self._not_before and len(self._next) < MAX_BATCH:
            self._wake_by(self._not_before)
            return
        self._not_before = now + SPACING_MS if now < self._busy_until else 0
        self._batch = list(itertools.islice(self._next, MAX_BATCH))
        for room in self._batch:
            del self._next[room]
        self._began = time.perf_counter()
        try:
            self._commit = self._context.store.save([room.take_save() for room in self._batch])
        except Exception as error:
            self._fail(error)
        else:
            self._commit.add_done_callback(self._finish)

    def _finish(self, commit: asyncio.Future[None]) -> None:
        try:
            commit.result()
            self._context.metrics.commits.observe(time.perf_counter() - self._began)
            # A room may find that the lease has lapsed, and then the batch is forgotten midway.
            self._batch.reverse()
            while self._batch:
                self._batch.pop().saved()
        except Exception as error:
            self._fail(error)
        self._commit = None
        self._start()

    def _fail(self, error: Exception) -> None:
        """Whatever went wrong, every room goes on from what the database holds."""
        if not isinstance(error, Unavailable):
            log.error("Rooms could not be saved", exc_info=error)
        self._on_failure()
