"""The share of the server's time that one address may use, whatever it asks for."""

import asyncio
import heapq
import itertools
import time
from collections.abc import Callable
from typing import Protocol, TypeVar

from gridhall_server.scheduler import Job, Scheduler

T = TypeVar("T")

# Work is done at once until the address is this far ahead of its share. No tick waits longer for it.
AT_ONCE_MS = 5
# Then it is done in spare time until it is this far ahead, which covers a class that arrives together.
# Beyond that, it waits.
BURST_MS = 1000
# A person in a room goes before the others, until they have used this much more time than those have.
HEAD_START_MS = 20
# Their work goes on until the address is this much further ahead.
OVERDRAFT_MS = 250
# A new connection, and work that is no connection's, starts this far behind those who are waiting.
NEWCOMER_MS = 0.2
# The flat charge for a request's later work: a query or a commit, and showing the result to a few.
LATER_WORK_MS = 0.4
REPORT_EVERY_MS = 10_000


class Holder(Protocol):
    """Whose work it is."""

    @property
    def who(self) -> str:
        """Their name for the log."""

    @property
    def is_person_in_room(self) -> bool:
        """Whether a delay would spoil their game."""


class Account:
    """One connection's part in a budget."""

    __slots__ = ("holder", "turn", "used_ms")

    def __init__(self, turn: float) -> None:
        # Where its next work starts, in virtual time.
        self.turn = turn
        self.used_ms = 0.0
        self.holder: Holder | None = None

    @property
    def place(self) -> float:
        """Its place in the queue."""
        return self.turn - HEAD_START_MS if self.holder and self.holder.is_person_in_room else self.turn


class WorkBudget(Job):
    """A token bucket of time. Work that has to wait is done as one chore, by fair queuing.

    `report` is told the busiest when the time is used up.
    """

    __slots__ = (
        "_full_at", "_order", "_queue", "_report", "_report_at", "_scheduler", "_share", "_turn", "_turns",
    )  # fmt: skip

    def __init__(
        self, scheduler: Scheduler, percent: int, report: Callable[[str], None] = lambda who: None
    ) -> None:
        super().__init__()
        self._scheduler = scheduler
        self._share = percent / 100
        self._report, self._report_at = report, 0
        self._queue: dict[Callable[[], None], Account] = {}
        # The same work as a heap, and the virtual time that it has reached.
        self._turns: list[tuple[float, int, Callable[[], None]]] = []
        self._turn = 0.0
        self._order = itertools.count()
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

    def open_account(self) -> Account:
        """Return an account for a new connection."""
        return Account(self._turn + NEWCOMER_MS)

    def defer(self, action: Callable[[], None], account: Account | None = None) -> None:
        """Call `action` in its turn, once, and count its time."""
        if action in self._queue:
            return
        account = self._queue[action] = account or self.open_account()
        account.turn = max(account.turn, self._turn)
        heapq.heappush(self._turns, (account.place, next(self._order), action))
        if self.wake_time is None or account.place < self._turn:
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
        if not self._turns:
            return
        # Work that was deferred by its own last piece was queued before that piece had been paid for.
        while (turn := self._queue[action := self._turns[0][2]].place) > self._turns[0][0]:
            heapq.heapreplace(self._turns, (turn, next(self._order), action))
        most_ms = BURST_MS + OVERDRAFT_MS if turn < self._turn else BURST_MS
        if (excess_ms := (self._full_at - now) * self._share - most_ms) > 0:
            self._scheduler.wake_at(self, now + 1 + int(excess_ms / self._share))
            if now >= self._report_at:
                self._report_at = now + REPORT_EVERY_MS
                busiest = max(self._queue.values(), key=lambda each: each.used_ms).holder
                self._report(busiest.who if busiest else "new sockets and pages")
            return
        heapq.heappop(self._turns)
        account, self._turn = self._queue.pop(action), max(self._turn, turn)
        if self._queue:
            self._scheduler.add_chore(self)
        began, full_at = time.perf_counter(), max(self._full_at, now)
        action()
        timed_ms = (time.perf_counter() - began) * 1000
        # The action may have charged for work that it left for later.
        cost_ms = timed_ms + max(0, self._full_at - full_at) * self._share
        self.charge(timed_ms)
        account.turn += cost_ms
        account.used_ms += cost_ms
