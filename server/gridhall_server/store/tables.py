"""The tables. A change here, or to a checkpoint or a journal, needs a migration."""

import time

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

DAY_MS = 86_400_000

metadata = sa.MetaData()

players = sa.Table(
    "players",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("token_hash", sa.LargeBinary, nullable=False, unique=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("bot", sa.Boolean, nullable=False),
    sa.Column("created", sa.BigInteger, nullable=False),
    sa.Column("banned", sa.Boolean, nullable=False),
    # A name that the operator gave, which the player can't change.
    sa.Column("name_fixed", sa.Boolean, nullable=False),
    # When the operator last changed the row. Running servers look for recent ones.
    sa.Column("edited", sa.BigInteger, index=True),
    sa.Column("muted", sa.Text, nullable=False, server_default=""),
    sa.Column("owner", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("forgotten", sa.Boolean, nullable=False, server_default=sa.false()),
    # How often they have signed their other devices out. A connection from before the last time is closed.
    sa.Column("sign_outs", sa.Integer, nullable=False, server_default="0"),
)

# The tokens of a player's other devices. Their first is in `players`.
tokens = sa.Table(
    "tokens",
    metadata,
    sa.Column("hash", sa.LargeBinary, primary_key=True),
    sa.Column("player", sa.Text, nullable=False, index=True),
    sa.Column("created", sa.BigInteger, nullable=False),
)

# One-time secrets. One that makes an owner has no player.
links = sa.Table(
    "links",
    metadata,
    sa.Column("hash", sa.LargeBinary, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("player", sa.Text, nullable=False, index=True),
    sa.Column("expires", sa.BigInteger, nullable=False, index=True),
)

# Who has organised or entered each tournament.
tournament_members = sa.Table(
    "tournament_members",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("code", sa.Text, primary_key=True, index=True),
    sa.Column("came", sa.BigInteger, nullable=False),
)

# The organisers of tournaments that have been handed over. Running servers look for changes here.
organisers = sa.Table(
    "organisers",
    metadata,
    sa.Column("code", sa.Text, primary_key=True),
    sa.Column("player", sa.Text, nullable=False),
)

# Cluster only. A node's id is its fencing number: it is never given out twice.
nodes = sa.Table(
    "nodes",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("url", sa.Text, nullable=False),
    sa.Column("lease_until", sa.DateTime(timezone=True), nullable=False),
    # The process of PostgreSQL's that last renewed the lease. It ends at once when the node is killed.
    sa.Column("backend", sa.Integer),
)

# Live rooms, and tournaments that are not over.
rooms = sa.Table(
    "rooms",
    metadata,
    sa.Column("code", sa.Text, primary_key=True),
    # Null while the code is only reserved.
    sa.Column("checkpoint", sa.LargeBinary),
    sa.Column("is_tournament", sa.Boolean, nullable=False, server_default=sa.false()),
    # Whether the last server to try could not read the checkpoint.
    sa.Column("set_aside", sa.Boolean, nullable=False, server_default=sa.false(), index=True),
    # Cluster only.
    sa.Column("node", sa.ForeignKey("nodes.id", ondelete="SET NULL"), index=True),
)

# Cluster only: the public room list.
listings = sa.Table(
    "listings",
    metadata,
    sa.Column("code", sa.ForeignKey("rooms.code", ondelete="CASCADE"), primary_key=True),
    sa.Column("has_seat", sa.Boolean, nullable=False),
    sa.Column("listing", sa.LargeBinary, nullable=False),
)

# Cluster only: the public tournaments.
tournament_listings = sa.Table(
    "tournament_listings",
    metadata,
    sa.Column("code", sa.ForeignKey("rooms.code", ondelete="CASCADE"), primary_key=True),
    sa.Column("listing", sa.LargeBinary, nullable=False),
)

# Who is connected, as of each server's last heartbeat. A lone server has no node.
connected = sa.Table(
    "connected",
    metadata,
    sa.Column("player", sa.Text, nullable=False, index=True),
    sa.Column("node", sa.ForeignKey("nodes.id", ondelete="CASCADE")),
)

# Cluster only: quick-match rooms with a free seat, which may be promised to a player on the way.
vacancies = sa.Table(
    "vacancies",
    metadata,
    sa.Column("code", sa.ForeignKey("rooms.code", ondelete="CASCADE"), primary_key=True),
    sa.Column("queue", sa.Text, nullable=False),
    sa.Column("since", sa.DateTime(timezone=True), nullable=False),
    sa.Column("promised_to", sa.Text),
    sa.Column("promised_until", sa.DateTime(timezone=True)),
)

# Cluster only: the primary key is what keeps a player to one seat.
seats = sa.Table(
    "seats",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("code", sa.ForeignKey("rooms.code", ondelete="CASCADE"), nullable=False, index=True),
)

# Rooms that the operator wants closed.
closures = sa.Table(
    "closures",
    metadata,
    sa.Column("code", sa.ForeignKey("rooms.code", ondelete="CASCADE"), primary_key=True),
)

rounds = sa.Table(
    "rounds",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("ended", sa.BigInteger, nullable=False, index=True),
    # JSON: the protocol's Round, and the Journal.
    sa.Column("summary", sa.LargeBinary, nullable=False),
    sa.Column("recipe", sa.LargeBinary, nullable=False),
)

# The earlier entries of long journals. They are written while the round is in play.
journal_parts = sa.Table(
    "journal_parts",
    metadata,
    sa.Column("round", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("entries", sa.LargeBinary, nullable=False),
)

# The game at every 500th frame of a round, and where in the journal it goes on.
keyframes = sa.Table(
    "keyframes",
    metadata,
    sa.Column("round", sa.Text, primary_key=True),
    sa.Column("frame", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("part", sa.Integer, nullable=False),
    sa.Column("entry", sa.Integer, nullable=False),
    sa.Column("game", sa.LargeBinary, nullable=False),
)

# The recent rated rounds between two players in a game.
meetings = sa.Table(
    "meetings",
    metadata,
    sa.Column("pair", sa.Text, primary_key=True),
    sa.Column("repeats", sa.Integer, nullable=False),
    sa.Column("last", sa.BigInteger, nullable=False, index=True),
)

appearances = sa.Table(
    "appearances",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("ended", sa.BigInteger, primary_key=True),
    sa.Column("round", sa.Text, primary_key=True),
    # Whether the round is listed to those who didn't play it.
    sa.Column("public", sa.Boolean, nullable=False, server_default=sa.false()),
    sqlite_with_rowid=False,
)

# Tournaments that are over.
tournaments = sa.Table(
    "tournaments",
    metadata,
    sa.Column("code", sa.Text, primary_key=True),
    sa.Column("ended", sa.BigInteger, nullable=False, index=True),
    sa.Column("checkpoint", sa.LargeBinary, nullable=False),
)

# A tournament's games, numbered from 0 in the order that they ended. A row goes when its round does.
tournament_rounds = sa.Table(
    "tournament_rounds",
    metadata,
    sa.Column("tournament", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("round", sa.Text, nullable=False, unique=True),
    sqlite_with_rowid=False,
)

# A tournament's points follow from these rows, one for each two entrants who have met. `player` is the
# lower id, and the results are theirs. A row changes in the same commit as the round.
tournament_pairs = sa.Table(
    "tournament_pairs",
    metadata,
    sa.Column("tournament", sa.Text, primary_key=True),
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("opponent", sa.Text, primary_key=True),
    sa.Column("wins", sa.Integer, nullable=False),
    sa.Column("draws", sa.Integer, nullable=False),
    sa.Column("losses", sa.Integer, nullable=False),
    sa.Column("last_seat", sa.Integer, nullable=False),
    sqlite_with_rowid=False,
)

# The names that organisers have given. Each holds in that organiser's tournaments.
given_names = sa.Table(
    "given_names",
    metadata,
    sa.Column("organiser", sa.Text, primary_key=True),
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
)

standings = sa.Table(
    "standings",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("game", sa.Text, primary_key=True),
    sa.Column("bot", sa.Boolean, nullable=False),
    sa.Column("rounds", sa.Integer, nullable=False),
    sa.Column("wins", sa.Integer, nullable=False),
    sa.Column("best_score", sa.Integer, nullable=False),
    sa.Column("best_length", sa.Integer, nullable=False),
    # 0 before the first round alone.
    sa.Column("solo_length", sa.Integer, nullable=False),
    # Null before the first rated round.
    sa.Column("mu", sa.Double),
    sa.Column("sigma", sa.Double),
    sa.Column("rating", sa.Integer),
    sa.Column("rated_rounds", sa.Integer, nullable=False, server_default="0"),
    sa.Column("rated_wins", sa.Integer, nullable=False, server_default="0"),
    sa.Index("ix_standings_rating", "game", "bot", "rating", "player"),
    sa.Index("ix_standings_solo", "game", "bot", "solo_length", "player"),
)

settings = sa.Table(
    "settings",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)


def wall_ms() -> int:
    """Return the time as the tables hold it: milliseconds since 1970."""
    return time.time_ns() // 1_000_000


def upsert(db: sa.Connection, table: sa.Table) -> postgresql.Insert | sqlite.Insert:
    """Return an INSERT that can take an ON CONFLICT clause on this database."""
    return sqlite.insert(table) if db.dialect.name == "sqlite" else postgresql.insert(table)
