"""The operator's changes. They go through the database, where each running server finds them."""

import itertools
import unicodedata
from collections.abc import Iterator

import sqlalchemy as sa

from gridhall_server.rooms.people import Person, tag_of
from gridhall_server.store import tournaments
from gridhall_server.store.players import SELECT_PLAYERS, Player, find_known
from gridhall_server.store.recovery import in_group
from gridhall_server.store.tables import (
    closures,
    connected,
    organisers,
    players,
    rooms,
    settings,
    upsert,
    wall_ms,
)
from gridhall_shared.errors import Refusal

_EDITED = SELECT_PLAYERS.where(players.c.edited > sa.bindparam("since"))
_ORGANISERS = (
    sa.select(organisers.c.code, players.c.id, players.c.name, players.c.bot)
    .join_from(organisers, rooms, organisers.c.code == rooms.c.code)
    .join(players, players.c.id == organisers.c.player)
)
_CLOSURES = sa.select(closures.c.code)


def get_setting(db: sa.Connection, key: str) -> str | None:
    """Return one of the lobby's stored settings."""
    value: str | None = db.scalar(sa.select(settings.c.value).where(settings.c.key == key))
    return value


def set_setting(db: sa.Connection, key: str, value: str) -> None:
    """Set one of the lobby's stored settings."""
    insert = upsert(db, settings).values(key=key, value=value)
    db.execute(insert.on_conflict_do_update(index_elements=["key"], set_={"value": value}))


def all_rooms(db: sa.Connection) -> dict[str, bytes]:
    """Return the checkpoint of every live room, by code."""
    query = sa.select(rooms.c.code, rooms.c.checkpoint).where(rooms.c.checkpoint.is_not(None))
    return dict(db.execute(query.order_by(rooms.c.code)).all())


def close_room(db: sa.Connection, code: str) -> None:
    """Ask for a room to be closed. One that is set aside is deleted. Raises a Refusal."""
    if not db.scalar(sa.select(rooms.c.code).where(rooms.c.code == code).with_for_update()):
        raise Refusal("no_such_room", f"There is no room {code}.")
    db.execute(upsert(db, closures).values(code=code).on_conflict_do_nothing())
    if db.execute(rooms.delete().where(in_group(code), rooms.c.set_aside)).rowcount:
        tournaments.forget(db, code)


def set_admission(db: sa.Connection, is_open: bool) -> None:
    """Admit new identities, or only those that the server knows."""
    set_setting(db, "admission", "open" if is_open else "closed")


def rename(db: sa.Connection, player: str, name: str) -> None:
    """Give a player a name that they can't change."""
    edit_player(db, player, name=name, name_fixed=True)


def hand_over(db: sa.Connection, code: str, player: str) -> Person:
    """Make a player the organiser of a tournament, over or not, and return them. Raises a Refusal."""
    if not tournaments.load(db, code):
        raise Refusal("no_such_room", f"There is no tournament {code}.")
    if (found := find_known(db, player)).banned:
        raise Refusal("not_allowed", "That player is banned.")
    insert = upsert(db, organisers).values(code=code, player=player)
    db.execute(insert.on_conflict_do_update(index_elements=["code"], set_={"player": player}))
    tournaments.add_members(db, code, [player])
    return Person(found.id, found.name, found.bot)


def running_organisers(db: sa.Connection) -> dict[str, Person]:
    """Return the organiser of each running tournament that has been handed over."""
    return {code: Person(*person) for code, *person in db.execute(_ORGANISERS)}


def pending_closures(db: sa.Connection) -> list[str]:
    """Return the codes of the rooms that are to be closed."""
    return list(db.scalars(_CLOSURES))


def connected_players(db: sa.Connection) -> list[Player]:
    """Return the players who were connected at their server's last heartbeat, by name."""
    query = SELECT_PLAYERS.where(players.c.id.in_(sa.select(connected.c.player))).order_by(players.c.name)
    return [Player(*row) for row in db.execute(query)]


def owners(db: sa.Connection) -> list[Player]:
    """Return the owners of the lobby."""
    return [Player(*row) for row in db.execute(SELECT_PLAYERS.where(players.c.edited > 0, players.c.owner))]


def search_players(db: sa.Connection, text: str, limit: int) -> list[Player]:
    """Return the newest players whose id, tag, or name and tag is `text`, or whose name holds it."""
    key = _comparable(text)
    found = (
        each
        for each in _newest_first(db)
        if key.lstrip("#") in (each.id, tag_of(each.id).lower())
        or key in _comparable(each.name)
        or key == _with_tag(each)
    )
    return list(itertools.islice(found, limit))


def exact_players(db: sa.Connection, text: str) -> list[Player]:
    """Return those whom `text` names best: by id, or else as it is written, or else whatever its case."""
    key = _comparable(text)
    if row := db.execute(SELECT_PLAYERS.where(players.c.id == key.lstrip("#"), ~players.c.forgotten)).first():
        return [Player(*row)]
    found = [
        each
        for each in _newest_first(db)
        if key in (_comparable(each.name), _with_tag(each)) or key.lstrip("#") == tag_of(each.id).lower()
    ]
    if any(key != _comparable(each.name) for each in found):
        # One player's name may be another's tag, and then it is not for us to choose.
        return found
    return [each for each in found if each.name == text] or found


def _newest_first(db: sa.Connection) -> Iterator[Player]:
    # Names are compared here, since SQL knows the case only of the letters of its locale.
    query = SELECT_PLAYERS.where(~players.c.forgotten).order_by(players.c.created.desc())
    with db.execute(query.execution_options(yield_per=1000)) as rows:
        yield from (Player(*row) for row in rows)


def _comparable(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def _with_tag(player: Player) -> str:
    return _comparable(f"{player.name}#{tag_of(player.id)}")


def edit_player(db: sa.Connection, player: str, **changes: object) -> None:
    """Change a player, so that running servers notice."""
    db.execute(players.update().where(players.c.id == player).values(edited=wall_ms(), **changes))


def edited_players(db: sa.Connection, since: int) -> list[Player]:
    """Return the players that the operator has changed since a time."""
    return [Player(*row) for row in db.execute(_EDITED, {"since": since})]
