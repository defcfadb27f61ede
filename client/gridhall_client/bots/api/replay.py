"""A finished round, as views and moves."""

import itertools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gridhall_client.bots.games import ADAPTERS
from gridhall_client.bots.games.base import RoundInfo, View, state_of
from gridhall_client.session.storage.replay_files import ReplayError, open_replay, save_replay
from gridhall_shared import events
from gridhall_shared.colours import SEAT_COLOURS
from gridhall_shared.games.base import Move, Options


class Replay:
    """A finished round. `names` is by seat. `outcome` has a `winner`, a seat or None, and a `reason`."""

    def __init__(self, record: events.Replay) -> None:
        self._record = record
        players = {player.seat: player for player in record.round.players}
        seats = range(record.snapshots[-1].state.seats)
        self.game: str = record.round.game
        self.names: list[str] = [players[n].name if n in players else f"Player {n + 1}" for n in seats]
        self.options: Options = dict(record.options)
        self.outcome: events.Outcome = record.round.outcome
        colours = tuple(players[n].colour if n in players else SEAT_COLOURS[n] for n in seats)
        self._info = RoundInfo(record.snapshots[0].round, record.options, tuple(self.names), colours)

    def views(self, seat: int = 0) -> list[Any]:
        """Return the round as one seat saw it, from the first view to the one with the outcome."""
        return list(each_view(self, seat))

    def moves(self, seat: int = 0) -> list[tuple[Any, Any]]:
        """Return each view in which the seat moved, with the move that it made."""
        return list(each_move(self, seat))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file that `gridhall replay` shows and `load_replay` reads. Raises OSError."""
        save_replay(self._record, Path(path))


def each_view(replay: Replay, seat: int) -> Iterator[View]:
    """Yield what `Replay.views` returns, so that a long round is never in memory whole."""
    if seat not in range(len(replay.names)):
        raise ValueError(f"There is no seat {seat}: the seats are 0 to {len(replay.names) - 1}.")
    view = ADAPTERS[replay.game].view
    # In a free-for-all, the seat may have been taken after the start.
    frames = (frame for frame in replay._record.snapshots if seat < frame.state.seats)
    return (view(frame.state, seat, replay._info, frame.outcome) for frame in frames)


def each_move(replay: Replay, seat: int) -> Iterator[tuple[View, Move]]:
    """Yield what `Replay.moves` returns."""
    for view, after in itertools.pairwise(each_view(replay, seat)):
        if (move := ADAPTERS[replay.game].move_between(view, state_of(after))) is not None:
            yield view, move


def load_replay(path: str | os.PathLike[str]) -> Replay:
    """Read a `.gridhall` file. Raises ValueError if it can't be opened."""
    try:
        return Replay(open_replay(Path(path)))
    except ReplayError as error:
        raise ValueError(str(error)) from None
