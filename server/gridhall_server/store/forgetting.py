"""Deleting what is stored about a player. Their opponents keep their rounds, against a deleted player."""

import secrets
from typing import Any

import msgspec
import sqlalchemy as sa

from gridhall_server.store import links, operator, tables
from gridhall_server.store.tables import appearances, players, rounds
from gridhall_shared.codec import encode
from gridhall_shared.text import DELETED_NAME

ROUNDS_AT_ONCE = 200


def begin(db: sa.Connection, player: str) -> None:
    """Delete the player's name, tokens and standings. `go_on` then takes the name out of their rounds."""
    blank: dict[str, Any] = {"name": DELETED_NAME, "token_hash": secrets.token_bytes(32), "muted": ""}
    operator.edit_player(db, player, forgotten=True, name_fixed=True, banned=False, owner=False, **blank)
    links.cancel(db, player)
    given, members = tables.given_names.c, tables.tournament_members.c
    db.execute(tables.tokens.delete().where(tables.tokens.c.player == player))
    db.execute(tables.given_names.delete().where(given.player == player))
    theirs = sa.select(members.code).where(members.player == player)
    finished = tables.tournaments
    for code, checkpoint in db.execute(
        sa.select(finished.c.code, finished.c.checkpoint).where(finished.c.code.in_(theirs))
    ).all():
        _blank_checkpoint(db, finished, code, checkpoint, player)
    for code, checkpoint in operator.all_rooms(db).items():
        _blank_checkpoint(db, tables.rooms, code, checkpoint, player)
    db.execute(tables.tournament_members.delete().where(members.player == player))
    _delete_standings(db, player)


def go_on(db: sa.Connection, player: str | None = None) -> bool:
    """Take a forgotten player's name out of some rounds, and say whether there were any.

    Without a player, it is whoever has some left: a round may have ended after they were forgotten.
    """
    has_rounds = sa.exists().where(appearances.c.player == players.c.id)
    unfinished = sa.select(players.c.id).where(players.c.edited > 0, players.c.forgotten, has_rounds)
    if not (player := player or db.scalar(unfinished.limit(1))):
        return False
    some = db.execute(
        sa.select(appearances).where(appearances.c.player == player).limit(ROUNDS_AT_ONCE)
    ).all()
    stored = sa.select(rounds.c.id, rounds.c.summary).where(rounds.c.id.in_([each.round for each in some]))
    for id, summary in db.execute(stored).all():
        db.execute(rounds.update().where(rounds.c.id == id).values(summary=_blanked(summary, player)))
    done = appearances.c.round.in_([each.round for each in some])
    db.execute(appearances.delete().where(appearances.c.player == player, done))
    _delete_standings(db, player)
    return bool(some)


def _delete_standings(db: sa.Connection, player: str) -> None:
    db.execute(tables.standings.delete().where(tables.standings.c.player == player))
    db.execute(tables.meetings.delete().where(tables.meetings.c.pair.contains(player)))


def _blank_checkpoint(db: sa.Connection, table: sa.Table, code: str, checkpoint: bytes, player: str) -> None:
    if player.encode() in checkpoint:
        # A server that has saved the room since applies the change by itself.
        is_unchanged = (table.c.code == code) & (table.c.checkpoint == checkpoint)
        db.execute(table.update().where(is_unchanged).values(checkpoint=_blanked(checkpoint, player)))


def _blanked(stored: bytes, player: str) -> bytes:
    """Replace the player's names in JSON of any format, so that no release's checkpoint keeps one."""

    def blank(value: object) -> None:
        if isinstance(value, dict):
            person = value.get("person")
            if isinstance(person, dict) and person.get("id") == player and "alias" in value:
                value["alias"] = DELETED_NAME
            if player in (value.get("id"), value.get("player")):
                value |= {key: DELETED_NAME for key in ("name", "label") if value.get(key)}
        for part in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
            blank(part)

    try:
        blank(decoded := msgspec.json.decode(stored))
    except msgspec.DecodeError:
        return stored
    return encode(decoded)
