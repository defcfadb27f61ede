"""The one scheduler: deadlines first, and chores in the time that is left."""

import asyncio
import heapq
import itertools
import logging
import math
import time
from collections.abc import Callable
from typing import Generic, TypeVar

log = logging.getLogger(__name__)
T = TypeVar("T")

# Chores may run this long at a stretch before the event loop reads the sockets again.
STRETCH_S = 0.001
# The spare time that can be saved up while there are no chores.
MAX_ALLOWANCE_S = 0.05
# With this many deadlines they are met in batches, on a grid, since a tick costs far less with warm caches.
MANY_DEADLINES = 500
# A period that is no multiple of the grid varies by one step of it, so it gets the fine grid.
GRID_MS, FINE_GRID_MS = 25, 12.5
# Shorter periods get the fine grid too: a tick that is half its period late counts as a stall.
SHORT_PERIOD_MS = 100
# Longer periods never need it, since nobody notices them vary.
LONG_PERIOD_MS = 1000
STALE_SLACK = 100
# After a batch this large, the sockets too are read only on the grid. Waking up costs more than a move.
LARGE_BATCH = 4


class Job:
    """Something that the scheduler wakes at a deadline, or gives spare time to."""

    __slots__ = ("last_deadline", "queued", "slot", "spent", "wake_time")

    def __init__(self) -> None:
        self.wake_time: int | None = None
        self.slot = self.last_deadline = 0
        self.queued = False
        self.spent = 0.0

    def wake(self, now: int) -> None:
        """Meet the deadline."""

    def work(self, now: int) -> None:
        """Do about a millisecond of work at most, and ask again if there is more."""


def _on_fine_grid(when: float) -> int:
    """Return the fine grid's first point at or after `when`. Its points are rounded up: 0, 13, 25, 38."""
    return math.ceil(math.ceil((when - 0.5) / FINE_GRID_MS) * FINE_GRID_MS)


def _batch_time(when: int, period: int) -> int:
    """Return when a busy server meets a deadline that comes `period` after the job's last."""
    if period > LONG_PERIOD_MS or (period >= SHORT_PERIOD_MS and not period % GRID_MS):
        return math.ceil(when / GRID_MS) * GRID_MS
    return _on_fine_grid(when)


class _Awaited(Job, Generic[T]):
    """A chore that somebody awaits."""

    def __init__(self, scheduler: "Scheduler", step: Callable[[], T | None]) -> None:
        super().__init__()
        self.done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._scheduler = scheduler
        self._step = step

    def work(self, now: int) -> None:
        if self.done.cancelled():
            return
        try:
            if (result := self._step()) is None:
                self._scheduler.add_chore(self)
            else:
                self.done.set_result(result)
        except Exception as error:
            self.done.set_exception(error)


