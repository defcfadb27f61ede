"""A cluster's nodes and their leases. PostgreSQL only.

A room changes hands only when its node's row is deleted, and every write locks that row first. So
a node that has lost its rooms can commit nothing more, however long it was frozen.
"""

from datetime import timedelta

import sqlalchemy as sa

from gridhall_server.store.database import LOCAL_TIMEOUTS
from gridhall_server.store.tables import nodes

LEASE_MS = 5000
# A node whose connection has closed is most likely dead. It has this long since its last renewal to show
# that it is not.
RECONNECT_MS = 1500
# Each transaction of a node holds a shared advisory lock on this number and its id. The lock keeps nobody
# out: it shows in `pg_locks` which backends are that node's, through a pooler too.
NODE_LOCK = 0x67726964
# A younger transaction of a node whose lease has run out may be the one that renews it.
STUCK_AFTER = timedelta(seconds=1)

_LEASE_END = sa.func.now() + timedelta(milliseconds=LEASE_MS)
_MARK = f"{LOCAL_TIMEOUTS}, pg_advisory_xact_lock_shared({NODE_LOCK}, id)"
_FENCE = sa.text(f"SELECT id, {_MARK} FROM nodes WHERE id = :node FOR KEY SHARE")
_END_BACKENDS = sa.text(
    "SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)"
    f" WHERE locktype = 'advisory' AND classid = {NODE_LOCK} AND objsubid = 2 AND objid::int = ANY(:expired)"
    " AND datname = current_database() AND xact_start < clock_timestamp() - :stuck"
)
_EXPIRED = sa.select(nodes.c.id).where(
    (nodes.c.lease_until < sa.func.now())
    | (
        (nodes.c.lease_until < _LEASE_END - timedelta(milliseconds=RECONNECT_MS))
        & nodes.c.backend.is_not(None)
        & sa.text("backend NOT IN (SELECT pid FROM pg_stat_activity)")
    )
)


class Fenced(Exception):
    """The other nodes have given this one up, and taken its rooms."""


def fence(db: sa.Connection, node: int | None) -> None:
    """Keep the node's rooms from being taken until this transaction ends. Raises Fenced."""
    if db.scalar(_FENCE, {"node": node}) is None:
        raise Fenced


def enrol(db: sa.Connection, url: str) -> int:
    """Add a node, and return its id."""
    add = nodes.insert().values(url=url, lease_until=_LEASE_END)
    return int(db.execute(add.returning(nodes.c.id)).scalar_one())


def renew(db: sa.Connection, node: int) -> None:
    """Extend the lease of a node that has passed the fence."""
    renewal = {"lease_until": _LEASE_END, "backend": sa.func.pg_backend_pid()}
    db.execute(nodes.update().where(nodes.c.id == node).values(renewal))


def remove_predecessor(db: sa.Connection, url: str) -> None:
    """Remove any node that was at this address before, or `moved` would send players back here."""
    _end_backends(db, list(db.scalars(sa.select(nodes.c.id).where(nodes.c.url == url))))
    db.execute(nodes.delete().where(nodes.c.url == url))


def leave(db: sa.Connection, node: int) -> None:
    """Leave the cluster, so that the node's rooms are taken at once."""
    db.execute(nodes.delete().where(nodes.c.id == node))


def other_urls(db: sa.Connection, node: int) -> list[str]:
    """Return the addresses of some other nodes."""
    return list(
        db.scalars(sa.select(nodes.c.url).where(nodes.c.id != node).order_by(nodes.c.id.desc()).limit(4))
    )


def remove_expired(db: sa.Connection, may_remove: bool) -> None:
    """Remove the nodes that are dead or frozen, which leaves their rooms without a node."""
    if expired := list(db.scalars(_EXPIRED)):
        _end_backends(db, expired)
        if may_remove:
            db.execute(nodes.delete().where(nodes.c.id.in_(_EXPIRED.with_for_update(skip_locked=True))))


def _end_backends(db: sa.Connection, expired: list[int]) -> None:
    """End these nodes' stuck transactions. One that froze within a statement meets no timeout."""
    if expired:
        db.execute(_END_BACKENDS, {"expired": expired, "stuck": STUCK_AFTER})
