"""The operator's changes. They go through the database, where each running server finds them."""

import itertools
import unicodedata
from collections.abc import Iterator

import sqlalchemy as sa

from gridhall_server.rooms.people import tag_of
from gridhall_server.store import tournaments
from gridhall_server.store.players import SELECT_PLAYERS, Player
from gridhall_server.store.recovery import in_group
from gridhall_server.store.tables import closures, connected, players, rooms, settings, upsert, wall_ms

_EDITED = SELECT_PLAYERS.where(players.c.edited > sa.bindparam("since"))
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


def close_room(db: sa.Connection, code: str) -> bool:
    """Ask for a room to be closed, and say whether there is such a room. One that is set aside is deleted."""
    if not db.scalar(sa.select(rooms.c.code).where(rooms.c.code == code).with_for_update()):
        return False
    db.execute(upsert(db, closures).values(code=code).on_conflict_do_nothing())
    if db.execute(rooms.delete().where(in_group(code), rooms.c.set_aside)).rowcount:
        tournaments.forget(db, code)
    return True


def pending_closures(db: sa.Connection) -> list[str]:
    """Return the codes of the rooms that are to be closed."""
    return list(db.scalars(_CLOSURES))


def connected_players(db: sa.Connection) -> list[Player]:
    """Return the players who were connected at their server's last heartbeat, by name."""
    query = SELECT_PLAYERS.where(players.c.id.in_(sa.select(connected.c.player))).order_by(players.c.name)
    return [Player(*row) for row in db.execute(query)]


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
    if row := db.execute(SELECT_PLAYERS.where(players.c.id == key.lstrip("#"))).first():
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
    query = SELECT_PLAYERS.order_by(players.c.created.desc()).execution_options(yield_per=1000)
    with db.execute(query) as rows:
        yield from (Player(*row) for row in rows)


def _comparable(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def _with_tag(player: Player) -> str:
    return _comparable(f"{player.name}#{tag_of(player.id)}")


def edit_player(db: sa.Connection, player: str, **changes: str | bool) -> None:
    """Change a player, so that running servers notice."""
    db.execute(players.update().where(players.c.id == player).values(edited=wall_ms(), **changes))


def edited_players(db: sa.Connection, since: int) -> list[Player]:
    """Return the players that the operator has changed since a time."""
    return [Player(*row) for row in db.execute(_EDITED, {"since": since})]
