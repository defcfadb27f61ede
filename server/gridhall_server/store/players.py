"""Identities. A token is kept only as its hash."""

import hashlib
import secrets
from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from gridhall_server.rooms.people import Edit
from gridhall_server.store.tables import players, settings, standings, wall_ms
from gridhall_shared.errors import Refusal
from gridhall_shared.text import REMOVED_NAME


class Player(NamedTuple):
    """A stored identity."""

    id: str
    name: str
    bot: bool
    banned: bool = False
    name_fixed: bool = False
    # The ids of those whom they have muted, with spaces between.
    muted: str = ""

    @property
    def shown_name(self) -> str:
        """The name that others see in the records."""
        return REMOVED_NAME if self.banned else self.name

    @property
    def edit(self) -> Edit:
        """The operator's changes, for rooms and tournaments to follow."""
        return Edit(self.id, self.name, self.name_fixed, self.banned)


SELECT_PLAYERS = sa.select(*(players.c[field] for field in Player._fields))
_BY_TOKEN = SELECT_PLAYERS.where(players.c.token_hash == sa.bindparam("hash"))
_EVER_EDITED = SELECT_PLAYERS.where(players.c.edited > 0)
_ADMISSION = sa.select(settings.c.value).where(settings.c.key == "admission")


def _hash(token: str) -> bytes:
    # Tokens are random and long, so a fast hash without salt is safe.
    return hashlib.sha256(token.encode()).digest()


def register(db: sa.Connection, name: str, bot: bool) -> tuple[Player, str]:
    """Make an identity, and return it with its token. Raises a Refusal while admission is closed."""
    if db.scalar(_ADMISSION) == "closed":
        raise Refusal("server_full", "This server is not admitting new players just now.")
    player, token = Player(secrets.token_hex(8), name, bot), secrets.token_urlsafe(32)
    db.execute(players.insert(), player._asdict() | {"token_hash": _hash(token), "created": wall_ms()})
    return player, token


def identify(db: sa.Connection, token: str) -> Player | None:
    """Return the token's player."""
    row = db.execute(_BY_TOKEN, {"hash": _hash(token)}).first()
    return Player(*row) if row else None


def find(db: sa.Connection, player: str) -> Player:
    """Return the player with this id. Raises a Refusal."""
    if not (row := db.execute(SELECT_PLAYERS.where(players.c.id == player)).first()):
        raise Refusal("no_such_player", "There is no such player.")
    return Player(*row)


def edited_among(db: sa.Connection, ids: list[str]) -> list[Edit]:
    """Return all that the operator has changed about some players."""
    # Few players have been, and the index finds those.
    wanted = set(ids)
    return [Player(*row).edit for row in db.execute(_EVER_EDITED) if row.id in wanted]


def keep_muted(db: sa.Connection, player: str, muted: Collection[str]) -> None:
    """Keep whom a player has muted, of those who exist."""
    known = db.scalars(sa.select(players.c.id).where(players.c.id.in_(muted)))
    db.execute(players.update().where(players.c.id == player).values(muted=" ".join(known)))


def update(db: sa.Connection, player: str, name: str, bot: bool) -> Player:
    """Take a player's new name, unless the operator has fixed it. Once a bot, always a bot."""
    db.execute(players.update().where(players.c.id == player, ~players.c.name_fixed).values(name=name))
    if bot:
        db.execute(players.update().where(players.c.id == player).values(bot=True))
        db.execute(standings.update().where(standings.c.player == player).values(bot=True))
    return find(db, player)
