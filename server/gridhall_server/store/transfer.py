"""Copying a whole lobby: backups, restoring them, and the move from SQLite to PostgreSQL."""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path

import sqlalchemy as sa

from gridhall_server.failure import Failure
from gridhall_server.rooms.checkpoint import Unreadable
from gridhall_server.store import recovery, schema, sqlite_files, tables
from gridhall_server.store.database import Database

ROWS_AT_ONCE = 2000
# Every other table is copied. A cluster's directory is rebuilt by whichever node takes a room.
NOT_COPIED = {
    "alembic_version",
    "nodes",
    "seats",
    "listings",
    "tournament_listings",
    "vacancies",
    "connected",
}
# The number of rows, by table.
Counts = dict[str, int]


def back_up(source: Database, path: Path) -> Counts:
    """Write the lobby as it is at one instant to a new SQLite file, in the schema that it has."""
    path = path.expanduser()
    for part in filter(Path.exists, reversed(sqlite_files.parts(path))):
        raise Failure(f"{part} exists already: name a new file for the backup.")
    with source.explained(), source.engine.connect() as db:
        revision = schema.revision_of(db, source.name)
    assert revision
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with sqlite_files.scratch_file(path.parent) as draft:
            with _opened_as(draft, path) as target:
                target.upgrade(revision)
                counts = _copy_rows(source, target)
            sqlite_files.seal(draft)
            draft.rename(path)
    except OSError as error:
        raise Failure(f"Can't write {path}: {error.strerror}.") from None
    return counts


def restore(backup: Path, target: Database) -> tuple[Counts, Path | None]:
    """Put a backup in a SQLite file's place, or into an empty PostgreSQL database.

    Returns what the backup holds, and where the file that it replaced is kept.
    """
    backup = backup.expanduser().resolve()
    if not backup.is_file():
        raise Failure(f"There is no file {backup}.")
    if backup == target.path:
        raise Failure(f"{backup} is the database itself: name the backup that should replace it.")
    take_over(target)
    with target.explained(), sqlite_files.scratch_file(target.path and target.path.parent) as draft:
        with _checked_copy(backup, draft) as source:
            if not target.path:
                source.upgrade(schema.REVISIONS[-1])
                return copy(source, target), None
            with source.engine.connect() as db:
                counts = {each.name: _count(db, each) for each in _lobby_tables(db)}
        sqlite_files.seal(draft)
        return counts, sqlite_files.replace(target.path, draft)


def copy(source: Database, target: Database) -> Counts:
    """Copy a lobby of this release's schema into an empty database, all or nothing."""
    if target.revision():
        # Before migrating, which would change a lobby that is then refused.
        with target.explained(), target.engine.connect() as db:
            _check_empty(db, target.name)
    target.migrate()
    return _copy_rows(source, target)


def take_over(database: Database) -> None:
    """Refuse if a server is using the database. On SQLite, none can start until it is closed."""
    if database.path:
        is_served = database.path.parent.is_dir() and database.may_be_served()
    elif is_served := bool(database.revision()):
        with database.explained(), database.engine.connect() as db:
            is_served = bool(schema.live_nodes(db))
    if is_served:
        raise Failure(f"A server is using {database.name}: stop it first, so that nothing is lost.")
    database.own()


@contextlib.contextmanager
def _opened_as(draft: Path, shown: Path) -> Iterator[Database]:
    """Open a scratch file, which messages call by the name that the operator knows."""
    with contextlib.closing(Database(f"sqlite:///{draft}")) as database:
        database.name = str(shown)
        with database.explained():
            yield database


@contextlib.contextmanager
def _checked_copy(backup: Path, draft: Path) -> Iterator[Database]:
    """Open a copy of a backup, which may itself be on a read-only disk. Refuses one that can't be served."""
    with _opened_as(draft, backup) as database:
        shutil.copyfile(backup, draft)
        if sqlite_files.has_wal(backup):
            sqlite_files.check_wal(backup)
            shutil.copyfile(f"{backup}-wal", f"{draft}-wal")
        if not (draft.stat().st_size and sqlite_files.is_intact(draft.resolve()) and database.revision()):
            raise Failure(f"{backup} is damaged, or is not a Gridhall backup. Nothing was changed.")
        yield database


def _copy_rows(source: Database, target: Database) -> Counts:
    with (
        source.explained(),
        source.engine.connect() as reading,
        target.explained(),
        target.writing() as writing,
    ):
        _begin_long(reading, "BEGIN" if source.path else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        _begin_long(writing, None)
        if schema.revision_of(reading, source.name) != schema.revision_of(writing, target.name):
            raise Failure(f"{source.name} has just been migrated: try again.")
        _check_empty(writing, target.name)
        # A PostgreSQL database may hold other programs' tables too, so SQLite's list is the one to use.
        lobby = _lobby_tables(writing if target.path else reading)
        if not (source.path or target.path):
            lobby = [table for table in lobby if table.name in tables.metadata.tables]
        for table in reversed(lobby):
            writing.execute(table.delete())
        counts = {table.name: _copy_table(table, reading, writing) for table in lobby}
        if not target.path:
            _fill_seats(writing)
    return counts


def _lobby_tables(db: sa.Connection) -> list[sa.Table]:
    """Return the tables as this database has them, each after those that it refers to."""
    found = sa.MetaData()
    found.reflect(db)
    return [table for table in found.sorted_tables if table.name not in NOT_COPIED]


def _count(db: sa.Connection, table: sa.Table) -> int:
    return db.execute(sa.select(sa.func.count()).select_from(table)).scalar_one()


def _check_empty(db: sa.Connection, name: str) -> None:
    if db.scalar(sa.select(tables.players.c.id).limit(1)):
        raise Failure(f"{name} holds a lobby already, and was left as it is: name an empty database.")


def _begin_long(db: sa.Connection, statement: str | None) -> None:
    if statement:
        db.exec_driver_sql(statement)
    if db.dialect.name != "sqlite":
        db.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")


def _copy_table(table: sa.Table, reading: sa.Connection, writing: sa.Connection) -> int:
    to_nodes = {key.parent.name for key in table.foreign_keys if key.column.table.name == "nodes"}
    query = sa.select(*(column for column in table.columns if column.name not in to_nodes))
    copied = 0
    for rows in reading.execute(query.execution_options(yield_per=ROWS_AT_ONCE)).mappings().partitions():
        writing.execute(table.insert(), [dict(row) for row in rows])
        copied += len(rows)
    return copied


def _fill_seats(db: sa.Connection) -> None:
    live = sa.select(tables.rooms.c.checkpoint).where(~tables.rooms.c.set_aside, recovery.IS_HEAD)
    for checkpoint in db.scalars(live).all():
        with contextlib.suppress(Unreadable):
            head = recovery.decode(checkpoint or b"")
            if rows := [{"player": each, "code": head.code} for each in head.players]:
                db.execute(tables.seats.insert(), rows)
