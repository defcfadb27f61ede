"""Who meets whom, and from which seat."""

import functools
import math
import statistics
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

from gridhall_server.tournaments.scoring import Scores

# How long a free entrant of an arena waits for a fresh opponent, before they get whoever is free.
PATIENCE_MS = 6500

MayMeet = Callable[[str, str], bool]


class Pairing(NamedTuple):
    """Two entrants in the order of their seats. A friendly game gives no points."""

    first: str
    second: str
    is_friendly: bool = False


def league_pairs(free: Collection[str], scores: Scores, rounds: int) -> Iterator[Pairing]:
    """Yield the games that can begin: everybody meets everybody `rounds` times."""
    waiting = list(free)
    while len(waiting) > 1:
        player = waiting.pop(0)
        if possible := [other for other in waiting if scores[player].met(other) < rounds]:
            opponent = _best_opponent(player, possible, scores)
            waiting.remove(opponent)
            yield _in_seats(player, opponent, scores)


def arena_pairs(
    free_since: Mapping[str, int], playing: Collection[str], scores: Scores, now: int
) -> Iterator[Pairing]:
    """Yield the games that can begin. `free_since` has whoever has waited longest first.

    A rematch waits while other games may free somebody else, and so do two who have had their share of
    games together. When their patience ends, those two get a friendly game.
    """
    waiting, scores_points = list(free_since), _within_share(scores, [*free_since, *playing])
    while len(waiting) > 1:
        player = waiting.pop(0)
        scored = [other for other in waiting if scores_points(player, other)]
        possible = [other for other in scored if not (playing and _is_rematch(player, other, scores))]
        if not possible and now - free_since[player] >= PATIENCE_MS:
            possible = scored or waiting
        if possible:
            opponent = _best_opponent(player, possible, scores)
            waiting.remove(opponent)
            yield _in_seats(player, opponent, scores)._replace(is_friendly=not scored)


def _within_share(scores: Scores, present: list[str]) -> MayMeet:
    """Say which pairs play for points, so that a friend who loses fast gives no more than others do."""

    @functools.cache
    def is_usual_for(player: str, met: int) -> bool:
        rest = [scores[player].met(other) for other in present if other != player]
        rest.remove(met)
        # A newcomer, whom nobody has met, pulls the mean down but not the median.
        return not rest or met <= max(math.ceil(statistics.fmean(rest)), statistics.median_high(rest))

    def is_behind_the_rest(pair: set[str], met: int) -> bool:
        # Where games end at different times, everybody meets the same opponent again and again.
        rest = set(present) - pair
        return all(
            any(score.met(other) + score.friendlies[other] > met for other in rest & score.against.keys())
            for score in map(scores.__getitem__, rest)
        )

    def scores_points(player: str, other: str) -> bool:
        met = scores[player].met(other)
        is_usual = not met or (is_usual_for(player, met) and is_usual_for(other, met))
        return is_usual or is_behind_the_rest({player, other}, met)

    return scores_points


def _is_rematch(player: str, other: str, scores: Scores) -> bool:
    return scores[player].last_opponent == other and scores[other].last_opponent == player


def _best_opponent(player: str, possible: list[str], scores: Scores) -> str:
    """Choose whom the player has met least, and of those the nearest in points."""
    score = scores[player]
    return min(
        possible, key=lambda other: (score.met(other), abs(scores[other].total.points - score.total.points))
    )


def _in_seats(player: str, opponent: str, scores: Scores) -> Pairing:
    """Two change seats each time that they meet. At first, whoever had seat 0 less often gets it."""
    if (last_seat := scores[player].last_seat.get(opponent)) is None:
        is_first = scores[player].seat_balance <= scores[opponent].seat_balance
    else:
        is_first = last_seat == 1
    return Pairing(player, opponent) if is_first else Pairing(opponent, player)
