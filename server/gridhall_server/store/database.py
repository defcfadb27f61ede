"""Opening a database: its connections, its one owner, and its schema."""

import contextlib
import logging
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import filelock
import sqlalchemy as sa

from gridhall_server.failure import Failure
from gridhall_server.store import schema, sqlite_files
from gridhall_server.store.location import name_of, parse_location
from gridhall_server.store.schema import REVISIONS as REVISIONS
from gridhall_server.store.trouble import DATABASE_ERRORS, FileGone, explain

log = logging.getLogger(__name__)

BUSY_TIMEOUT_S = 1.0
# A frozen node must not keep its row locks. These last for one transaction, so they suit a pooler too.
LOCAL_TIMEOUTS = (
    "set_config('idle_in_transaction_session_timeout', '2s', true), set_config('lock_timeout', '4s', true)"
)
SQLITE_PRAGMAS = (
    "foreign_keys = ON",
    "synchronous = FULL",
    # What a player has had deleted must not stay in the file's free pages.
    "secure_delete = ON",
    # On macOS, a plain fsync leaves the data in the drive's cache.
    "fullfsync = ON",
)


class Database:
    """A SQLite file or a PostgreSQL database."""

    def __init__(self, text: str) -> None:
        location = parse_location(text)
        self.name = name_of(location)
        self.path = location if isinstance(location, Path) else None
        arguments: dict[str, object]
        if isinstance(location, Path):
            url, arguments = sa.URL.create("sqlite", database=str(location)), {"timeout": BUSY_TIMEOUT_S}
        else:
            # A pooler in transaction mode may run the next statement where it was never prepared.
            url, arguments = sa.URL.create("postgresql+psycopg"), {**location, "prepare_threshold": None}
        self.engine = sa.create_engine(url, connect_args=arguments, hide_parameters=True)
        self._lock: filelock.BaseFileLock | None = None
        self._writer: sa.Connection | None = None
        # The inode of each SQLite file, by its path.
        self._files: dict[str, int] = {}
        self._rescued = ""
        if self.path:
            sa.event.listen(self.engine, "connect", _prepare_sqlite)

    @contextlib.contextmanager
    def writing(self, how: Literal["plain", "fenced", "single"] = "plain") -> Iterator[sa.Connection]:
        """Give a connection in a transaction that holds SQLite's write lock from its start.

        It is for one thread at a time: the connection is kept, as the pool costs more than a small commit.
        A `fenced` caller sets the timeouts in their own first statement. A `single` statement commits by
        itself. Both save round trips.
        """
        db = self._writer = self._writer or self.engine.connect()
        if self.path and how == "single":
            yield db
            return
        with db.begin():
            if self.path:
                db.connection.cursor().execute("BEGIN IMMEDIATE")
            elif (driver := db.connection.driver_connection) and driver.autocommit != (how == "single"):
                driver.autocommit = how == "single"
            if how == "plain" and not self.path:
                db.exec_driver_sql(f"SELECT {LOCAL_TIMEOUTS}")
            yield db

    def check_files(self) -> None:
        """Raise FileGone if a SQLite file is not the one that this was first called with.

        SQLite would go on writing to a deleted file, and all would be lost at the next start.
        """
        if self.path and not self._files:
            self._files = {
                name: Path(name).stat().st_ino
                for name in (self.name, f"{self.name}-wal")
                if Path(name).exists()
            }
        for name, inode in self._files.items():
            try:
                found = os.stat(name)  # noqa: PTH116
            except OSError:
                found = None
            if not found or found.st_ino != inode or (name == self.name and not found.st_size):
                raise FileGone(name)

    def rescue(self) -> str:
        """Copy what the writer can still read of a deleted file to a new one, once, and say how that went."""
        source = self._writer.connection.driver_connection if self._writer else None
        if source and not self._rescued:
            copy = sqlite_files.unused_name(Path(self.name), "rescued")
            try:
                sqlite_files.write_copy(source, copy)
                self._rescued = f"what it held is now in {copy}, so restart with that as the --database"
            except (sqlite3.Error, OSError) as error:
                self._rescued = f"it could not be copied: {error}"
        return self._rescued

    def own(self) -> None:
        """Become the one server of a SQLite file, until `close` or the end of the process."""
        if not self.path:
            return
        with self.explained():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            try:
                self._lock = filelock.FileLock(f"{self.path}.lock", timeout=0, thread_local=False)
                self._lock.acquire()
            except filelock.Timeout:
                raise Failure(
                    f"Another Gridhall server is using {self.name}: give this one its own --database."
                ) from None

    def may_be_served(self) -> bool:
        """Say whether a server may be running on the database. On SQLite, one would hold its lock."""
        if self.path:
            with contextlib.suppress(filelock.Timeout), filelock.FileLock(f"{self.path}.lock", timeout=0):
                return False
        return True

    def migrate(self) -> None:
        """Bring the schema up to date, keeping a copy of a SQLite file. Refuses what `revision` refuses."""
        with self.explained():
            revision = self.revision()
            if self.path:
                if not self.path.exists():
                    self.path.touch(sqlite_files.OWNER_ONLY)
                with self.engine.connect() as db:
                    db.exec_driver_sql("PRAGMA journal_mode = WAL")
            if revision != REVISIONS[-1]:
                with self._keeping_copy(revision):
                    self.upgrade(REVISIONS[-1])

    def upgrade(self, revision: str) -> None:
        """Run the migrations up to a revision, all or none."""
        with self.explained(), self.writing() as db:
            schema.upgrade(db, self.name, revision)

    def revision(self) -> str | None:
        """Return the schema's revision, or None for a new database. A SQLite file of ours is made private.

        A database that isn't ours, is newer, or has another file's `-wal` is refused untouched.
        """
        with self.explained():
            if self.path and not self.path.exists():
                return None
            if self.path and self.path.is_file() and not self.path.stat().st_size:
                raise Failure(
                    f"{self.name} is empty: restore a backup, or delete it to begin with an empty lobby."
                )
            if self.path and sqlite_files.has_wal(self.path) and (self._lock or not self.may_be_served()):
                sqlite_files.check_wal(self.path)
            with self.engine.connect() as db:
                revision = schema.revision_of(db, self.name)
            if self.path:
                sqlite_files.make_private(self.path)
            return revision

    def check(self, *, allow_older: bool = False) -> None:
        """Refuse unless the database exists and has this release's schema."""
        if not (revision := self.revision()):
            raise Failure(f"There is no database of Gridhall's at {self.name}: name it with --database.")
        if revision != REVISIONS[-1] and not allow_older:
            raise Failure(f"Start this release's server on {self.name} first, to bring it up to date.")

    def close(self) -> None:
        """Let go of the database."""
        if writer := self._writer:
            self._writer = None
            writer.close()
        self.engine.dispose()
        if self._lock:
            self._lock.release()

    @contextlib.contextmanager
    def explained(self) -> Iterator[None]:
        """Turn the database's errors into one sentence."""
        try:
            yield
        except (*DATABASE_ERRORS, OSError) as error:
            raise Failure(f"Can't use the database {self.name}: {explain(error)}.") from None

    @contextlib.contextmanager
    def _keeping_copy(self, revision: str | None) -> Iterator[None]:
        if not (self.path and revision):
            yield
            return
        copy = sqlite_files.unused_name(self.path, f"schema-{revision}")
        with contextlib.closing(sqlite3.connect(self.path)) as source:
            sqlite_files.write_copy(source, copy)
        try:
            yield
        except Exception:
            # The database is as it was, and a service that is restarted again and again would fill the disk.
            copy.unlink()
            raise
        log.info("Migrated the database. The earlier release can open this copy of it: %s", copy)


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    # Transactions are begun by `writing`, since the driver would leave reads and DDL outside.
    connection.isolation_level = None
    for pragma in SQLITE_PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
