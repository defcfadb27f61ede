"""The results of a tournament's games, added up for each pair of entrants."""

import copy
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct

WIN_POINTS = 2
DRAW_POINTS = 1


class Tally(Struct, gc=False):
    """Some results, as one of the players sees them."""

    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def points(self) -> int:
        """The points for these games."""
        return WIN_POINTS * self.wins + DRAW_POINTS * self.draws

    @property
    def games(self) -> int:
        """The number of games."""
        return self.wins + self.draws + self.losses

    def add(self, wins: int, draws: int, losses: int) -> None:
        """Count more results."""
        self.wins += wins
        self.draws += draws
        self.losses += losses


class PairResults(NamedTuple):
    """Games between two entrants, as `player` sees them. `last_seat` is that player's in the latest."""

    player: str
    opponent: str
    wins: int
    draws: int
    losses: int
    last_seat: int

    @classmethod
    def of_game(cls, first: str, second: str, winner: int | None) -> "PairResults":
        """Describe one game, in which `first` had seat 0. The lower id is always the `player`."""
        seat = int(second < first)
        results = int(winner == seat), int(winner is None), int(winner == 1 - seat)
        return cls(min(first, second), max(first, second), *results, seat)


@dataclass(slots=True)
class Score:
    """One player's results: in all, and against each opponent."""

    total: Tally = field(default_factory=Tally)
    against: dict[str, Tally] = field(default_factory=dict)
    last_seat: dict[str, int] = field(default_factory=dict)
    # These two are not stored. After a restart they begin afresh, which favours nobody.
    last_opponent: str | None = None
    friendlies: Counter[str] = field(default_factory=Counter)
    # Games in seat 0, less games in seat 1.
    seat_balance: int = 0

    def met(self, opponent: str) -> int:
        """Count the games against an opponent."""
        return tally.games if (tally := self.against.get(opponent)) else 0

    def add(self, opponent: str, wins: int, draws: int, losses: int, last_seat: int) -> None:
        """Count games against an opponent."""
        self.total.add(wins, draws, losses)
        if tally := self.against.get(opponent):
            tally.add(wins, draws, losses)
        else:
            self.against[opponent] = Tally(wins, draws, losses)
        self.last_seat[opponent] = last_seat
        # Two players change seats each time, so only an odd game leaves a difference.
        self.seat_balance += (wins + draws + losses) % 2 * (1 - 2 * last_seat)


class Scores(defaultdict[str, Score]):
    """Everybody's score by player, those who have been removed included."""

    def __init__(self, results: Iterable[PairResults] = ()) -> None:
        super().__init__(Score)
        self.games = 0
        for each in results:
            self.add(each)

    def add(self, results: PairResults) -> None:
        """Count games between two entrants."""
        player, opponent, wins, draws, losses, last_seat = results
        self.games += wins + draws + losses
        self[player].add(opponent, wins, draws, losses, last_seat)
        self[opponent].add(player, losses, draws, wins, 1 - last_seat)

    def add_game(self, first: str, second: str, winner: int | None, is_friendly: bool = False) -> None:
        """Take note of a game that has just ended. A friendly one gives no points."""
        if not is_friendly:
            self.add(PairResults.of_game(first, second, winner))
        for seat, (player, opponent) in enumerate([(first, second), (second, first)]):
            self[player].last_opponent, self[player].last_seat[opponent] = opponent, seat
            if is_friendly:
                self[player].friendlies[opponent] += 1

    def has_played(self, player: str) -> bool:
        """Say whether any game of the player's has been counted."""
        return player in self and bool(self[player].total.games)

    def among(self, players: Collection[str]) -> dict[str, Tally]:
        """Return each player's results against the rest of these players."""
        totals = {player: copy.copy(self[player].total) for player in players}
        for outsider in self.keys() - totals.keys():
            for player, theirs in self[outsider].against.items():
                if player in totals:
                    totals[player].add(-theirs.losses, -theirs.draws, -theirs.wins)
        return totals

    def games_left(self, players: Collection[str], rounds: int) -> dict[str, int]:
        """Count each player's games that are still to be played in a league of these players."""
        games = rounds * (len(players) - 1)
        return {player: games - total.games for player, total in self.among(players).items()}
