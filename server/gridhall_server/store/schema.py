"""Which schema a database has, and migrating it."""

from pathlib import Path

import sqlalchemy as sa

from gridhall_server.failure import Failure

MIGRATIONS = Path(__file__).parent / "migrations"
REVISIONS = sorted(path.name[1:5] for path in (MIGRATIONS / "versions").glob("r*.py"))
MIGRATION_LOCK = 0x67726964
# Other programs use Alembic too, and may number their revisions as we do. Every schema of ours has these.
_OWN_COLUMNS = {"players": "token_hash", "rooms": "checkpoint"}


def revision_of(db: sa.Connection, name: str) -> str | None:
    """Return the revision, or None before the first. Refuses a newer or another program's database."""
    inspector = sa.inspect(db)
    tables = inspector.get_table_names()
    if "alembic_version" not in tables:
        if tables and db.dialect.name == "sqlite":
            raise Failure(f"{name} is not a Gridhall database.")
        return None
    for table, column in _OWN_COLUMNS.items():
        if table not in tables or column not in (each["name"] for each in inspector.get_columns(table)):
            raise Failure(
                f"{name} is not a Gridhall database: its alembic_version table is another program's. "
                "It was left as it is. Give Gridhall a database of its own."
            )
    revision: str | None = db.scalar(sa.text("SELECT version_num FROM alembic_version"))
    if revision not in REVISIONS:
        raise Failure(
            f"{name} is from a newer release of Gridhall, and was left as it is: upgrade to use it."
        )
    return revision


def live_nodes(db: sa.Connection) -> list[str]:
    """Return the addresses of the nodes that hold a lease on a PostgreSQL database, of any schema."""
    return list(
        db.scalars(sa.text("SELECT url FROM nodes WHERE lease_until > clock_timestamp() ORDER BY id"))
    )


def upgrade(db: sa.Connection, name: str, revision: str) -> None:
    """Migrate to a revision, in the caller's transaction. Refuses while a node uses the older schema."""
    # Alembic is slow to import, and most starts don't need it.
    from alembic import command, config

    if db.dialect.name == "postgresql":
        db.exec_driver_sql("SET LOCAL lock_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0")
        # Nodes that start together take turns, and the later ones find nothing to do.
        db.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATION_LOCK)))
        if revision_of(db, name) not in (None, revision):
            _remove_stopped_nodes(db, name)
    alembic = config.Config()
    alembic.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    alembic.attributes["connection"] = db
    command.upgrade(alembic, revision)


def _remove_stopped_nodes(db: sa.Connection, name: str) -> None:
    # The lock would stall running nodes, so it is taken only if there seem to be none.
    if not (running := live_nodes(db)):
        db.exec_driver_sql(
            "SET LOCAL lock_timeout = '4s'; LOCK TABLE nodes IN EXCLUSIVE MODE; SET LOCAL lock_timeout = 0"
        )
        running = live_nodes(db)
    if running:
        raise Failure(
            f"This release must migrate {name}, but an older one is using it, so nothing was changed. "
            f"Stop every node first: {', '.join(running)}. One that was killed counts for a few more seconds."
        )
    # A node that was only frozen loses its rooms.
    db.exec_driver_sql("DELETE FROM nodes")