class Scheduler:
    """Runs deadlines on absolute times. Chores get at most `share` of the time, in equal parts."""

    def __init__(
        self,
        share: float,
        on_late: Callable[[int], None],
        clock: Callable[[], int],
    ) -> None:
        self.clock = clock
        # Set while a batch of deadlines is being met.
        self._after_batch: list[Callable[[], None]] | None = None
        self._share = share
        self._on_late = on_late
        self._order = itertools.count()
        # The jobs by when they are woken, and a heap of those times. Some of those times may be stale.
        self._slots: dict[int, dict[Job, None]] = {}
        self._times: list[int] = []
        self._waiting = 0
        self._chores: list[tuple[float, int, Job]] = []
        # Virtual time for fair queuing. A new chore starts here, so idling earns no priority.
        self._virtual_time = 0.0
        self._allowance = MAX_ALLOWANCE_S
        self._refilled_at = clock()
        self._loop = asyncio.get_running_loop()
        self._timer: asyncio.Handle | None = None
        self._timer_time: float = math.inf

    def wake_at(self, job: Job, when: int | None) -> None:
        """Set the job's one deadline, or clear it."""
        if when == job.wake_time:
            return
        if job.wake_time is not None:
            self._unslot(job)
        if when is None:
            return
        self._waiting += 1
        slot = when if self._waiting < MANY_DEADLINES else _batch_time(when, when - job.last_deadline)
        job.slot, job.wake_time, job.last_deadline = slot, when, when
        if slot not in self._slots:
            self._open_slot(slot)
        self._slots[slot][job] = None

    def add_chore(self, job: Job) -> None:
        """Have the job's `work` called once, when there is time."""
        if job.queued:
            return
        job.queued = True
        job.spent = max(job.spent, self._virtual_time)
        heapq.heappush(self._chores, (job.spent, next(self._order), job))
        if len(self._chores) == 1 and self._timer_time > 0:
            self._set_timer(0)

    def in_spare_time(self, step: Callable[[], T | None]) -> asyncio.Future[T]:
        """Call `step` as a chore, again and again until it returns a result."""
        chore = _Awaited(self, step)
        self.add_chore(chore)
        return chore.done

    def after_batch(self, action: Callable[[], None]) -> None:
        """Call `action` when the deadlines of this moment have all been met, or at once at any other time."""
        if self._after_batch is None:
            action()
        else:
            self._after_batch.append(action)

    def run(self) -> None:
        """Meet the deadlines that have come, do some chores, and set the timer for the rest."""
        self.stop()
        met = 0
        try:
            met = self._meet_deadlines(self.clock())
            if self._chores:
                self._do_chores()
        except Exception:
            log.exception("A job failed")
        if met >= LARGE_BATCH and self._waiting >= MANY_DEADLINES and not self._chores:
            # Two turns of the event loop, so that what is ready to run goes first, commits above all.
            self._timer = self._loop.call_soon(self._soon, self._sleep_until_next_batch)
        else:
            self._plan()

    def stop(self) -> None:
        """Run nothing more by itself, unless `run` is called."""
        if self._timer:
            self._timer.cancel()
        self._timer, self._timer_time = None, 0

    def _soon(self, action: Callable[[], None]) -> None:
        self._timer = self._loop.call_soon(action)

    def _sleep_until_next_batch(self) -> None:
        now, slot = self.clock(), self._next_slot()
        # A deadline from before the server became busy is off the grid, and joins the next batch.
        if self._chores or slot == math.inf or (batch := _on_fine_grid(slot)) > now + GRID_MS:
            self._plan()
        else:
            time.sleep((batch - now) / 1000 if slot > now else 0)
            # The loop reads what has come meanwhile, and so moves go before the ticks.
            self._soon(self.run)

    def _open_slot(self, slot: int) -> None:
        if len(self._times) > 2 * len(self._slots) + STALE_SLACK:
            self._times[:] = sorted(self._slots)
        self._slots[slot] = {}
        heapq.heappush(self._times, slot)
        if slot < self._timer_time:
            self._set_timer(slot)

    def _unslot(self, job: Job) -> None:
        job.wake_time, self._waiting = None, self._waiting - 1
        jobs = self._slots[job.slot]
        del jobs[job]
        if not jobs:
            del self._slots[job.slot]

    def _next_slot(self) -> float:
        while self._times and self._times[0] not in self._slots:
            heapq.heappop(self._times)
        return self._times[0] if self._times else math.inf

    def _meet_deadlines(self, now: int) -> int:
        met = 0
        if self._next_slot() <= now:
            self._on_late(now - self._times[0])
        while self._next_slot() <= now:
            self._after_batch = []
            try:
                met += self._meet_batch(self._times[0], now)
            finally:
                actions, self._after_batch = self._after_batch, None
                for action in actions:
                    action()
        return met

    def _meet_batch(self, slot: int, now: int) -> int:
        jobs = self._slots[slot]
        batch = list(jobs)
        for job in batch:
            # An earlier job may have moved this one's deadline.
            if job in jobs:
                del jobs[job]
                job.wake_time = None
                self._waiting -= 1
                job.wake(now)
        if not jobs and self._slots.get(slot) is jobs:
            del self._slots[slot]
        return len(batch)

    def _do_chores(self) -> None:
        now = self.clock()
        self._allowance = min(
            MAX_ALLOWANCE_S, self._allowance + (now - self._refilled_at) / 1000 * self._share
        )
        self._refilled_at = now
        began = mark = time.perf_counter()
        while self._chores and mark - began < STRETCH_S and (self._allowance > 0 or self._share >= 1):
            self._virtual_time, _, job = heapq.heappop(self._chores)
            job.queued = False
            try:
                job.work(now)
            finally:
                cost = time.perf_counter() - mark
                mark += cost
                job.spent += cost
                self._allowance -= cost

    def _plan(self) -> None:
        when = self._next_slot()
        if self._chores:
            is_used_up = self._allowance <= 0 and self._share < 1
            when = (
                min(when, self._refilled_at + 1 - self._allowance * 1000 / self._share) if is_used_up else 0
            )
        self._set_timer(when)

    def _set_timer(self, when: float) -> None:
        self.stop()
        self._timer_time = when
        if when != math.inf:
            self._timer = self._loop.call_later(max(0, when - self.clock()) / 1000, self.run)
