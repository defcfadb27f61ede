"""Counting what each address does, against the limits."""

import asyncio
import logging
from collections import Counter
from functools import partial
from typing import Protocol

from gridhall_server.allowances import BURST_SECONDS, Allowance, Guesses, OverLimit, Rate, is_within_share
from gridhall_server.limit_log import LimitLog
from gridhall_server.scheduler import Scheduler
from gridhall_server.settings import Limits
from gridhall_server.work_budget import WorkBudget

log = logging.getLogger(__name__)

# Sockets beyond a limit on connections that are still let in: to return to a seat, or to be told why not.
OVERFLOW = 100
# Open files that are kept for the database, the log and the event loop.
RESERVED_FILES = 40
DAY_SECONDS = 86_400
CONNECTIONS = "--max-address-connections"


class Socket(Protocol):
    """A connection, as far as its address is concerned."""

    def cut(self, why: str) -> None:
        """End the connection at once."""


def _rates(limits: Limits) -> list[Rate]:
    """Return what is limited for an address, and has no limit for the server as a whole."""
    guesses, wait = partial(Rate, "--max-address-guesses", limits.max_address_guesses, 60), "Wait a little."
    stored = "Too many of your rounds, or of your address's, have been stored."
    new = "Too many new players from your address. Keep your token, or try again in a while."
    return [
        Rate(
            "--max-address-megabytes", limits.max_address_megabytes * 10**6, DAY_SECONDS, f"{stored} {wait}"
        ),
        Rate("--max-address-identities", limits.max_address_identities, 600, new),
        guesses(f"Too many wrong codes or links. {wait}"),
        guesses(f"Too many wrong passwords. {wait}"),
    ]


class AddressUsage:
    """What everybody behind one address has used. `report` logs a limit, and who has reached it."""

    def __init__(
        self, address: str, limits: Limits, scheduler: Scheduler, limit_log: LimitLog, pools: list[Allowance]
    ) -> None:
        self.report = partial(limit_log.report, address)
        self.connections = 0
        # The sockets that have not said hello, oldest first, and the name that each of the others gave.
        self.silent: dict[Socket, None] = {}
        self._names: dict[Socket, str] = {}
        self._name_counts: Counter[str] = Counter()
        self.work = WorkBudget(
            scheduler, limits.max_address_percent, partial(self.report, "--max-address-percent")
        )
        # Under which name each was opened, by code.
        self.rooms: dict[str, str] = {}
        self.tournaments: dict[str, str] = {}
        stored, identities, codes, passwords = (
            (rate, scheduler, (pools[index], address) if pools else None)
            for index, rate in enumerate(_rates(limits))
        )
        self.stored_bytes, self.identities = Allowance(*stored), Allowance(*identities)
        self.code_guesses, self.password_guesses = Guesses(*codes), Guesses(*passwords)
        most, busy = limits.max_address_queries * BURST_SECONDS, "Too many requests at once. Wait a moment."
        self.queries = Allowance(Rate("--max-address-queries", most, BURST_SECONDS, busy), scheduler)
        self.reading, self.replaying = asyncio.Lock(), asyncio.Lock()
        self._most = limits.max_address_connections

    def refusal_of_name(self, name: str) -> OverLimit | None:
        """Return why there may be no more connections under a name, if that is so."""
        if is_within_share(self._name_counts[name], self._most - len(self._names)):
            return None
        message = "There are too many connections under your name. Close some, or take another name."
        return OverLimit(CONNECTIONS, message, "server_full")

    def count_name(self, socket: Socket, name: str) -> None:
        """Take note that a connection has said hello."""
        self.silent.pop(socket, None)
        self._names[socket] = name
        self._name_counts[name] += 1

    def forget_name(self, socket: Socket) -> None:
        """Count a connection under its name no longer, if it was."""
        if (name := self._names.pop(socket, None)) is not None:
            self._name_counts[name] -= 1
            if not self._name_counts[name]:
                del self._name_counts[name]

    def cut_a_silent_socket(self) -> None:
        """Near the limit on connections, make room if many of them have not said hello."""
        if self.connections > 0.9 * self._most and len(self.silent) > OVERFLOW:
            oldest = next(iter(self.silent))
            del self.silent[oldest]
            self.report(CONNECTIONS, "sockets that say no hello")
            oldest.cut("crowd")

    def is_forgettable(self, now: int) -> bool:
        """Say whether the address has no connection, no room and no recent use."""
        counts = self.stored_bytes, self.identities, self.code_guesses, self.password_guesses, self.queries
        is_in_use = self.connections or self.rooms or self.tournaments
        return not is_in_use and self.work.is_full(now) and not any(each.used() for each in counts)


class Addresses:
    """The addresses that have been here lately, and their connections."""

    def __init__(self, limits: Limits, scheduler: Scheduler) -> None:
        self.connections = 0
        self._limits = limits
        self._scheduler = scheduler
        self._most = limits.max_connections
        self._why_full = "--max-connections"
        self._log = LimitLog(scheduler.clock)
        self._by_address: dict[tuple[str, bool], AddressUsage] = {}
        # A proxy may pass a forged header on, so the addresses that proxies name are limited together too.
        self._forwarded = [
            Allowance(
                Rate("--max-forwarded-addresses", most * limits.max_forwarded_addresses, seconds, message),
                scheduler,
            )
            for _, most, seconds, message in _rates(limits)
        ]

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
            pools = self._forwarded if is_forwarded else []
            usage = AddressUsage(address, self._limits, self._scheduler, self._log, pools)
            self._by_address[address, is_forwarded] = usage
        usage.connections += 1
        self.connections += 1
        return usage

    def refusal(self, usage: AddressUsage) -> OverLimit | None:
        """Return why there are too many sockets, if there are: in all, or from an address."""
        if self.connections > self._most:
            return OverLimit(self._why_full, "This server is full. Try again in a while.", "server_full")
        if usage.connections > self._limits.max_address_connections:
            return OverLimit(CONNECTIONS, "There are too many connections from your address.", "server_full")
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
        self._by_address = {
            key: each for key, each in self._by_address.items() if not each.is_forgettable(now)
        }
