"""Running queries off the event loop, and knowing whether the database can be written."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable, Set
from typing import TypeVar

import sqlalchemy as sa
from msgspec import Struct

from gridhall_server.rooms.people import Person
from gridhall_server.store import checkpoints, nodes, operator, presence, recovery, schema
from gridhall_server.store.checkpoints import Save
from gridhall_server.store.database import Database
from gridhall_server.store.players import Player
from gridhall_server.store.recovery import Recovered
from gridhall_server.store.tables import wall_ms
from gridhall_server.store.trouble import DATABASE_ERRORS, FileGone, cause_of, explain
from gridhall_server.store.worker import Worker
from gridhall_shared.errors import Refusal

log = logging.getLogger(__name__)
T = TypeVar("T")

# A node stops trusting its lease this long before the others may take its rooms.
LEASE_MARGIN_MS = 1000
# After an outage of the database every lease has run out. The others get this long to renew theirs.
RENEWAL_GRACE_MS = 2000
# How far back to look for the operator's changes, allowing for clocks that differ.
EDIT_SLACK_MS = 60_000


class Unavailable(Refusal):
    """Storage refused, or can't be trusted just now."""

    def __init__(
        self, message: str = "The server can't save just now. Play goes on as soon as it can."
    ) -> None:
        super().__init__("unavailable", message)


class Beat(Struct):
    """What a heartbeat found. After an outage, `rooms` holds every room of this server."""

    recovered: bool
    rooms: list[Recovered]
    closures: list[str]
    edited: list[Player]
    organisers: dict[str, Person]
    alternates: list[str]
    # In a cluster: the connected players and the rooms of all nodes.
    totals: tuple[int, int] | None = None


