"""A round that is played in this process, by the rules that the server uses."""

import time
from typing import cast

from gridhall_client.bots.games import ADAPTERS
from gridhall_client.bots.games.base import RoundInfo, View
from gridhall_shared import events
from gridhall_shared.colours import SEAT_COLOURS
from gridhall_shared.errors import Refusal
from gridhall_shared.games import GAMES
from gridhall_shared.games.base import Move, Options
from gridhall_shared.labels import add_labels
from gridhall_shared.rules import latest_rules
from gridhall_shared.rules.base import OptionDefaults, RealTimeGame


class LocalRound:
    """Round `number` of a room with these options, this seed and these players. Raises a Refusal."""

    def __init__(self, game: str, options: Options, seed: int, names: list[str], number: int = 1) -> None:
        rules, about = latest_rules(game), GAMES[game]
        seats = {"seats": len(names)} if about.has_choice_of_seats else {}
        resolved = rules.resolve(seats | options, OptionDefaults())
        if resolved.seats != len(names):
            raise Refusal("bad_options", f"That round has {resolved.seats} seats, but {len(names)} players.")
        self.info = RoundInfo(number, resolved.options, tuple(names), SEAT_COLOURS[: len(names)])
        self.game = rules.begin(resolved.options, str(seed), number)
        self._id = f"{seed}-{number}"
        self._view = ADAPTERS[game].view
        self._tick = cast(RealTimeGame, self.game).tick if about.real_time else None
        self._frames: list[events.Snapshot] = []
        self._add_frame()

    def view(self, seat: int) -> View:
        """Return what a seat sees now."""
        return self._view(self._frames[-1].state, seat, self.info, self.game.outcome)

    def play(self, moves: dict[int, Move]) -> None:
        """Make the moves, by seat. In a real-time game a tick passes."""
        for seat, move in moves.items():
            self.game.play(seat, move)
        if self._tick:
            self._tick()
        self._add_frame()

    def resign(self, seats: list[int]) -> None:
        """Take seats out of the round, all at once."""
        self.game.forfeit(seats, "resigned")
        self._add_frame()

    def record(self) -> events.Replay:
        """Return the replay, once the round is over."""
        outcome, frames, info = self.game.outcome, self._frames, self.info
        assert outcome
        players = [
            events.Entrant(seat, f"bot{seat}", info.names[seat], "", True, info.colours[seat], *result)
            for seat, result in enumerate(self.game.results())
        ]
        add_labels(players, frames[0].state.game)
        ended = int(time.time() * 1000)
        played = events.Round(self._id, frames[0].state.game, ended, False, outcome, len(frames), players)
        return events.Replay(played, info.options, 0, frames)

    def _add_frame(self) -> None:
        outcome = self.game.outcome
        phase: events.Phase = "over" if outcome else "playing"
        self._frames.append(
            events.Snapshot(self.info.number, len(self._frames), phase, self.game.view(), outcome)
        )
