"""Identities. A token is kept only as its hash."""

import hashlib
import secrets
from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from gridhall_server.rooms.people import Edit
from gridhall_server.store.tables import players, settings, standings, tokens, wall_ms
from gridhall_shared.errors import Refusal
from gridhall_shared.text import REMOVED_NAME

# Besides the first. The oldest gives way.
MAX_DEVICES = 20
IDS_AT_ONCE = 600


class Player(NamedTuple):
    """A stored identity."""

    id: str
    name: str
    bot: bool
    banned: bool = False
    name_fixed: bool = False
    # The ids of those whom they have muted, with spaces between.
    muted: str = ""
    owner: bool = False
    forgotten: bool = False
    sign_outs: int = 0

    @property
    def shown_name(self) -> str:
        """The name that others see in the records."""
        return REMOVED_NAME if self.banned else self.name

    @property
    def edit(self) -> Edit:
        """The operator's changes, for rooms and tournaments to follow."""
        return Edit(self.id, self.name, self.name_fixed, self.banned, self.forgotten)


SELECT_PLAYERS = sa.select(*(players.c[field] for field in Player._fields))
_BY_TOKEN = SELECT_PLAYERS.where(players.c.token_hash == sa.bindparam("hash")).union_all(
    SELECT_PLAYERS.join(tokens, tokens.c.player == players.c.id).where(tokens.c.hash == sa.bindparam("hash"))
)
_ADMISSION = sa.select(settings.c.value).where(settings.c.key == "admission")


def hash_of(token: str) -> bytes:
    """Hash a token or a secret. They are random and long, so a fast hash without salt is safe."""
    return hashlib.sha256(token.encode()).digest()


def register(db: sa.Connection, name: str, bot: bool) -> tuple[Player, str]:
    """Make an identity, and return it with its token. Raises a Refusal while admission is closed."""
    if db.scalar(_ADMISSION) == "closed":
        raise Refusal("server_full", "This server is not admitting new players just now.")
    player, token = Player(secrets.token_hex(8), name, bot), secrets.token_urlsafe(32)
    db.execute(players.insert(), player._asdict() | {"token_hash": hash_of(token), "created": wall_ms()})
    return player, token


def identify(db: sa.Connection, token: str) -> Player | None:
    """Return the token's player."""
    row = db.execute(_BY_TOKEN, {"hash": hash_of(token)}).first()
    return Player(*row) if row else None


def find(db: sa.Connection, player: str) -> Player:
    """Return the player with this id. Raises a Refusal."""
    if not (row := db.execute(SELECT_PLAYERS.where(players.c.id == player)).first()):
        raise Refusal("no_such_player", "There is no such player.")
    return Player(*row)


def find_known(db: sa.Connection, player: str) -> Player:
    """Return the player with this id, unless they have been forgotten. Raises a Refusal."""
    if (found := find(db, player)).forgotten:
        raise Refusal("no_such_player", "That player's data has been deleted.")
    return found


def add_device(db: sa.Connection, player: str) -> str:
    """Return one more token for a player."""
    newest_first = sa.select(tokens.c.hash).where(tokens.c.player == player).order_by(tokens.c.created.desc())
    db.execute(tokens.delete().where(tokens.c.hash.in_(newest_first.offset(MAX_DEVICES - 1))))
    token = secrets.token_urlsafe(32)
    db.execute(tokens.insert().values(hash=hash_of(token), player=player, created=wall_ms()))
    return token


def keep_only(db: sa.Connection, player: str, token: str) -> None:
    """Make this the player's only token."""
    db.execute(tokens.delete().where(tokens.c.player == player))
    db.execute(players.update().where(players.c.id == player).values(token_hash=hash_of(token)))


def edited_among(db: sa.Connection, ids: list[str]) -> list[Edit]:
    """Return all that the operator has changed about some players."""
    edited = SELECT_PLAYERS.where(players.c.edited.is_not(None))
    parts = (ids[start : start + IDS_AT_ONCE] for start in range(0, len(ids), IDS_AT_ONCE))
    return [Player(*row).edit for part in parts for row in db.execute(edited.where(players.c.id.in_(part)))]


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
