"""A cluster's directory: where rooms and players are, and who waits for a match. PostgreSQL only."""

import contextlib
from collections.abc import Iterable
from datetime import timedelta
from typing import NamedTuple, TypeVar

import msgspec
import sqlalchemy as sa
from msgspec import Struct
from sqlalchemy.dialects.postgresql import insert

from gridhall_server.store.recovery import Recovered, adopt
from gridhall_server.store.tables import listings, nodes, rooms, seats, tournament_listings, vacancies
from gridhall_shared.codec import encode
from gridhall_shared.errors import Refusal
from gridhall_shared.events import Listing, TournamentListing
from gridhall_shared.text import CODE_LENGTH

T = TypeVar("T")

# Long enough to follow `moved`, and short enough that a player who never arrives costs little.
PROMISE = timedelta(seconds=5)
LOCATE_TRIES = 3


class DirectoryEntry(Struct, frozen=True):
    """What others need to know of a room or a tournament. `queue` is set while quick match may fill it."""

    players: tuple[str, ...]
    listing: Listing | None
    queue: str | None
    tournament: TournamentListing | None = None


class Location(Struct):
    """Where a room is: at `url`, or on this node. `adopted` is what the node has just taken over."""

    code: str
    url: str | None = None
    adopted: list[Recovered] = []


class AlreadySeated(Refusal):
    """The player has a seat already."""

    def __init__(self) -> None:
        super().__init__("already_in_room", "You are in a room already: leave it first.")


def update(db: sa.Connection, entries: dict[str, DirectoryEntry]) -> None:
    """Bring the rooms' entries up to date, freeing the seats that were given up."""
    if not entries:
        return
    seated = [(player, code) for code, entry in entries.items() for player in entry.players]
    db.execute(
        seats.delete().where(
            seats.c.code.in_(entries), sa.tuple_(seats.c.player, seats.c.code).not_in(seated)
        )
    )
    db.execute(listings.delete().where(listings.c.code.in_(entries)))
    if listed := [each.listing for each in entries.values() if each.listing]:
        rows = [{"code": each.code, "has_seat": each.has_seat, "listing": encode(each)} for each in listed]
        db.execute(listings.insert(), rows)
    db.execute(tournament_listings.delete().where(tournament_listings.c.code.in_(entries)))
    if public := [each.tournament for each in entries.values() if each.tournament]:
        db.execute(
            tournament_listings.insert(), [{"code": each.code, "listing": encode(each)} for each in public]
        )
    waiting = [{"code": code, "queue": entry.queue} for code, entry in entries.items() if entry.queue]
    db.execute(
        vacancies.delete().where(vacancies.c.code.in_([code for code in entries if not entries[code].queue]))
    )
    if waiting:
        queued = insert(vacancies).values(since=sa.func.clock_timestamp())
        db.execute(
            queued.on_conflict_do_update(index_elements=["code"], set_={"queue": queued.excluded.queue}),
            waiting,
        )


class Listings(NamedTuple):
    """The public rooms, those with a free seat first, the public tournaments, and the queues' lengths."""

    rooms: list[Listing]
    tournaments: list[TournamentListing]
    queues: dict[str, int]


def read_listings(db: sa.Connection) -> Listings:
    """Return what is listed, less any game that only a newer node has."""
    in_order = sa.select(listings.c.listing).order_by(listings.c.has_seat.desc(), listings.c.code)
    public = sa.select(tournament_listings.c.listing).order_by(tournament_listings.c.code)
    queues = dict(db.execute(sa.select(vacancies.c.queue, sa.func.count()).group_by(vacancies.c.queue)).all())
    return Listings(
        _readable(db.scalars(in_order), Listing), _readable(db.scalars(public), TournamentListing), queues
    )


def _readable(rows: Iterable[bytes], kind: type[T]) -> list[T]:
    found = []
    for row in rows:
        with contextlib.suppress(msgspec.ValidationError):
            found.append(msgspec.json.decode(row, type=kind))
    return found


