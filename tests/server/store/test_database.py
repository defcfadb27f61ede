import contextlib
import sqlite3
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from gridhall_server.failure import Failure
from gridhall_server.store.database import Database
from gridhall_server.store.tables import metadata


def test_the_migrations_make_exactly_the_tables(database):
    with contextlib.closing(Database(database)) as opened:
        opened.migrate()
        with opened.engine.connect() as db:
            assert compare_metadata(MigrationContext.configure(db), metadata) == []


def test_a_database_from_a_newer_release_is_refused_untouched(database):
    with contextlib.closing(Database(database)) as opened:
        opened.migrate()
        with opened.writing() as db:
            db.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    before = opened.path and opened.path.read_bytes()
    with contextlib.closing(Database(database)) as opened, pytest.raises(Failure, match="newer release"):
        opened.migrate()
    assert before == (opened.path and opened.path.read_bytes())


@pytest.mark.parametrize("is_sqlite", [True, False])
def test_somebody_elses_file_is_refused_untouched(tmp_path, is_sqlite):
    path = tmp_path / "other.db"
    if is_sqlite:
        with contextlib.closing(sqlite3.connect(path)) as db:
            db.execute("CREATE TABLE recipes (name)")
    else:
        path.write_text("Dear diary, " * 100)
    before = path.read_bytes()
    with (
        contextlib.closing(Database(str(path))) as opened,
        pytest.raises(Failure, match=r"not a (Gridhall )?database"),
    ):
        opened.migrate()
    assert path.read_bytes() == before


@pytest.mark.parametrize("form", ["{}", " sqlite:///{} ", "SQLite:///{}"])
def test_a_path_may_be_a_url_and_hold_odd_characters(tmp_path, form):
    path = tmp_path / "my games" / "100%?#é.db"
    with contextlib.closing(Database(form.format(path))) as opened:
        opened.own()
        opened.migrate()
    assert Path(path).stat().st_size > 0


def test_a_password_in_a_url_is_never_shown():
    assert "hunter2" not in Database("postgres://me:hunter2@127.0.0.1/lobby?password=hunter2").name
