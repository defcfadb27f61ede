"""The final that a league may end with, between its best two."""

import bisect
import copy
from collections.abc import Container
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from gridhall_server.tournaments.scoring import Scores, Tally
from gridhall_server.tournaments.table import Table
from gridhall_shared.tournaments import FINAL_GAMES


class Final(Struct, omit_defaults=True):
    """Its games are stored like any between the two, so its score is what they have added since it began."""

    # The league's leader is first, and each tally is as they see it.
    players: tuple[str, str]
    league: Table
    before: Tally
    # These are set when it is over. With a walkover, the loser was absent or had been removed.
    result: Tally | None = None
    winner: str | None = None
    is_walkover: bool = False

    @classmethod
    def after(cls, league: Table, scores: Scores) -> Self:
        """Begin the final of a league that has been played out."""
        first, second = (line.player for line in league.lines[:2])
        return cls((first, second), league, copy.copy(scores[first].against.get(second, Tally())))

    def score(self, scores: Scores) -> Tally:
        """Return the results of its games so far."""
        if self.result:
            return self.result
        now, before = scores[self.players[0]].against.get(self.players[1], Tally()), self.before
        return Tally(now.wins - before.wins, now.draws - before.draws, now.losses - before.losses)

    def is_decided(self, scores: Scores) -> bool:
        """Say whether all its games are played, or one of the two can't be caught."""
        score = self.score(scores)
        return score.games >= FINAL_GAMES or abs(score.wins - score.losses) > FINAL_GAMES - score.games

    def finish(self, scores: Scores, present: Container[str]) -> None:
        """Name the winner: the only one who is `present`, or else by wins, or else the league's leader."""
        self.result = score = self.score(scores)
        here = [player for player in self.players if player in present]
        self.is_walkover = len(here) == 1
        self.winner = here[0] if self.is_walkover else self.players[score.losses > score.wins]

    def table(self, counted: Container[str]) -> Table:
        """Return the league's table without those removed since. Once it is over, the finalists lead."""
        lines = [line for line in self.league.lines if line.player in counted]
        places = {player: -(player == self.winner) for player in self.players} if self.winner else {}
        keys = {line.player: places.get(line.player, line.rank) for line in lines}
        ordered = sorted(keys.values())
        ranked = [replace(line, rank=1 + bisect.bisect_left(ordered, keys[line.player])) for line in lines]
        return replace(self.league, lines=sorted(ranked, key=lambda line: line.rank))
