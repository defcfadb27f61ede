"""Counting what each address does, against the limits."""

import asyncio
import logging
from typing import NamedTuple

from gridhall_server.scheduler import Scheduler
from gridhall_server.settings import Limits
from gridhall_server.work_budget import WorkBudget
from gridhall_shared.errors import Refusal

log = logging.getLogger(__name__)

BURST_SECONDS = 5
# Sockets beyond a limit on connections that are still let in: to return to a seat, or to be told why not.
OVERFLOW = 100
# Open files that are kept for the database, the log and the event loop.
RESERVED_FILES = 40
DAY_SECONDS = 86_400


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

    def is_empty(self, now: int) -> bool:
        """Say whether one more event would be too many."""
        return self._full_at - now > self._span_ms - self._cost_ms / 2

    def is_full(self, now: int) -> bool:
        """Say whether every event so far has been forgotten."""
        return self._full_at <= now

    def take(self, now: int) -> bool:
        """Count an event, unless it is one too many. Returns whether it was allowed."""
        if self.is_empty(now):
            return False
        self._full_at = max(self._full_at, now) + self._cost_ms
        return True

    def add(self, count: int, now: int) -> None:
        """Count events that have happened already, however many they are."""
        self._full_at = max(self._full_at, now) + count * self._cost_ms

    def give_back(self) -> None:
        """Count one event less."""
        self._full_at -= self._cost_ms


class PooledBucket(TokenBucket):
    """A bucket whose events also count against `pool`, which it shares with others."""

    __slots__ = ("_pool",)

    def __init__(self, count: int, seconds: float, pool: TokenBucket) -> None:
        super().__init__(count, seconds)
        self._pool = pool

    def is_empty(self, now: int) -> bool:
        return super().is_empty(now) or self._pool.is_empty(now)

    def take(self, now: int) -> bool:
        return super().take(now) and self._pool.take(now)

    def add(self, count: int, now: int) -> None:
        super().add(count, now)
        self._pool.add(count, now)

    def give_back(self) -> None:
        super().give_back()
        self._pool.give_back()


class Allowance(NamedTuple):
    """What is limited for an address, and has no limit for the server as a whole."""

    stored_bytes: TokenBucket
    identities: TokenBucket
    code_guesses: TokenBucket
    password_guesses: TokenBucket

    @classmethod
    def of(cls, limits: Limits, addresses: int = 1, pool: "Allowance | None" = None) -> "Allowance":
        """Make the allowance of so many addresses. What is taken from it is also taken from `pool`."""

        def bucket(count: int, seconds: int, shared: TokenBucket | None) -> TokenBucket:
            count *= addresses
            return PooledBucket(count, seconds, shared) if shared else TokenBucket(count, seconds)

        return cls(
            bucket(limits.max_address_megabytes * 10**6, DAY_SECONDS, pool.stored_bytes if pool else None),
            bucket(limits.max_address_identities, 600, pool.identities if pool else None),
            bucket(limits.max_address_guesses, 60, pool.code_guesses if pool else None),
            bucket(limits.max_address_guesses, 60, pool.password_guesses if pool else None),
        )


class AddressUsage:
    """What everybody behind one address has used."""

    def __init__(self, limits: Limits, scheduler: Scheduler, pool: Allowance | None = None) -> None:
        self.connections = 0
        self.work = WorkBudget(scheduler, limits.max_address_percent)
        self.rooms: set[str] = set()
        self.tournaments: set[str] = set()
        self._allowance = Allowance.of(limits, pool=pool)
        self.stored_bytes, self.identities, self.code_guesses, self.password_guesses = self._allowance
        self.reading, self.replaying = asyncio.Lock(), asyncio.Lock()
        self.queries = TokenBucket.per_second(limits.max_address_queries)

    def check_storage(self, now: int) -> None:
        """Refuse what would lead to another round, once the address has stored its share."""
        if self.stored_bytes.is_empty(now):
            raise Refusal(
                "rate_limited", "Too many rounds from your address have been stored. Wait a little."
            )

    def is_forgettable(self, now: int) -> bool:
        """Say whether the address has no connection, no room and no recent use."""
        buckets = (self.queries, *self._allowance)
        is_in_use = self.connections or self.rooms or self.tournaments
        return not is_in_use and self.work.is_full(now) and all(bucket.is_full(now) for bucket in buckets)


class Addresses:
    """The addresses that have been here lately, and their connections."""

    def __init__(self, limits: Limits, scheduler: Scheduler) -> None:
        self.connections = 0
        self._limits = limits
        self._scheduler = scheduler
        self._most = limits.max_connections
        self._why_full = "--max-connections"
        self._warnings = TokenBucket(1, 60)
        self._by_address: dict[tuple[str, bool], AddressUsage] = {}
        # A proxy may pass a forged header on, so the addresses that proxies name are limited together too.
        self._forwarded = Allowance.of(limits, limits.max_forwarded_addresses)

    def fit_into(self, open_files: int | None) -> int:
        """Keep within the system's limit on open files, and return how many sockets may be open at all."""
        if open_files is None or open_files - RESERVED_FILES >= self._most + OVERFLOW:
            return self._most + OVERFLOW
        sockets = max(2, open_files - RESERVED_FILES)
        self._most = sockets - max(1, min(OVERFLOW, sockets // 4))
        self._why_full = f"the system's limit of {open_files:,} open files, which `ulimit -n` raises"
        log.info("There is room for %d connections, because of %s", self._most, self._why_full)
        return sockets

    def arrive(self, address: str, is_forwarded: bool = False) -> AddressUsage:
        """Count a socket. An address is counted apart when it is forwarded, since it may then be forged."""
        if not (usage := self._by_address.get((address, is_forwarded))):
            usage = AddressUsage(self._limits, self._scheduler, self._forwarded if is_forwarded else None)
            self._by_address[address, is_forwarded] = usage
        usage.connections += 1
        self.connections += 1
        return usage

    def refusal(self, usage: AddressUsage) -> Refusal | None:
        """Return why there are too many sockets, if there are: in all, or from an address."""
        if self.connections > self._most:
            if self._warnings.take(self._scheduler.clock()):
                log.warning(
                    "Players are turned away at %d connections, because of %s", self._most, self._why_full
                )
            return Refusal("server_full", "This server is full. Try again in a while.")
        if usage.connections > self._limits.max_address_connections:
            return Refusal("server_full", "There are too many connections from your address.")
        return None

    def overflows(self, usage: AddressUsage, is_proxy: bool = False) -> bool:
        """Say whether an address has so many sockets that the next gets no answer at all.

        A proxy's sockets count as its own until their requests say whose they are, so it may have more.
        """
        addresses = self._limits.max_forwarded_addresses if is_proxy else 1
        return usage.connections > self._limits.max_address_connections * addresses + OVERFLOW

    def depart(self, usage: AddressUsage) -> None:
        """Count a socket's end."""
        usage.connections -= 1
        self.connections -= 1

    def sweep(self, now: int) -> None:
        """Forget the addresses that have nothing left to count."""
        if any(bucket.is_empty(now) for bucket in self._forwarded):
            log.warning("Players behind the proxy are being refused, because of --max-forwarded-addresses")
        self._by_address = {
            key: each for key, each in self._by_address.items() if not each.is_forgettable(now)
        }