def locate(db: sa.Connection, node: int | None, code: str) -> Location | None:
    """Say where a room is, taking it over if it has no node. Raises a Refusal."""
    its_node = sa.select(nodes.c.id, nodes.c.url).select_from(rooms.outerjoin(nodes))
    # The room may lose or gain a node between any two statements. Locking it could mean waiting for a
    # frozen node.
    for _ in range(LOCATE_TRIES):
        if not (row := db.execute(its_node.where(rooms.c.code == code, ~rooms.c.set_aside)).first()):
            return None
        if row.id is not None:
            return Location(code, None if row.id == node else row.url)
        if adopted := adopt(db, node, rooms.c.code == code[:CODE_LENGTH]):
            return Location(code, adopted=adopted)
    raise Refusal("unavailable", "That room is moving to another server.")


def seat_of(db: sa.Connection, node: int | None, player: str) -> Location | None:
    """Say where a player's seat is."""
    code = db.scalar(sa.select(seats.c.code).where(seats.c.player == player))
    return locate(db, node, code) if code else None


def reserve(db: sa.Connection, node: int | None, code: str, player: str) -> bool:
    """Reserve a code with a seat for its host, and say whether the code was free. Raises a Refusal."""
    if not db.scalar(
        insert(rooms).values(code=code, node=node).on_conflict_do_nothing().returning(rooms.c.code)
    ):
        return False
    claim(db, code, player)
    return True


def claim(db: sa.Connection, code: str, player: str) -> None:
    """Make a room's seat the player's one seat in the cluster. Raises a Refusal."""
    held = insert(seats).values(player=player, code=code)
    keep = held.on_conflict_do_update(index_elements=["player"], set_={"code": seats.c.code})
    if db.scalar(keep.returning(seats.c.code)) != code:
        raise AlreadySeated


def match(db: sa.Connection, node: int | None, queue: str, player: str, code: str) -> Location | None:
    """Promise the player the seat that has waited longest, or else reserve `code` and queue it.

    Returns None if that code is in use. Raises a Refusal.
    """
    # Row locks can't cover the finding that there is no row, so the whole queue is locked.
    db.execute(sa.select(sa.func.pg_advisory_xact_lock(sa.func.hashtext(queue))))
    if db.scalar(sa.select(seats.c.code).where(seats.c.player == player)):
        raise AlreadySeated
    now = sa.func.clock_timestamp()
    is_mine = sa.func.coalesce(vacancies.c.promised_to == player, False)
    is_free = vacancies.c.promised_until.is_(None) | (vacancies.c.promised_until < now)
    best = sa.select(vacancies.c.code).where(vacancies.c.queue == queue, is_mine | is_free)
    found = db.scalar(best.order_by(is_mine.desc(), vacancies.c.since).limit(1).with_for_update())
    if found and (location := locate(db, node, found)):
        promise = {"promised_to": player, "promised_until": now + PROMISE}
        db.execute(vacancies.update().where(vacancies.c.code == found).values(promise))
        return location
    if not reserve(db, node, code, player):
        return None
    db.execute(vacancies.insert().values(code=code, queue=queue, since=now))
    return Location(code)


def withdraw(db: sa.Connection, code: str) -> None:
    """Take a room out of its queue."""
    db.execute(vacancies.delete().where(vacancies.c.code == code))


def older_vacancy(db: sa.Connection, node: int | None, code: str) -> str | None:
    """Return the address of the node with the oldest room in this room's queue, if that is another node."""
    queue = sa.select(vacancies.c.queue).where(vacancies.c.code == code).scalar_subquery()
    waiting = sa.select(nodes.c.id, nodes.c.url).select_from(vacancies.join(rooms).join(nodes))
    oldest = db.execute(
        waiting.where(vacancies.c.queue == queue).order_by(vacancies.c.since).limit(1)
    ).first()
    return oldest.url if oldest and oldest.id != node else None


def give_up(db: sa.Connection, code: str) -> None:
    """Leave a room without a node, and out of its queue until one has adopted it."""
    withdraw(db, code)
    db.execute(rooms.update().where(rooms.c.code == code).values(node=None))
