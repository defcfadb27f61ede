"""One-time secrets, which link a device to a player or make somebody an owner. Only their hashes are kept."""

import secrets
from typing import Literal

import sqlalchemy as sa

from gridhall_server.store.players import hash_of
from gridhall_server.store.tables import links, wall_ms
from gridhall_shared.errors import Refusal

LINK_MS = 600_000
MAX_OWNER_LINKS = 10

Kind = Literal["device", "owner"]


class BadSecret(Refusal):
    """A link's secret does not work."""

    def __init__(self) -> None:
        super().__init__(
            "bad_secret", "That link has been used, or is over ten minutes old. Ask for a new one."
        )


def make(db: sa.Connection, kind: Kind, player: str = "") -> str:
    """Return a new secret. It takes the place of the player's last one, or of the oldest for an owner."""
    same = sa.select(links.c.hash).where(links.c.kind == kind, links.c.player == player)
    replaced = same.order_by(links.c.expires.desc()).offset(0 if player else MAX_OWNER_LINKS - 1)
    db.execute(links.delete().where(links.c.hash.in_(replaced) | (links.c.expires < wall_ms())))
    secret = secrets.token_urlsafe(16)
    db.execute(
        links.insert().values(hash=hash_of(secret), kind=kind, player=player, expires=wall_ms() + LINK_MS)
    )
    return secret


def peek(db: sa.Connection, kind: Kind, secret: str) -> str | None:
    """Return the player of a secret that would work."""
    player: str | None = db.scalar(sa.select(links.c.player).where(_works(kind, secret)))
    return player


def use(db: sa.Connection, kind: Kind, secret: str) -> bool:
    """Use a secret up, and say whether it worked."""
    return bool(db.execute(links.delete().where(_works(kind, secret))).rowcount)


def cancel(db: sa.Connection, player: str) -> None:
    """Make any secret of a player's worthless."""
    db.execute(links.delete().where(links.c.player == player))


def _works(kind: Kind, secret: str) -> sa.ColumnElement[bool]:
    return (links.c.hash == hash_of(secret)) & (links.c.kind == kind) & (links.c.expires >= wall_ms())
