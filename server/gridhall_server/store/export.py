"""Standings and games as CSV that a spreadsheet opens rightly."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from gridhall_server.rooms.people import AI_PREFIX
from gridhall_server.tournaments.scoring import DRAW_POINTS, WIN_POINTS
from gridhall_shared import events
from gridhall_shared.games import GAMES

# Without it, Excel reads UTF-8 as the system's own encoding.
BYTE_ORDER_MARK = "\ufeff"
STANDINGS_HEADER = "Rank", "Name", "Tag", "Points", "Wins", "Draws", "Losses"
# Where a semicolon separates the columns, Excel begins a new cell at each one, inside quotes too.
_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[=+\-@＝＋－＠])""")


def standings_csv(standings: Iterable[events.Standing]) -> str:
    """Return a whole table of standings."""
    rows = [(s.rank, s.name, f"#{s.tag}", s.points, s.wins, s.draws, s.losses) for s in standings]
    return BYTE_ORDER_MARK + _csv([STANDINGS_HEADER, *rows])


def games_header(seats: int) -> str:
    """Return the beginning of a table of games."""
    players = [heading for seat in range(1, seats + 1) for heading in (f"Player {seat}", f"Tag {seat}")]
    return BYTE_ORDER_MARK + _csv([("Ended (UTC)", "Game", *players, "Winner", "Reason", "Replay")])


def games_csv(rounds: Iterable[events.Round], seats: int) -> str:
    """Return rows of a table of games."""
    return _csv(_game_row(each, seats) for each in rounds)


def standings_of(rounds: Iterable[events.Round]) -> list[events.Standing]:
    """Score any rounds as a tournament would, by points and then wins. A round alone counts for nothing."""
    lines: dict[str, events.Standing] = {}
    for each in (each for each in rounds if len(each.players) > 1):
        for entrant in (entrant for entrant in each.players if not entrant.player.startswith(AI_PREFIX)):
            if (result := each.outcome.result_of(entrant.seat, entrant.rank)) == "void":
                continue
            line = lines.setdefault(
                entrant.player, events.Standing(0, entrant.player, "", 0, 0, 0, 0, entrant.tag)
            )
            line.name = entrant.name
            line.wins += result == "won"
            line.draws += result == "draw"
            line.losses += result == "lost"
            line.points = WIN_POINTS * line.wins + DRAW_POINTS * line.draws
    standings = sorted(lines.values(), key=lambda line: (-line.points, -line.wins))
    first_with: dict[tuple[int, int], int] = {}
    for place, line in enumerate(standings, 1):
        line.rank = first_with.setdefault((line.points, line.wins), place)
    return standings


def _game_row(round: events.Round, seats: int) -> Sequence[object]:
    ended = datetime.fromtimestamp(round.ended / 1000, UTC).strftime("%Y-%m-%d %H:%M:%S")
    players = [cell for entrant in round.players for cell in (entrant.name, f"#{entrant.tag}")]
    winner = "" if round.outcome.winner is None else round.players[round.outcome.winner].name
    title = GAMES[round.game].title if round.game in GAMES else round.game
    return ended, title, *players, *[""] * (2 * seats - len(players)), winner, round.outcome.reason, round.id


def _csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_FORMULA.sub(r"\1'", str(cell)) for cell in row] for row in rows)
    return text.getvalue()
