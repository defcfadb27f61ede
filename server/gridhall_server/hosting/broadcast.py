"""Sending to many clients without delaying any tick."""

import itertools
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gridhall_server.hosting.listener import Listener
from gridhall_server.scheduler import Job, Scheduler

# Up to this many clients are served at once, and more than that in slices of this size.
SLICE = 16
BUSY_BACKLOG = 20
MAX_BACKLOG = 200


class _Delivery(NamedTuple):
    number: int
    deliver: Callable[[Listener], None]
    recipients: Iterator[Listener]
    replaceable: bool


class Broadcast(Job):
    """Clients who get the same messages in the same order, in the server's spare time."""

    __slots__ = ("_backlog", "_count", "_scheduler", "members")

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__()
        # Each member, with the number of the first delivery that is meant for them.
        self.members: dict[Listener, int] = {}
        self._scheduler = scheduler
        self._backlog: deque[_Delivery] = deque()
        self._count = 0

    @property
    def is_busy(self) -> bool:
        """Whether too many deliveries are waiting."""
        return len(self._backlog) > BUSY_BACKLOG

    @property
    def is_behind(self) -> bool:
        """Whether any delivery is still under way."""
        return bool(self._backlog)

    def add(self, client: Listener) -> None:
        """Include a client in all later deliveries."""
        self.members[client] = self._count

    def post(self, deliver: Callable[[Listener], None], replaceable: bool = False) -> None:
        """Call `deliver` for each member. A replaceable delivery is dropped if another comes first."""
        backlog, members = self._backlog, list(self.members)
        if not backlog and len(members) <= SLICE:
            for client in members:
                deliver(client)
            return
        if replaceable and len(backlog) > 1 and backlog[-1].replaceable:
            backlog.pop()
        backlog.append(_Delivery(self._count, deliver, iter(members), replaceable))
        self._count += 1
        if len(backlog) > MAX_BACKLOG:
            # They have missed too much to be told in order. On a new connection they get the latest.
            backlog.clear()
            backlog.append(_Delivery(self._count, lambda each: each.dismiss(), iter(members), False))
        self._scheduler.add_chore(self)

    def work(self, now: int) -> None:
        """Serve the next few."""
        number, deliver, recipients, _ = self._backlog[0]
        some = list(itertools.islice(recipients, SLICE))
        if len(some) < SLICE:
            self._backlog.popleft()
        if self._backlog:
            self._scheduler.add_chore(self)
        for client in some:
            if self.members.get(client, number + 1) <= number:
                deliver(client)
