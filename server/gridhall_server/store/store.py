"""The event loop's way to the database, and whether that way is open."""

import asyncio
import logging
import math
import secrets
from collections.abc import Awaitable, Callable
from typing import TypeVar

import sqlalchemy as sa
from msgspec import Struct

from gridhall_server.store import checkpoints, nodes, orders
from gridhall_server.store.checkpoints import Save
from gridhall_server.store.database import DATABASE_ERRORS, Database, explain
from gridhall_server.store.players import Player
from gridhall_server.store.tables import wall_ms
from gridhall_server.store.worker import Worker
from gridhall_shared.errors import Refusal

log = logging.getLogger(__name__)
T = TypeVar("T")

# A node stops trusting its lease this long before the others may take its rooms.
LEASE_MARGIN_MS = 1000
# After an outage of the database every lease has run out. The others get this long to renew theirs.
PATIENCE_MS = 2000
# How far back to look for the operator's changes, allowing for clocks that differ.
ORDER_SLACK_MS = 60_000


class Unavailable(Refusal):
    """Storage refused, or can't be trusted just now."""

    def __init__(self) -> None:
        super().__init__("unavailable", "The server can't save just now. Play goes on as soon as it can.")


class Beat(Struct):
    """What a heartbeat found. After an outage, `rooms` holds every room of this server."""

    recovered: bool
    rooms: dict[str, bytes]
    closures: list[str]
    edited: list[Player]
    alternates: list[str]


class Store:
    """Runs queries off the event loop. After a failed write, all writes fail until a heartbeat works.

    With `url`, the server is a node of a cluster that is reached there, and every write is fenced.
    """

    def __init__(self, database: Database, clock: Callable[[], int], url: str | None = None) -> None:
        self.database = database
        self.node: int | None = None
        self.trusted_until = 0 if url else math.inf
        self._clock = clock
        self._url = url
        self._broken = True
        # Counts the outages. A write that was queued before one must not land after it.
        self._era = 0
        self._healthy_since = 0
        self._orders_read = 0
        self._writer = Worker("store-writer")
        self._reader = Worker("store-reader")

    @property
    def healthy(self) -> bool:
        """Whether writes are expected to work."""
        return not self._broken and self._clock() < self.trusted_until

    def read(self, query: Callable[[sa.Connection], T], urgent: bool = False) -> Awaitable[T]:
        """Run a query that changes nothing. Raises Unavailable."""
        return self._reader.run(lambda: self._read(query), urgent)

    def write(self, change: Callable[[sa.Connection], T], urgent: bool = False) -> asyncio.Future[T]:
        """Commit a change. Raises Unavailable."""
        era = None if self._broken else self._era
        return self._writer.run(lambda: self._write(change, era), urgent)

    def save(self, saves: list[Save]) -> asyncio.Future[None]:
        """Commit rooms, all or none. Raises Unavailable."""
        node = self.node
        return self.write(lambda db: checkpoints.save(db, saves, node), urgent=True)

    async def beat(self, reload: bool) -> Beat:
        """Renew the lease and fetch what has changed; with `reload`, every room as after an outage.

        Raises Unavailable, or Fenced for a lost lease.
        """
        began = self._clock()
        if reload or not self.healthy:
            self._broken = True
            self._healthy_since = began
        may_reap = began - self._healthy_since >= PATIENCE_MS
        beat = await self._writer.run(lambda: self._beat(may_reap), urgent=True)
        if self._url:
            self.trusted_until = began + nodes.LEASE_MS - LEASE_MARGIN_MS
        if beat.recovered:
            self._broken = False
        return beat

    async def close(self) -> None:
        """Finish the queued writes, hand any rooms to the cluster, and let go of the database."""
        try:
            await self._writer.run(self._resign)
        finally:
            self._writer.stop()
            self._reader.stop()

    def _read(self, query: Callable[[sa.Connection], T]) -> T:
        for is_last_try in (False, True):
            try:
                with self.database.engine.connect() as db:
                    return query(db)
            except DATABASE_ERRORS as error:
                # The first try may only have found that a pooled connection is dead.
                if is_last_try:
                    log.warning("The database refused a read: %s", explain(error))
        raise Unavailable

    def _write(self, change: Callable[[sa.Connection], T], era: int | None) -> T:
        if self._broken or era != self._era:
            raise Unavailable
        try:
            with self.database.writing() as db:
                if self._url:
                    nodes.fence(db, self.node)
                return change(db)
        except (*DATABASE_ERRORS, nodes.Fenced) as error:
            raise self._break(error) from None

    def _break(self, error: Exception) -> Unavailable:
        if not self._broken:
            log.error("The database refused a write, so play waits for it: %s", explain(error))
        self._broken = True
        return Unavailable()

    def _beat(self, may_reap: bool) -> Beat:
        recovering, read_at = self._broken, wall_ms()
        try:
            with self.database.writing() as db:
                beat, node = self._take_stock(db, recovering, may_reap)
        except nodes.Fenced:
            self._broken, self.node = True, None
            raise
        except DATABASE_ERRORS as error:
            raise self._break(error) from None
        self.node, self._orders_read = node, read_at
        return beat

    def _take_stock(self, db: sa.Connection, recovering: bool, may_reap: bool) -> tuple[Beat, int | None]:
        node, rooms, alternates = None, {}, []
        if self._url:
            if not self._orders_read:
                nodes.succeed(db, self._url)
            node = nodes.renew(db, self.node, self._url)
            rooms = nodes.adopt_orphans(db, node, may_reap)
            alternates = nodes.other_urls(db, node)
        if recovering:
            self._era += 1
            # As large as a batch of rooms, so that a disk with one page to spare doesn't pass.
            orders.set_setting(db, "probe", secrets.token_hex(32_000))
            rooms = checkpoints.load(db, node)
        edited = orders.edited_players(db, since=(self._orders_read or wall_ms()) - ORDER_SLACK_MS)
        return Beat(recovering, rooms, orders.pending_closures(db), edited, alternates), node

    def _resign(self) -> None:
        self._broken = True
        try:
            if self.node is not None:
                with self.database.writing() as db:
                    nodes.resign(db, self.node)
        except DATABASE_ERRORS as error:
            log.warning("Couldn't hand over; the rooms move when the lease ends: %s", explain(error))
        self.database.close()
