"""The table of standings: who ranks where, and which of a league's games are forfeited."""

import itertools
from collections.abc import Collection, Mapping

from msgspec import Struct

from gridhall_server.tournaments.scoring import WIN_POINTS, Scores, Tally


class Line(Tally, kw_only=True, omit_defaults=True, gc=False):
    """An entrant's results. The forfeits are among the wins and losses."""

    player: str
    rank: int = 0
    forfeits_won: int = 0
    forfeits_lost: int = 0


class Table(Struct):
    """The lines by rank. Only a league has `games_total`."""

    lines: list[Line]
    games_played: int
    games_total: int | None = None


def find_defaulters(absent_since: Mapping[str, int | None], scores: Scores, rounds: int) -> set[str]:
    """Return those who failed to play a game of a league. `absent_since` is None for those who are here.

    Somebody who left after all their missing opponents had left has not failed.
    """

    def has_failed(player: str, since: int) -> bool:
        stayed = (other for other, theirs in absent_since.items() if theirs is None or theirs >= since)
        return any(other != player and scores[player].met(other) < rounds for other in stayed)

    return {each for each, since in absent_since.items() if since is not None and has_failed(each, since)}


def make_table(
    players: Collection[str], scores: Scores, rounds: int = 0, defaulters: Collection[str] = ()
) -> Table:
    """Rank the players by their games against each other. Defaulters forfeit those that they didn't play.

    Points come first, then wins, then having played at all, then the points taken from the others who are
    level, then fewer games. Those who are equal in everything share a rank.
    """
    played = scores.among(players)
    lines = {
        player: Line(each.wins, each.draws, each.losses, player=player) for player, each in played.items()
    }
    _add_forfeits(lines, scores, rounds, defaulters)

    def merit(player: str) -> tuple[int, int, bool]:
        return -lines[player].points, -lines[player].wins, not played[player].games

    def tie_break(player: str, level: set[str]) -> tuple[int, int]:
        score = scores[player]
        taken = sum(score.against[other].points for other in level & score.against.keys())
        if defaulters and player not in defaulters:
            taken += sum(WIN_POINTS * (rounds - score.met(other)) for other in level.intersection(defaulters))
        return -taken, lines[player].games

    ordered: list[Line] = []
    for _, group in itertools.groupby(sorted(players, key=merit), key=merit):
        level = list(group)
        others = set(level)
        keys = {player: tie_break(player, others) for player in level}
        for _, equals in itertools.groupby(sorted(level, key=keys.__getitem__), key=keys.__getitem__):
            rank = len(ordered) + 1
            for player in equals:
                lines[player].rank = rank
                ordered.append(lines[player])
    return Table(ordered, sum(each.games for each in played.values()) // 2)


def _add_forfeits(lines: dict[str, Line], scores: Scores, rounds: int, defaulters: Collection[str]) -> None:
    """A game between two defaulters is lost by both."""
    if not defaulters:
        return
    against_the_rest = scores.among(lines.keys() - defaulters)
    for player, line in lines.items():
        if player in defaulters:
            line.forfeits_lost = rounds * (len(lines) - 1) - line.games
        else:
            line.forfeits_won = rounds * len(defaulters) - (line.games - against_the_rest[player].games)
        line.add(line.forfeits_won, 0, line.forfeits_lost)
