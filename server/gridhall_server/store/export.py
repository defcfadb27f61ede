"""Standings and games as CSV that a spreadsheet opens rightly."""

import csv
import io
import itertools
import re
from collections.abc import Container, Iterable, Sequence
from datetime import UTC, datetime

import sqlalchemy as sa

from gridhall_server.store import operator, tournaments
from gridhall_server.store.rounds import of_tournament
from gridhall_server.tournaments.scoring import DRAW_POINTS, WIN_POINTS, Scores
from gridhall_server.tournaments.tournament import Tournament
from gridhall_shared import events
from gridhall_shared.games import GAMES
from gridhall_shared.labels import AI_PREFIX
from gridhall_shared.text import counted

# Without it, Excel reads UTF-8 as the system's own encoding.
BYTE_ORDER_MARK = "\ufeff"
STANDINGS_HEADER = (
    "Rank",
    "Name",
    "Tag",
    "Points",
    "Wins",
    "Draws",
    "Losses",
    "Won by forfeit",
    "Lost by forfeit",
)
CSV_PAGE = 200
# A league's forfeits follow its games. From this offset on, each number stands for a line of its standings.
FORFEITS = 2**30
# Where a semicolon separates the columns, Excel begins a new cell at each one, inside quotes too.
# A name that has such an apostrophe already gets another, so that the browser's workbook can take ours off.
_FORMULA = re.compile(r"""(^|;)(?=[\s"']*[=+\-@＝＋－＠])""")


def standings_csv(standings: Sequence[events.Standing], final: events.Final | None = None) -> str:
    """Return a whole table of standings. A final that is over adds a column."""
    rows: list[list[object]] = [list(STANDINGS_HEADER)]
    rows += [
        [s.rank, s.name, f"#{s.tag}", s.points, s.wins, s.draws, s.losses, s.forfeits_won, s.forfeits_lost]
        for s in standings
    ]
    if final and final.winner:
        results = {each.player: "lost" for each in final.players} | {final.winner: "won"}
        for row, cell in zip(rows, ["Final", *(results.get(s.player, "") for s in standings)], strict=True):
            row.append(cell)
    return BYTE_ORDER_MARK + _csv(rows)


def games_header(seats: int) -> str:
    """Return the beginning of a table of games."""
    players = [heading for seat in range(1, seats + 1) for heading in (f"Player {seat}", f"Tag {seat}")]
    return BYTE_ORDER_MARK + _csv(
        [("Ended (UTC)", "Game", *players, "Winner", "Reason", "Replay", "Winner's tag", "Note", "Link")]
    )


def own_address(db: sa.Connection) -> str:
    """Return the address that the server last gave for itself, or nothing if it has never run."""
    return operator.get_setting(db, "address") or ""


def games_csv(
    games: Iterable[events.Round], seats: int, address: str, entrants: Container[str] | None = None
) -> str:
    """Return rows of a table of games. In a tournament, only the games between `entrants` count."""
    return _csv(
        (*_game_row(each, seats, entrants), address and f"{address.rstrip('/')}/replay/{each.id}")
        for each in games
    )


def tournament_games_csv(
    db: sa.Connection, tournament: Tournament, offset: int, address: str
) -> tuple[str, int | None]:
    """Return a piece of a tournament's table of games, and the offset of the next."""
    if offset >= FORFEITS:
        return _forfeits_csv(db, tournament, offset - FORFEITS)
    games, following = of_tournament(db, tournament.code, offset, CSV_PAGE)
    if following is None and tournament.rounds and tournament.phase == "over":
        following = FORFEITS
    return ("" if offset else games_header(2)) + games_csv(games, 2, address, tournament.counted), following


def _forfeits_csv(db: sa.Connection, tournament: Tournament, first: int) -> tuple[str, int | None]:
    """Return a row for each two entrants with forfeited games, under whichever of them ranks lower."""
    lines = tournaments.described(db, tournament).standings if tournament.phase == "over" else []
    page = range(len(lines))[first : first + max(1, 5 * CSV_PAGE // max(1, len(lines)))]
    scores = tournaments.scores(db, tournament.code, of=[lines[place].player for place in page])
    rows = [
        _forfeit_row(tournament, other, line, games)
        for place in page
        for line, other in zip(itertools.repeat(lines[place]), lines[:place])
        if (games := _forfeited(tournament, scores, line, other))
    ]
    return _csv(rows), FORFEITS + page.stop if page.stop < len(lines) else None


def forfeits_of(db: sa.Connection, tournament: Tournament, player: str) -> list[events.Forfeit]:
    """Return what an entrant has won and lost by forfeit, for each opponent."""
    lines = tournaments.described(db, tournament).standings if tournament.phase == "over" else []
    if not (own := next((line for line in lines if line.player == player), None)):
        return []
    scores = tournaments.scores(db, tournament.code, of=[player])
    return [
        events.Forfeit(other.label, games, not own.forfeits_lost)
        for other in lines
        if other is not own and (games := _forfeited(tournament, scores, own, other))
    ]


def _forfeited(tournament: Tournament, scores: Scores, one: events.Standing, other: events.Standing) -> int:
    played, final = scores[one.player].met(other.player), tournament.final
    if final and {one.player, other.player} == set(final.players):
        played = final.before.games
    return (tournament.rounds or 0) - played if one.forfeits_lost or other.forfeits_lost else 0


def _forfeit_row(
    tournament: Tournament, one: events.Standing, other: events.Standing, games: int
) -> list[str]:
    winner = next((each for each in (one, other) if not each.forfeits_lost), None)
    name, tag = _name_and_tag(winner)
    players = *_name_and_tag(one), *_name_and_tag(other)
    return [
        "",
        tournament.options.info.title,
        *players,
        name,
        "forfeit",
        "",
        tag,
        f"{counted(games, 'game')} not played",
        "",
    ]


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


def _game_row(round: events.Round, seats: int, entrants: Container[str] | None) -> Sequence[object]:
    ended = datetime.fromtimestamp(round.ended / 1000, UTC).strftime("%Y-%m-%d %H:%M:%S")
    seated = [*round.players, *[None] * (seats - len(round.players))]
    players = [cell for entrant in seated for cell in _name_and_tag(entrant)]
    winner, tag = _name_and_tag(None if round.outcome.winner is None else round.players[round.outcome.winner])
    title = GAMES[round.game].title if round.game in GAMES else round.game
    note = ""
    if round.friendly:
        note = "no points: a friendly game"
    elif round.final:
        note = "no points: a game of the final"
    elif entrants is not None and any(each.player not in entrants for each in round.players):
        note = "no points: an entrant was removed"
    return ended, title, *players, winner, round.outcome.reason, round.id, tag, note


def _name_and_tag(player: events.Entrant | events.Standing | None) -> tuple[str, str]:
    return (player.name, f"#{player.tag}") if player else ("", "")


def _csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_FORMULA.sub(r"\1'", str(cell)) for cell in row] for row in rows)
    return text.getvalue()
