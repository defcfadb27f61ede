"""Limits that are earned back with time, and how those behind one address share them."""

import asyncio
from collections import Counter
from typing import NamedTuple

from gridhall_server.scheduler import Job, Scheduler
from gridhall_shared.errors import ErrorCode, Refusal

BURST_SECONDS = 5
# Nobody may have more than this many times what is left. So one user alone gets three quarters.
TIMES_WHAT_IS_LEFT = 3
# The wait at an allowance's very end. Our clients give a `hello` six seconds.
MAX_WAIT_MS = 4000
# A wrong guess that has come more often than this in a minute is a program's, and waits a second.
MAX_REPEATS = 20


class OverLimit(Refusal):
    """A refusal that is logged. `limit` is the setting's flag."""

    def __init__(self, limit: str, message: str, code: ErrorCode = "rate_limited") -> None:
        super().__init__(code, message)
        self.limit = limit


def is_within_share(own: float, left: float) -> bool:
    """Say whether somebody who has `own` of a limit may have more. The heaviest user is refused first."""
    return own < TIMES_WHAT_IS_LEFT * left


class TokenBucket:
    """Allows `count` events at once, and that many again every `seconds`."""

    __slots__ = ("_cost_ms", "_full_at", "_span_ms")

    def __init__(self, count: int, seconds: float) -> None:
        self._span_ms = seconds * 1000
        self._cost_ms = self._span_ms / count
        self._full_at = 0.0

    @classmethod
    def per_second(cls, rate: int) -> "TokenBucket":
        """Make a bucket for a steady rate."""
        return cls(rate * BURST_SECONDS, BURST_SECONDS)

    def take(self, now: int) -> bool:
        """Count an event, unless it is one too many. Returns whether it was allowed."""
        if self._full_at - now > self._span_ms - self._cost_ms / 2:
            return False
        self._full_at = max(self._full_at, now) + self._cost_ms
        return True


class Rate(NamedTuple):
    """The flag of a limit, which allows `most` at once and as many again every `seconds`, and its refusal."""

    limit: str
    most: int
    seconds: int
    message: str


class Allowance:
    """A token bucket that knows who has used it. All use also counts in `pool`, as that of one user."""

    __slots__ = ("_faded_at", "_pool", "_read_at", "_scheduler", "_used", "_users", "rate")

    def __init__(self, rate: Rate, scheduler: Scheduler, pool: "tuple[Allowance, str] | None" = None) -> None:
        self.rate = rate
        self._scheduler = scheduler
        self._pool = pool
        self._used = 0.0
        self._users: dict[str, float] = {}
        self._read_at = self._faded_at = scheduler.clock()

    def used(self) -> float:
        """Return how much has yet to be earned back. Users earn it back in proportion to their use."""
        now, rate = self._scheduler.clock(), self.rate
        self._used = max(0, self._used - (now - self._read_at) * rate.most / rate.seconds / 1000)
        self._read_at = now
        if now - self._faded_at >= 1000:
            part = self._used / (sum(self._users.values()) or 1)
            self._users = {user: own * part for user, own in self._users.items() if own * part > 0.1}
            self._faded_at = now
        return self._used

    def refusal(self, user: str) -> OverLimit | None:
        """Return why the user may have no more, if that is so."""
        used = self.used()
        left = self.rate.most - used
        if left < 0.5 or not is_within_share(min(used, self._users.get(user, 0)), left):
            return OverLimit(self.rate.limit, self.rate.message)
        return self._pool[0].refusal(self._pool[1]) if self._pool else None

    def check(self, user: str) -> None:
        """Refuse a user who may have no more."""
        if refusal := self.refusal(user):
            raise refusal

    def add(self, user: str, count: float) -> None:
        """Count use, however much it is. A negative count gives some back."""
        self._used = max(0, self.used() + count)
        self._users[user] = max(0, self._users.get(user, 0) + count)
        if self._pool:
            self._pool[0].add(self._pool[1], count)

    def take(self, user: str) -> None:
        """Count one use. Raises a Refusal."""
        self.check(user)
        self.add(user, 1)

    def heaviest_user(self) -> str:
        """Return who has used the most."""
        return max(self._users, key=self._users.__getitem__, default="")

    def wait_ms(self) -> int:
        """Return how long the latest use is to wait, once over half is used.

        A loop then takes no more than is earned back, even if nothing tells it from its neighbours.
        """
        return int(MAX_WAIT_MS * min(1, max(0, 2 * (self.used() - 1) / self.rate.most - 1)))


class Guesses(Allowance):
    """An allowance in which the same guess counts once a minute."""

    __slots__ = ("_recent", "_recent_since")

    def __init__(self, rate: Rate, scheduler: Scheduler, pool: tuple[Allowance, str] | None = None) -> None:
        super().__init__(rate, scheduler, pool)
        # By hash, since a wrong password may be a right one elsewhere.
        self._recent: Counter[int] = Counter()
        self._recent_since = scheduler.clock()

    def count(self, user: str, guess: str) -> int:
        """Count a guess as wrong, and return how many milliseconds its refusal is to wait."""
        if (now := self._scheduler.clock()) - self._recent_since >= self.rate.seconds * 1000:
            self._recent, self._recent_since = Counter(), now
        self._recent[hash(guess)] += 1
        if (times := self._recent[hash(guess)]) == 1:
            self.add(user, 1)
        return max(self.wait_ms(), 1000 if times > MAX_REPEATS else 0)

    def forgive(self, user: str, guess: str) -> None:
        """Undo one `count`, since the guess has not turned out to be wrong."""
        if (times := self._recent.pop(hash(guess), 0)) > 1:
            self._recent[hash(guess)] = times - 1
        elif times:
            self.add(user, -1)


class Pause(Job):
    """`over` is set when `ms` have passed on the server's clock."""

    def __init__(self, scheduler: Scheduler, ms: int) -> None:
        super().__init__()
        self.over = asyncio.Event()
        scheduler.wake_at(self, scheduler.clock() + ms)

    def wake(self, now: int) -> None:
        """End the pause."""
        self.over.set()
