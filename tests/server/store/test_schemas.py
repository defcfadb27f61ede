"""Databases of an older schema or of another program: backing up, restoring and migrating."""

import contextlib
import sqlite3
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
import sqlalchemy as sa

from gridhall_server.cli import operator
from gridhall_server.cli.options import Storage
from gridhall_server.failure import Failure
from gridhall_server.store import nodes, schema, transfer
from gridhall_server.store.database import REVISIONS, Database
from tests.server.store.make_fixture import FIXTURES

OLDER = REVISIONS[:-1]


def opened(location):
    return contextlib.closing(Database(str(location)))


def stored(revision, path, kind="lobby"):
    with contextlib.closing(sqlite3.connect(path)) as db:
        db.executescript((FIXTURES / f"{kind}-{revision}.sql").read_text(encoding="utf-8"))
    return path


def rows(location):
    """Return the lobby's rows and the schema's revision, by table."""
    found = sa.MetaData()
    with opened(location) as database, database.engine.connect() as db:
        found.reflect(db)
        names = found.tables.keys() - transfer.NOT_COPIED | {"alembic_version"}
        return {name: set(db.execute(found.tables[name].select())) for name in names}


def in_postgresql(postgres, revision, path):
    url = postgres.new_database()
    with opened(path) as source, opened(url) as target:
        target.upgrade(revision)
        # Seats are filled in by today's queries, which an older schema can't answer.
        with mock.patch.object(transfer, "_fill_seats"):
            transfer._copy_rows(source, target)
    return url


@pytest.fixture(params=OLDER)
def older(request, postgres, tmp_path):
    """A PostgreSQL database with a lobby of an older schema."""
    return in_postgresql(postgres, request.param, stored(request.param, tmp_path / "older.db"))


def test_tournaments_are_migrated_in_postgresql_as_in_sqlite(postgres, tmp_path):
    path = stored("0002", tmp_path / "older.db", "tournaments")
    url = in_postgresql(postgres, "0002", path)
    for location in path, url:
        with opened(location) as database:
            database.migrate()
    expected, found = rows(path), rows(url)
    for name in "tournaments", "tournament_pairs", "tournament_rounds":
        assert found[name] == expected[name] != set()


@pytest.mark.parametrize("revision", OLDER)
def test_an_older_file_is_backed_up_and_restored_in_its_own_schema(revision, tmp_path):
    before = rows(path := stored(revision, tmp_path / "old.db"))
    operator.backup(tmp_path / "backup.db", storage=Storage(database=str(path)))
    operator.restore(tmp_path / "backup.db", storage=Storage(database=str(tmp_path / "new/lobby.db")))
    assert before["players"]
    assert rows(path) == rows(tmp_path / "backup.db") == rows(tmp_path / "new/lobby.db") == before


def test_an_older_postgresql_database_is_backed_up_in_its_own_schema_and_restored(older, postgres, tmp_path):
    operator.backup(backup := tmp_path / "backup.db", storage=Storage(database=older))
    assert rows(backup) == rows(older) == rows(tmp_path / "older.db")
    with pytest.raises(Failure, match="holds a lobby already"):
        operator.restore(backup, storage=Storage(database=older))
    assert rows(older) == rows(backup)
    operator.restore(backup, storage=Storage(database=(url := postgres.new_database())))
    assert (rows(url)["alembic_version"], rows(url)["rounds"]) == ({(REVISIONS[-1],)}, rows(older)["rounds"])


@pytest.mark.parametrize("revision", OLDER)
def test_a_file_is_copied_once_before_it_is_migrated(revision, tmp_path):
    before = rows(path := stored(revision, tmp_path / "old.db"))
    for _ in range(2):
        with opened(path) as database:
            database.migrate()
    (copy,) = tmp_path.glob(f"old.db.schema-{revision}-*")
    assert (rows(copy), rows(path)["alembic_version"]) == (before, {(REVISIONS[-1],)})
    assert sys.platform == "win32" or stat.S_IMODE(copy.stat().st_mode) == 0o600


def test_a_migration_that_fails_changes_nothing_and_leaves_no_copy(tmp_path):
    with contextlib.closing(sqlite3.connect(path := stored("0001", tmp_path / "old.db"))) as db:
        db.execute("CREATE TABLE keyframes (x)")
    before = rows(path)
    with opened(path) as database, pytest.raises(Failure, match="keyframes already exists"):
        database.migrate()
    assert (rows(path), list(tmp_path.glob("*schema*"))) == (before, [])


def test_postgresql_is_migrated_only_when_no_node_holds_a_lease(older):
    before = rows(older)
    with opened(older) as database:
        with database.writing() as db:
            db.exec_driver_sql("INSERT INTO nodes (url, lease_until) VALUES ('ws://old', now() + '1 hour')")
        with pytest.raises(Failure, match="Stop every node first: ws://old"):
            database.migrate()
        assert rows(older) == before
        with database.writing() as db:
            assert schema.live_nodes(db) == ["ws://old"]
            db.exec_driver_sql("UPDATE nodes SET lease_until = now()")
        database.migrate()
        assert database.revision() == REVISIONS[-1]


def test_a_node_that_waited_for_another_to_migrate_is_not_refused_for_that_ones_lease(older):
    with opened(older) as first, opened(older) as second, ThreadPoolExecutor() as threads:
        with first.writing() as db:
            schema.upgrade(db, first.name, REVISIONS[-1])
            node = nodes.enrol(db, "ws://first")
            waiting = threads.submit(second.upgrade, REVISIONS[-1])
        waiting.result()
        with second.writing() as db:
            nodes.fence(db, node)


def test_restoring_is_refused_while_a_node_runs(postgres, sqlite):
    with opened(postgres.new_database()) as database, opened(sqlite) as backup:
        database.migrate()
        with database.writing() as db:
            nodes.enrol(db, "ws://node")
        with pytest.raises(Failure, match="stop it first"):
            transfer.restore(backup.path, database)


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
@pytest.mark.parametrize("revision", ["0001", REVISIONS[-1], "ae1027a6acf", None])
def test_another_programs_alembic_version_is_named_and_nothing_is_touched(request, tmp_path, kind, revision):
    location = (
        tmp_path / "shop.db" if kind == "sqlite" else request.getfixturevalue("postgres").new_database()
    )
    with opened(location) as database:
        with database.writing() as db:
            db.exec_driver_sql("CREATE TABLE alembic_version (version_num TEXT)")
            db.exec_driver_sql("CREATE TABLE players (shirt INTEGER)")
            if revision:
                db.exec_driver_sql(f"INSERT INTO alembic_version VALUES ('{revision}')")
        before = rows(location)
        for use in database.migrate, database.check:
            with pytest.raises(Failure, match="alembic_version table is another program's"):
                use()
    assert rows(location) == before
