"""The share of the server's time that one address may use, whatever it asks for."""

import asyncio
import time
from collections.abc import Callable
from typing import TypeVar

from gridhall_server.scheduler import Job, Scheduler

T = TypeVar("T")

# Work is done at once until the address is this far ahead of its share. No tick waits longer for it.
AT_ONCE_MS = 5
# Then it is done in spare time until it is this far ahead, which covers a class that arrives together.
# Beyond that, it waits.
BURST_MS = 1000


class WorkBudget(Job):
    """A token bucket of time. Work that has to wait is done in the order that it came, as one chore."""

    __slots__ = ("_full_at", "_queue", "_scheduler", "_share")

    def __init__(self, scheduler: Scheduler, percent: int) -> None:
        super().__init__()
        self._scheduler = scheduler
        self._share = percent / 100
        self._queue: dict[Callable[[], None], None] = {}
        # When the bucket is full again.
        self._full_at = 0.0

    def has_time(self) -> bool:
        """Say whether work may be done at once."""
        return not self._queue and (self._full_at - self._scheduler.clock()) * self._share < AT_ONCE_MS

    def call_at_once(self, action: Callable[[bytes], None], data: bytes) -> bool:
        """Call `action` and count its time, if the address `has_time`. Returns whether it had."""
        now, share = self._scheduler.clock(), self._share
        if self._queue or (self._full_at - now) * share >= AT_ONCE_MS:
            return False
        began = time.perf_counter()
        action(data)
        if share < 1:
            self._full_at = max(self._full_at, now) + (time.perf_counter() - began) * 1000 / share
        return True

    def is_full(self, now: int) -> bool:
        """Say whether nothing is left to count."""
        return not self._queue and self._full_at <= now

    def charge(self, ms: float) -> None:
        """Count time that was spent for the address."""
        if self._share < 1:
            self._full_at = max(self._full_at, self._scheduler.clock()) + ms / self._share

    def defer(self, action: Callable[[], None]) -> None:
        """Call `action` in its turn, once, and count its time."""
        self._queue[action] = None
        if self.wake_time is None:
            self._scheduler.add_chore(self)

    def call(self, function: Callable[[], T]) -> asyncio.Future[T]:
        """Call `function` in its turn, and return its result to come."""
        result: asyncio.Future[T] = asyncio.get_running_loop().create_future()

        def run() -> None:
            try:
                if not result.cancelled():
                    result.set_result(function())
            except Exception as error:
                result.set_exception(error)

        self.defer(run)
        return result

    def wake(self, now: int) -> None:
        """Go on, now that some time has been earned."""
        self._scheduler.add_chore(self)

    def work(self, now: int) -> None:
        """Do the next piece of work, or wait until it has been earned."""
        if (excess_ms := (self._full_at - now) * self._share - BURST_MS) > 0:
            self._scheduler.wake_at(self, now + 1 + int(excess_ms / self._share))
            return
        if action := next(iter(self._queue), None):
            del self._queue[action]
            if self._queue:
                self._scheduler.add_chore(self)
            began = time.perf_counter()
            action()
            self.charge((time.perf_counter() - began) * 1000)
