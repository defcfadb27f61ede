"""Live rooms and tournaments, saved in batches."""

import itertools

import sqlalchemy as sa
from msgspec import Struct

from gridhall_server.rooms.journal import FinishedRound, JournalPart, Keyframe
from gridhall_server.store import directory, given_names, journals, rounds, tournaments
from gridhall_server.store.directory import DirectoryEntry
from gridhall_server.store.nodes import Fenced
from gridhall_server.store.tables import rooms
from gridhall_server.tournaments.checkpoint import is_tournament

_INTO = "INSERT INTO rooms (code, checkpoint, is_tournament, node)"
_OR_UPDATE = (
    "ON CONFLICT (code) DO UPDATE"
    " SET checkpoint = excluded.checkpoint, is_tournament = excluded.is_tournament"
)
_DELETE = rooms.delete().where(rooms.c.code == sa.bindparam("closed"))


class Save(Struct):
    """One room's part in a commit. A closed room has no checkpoint; `entry` is set if it may have changed."""

    code: str
    checkpoint: bytes | None
    pieces: list[JournalPart | Keyframe] = []
    finished: FinishedRound | None = None
    entry: DirectoryEntry | None = None
    # From a tournament: each name that was given, as (organiser, player, name), and its last checkpoint.
    renames: tuple[tuple[str, str, str], ...] = ()
    final: bytes | None = None
    # Those who have come to it since its last save, and whether it has ended with nothing to keep.
    members: tuple[str, ...] = ()
    is_dropped: bool = False

    @property
    def is_checkpoint_only(self) -> bool:
        """Whether a new checkpoint is all that there is to write, as for most moves and ticks."""
        return bool(self.checkpoint) and not (
            self.pieces or self.finished or self.entry or self.renames or self.members
        )


def save(db: sa.Connection, saves: list[Save], node: int | None) -> None:
    """Write the rooms, and with them their journals, results and ratings."""
    if live := [
        (each.code, each.checkpoint, is_tournament(each.checkpoint)) for each in saves if each.checkpoint
    ]:
        _put(db, live, node)
    if closed := [{"closed": each.code} for each in saves if not each.checkpoint]:
        db.execute(_DELETE, closed)
    if pieces := [piece for each in saves for piece in each.pieces]:
        journals.add(db, pieces)
    if finished := [each.finished for each in saves if each.finished]:
        rounds.record(db, finished)
    for each in saves:
        if each.final:
            tournaments.keep_final(db, each.code, each.final)
        if each.members:
            tournaments.add_members(db, each.code, each.members)
        if each.is_dropped:
            tournaments.forget(db, each.code)
        for rename in each.renames:
            given_names.keep(db, *rename)
    if node is not None:
        directory.update(db, {each.code: each.entry for each in saves if each.entry and each.checkpoint})


def _put(db: sa.Connection, rows: list[tuple[str, bytes, bool]], node: int | None) -> None:
    """Write checkpoints in one statement, which is fenced by itself and so needs no transaction."""
    values = tuple(itertools.chain(*rows))
    if node is None:
        # Every move comes this way, and SQLAlchemy would cost more than the write.
        marks = ", ".join(["(?, ?, ?, NULL)"] * len(rows))
        db.connection.cursor().execute(f"{_INTO} VALUES {marks} {_OR_UPDATE}", values)
        return
    marks = ", ".join(["(%s, %s, %s)"] * len(rows))
    fence = "WITH fence AS (SELECT id FROM nodes WHERE id = %s FOR KEY SHARE)"
    put = f"{fence} {_INTO} SELECT saved.*, fence.id FROM fence, (VALUES {marks}) AS saved {_OR_UPDATE}"
    if not db.exec_driver_sql(put, (node, *values)).rowcount:
        raise Fenced
