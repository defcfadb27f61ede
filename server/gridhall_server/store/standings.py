"""Each player's totals, bests and rating in each game."""

import sqlalchemy as sa

from gridhall_server.rooms.journal import FinishedRound
from gridhall_server.rooms.people import tag_of
from gridhall_server.store import players as identities
from gridhall_server.store import ratings
from gridhall_server.store.tables import players, standings
from gridhall_shared import events, requests
from gridhall_shared.labels import tagged

PAGE = 20

_BESTS = ", ".join(
    f"{best} = CASE WHEN excluded.{best} > standings.{best} THEN excluded.{best} ELSE standings.{best} END"
    for best in ("best_score", "best_length", "solo_length")
)
_COUNT = sa.text(
    "INSERT INTO standings (player, game, bot, rounds, wins, best_score, best_length, solo_length)"
    " VALUES (:player, :game, :bot, 1, :wins, :score, :length, :solo)"
    " ON CONFLICT (player, game) DO UPDATE SET"
    f" rounds = standings.rounds + 1, wins = standings.wins + excluded.wins, {_BESTS}"
)


def count(db: sa.Connection, finished: list[FinishedRound], ended: int) -> None:
    """Add the rounds to their players' standings."""
    rows = [
        {
            "player": entrant.player,
            "game": each.game,
            "bot": entrant.bot,
            "wins": int(each.outcome.winner == entrant.seat),
            # A free-for-all's points and lengths can't be compared with those of one life.
            "score": 0 if each.has_open_seats else entrant.score,
            "length": 0 if each.has_open_seats else entrant.length,
            "solo": entrant.length if each.ranked else 0,
        }
        for each in finished
        for entrant in each.clients
    ]
    # The rows stay locked until the commit. One order for all keeps two nodes from a deadlock.
    db.execute(_COUNT, sorted(rows, key=lambda row: (row["player"], row["game"])))
    for each in finished:
        if each.rated:
            ratings.rate(db, each, ended)


def leaderboard(db: sa.Connection, asked: requests.Leaderboard) -> events.Leaderboard:
    """Return a page of a leaderboard. Banned players are left out."""
    is_solo = asked.board.startswith("solo")
    shown = ("solo_length", "rounds", "wins") if is_solo else ("rating", "rated_rounds", "rated_wins")
    value, rounds, wins = standings.c[shown]
    rows = db.execute(
        sa.select(players.c.id, players.c.name, value, rounds, wins)
        .join_from(standings, players, standings.c.player == players.c.id)
        .where(standings.c.game == asked.game, standings.c.bot == asked.board.endswith("bots"))
        .where(value >= (1 if is_solo else 0), ~players.c.banned, ~players.c.forgotten)
        .order_by(value.desc(), standings.c.player.desc())
        .offset(asked.offset)
        .limit(PAGE + 1)
    ).all()
    ranks = [
        events.Rank(rank, player, name, tag_of(player), points, played, won, tagged(name, tag_of(player)))
        for rank, (player, name, points, played, won) in enumerate(rows[:PAGE], asked.offset + 1)
    ]
    return events.Leaderboard(asked.game, asked.board, asked.offset, ranks, more=len(rows) > PAGE)


def stats(db: sa.Connection, player: str) -> events.Stats:
    """Return a player's record in each game. Raises a Refusal."""
    name = identities.find_known(db, player).shown_name
    columns = (standings.c[field] for field in events.GameStats.__struct_fields__)
    rows = db.execute(sa.select(*columns).where(standings.c.player == player).order_by(standings.c.game))
    tag = tag_of(player)
    return events.Stats(player, name, tag, [events.GameStats(*row) for row in rows], tagged(name, tag))
