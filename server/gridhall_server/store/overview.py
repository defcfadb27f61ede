"""Who is connected and what is live, for the operator and for owners."""

import sqlalchemy as sa

from gridhall_server.rooms.checkpoint import Unreadable
from gridhall_server.rooms.people import tag_of
from gridhall_server.store import operator, recovery
from gridhall_server.store.players import SELECT_PLAYERS, Player
from gridhall_server.store.tables import connected, players, rooms
from gridhall_server.tournaments.tournament import Tournament
from gridhall_shared import events
from gridhall_shared.labels import tagged
from gridhall_shared.text import counted

PAGE = 50


def page(db: sa.Connection, search: str, offset: int) -> events.Overview:
    """Return the players that `search` finds, or else the connected and the banned, and the live rooms."""
    is_connected = players.c.id.in_(sa.select(connected.c.player))
    if exact := db.execute(SELECT_PLAYERS.where(players.c.id == search, ~players.c.forgotten)).first():
        # An owner's dialog asks by id, and need not wait for a search through every name.
        found = [Player(*exact)][offset:]
    elif search:
        found = operator.search_players(db, search, offset + PAGE + 1)[offset:]
    else:
        is_banned = (players.c.edited > 0) & players.c.banned
        listed = SELECT_PLAYERS.where(is_connected | is_banned).order_by(
            players.c.banned, players.c.name, players.c.id
        )
        found = [Player(*row) for row in db.execute(listed.offset(offset).limit(PAGE + 1))]
    here = set(
        db.scalars(sa.select(connected.c.player).where(connected.c.player.in_([each.id for each in found])))
    )
    stored = sa.select(rooms.c.code, rooms.c.checkpoint).where(
        rooms.c.checkpoint.is_not(None), recovery.IS_HEAD
    )
    live = db.execute(
        stored.order_by(rooms.c.is_tournament.desc(), rooms.c.code).offset(offset).limit(PAGE + 1)
    ).all()
    return events.Overview(
        operator.get_setting(db, "admission") != "closed",
        offset,
        [_known(each, each.id in here) for each in found[:PAGE]],
        [live_room(*row) for row in live[:PAGE]],
        more=max(len(found), len(live)) > PAGE,
    )


def live_room(code: str, checkpoint: bytes) -> events.LiveRoom:
    """Describe a stored room or tournament."""
    try:
        room = recovery.decode(checkpoint)
    except Unreadable as error:
        return events.LiveRoom(code, "?", "unreadable", "kept", str(error))
    if isinstance(room, Tournament):
        summary = f"{room.name}: {counted(len(room.entries), 'entrant')}"
        return events.LiveRoom(code, room.options.game, "tournament", room.phase, summary)
    kind = "game" if room.tournament else "quick" if room.quick else "public" if room.public else "private"
    names = ", ".join(tagged(seat.person.name, seat.person.tag) for _, seat in room.seating.taken())
    return events.LiveRoom(code, room.options.game, kind, room.phase, names)


def _known(player: Player, is_connected: bool) -> events.KnownPlayer:
    tag, marks = tag_of(player.id), (player.bot, player.banned, player.name_fixed, player.owner)
    return events.KnownPlayer(player.id, player.name, tag, tagged(player.name, tag), is_connected, *marks)
