"""A cluster's nodes and their leases. PostgreSQL only.

A room changes hands only when its node's row is deleted, and every write locks that row first. So
a node that has lost its rooms can commit nothing more, however long it was frozen.
"""

from datetime import timedelta

import sqlalchemy as sa

from gridhall_server.store.tables import nodes, rooms

LEASE_MS = 5000
ADOPT_AT_ONCE = 500

_LEASE_END = sa.func.now() + timedelta(milliseconds=LEASE_MS)
_FENCE = sa.text("SELECT id FROM nodes WHERE id = :node FOR KEY SHARE")


class Fenced(Exception):
    """The other nodes have given this one up, and taken its rooms."""


def fence(db: sa.Connection, node: int | None) -> None:
    """Keep the node's rooms from being taken until this transaction ends. Raises Fenced."""
    if db.scalar(_FENCE, {"node": node}) is None:
        raise Fenced


def renew(db: sa.Connection, node: int | None, url: str) -> int:
    """Extend the node's lease, or enrol a new node, and return its id. Raises Fenced."""
    if node is None:
        return int(
            db.execute(
                nodes.insert().values(url=url, lease_until=_LEASE_END).returning(nodes.c.id)
            ).scalar_one()
        )
    if not db.execute(nodes.update().where(nodes.c.id == node).values(lease_until=_LEASE_END)).rowcount:
        raise Fenced
    return node


def succeed(db: sa.Connection, url: str) -> None:
    """Give up any node that was at this address before, or players would be sent round in a circle."""
    db.execute(nodes.delete().where(nodes.c.url == url))


def resign(db: sa.Connection, node: int) -> None:
    """Leave the cluster, so that the node's rooms are taken at once."""
    db.execute(nodes.delete().where(nodes.c.id == node))


def other_urls(db: sa.Connection, node: int) -> list[str]:
    """Return the addresses of some other nodes."""
    return list(
        db.scalars(sa.select(nodes.c.url).where(nodes.c.id != node).order_by(nodes.c.id.desc()).limit(4))
    )


def adopt_orphans(db: sa.Connection, node: int, may_reap: bool) -> dict[str, bytes]:
    """Take some rooms that have no node, and return their checkpoints by code."""
    if may_reap:
        expired = sa.select(nodes.c.id).where(nodes.c.lease_until < sa.func.now())
        db.execute(nodes.delete().where(nodes.c.id.in_(expired.with_for_update(skip_locked=True))))
    orphans = sa.select(rooms.c.code).where(rooms.c.node.is_(None)).limit(ADOPT_AT_ONCE)
    return adopt(db, node, rooms.c.code.in_(orphans.with_for_update(skip_locked=True)))


def adopt(db: sa.Connection, node: int | None, which: sa.ColumnElement[bool]) -> dict[str, bytes]:
    """Take the rooms meant, if they have no node, and return their checkpoints by code."""
    take = rooms.update().where(which, rooms.c.node.is_(None)).values(node=node)
    taken = db.execute(take.returning(rooms.c.code, rooms.c.checkpoint)).all()
    if never_saved := [code for code, checkpoint in taken if checkpoint is None]:
        db.execute(rooms.delete().where(rooms.c.code.in_(never_saved)))
    return {code: checkpoint for code, checkpoint in taken if checkpoint}
