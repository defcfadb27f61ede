"""A player's devices, owners, forgotten players, and who has been in each tournament."""

import contextlib
import json

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_ADD_MEMBER = sa.text("INSERT INTO tournament_members (player, code, came) VALUES (:player, :code, :came)")


def upgrade() -> None:
    """Add the columns and tables. A running tournament lists its own members when it is loaded."""
    for name in "owner", "forgotten":
        op.add_column("players", sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("players", sa.Column("sign_outs", sa.Integer, nullable=False, server_default="0"))
    op.create_table(
        "tokens",
        sa.Column("hash", sa.LargeBinary, primary_key=True),
        sa.Column("player", sa.Text, nullable=False, index=True),
        sa.Column("created", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "links",
        sa.Column("hash", sa.LargeBinary, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("player", sa.Text, nullable=False, index=True),
        sa.Column("expires", sa.BigInteger, nullable=False, index=True),
    )
    op.create_table(
        "tournament_members",
        sa.Column("player", sa.Text, primary_key=True),
        sa.Column("code", sa.Text, primary_key=True, index=True),
        sa.Column("came", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "organisers",
        sa.Column("code", sa.Text, primary_key=True),
        sa.Column("player", sa.Text, nullable=False),
    )
    db = op.get_bind()
    for code, ended, checkpoint in db.execute(
        sa.text("SELECT code, ended, checkpoint FROM tournaments")
    ).all():
        # One damaged row must not keep the whole lobby from opening.
        with contextlib.suppress(ValueError):
            tournament = json.loads(bytes(checkpoint))
            members = {tournament["organiser"]["id"], *tournament.get("entries", {})}
            db.execute(_ADD_MEMBER, [{"player": each, "code": code, "came": ended} for each in members])
