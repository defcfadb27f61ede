"""A SQLite database as files: who may read them, copying them, and whether the `-wal` belongs."""

import contextlib
import itertools
import logging
import os
import sqlite3
import stat
import struct
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gridhall_server.failure import Failure

log = logging.getLogger(__name__)

OWNER_ONLY = 0o600
# See https://www.sqlite.org/fileformat2.html.
_ROLLBACK_MODE_AT, _ROLLBACK_MODE = 18, b"\1\1"
# In the first page: the count of changes to the schema, which a VACUUM raises too.
_SCHEMA_COOKIE = slice(40, 44)
_PAGE_SIZES = range(512, 65537)
# The page size and the salt.
_WAL_HEADER = struct.Struct(">8xI4x8s8x")
# The page's number, the database's size in pages if the frame ends a commit, and the salt.
_FRAME_HEADER = struct.Struct(">II8s8x")


def parts(path: Path) -> list[Path]:
    """Return the paths of a database's `-shm`, its `-wal` and its main file."""
    return [Path(f"{path}-shm"), _wal(path), path]


def unused_name(path: Path, label: str) -> Path:
    """Return a path beside a database, with a label and the time, at which there is no file."""
    name = f"{path}.{label}-{time.strftime('%Y%m%d-%H%M%S')}"
    names = map(Path, itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2))))
    return next(each for each in names if not any(part.exists() for part in parts(each)))


def make_private(path: Path) -> None:
    """Let only their owner read a database and its rescued copies. A new `-wal` gets the main file's mode."""
    rescued = [each for each in path.parent.glob("*.rescued-*") if each.name.startswith(f"{path.name}.")]
    for file in parts(path) + rescued:
        try:
            if (mode := file.stat().st_mode) & (stat.S_IRWXG | stat.S_IRWXO):
                file.chmod(mode & stat.S_IRWXU)
        except FileNotFoundError:
            pass
        except OSError as error:
            log.warning("Other users may be able to read %s: %s", file, error.strerror)


@contextlib.contextmanager
def scratch_file(folder: Path | None) -> Iterator[Path]:
    """Give a path in a private temporary folder, inside `folder` if it is to be renamed into place."""
    with tempfile.TemporaryDirectory(prefix="gridhall-partial-", dir=folder) as scratch:
        yield Path(scratch, "lobby.db")


def seal(path: Path) -> None:
    """Make a closed database one private file in rollback mode, so `check_wal` knows it has no `-wal`."""
    with contextlib.closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA journal_mode = DELETE")
    make_private(path)


def write_copy(source: sqlite3.Connection, path: Path) -> None:
    """Copy an open database to a new file, whole or not at all."""
    with scratch_file(path.parent) as draft:
        with contextlib.closing(sqlite3.connect(draft)) as target:
            source.backup(target)
        seal(draft)
        draft.rename(path)


def replace(path: Path, new: Path) -> Path | None:
    """Rename a sealed file to `path`, and return where the database that was there is now kept."""
    kept = unused_name(path, "replaced")
    if sys.platform != "win32" and os.geteuid() == 0 and path.exists():
        # After `sudo`, the server's own user must still be able to open it.
        os.chown(new, path.stat().st_uid, path.stat().st_gid)
    for part, kept_part in zip(parts(path), parts(kept), strict=True):
        with contextlib.suppress(FileNotFoundError):
            part.rename(kept_part)
    make_private(kept)
    new.rename(path)
    return kept if kept.exists() else None


def is_intact(path: Path, *, with_wal: bool = True) -> bool:
    """Say whether a database passes SQLite's own check, which reads all of it."""
    try:
        return _query(path, "PRAGMA integrity_check(1)", with_wal) == ["ok"]
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise
        return False


def has_wal(path: Path) -> bool:
    """Say whether a database has a `-wal` with anything in it, as while it is served and after a crash."""
    try:
        return path.is_file() and _wal(path).stat().st_size > _WAL_HEADER.size
    except FileNotFoundError:
        return False


def check_wal(path: Path) -> None:
    """Refuse a `-wal` that a crash left beside another file than this. Neither of them is changed.

    SQLite would apply it to whichever file has the name, and records nothing that ties the two together.
    """
    with path.open("rb") as file:
        file.seek(_ROLLBACK_MODE_AT)
        is_sealed = file.read(2) == _ROLLBACK_MODE
    if not (is_sealed or _has_foreign_pages(path) or _loses_players(path)) and is_intact(path):
        return
    if not is_intact(path, with_wal=False):
        raise Failure(f"{path} is damaged, so restore a backup with gridhall-server restore FILE.")
    raise Failure(
        f"{_wal(path)} was left by a crash and does not fit {path.name}, so nothing was changed. If you "
        f"copied a backup over {path.name}, move {_wal(path).name} away, or run gridhall-server restore FILE."
    )


def _has_foreign_pages(path: Path) -> bool:
    """A file grows only by checkpoints, so it has the `-wal`'s first size, and more only from the `-wal`."""
    logged: set[tuple[int, int]] = set()
    first_commit: dict[int, bytes] = {}
    size = 0
    for number, page, size_if_commit in _frames(path):
        logged.add((number, hash(page)))
        if not size:
            first_commit[number], size = page[_SCHEMA_COOKIE], size_if_commit
    if not size:
        return False
    if 1 not in first_commit and path.stat().st_size < size * len(page):
        # A commit that adds pages writes the first one too, so its own file had this size already.
        return True
    with path.open("rb") as file:
        pages = iter(lambda: file.read(len(page)), b"")
        cookie = next(pages)[_SCHEMA_COOKIE]
        if first_commit.get(1, cookie) != cookie:
            # The first commit may be a VACUUM, which leaves the file larger than the database.
            return False
        # A commit that writes every page is the one that made the tables, in a file of one page.
        size_before = 1 if len(first_commit) == size else size
        # An interrupted checkpoint leaves pages of zeros, or a part of a page.
        return any(
            number > size_before
            and len(each) == len(page)
            and any(each)
            and (number, hash(each)) not in logged
            for number, each in enumerate(pages, start=2)
        )


def _frames(path: Path) -> Iterator[tuple[int, bytes, int]]:
    """Yield the `-wal`'s pages: each one's number, its bytes, and the database's size if it ends a commit."""
    with _wal(path).open("rb") as wal:
        page_size, salt = _WAL_HEADER.unpack(wal.read(_WAL_HEADER.size))
        frame_size = _FRAME_HEADER.size + page_size
        while page_size in _PAGE_SIZES and len(frame := wal.read(frame_size)) == frame_size:
            number, size, frame_salt = _FRAME_HEADER.unpack_from(frame)
            if frame_salt != salt:
                return
            yield number, frame[_FRAME_HEADER.size :], size


def _loses_players(path: Path) -> bool:
    """No player is ever deleted, so a file's own `-wal` takes none away."""
    try:
        before, after = (_query(path, "SELECT id FROM players", with_wal) for with_wal in (False, True))
    except sqlite3.DatabaseError:
        return False
    # After an interrupted checkpoint, what the file holds without its `-wal` means nothing.
    return not set(before) <= set(after) and is_intact(path, with_wal=False)


def _query(path: Path, statement: str, with_wal: bool) -> list[Any]:
    # Neither kind of connection makes a checkpoint when it closes.
    uri = f"{path.as_uri()}?{'mode=ro' if with_wal else 'immutable=1'}"
    with contextlib.closing(sqlite3.connect(uri, uri=True)) as db:
        return [row[0] for row in db.execute(statement)]


def _wal(path: Path) -> Path:
    return Path(f"{path}-wal")
