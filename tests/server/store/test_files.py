"""A SQLite lobby's files: crashes, backups that are copied or restored, and who may read them."""

import contextlib
import os
import random
import shutil
import sqlite3
import stat
import sys
from pathlib import Path

import pytest

from gridhall_server.failure import Failure
from gridhall_server.store import transfer
from gridhall_server.store.database import Database

ADD = """INSERT INTO players (id, token_hash, name, bot, created, banned, name_fixed)
VALUES (?, ?, 'A', 0, 0, 0, 0)"""


def add_players(db, numbers):
    for number in numbers:
        token = random.Random(number).randbytes(32)
        db.execute(ADD, (token.hex()[:16], token))


def connect(path):
    db = sqlite3.connect(path, isolation_level=None)
    db.executescript("PRAGMA synchronous = OFF; PRAGMA wal_autocheckpoint = 0")
    return contextlib.closing(db)


def crash(path, folder):
    """Copy the files of an open database, which is how a crash would leave them."""
    folder.mkdir()
    for suffix in "", "-wal", "-shm":
        shutil.copy(f"{path}{suffix}", folder)
    return folder / Path(path).name


def start(path):
    """Open a lobby as a server does, and return how many players it has."""
    with contextlib.closing(Database(str(path))) as database:
        database.own()
        database.migrate()
        with database.engine.connect() as db:
            return db.exec_driver_sql("SELECT count(*) FROM players").scalar()


def back_up(path, file):
    with contextlib.closing(Database(str(path))) as database:
        transfer.back_up(database, file)
    return file


def restore(file, path):
    with contextlib.closing(Database(str(path))) as database:
        return transfer.restore(file, database)[1]


def contents(path):
    return path.read_bytes(), Path(f"{path}-wal").read_bytes()


@pytest.fixture(params=["no checkpoint", "checkpoint"])
def crashed(request, tmp_path):
    """A lobby that crashed in its first run with 300 players, and its backup with 200."""
    sqlite = tmp_path / "gridhall.db"
    with contextlib.closing(Database(str(sqlite))) as server, connect(sqlite) as db:
        db.execute("PRAGMA journal_mode = WAL")
        server.migrate()
        add_players(db, range(200))
        db.execute("UPDATE players SET name = 'Renamed' WHERE rowid % 2")
        backup = back_up(sqlite, tmp_path / "backup.db")
        add_players(db, range(200, 290))
        if request.param == "checkpoint":
            db.execute("PRAGMA wal_checkpoint(RESTART)")
        add_players(db, range(290, 300))
        return crash(sqlite, tmp_path / "crashed"), backup


def test_a_restart_after_a_crash_has_every_commit(crashed):
    assert start(crashed[0]) == 300


@pytest.mark.parametrize("first", ["VACUUM", "CREATE TABLE notes (text)"])
def test_a_restart_after_a_crash_that_followed_work_by_hand_has_every_commit(sqlite, tmp_path, first):
    with connect(sqlite) as db:
        db.execute("INSERT INTO settings VALUES ('large', ?)", ["x" * 50_000])
        db.executescript(f"DELETE FROM settings; PRAGMA wal_checkpoint(RESTART); {first}")
        add_players(db, range(10))
        assert start(crash(sqlite, tmp_path / "crashed")) == 10


@pytest.mark.parametrize("share", [0, 0.3, 0.7, 1])
@pytest.mark.parametrize("is_in_order", [True, False])
def test_a_restart_after_a_crash_within_a_checkpoint_has_every_commit(sqlite, tmp_path, share, is_in_order):
    with connect(sqlite) as db:
        add_players(db, range(100))
        db.execute("PRAGMA wal_checkpoint(RESTART)")
        add_players(db, range(100, 400))
        path = crash(sqlite, tmp_path / "crashed")
    done = Path(sqlite).read_bytes()
    offsets = list(range(0, len(done), 4096))
    if not is_in_order:
        random.Random(1).shuffle(offsets)
    with path.open("r+b") as file:
        for offset in offsets[: int(share * len(offsets))]:
            file.seek(offset)
            file.write(done[offset : offset + 4096])
    assert start(path) == 400


