import logging
import shutil

import pytest

from gridhall_server.store.database import Database
from tests.support.postgres import Postgres, find_programs
from tests.support.world import World


@pytest.fixture(scope="session")
def postgres():
    if not find_programs():
        pytest.skip("PostgreSQL is not installed (initdb was not found), so the cluster is not tested.")
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def empty_sqlite(tmp_path_factory):
    database = Database(str(tmp_path_factory.mktemp("empty") / "gridhall.db"))
    database.migrate()
    database.close()
    return database.path


@pytest.fixture
def sqlite(empty_sqlite, tmp_path):
    return str(shutil.copy(empty_sqlite, tmp_path / "gridhall.db"))


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    """Each kind of database in turn."""
    if request.param == "sqlite":
        return request.getfixturevalue("sqlite")
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
async def world(request, caplog):
    """A lobby on SQLite, or on each database for a test that also asks for `database`."""
    world = World(request.getfixturevalue("database" if "database" in request.fixturenames else "sqlite"))
    yield await world.start()
    world.crash()
    if "expects_traceback" not in request.fixturenames:
        assert not [
            each for each in caplog.get_records("call") if each.exc_info and each.levelno >= logging.ERROR
        ]


@pytest.fixture
def expects_traceback():
    """Marks a test in which something is meant to raise."""
