"""Reading rooms and tournaments back: a server's own after a restart, and those that have no node.

The rooms of a tournament have codes that begin with the tournament's. Such a group moves as a whole.

A group that can't be read is set aside: it stays as it is, it has no node, and its players are free.
Each server tries it once, so a release that can read it brings it back.
"""

import logging
from collections import defaultdict
from collections.abc import Iterable

import sqlalchemy as sa
from msgspec import Struct, field

from gridhall_server.rooms.checkpoint import Unreadable, decode_room
from gridhall_server.rooms.people import Edit
from gridhall_server.rooms.room import Room
from gridhall_server.store import players as identities
from gridhall_server.store import tournaments
from gridhall_server.store.tables import listings, rooms, seats, tournament_listings, upsert, vacancies
from gridhall_server.tournaments.checkpoint import decode_tournament, is_tournament
from gridhall_server.tournaments.scoring import Scores
from gridhall_server.tournaments.tournament import Tournament
from gridhall_shared.text import CODE_LENGTH

log = logging.getLogger(__name__)

ADOPT_AT_ONCE = 500
# A heartbeat takes no further tournament once it has this many pairs of entrants to load.
PAIRS_AT_ONCE = 20_000

_GROUP = sa.func.substr(rooms.c.code, 1, CODE_LENGTH)
IS_HEAD = rooms.c.code == _GROUP
_IS_ORPHAN = rooms.c.node.is_(None) & ~rooms.c.set_aside
_SET_ASIDE = sa.select(rooms.c.code).where(rooms.c.set_aside == sa.true(), IS_HEAD)
_STORED = rooms.c.code, rooms.c.checkpoint


class Recovered(Struct):
    """A room, or a tournament with its rooms and results, as it was stored."""

    head: Room | Tournament
    games: list[Room] = []
    scores: Scores = field(default_factory=Scores)
    # What the operator has changed about a room's players, perhaps while no server was running.
    edits: list[Edit] = []
    # While it was set aside, its players may have gone elsewhere.
    was_set_aside: bool = False
    gone_elsewhere: list[str] = []


def in_group(code: str) -> sa.ColumnElement[bool]:
    """Match the rows of a room, or of a tournament and its rooms."""
    return _GROUP.in_([code])


def decode(checkpoint: bytes) -> Room | Tournament:
    """Return whichever a checkpoint holds. Raises Unreadable."""
    return decode_tournament(checkpoint) if is_tournament(checkpoint) else decode_room(checkpoint)


def peek(db: sa.Connection, code: str) -> Room | Tournament | None:
    """Return a room or a running tournament as it was last saved, whichever node has it."""
    checkpoint = db.scalar(sa.select(rooms.c.checkpoint).where(rooms.c.code == code, ~rooms.c.set_aside))
    try:
        return decode(checkpoint) if checkpoint else None
    except Unreadable:
        return None


def load_own(db: sa.Connection, node: int | None) -> list[Recovered]:
    """Return all that a server has."""
    return _read(db, db.execute(sa.select(*_STORED).where(rooms.c.node == node, ~rooms.c.set_aside)))


def adopt_orphans(db: sa.Connection, node: int) -> list[Recovered]:
    """Take some groups that have no node."""
    orphans = sa.select(rooms.c.code, rooms.c.is_tournament).where(_IS_ORPHAN, IS_HEAD).limit(ADOPT_AT_ONCE)
    codes, pairs = [], 0
    for code, has_results in db.execute(orphans.with_for_update(skip_locked=True)).all():
        if not has_results or pairs < PAIRS_AT_ONCE:
            codes.append(code)
            pairs += tournaments.count_pairs(db, code) if has_results else 0
    return adopt(db, node, rooms.c.code.in_(codes)) if codes else []


def adopt(db: sa.Connection, node: int | None, heads: sa.ColumnElement[bool]) -> list[Recovered]:
    """Take the groups meant, if they have no node. Whoever gets the head's row gets the rest."""
    take = rooms.update().where(_IS_ORPHAN).values(node=node).returning(*_STORED)
    rows = list(db.execute(take.where(heads)))
    if codes := [code for code, checkpoint in rows if checkpoint and is_tournament(checkpoint)]:
        rows += db.execute(take.where(_GROUP.in_(codes)))
    return _read(db, rows)


def retry(db: sa.Connection, node: int | None, unreadable: set[str]) -> list[Recovered]:
    """Take the groups that were set aside and that this server can read. Add the others to `unreadable`."""
    found = []
    for code in set(db.scalars(_SET_ASIDE)) - unreadable:
        is_this = in_group(code) & rooms.c.set_aside
        stored = sa.select(*_STORED).where(is_this).order_by(rooms.c.code).with_for_update()
        try:
            recovered = _decode_group(db, code, dict(db.execute(stored).all()))
        except Unreadable:
            unreadable.add(code)
            continue
        db.execute(rooms.update().where(is_this).values(node=node, set_aside=False))
        recovered.was_set_aside = True
        recovered.gone_elsewhere = [] if node is None else _reclaim_places(db, code, recovered.head.players)
        found.append(recovered)
    return _with_edits(db, found)


def _reclaim_places(db: sa.Connection, code: str, players: list[str]) -> list[str]:
    """Give the players their places back, and return those who have one elsewhere."""
    claim = upsert(db, seats).on_conflict_do_nothing().returning(seats.c.player)
    return [player for player in players if not db.scalar(claim, {"player": player, "code": code})]


def _read(db: sa.Connection, rows: Iterable[tuple[str, bytes | None]]) -> list[Recovered]:
    groups: defaultdict[str, dict[str, bytes]] = defaultdict(dict)
    for code, checkpoint in list(rows):
        if checkpoint is None:
            # The code was reserved, but its room was never saved.
            db.execute(rooms.delete().where(rooms.c.code == code))
        else:
            groups[code[:CODE_LENGTH]][code] = checkpoint
    found = []
    for code, checkpoints in groups.items():
        try:
            found.append(_decode_group(db, code, checkpoints))
        except Unreadable as error:
            log.warning("Room %s can't be read, and is kept for a server that can: %s", code, error)
            db.execute(rooms.update().where(in_group(code)).values(node=None, set_aside=True))
            for table in seats, listings, tournament_listings, vacancies:
                db.execute(table.delete().where(table.c.code == code))
    return _with_edits(db, found)


def _decode_group(db: sa.Connection, code: str, checkpoints: dict[str, bytes]) -> Recovered:
    head = decode(checkpoints.get(code, b""))
    if isinstance(head, Room):
        return Recovered(head)
    games = [decode_room(checkpoint) for each, checkpoint in checkpoints.items() if each != code]
    tournaments.apply_edits(db, head)
    return Recovered(head, games, tournaments.scores(db, code))


def _with_edits(db: sa.Connection, found: list[Recovered]) -> list[Recovered]:
    by_player = {
        player: each for each in found if isinstance(each.head, Room) for player in each.head.players
    }
    for edit in identities.edited_among(db, list(by_player)) if by_player else ():
        by_player[edit.player].edits.append(edit)
    return found
