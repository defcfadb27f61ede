"""Tournaments' results by pair of entrants, their games by number, and their final tables. Mutes."""

import itertools
import json
from collections import Counter, defaultdict
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_NUMBER_THE_GAMES = """
INSERT INTO tournament_rounds (tournament, number, round)
SELECT tournament, ROW_NUMBER() OVER (PARTITION BY tournament ORDER BY ended, round) - 1, round
FROM tournament_games
"""
# `seat` is that of the lower id. Ids are compared as Python compares them, whatever the database's locale.
_ADD_UP_THE_PAIRS = """
INSERT INTO tournament_pairs (tournament, player, opponent, wins, draws, losses, last_seat)
SELECT tournament, player, opponent,
    COUNT(*) FILTER (WHERE winner = seat),
    COUNT(*) FILTER (WHERE winner IS NULL),
    COUNT(*) FILTER (WHERE winner <> seat),
    MAX(ended * 2 + seat) % 2
FROM (
    SELECT tournament, ended, winner, seat,
        CASE seat WHEN 0 THEN first ELSE second END AS player,
        CASE seat WHEN 0 THEN second ELSE first END AS opponent
    FROM (
        SELECT *, CASE WHEN first < second COLLATE {bytewise} THEN 0 ELSE 1 END AS seat FROM tournament_games
    ) AS seated
) AS games
GROUP BY tournament, player, opponent
"""
_PAIRS = sa.text(
    "SELECT player, opponent, wins, draws, losses FROM tournament_pairs WHERE tournament = :code"
)
_FINISHED = sa.table("tournaments", sa.column("code", sa.Text), sa.column("checkpoint", sa.LargeBinary))


def upgrade() -> None:
    """Replace `tournament_games`, and fix the standings of finished tournaments as they were."""
    db = op.get_bind()
    op.create_table(
        "tournament_rounds",
        sa.Column("tournament", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("round", sa.Text, nullable=False, unique=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "tournament_pairs",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("tournament", "player", "opponent")),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("wins", "draws", "losses", "last_seat")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "given_names",
        sa.Column("organiser", sa.Text, primary_key=True),
        sa.Column("player", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
    )
    op.add_column("players", sa.Column("muted", sa.Text, nullable=False, server_default=""))
    op.execute(_NUMBER_THE_GAMES)
    op.execute(_ADD_UP_THE_PAIRS.format(bytewise="BINARY" if db.dialect.name == "sqlite" else '"C"'))
    op.drop_table("tournament_games")
    _drop_what_served_older_releases(db)
    for code, checkpoint in db.execute(sa.select(_FINISHED)).all():
        try:
            tournament = json.loads(checkpoint)
        except ValueError:
            # One damaged row must not keep the whole lobby from opening.
            continue
        tournament["table"] = _table(tournament, db.execute(_PAIRS, {"code": code}).all())
        stored = json.dumps(tournament, separators=(",", ":")).encode()
        db.execute(_FINISHED.update().where(_FINISHED.c.code == code).values(checkpoint=stored))


def _drop_what_served_older_releases(db: sa.Connection) -> None:
    if db.dialect.name == "postgresql":
        op.execute("DROP FUNCTION keep_from_old_nodes CASCADE")
    op.drop_column("nodes", "revision")
    op.execute("DELETE FROM settings WHERE key = 'keyframes_added_until'")


def _table(tournament: dict[str, Any], pairs: Any) -> dict[str, object]:
    """Rank by the rules of the second schema: no forfeits, and games against removed entrants count."""
    results: defaultdict[str, Counter[str]] = defaultdict(Counter)
    taken: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for player, opponent, wins, draws, losses in pairs:
        for one, other, won, lost in (player, opponent, wins, losses), (opponent, player, losses, wins):
            results[one].update(wins=won, draws=draws, losses=lost)
            taken[one][other] = 2 * won + draws
    entries = tournament.get("entries", {})
    merit = {player: (-taken[player].total(), -results[player]["wins"]) for player in entries}

    def key(player: str) -> tuple[int, ...]:
        from_level = sum(
            points for other, points in taken[player].items() if merit.get(other) == merit[player]
        )
        return *merit[player], -from_level, results[player].total()

    lines: list[dict[str, object]] = []
    for _, equals in itertools.groupby(sorted(entries, key=key), key=key):
        rank = len(lines) + 1
        lines += [{"player": player, "rank": rank, **results[player]} for player in equals]
    played, total = sum(each.total() for each in results.values()) // 2, None
    if rounds := tournament.get("rounds"):
        staying = sum(not entry.get("withdrawn") for entry in entries.values())
        total = max(played, rounds * staying * (staying - 1) // 2)
    return {"lines": lines, "games_played": played, "games_total": total}