class Store:
    """Runs queries off the event loop. After a failed write, all writes fail until a heartbeat works.

    With `url`, the server is a node of a cluster that is reached there, and every write is fenced.
    """

    def __init__(self, database: Database, clock: Callable[[], int], url: str | None = None) -> None:
        self.database = database
        self.node: int | None = None
        # What was last wrong: for anybody, and for the operator.
        self.trouble = self.trouble_in_full = "the database refuses writes"
        self._trusted_until = 0
        # The codes of rooms that are set aside, and that this server has tried to read.
        self.unreadable: set[str] = set()
        self._clock = clock
        self._url = url
        self.is_node = bool(url)
        self._broken = True
        # Counts the outages. A write that was queued before one must not land after it.
        self._epoch = 0
        self._healthy_since = 0
        self._edits_read = 0
        self._read_trouble = ""
        self._online: set[str] = set()
        self._writer = Worker("store-writer")
        self._reader = Worker("store-reader")

    @property
    def healthy(self) -> bool:
        """Whether writes are expected to work."""
        return not self._broken and self.holds_lease()

    def holds_lease(self) -> bool:
        """Say whether no other node can have taken this one's rooms. A lone server's are always its own."""
        return not self._url or self._clock() < self._trusted_until

    def read(self, query: Callable[[sa.Connection], T], urgent: bool = False) -> Awaitable[T]:
        """Run a query that changes nothing. Raises Unavailable."""
        return self._reader.run(lambda: self._read(query), urgent)

    def write(self, change: Callable[[sa.Connection], T]) -> asyncio.Future[T]:
        """Commit a change. Raises Unavailable."""
        epoch = None if self._broken else self._epoch
        return self._writer.run(lambda: self._write(change, epoch))

    def write_if_possible(self, change: Callable[[sa.Connection], object]) -> None:
        """Commit a change that nobody waits for, and that may be lost in an outage."""
        self.write(change).add_done_callback(lambda done: done.cancelled() or done.exception())

    def save(self, saves: list[Save]) -> asyncio.Future[None]:
        """Commit rooms, all or none. Raises Unavailable."""
        node, epoch = self.node, None if self._broken else self._epoch
        is_single = all(each.is_checkpoint_only for each in saves)
        return self._writer.run(
            lambda: self._write(lambda db: checkpoints.save(db, saves, node), epoch, is_single), urgent=True
        )

    async def beat(self, reload: bool, online: Set[str]) -> Beat:
        """Renew the lease and fetch what has changed; with `reload`, every room as after an outage.

        Raises Unavailable, or Fenced for a lost lease.
        """
        began = self._clock()
        if reload or not self.healthy:
            self._broken = True
            self._healthy_since = began
        may_expire = began - self._healthy_since >= RENEWAL_GRACE_MS
        present = set(online)
        beat = await self._writer.run(lambda: self._beat(may_expire, present), urgent=True)
        if self._url:
            self._trusted_until = began + nodes.LEASE_MS - LEASE_MARGIN_MS
        if beat.recovered:
            self._broken = False
        return beat

    async def close(self) -> None:
        """Finish the queued writes, hand any rooms to the cluster, and let go of the database."""
        try:
            await self._writer.run(self._leave)
        finally:
            self._writer.stop()
            self._reader.stop()

    def _read(self, query: Callable[[sa.Connection], T], is_retry: bool = False) -> T:
        try:
            # Connecting to a deleted file would make a new one.
            self.database.check_files()
            with self.database.engine.connect() as db:
                return query(db)
        except DATABASE_ERRORS as error:
            if not is_retry:
                # The first try may only have found that a pooled connection is dead.
                return self._read(query, is_retry=True)
            if (said := explain(error)) != self._read_trouble:
                log.error("The database refused a read: %s", said)
            self._read_trouble = said
            raise Unavailable(
                f"The server can't read its database: {cause_of(error) or 'it does not answer'}."
            ) from None

    def _write(self, change: Callable[[sa.Connection], T], epoch: int | None, is_single: bool = False) -> T:
        if self._broken or epoch != self._epoch:
            raise Unavailable
        try:
            with self.database.writing("single" if is_single else "fenced") as db:
                if self._url and not is_single:
                    nodes.fence(db, self.node)
                result = change(db)
            self.database.check_files()
        except (*DATABASE_ERRORS, nodes.Fenced) as error:
            raise self._break(error) from None
        return result

    def _break(self, error: Exception) -> Unavailable:
        if isinstance(error, FileGone):
            error = FileGone(f"{error}; {self.database.rescue()}")
        was, self.trouble_in_full = self.trouble_in_full, explain(error)
        self.trouble = f"the database refuses writes: {cause_of(error) or 'see the log'}"
        if self._edits_read and (not self._broken or was != self.trouble_in_full):
            log.error("The database refused a write, so play waits for it: %s", self.trouble_in_full)
        self._broken = True
        return Unavailable()

    def _beat(self, may_expire: bool, online: set[str]) -> Beat:
        recovering, read_at = self._broken, wall_ms()
        try:
            if self._url and self.node is None:
                self.node = self._enrol(self._url)
            with self.database.writing("fenced") as db:
                self.database.check_files()
                beat = self._beat_in(db, self.node, recovering, may_expire)
                presence.update(db, self.node, None if recovering else self._online, online)
                beat.totals = presence.totals(db) if self._url else None
        except nodes.Fenced:
            self._broken, self.node = True, None
            raise
        except DATABASE_ERRORS as error:
            raise self._break(error) from None
        self._edits_read, self._online = read_at, online
        return beat

    def _enrol(self, url: str) -> int:
        with self.database.writing() as db:
            # A node that was frozen may wake to find that a newer release has migrated the database.
            schema.revision_of(db, self.database.name)
            if not self._edits_read:
                nodes.remove_predecessor(db, url)
            return nodes.enrol(db, url)

    def _beat_in(self, db: sa.Connection, node: int | None, recovering: bool, may_expire: bool) -> Beat:
        rooms, alternates = [], []
        if node is not None:
            nodes.fence(db, node)
            nodes.renew(db, node)
            nodes.remove_expired(db, may_expire)
            rooms = recovery.adopt_orphans(db, node)
            alternates = nodes.other_urls(db, node)
        if recovering:
            self._epoch += 1
            # As large as a batch of rooms, so that a disk with one page to spare doesn't pass.
            operator.set_setting(db, "probe", secrets.token_hex(32_000))
            rooms = recovery.load_own(db, node)
        rooms += recovery.retry(db, node, self.unreadable)
        edited = operator.edited_players(db, since=(self._edits_read or wall_ms()) - EDIT_SLACK_MS)
        return Beat(
            recovering,
            rooms,
            operator.pending_closures(db),
            edited,
            operator.running_organisers(db),
            alternates,
        )

    def _leave(self) -> None:
        self._broken = True
        try:
            if self.node is not None:
                with self.database.writing() as db:
                    nodes.leave(db, self.node)
        except DATABASE_ERRORS as error:
            log.warning("Couldn't hand over; the rooms move when the lease ends: %s", explain(error))
        self.database.close()
