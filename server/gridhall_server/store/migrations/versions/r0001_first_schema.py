"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    """Create every table."""
    _create_players()
    _create_rooms()
    _create_directory()
    _create_rounds()
    op.create_table(
        "settings", sa.Column("key", sa.Text, primary_key=True), sa.Column("value", sa.Text, nullable=False)
    )


def _room_code(primary_key: bool = True) -> sa.Column[str]:
    room = sa.ForeignKey("rooms.code", ondelete="CASCADE")
    return sa.Column("code", sa.Text, room, primary_key=primary_key, nullable=False, index=not primary_key)


def _create_players() -> None:
    op.create_table(
        "players",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("token_hash", sa.LargeBinary, nullable=False, unique=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("bot", sa.Boolean, nullable=False),
        sa.Column("created", sa.BigInteger, nullable=False),
        sa.Column("banned", sa.Boolean, nullable=False),
        sa.Column("name_fixed", sa.Boolean, nullable=False),
        sa.Column("edited", sa.BigInteger, index=True),
    )
    counts = ("rounds", "wins", "best_score", "best_length", "solo_length")
    op.create_table(
        "standings",
        sa.Column("player", sa.Text, primary_key=True),
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("bot", sa.Boolean, nullable=False),
        *(sa.Column(name, sa.Integer, nullable=False) for name in counts),
        sa.Column("mu", sa.Double),
        sa.Column("sigma", sa.Double),
        sa.Column("rating", sa.Integer),
        sa.Column("rated_rounds", sa.Integer, nullable=False, server_default="0"),
        sa.Column("rated_wins", sa.Integer, nullable=False, server_default="0"),
        sa.Index("ix_standings_rating", "game", "bot", "rating", "player"),
        sa.Index("ix_standings_solo", "game", "bot", "solo_length", "player"),
    )


def _create_rooms() -> None:
    op.create_table(
        "nodes",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("lease_until", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_table(
        "rooms",
        sa.Column("code", sa.Text, primary_key=True),
        sa.Column("checkpoint", sa.LargeBinary),
        sa.Column("node", sa.Integer, sa.ForeignKey("nodes.id", ondelete="SET NULL"), index=True),
    )
    op.create_table("closures", _room_code())


def _create_directory() -> None:
    op.create_table(
        "listings",
        _room_code(),
        sa.Column("has_seat", sa.Boolean, nullable=False),
        sa.Column("listing", sa.LargeBinary, nullable=False),
    )
    op.create_table("seats", sa.Column("player", sa.Text, primary_key=True), _room_code(primary_key=False))
    op.create_table(
        "vacancies",
        _room_code(),
        sa.Column("queue", sa.Text, nullable=False),
        sa.Column("since", sa.DateTime(timezone=True), nullable=False),
        sa.Column("promised_to", sa.Text),
        sa.Column("promised_until", sa.DateTime(timezone=True)),
    )


def _create_rounds() -> None:
    op.create_table(
        "rounds",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("ended", sa.BigInteger, nullable=False, index=True),
        sa.Column("summary", sa.LargeBinary, nullable=False),
        sa.Column("recipe", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "journal_parts",
        sa.Column("round", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("entries", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "appearances",
        sa.Column("player", sa.Text, primary_key=True),
        sa.Column("ended", sa.BigInteger, primary_key=True),
        sa.Column("round", sa.Text, primary_key=True),
        sqlite_with_rowid=False,
    )