@pytest.mark.parametrize("mode", ["DELETE", "WAL"], ids=["as backups are now", "as they were before"])
def test_a_backup_that_was_copied_over_a_crashed_lobby_is_refused_untouched(crashed, mode):
    path, backup = crashed
    with connect(backup) as db:
        db.execute(f"PRAGMA journal_mode = {mode}")
    shutil.copy(backup, path)
    before = contents(path)
    with pytest.raises(Failure, match=r"gridhall\.db-wal was left by a crash"):
        start(path)
    with contextlib.closing(Database(str(path))) as database, pytest.raises(Failure, match="-wal was left"):
        database.check()
    assert contents(path) == before
    restore(backup, path)
    assert start(path) == 200


def test_a_wal_that_would_replace_all_of_another_lobbys_players_is_refused(sqlite, tmp_path):
    other = shutil.copy(sqlite, tmp_path / "other.db")
    with connect(other) as db:
        add_players(db, range(100, 105))
    with connect(sqlite) as db:
        add_players(db, range(5))
        path = crash(sqlite, tmp_path / "crashed")
    shutil.copy(other, path)
    with pytest.raises(Failure, match="-wal was left"):
        start(path)


def test_a_wal_of_a_larger_file_is_refused_though_the_two_would_pass_sqlites_check(sqlite, tmp_path):
    smaller = shutil.copy(sqlite, tmp_path / "smaller.db")
    with connect(sqlite) as db:
        add_players(db, range(200))
        db.executescript("PRAGMA wal_checkpoint(RESTART); INSERT INTO settings VALUES ('admission', 'open')")
        path = crash(sqlite, tmp_path / "crashed")
    shutil.copy(smaller, path)
    with pytest.raises(Failure, match="-wal was left"):
        start(path)


def test_restoring_keeps_the_crashed_lobby_whole_and_can_be_undone(crashed):
    path, backup = crashed
    before = backup.read_bytes()
    kept = restore(backup, path)
    assert (start(path), backup.read_bytes()) == (200, before)
    assert restore(kept, path) != kept
    assert start(path) == 300


def test_restoring_is_refused_while_a_server_runs(sqlite, tmp_path):
    backup = back_up(sqlite, tmp_path / "backup.db")
    with contextlib.closing(Database(sqlite)) as server, pytest.raises(Failure, match="stop it first"):
        server.own()
        restore(backup, sqlite)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: b"Dear diary, " * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:-4096] + b"\xff" * 4096,
    ],
)
def test_a_damaged_backup_replaces_nothing(crashed, spoil):
    path, backup = crashed
    backup.write_bytes(spoil(backup.read_bytes()))
    before = contents(path)
    with pytest.raises(Failure, match=r"backup\.db is damaged"):
        restore(backup, path)
    assert contents(path) == before
    assert not list(path.parent.glob("*replaced*")) + list(path.parent.glob("*partial*"))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps a user's data folder private instead")
@pytest.mark.parametrize("is_new", [True, False])
def test_only_their_owner_can_read_a_lobbys_files(crashed, tmp_path, request, is_new):
    before = os.umask(0)
    request.addfinalizer(lambda: os.umask(before))
    path = tmp_path / "new" / "gridhall.db" if is_new else crashed[0]
    for file in path.parent.glob("*"):
        file.chmod(0o666)
    with contextlib.closing(Database(str(path))) as database:
        database.own()
        database.migrate()
        with database.writing():
            pass
        database.rescue()
        transfer.back_up(database, path.with_name("backup.db"))
        files = [file for file in path.parent.iterdir() if file.suffix != ".lock"]
        assert [stat.S_IMODE(file.stat().st_mode) for file in files] == [0o600] * 5
    kept = restore(path.with_name("backup.db"), path)
    assert {stat.S_IMODE(file.stat().st_mode) for file in (path, kept)} == {0o600}
