"""A finished round, as views and moves."""

import bisect
import os
from array import array
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from gridhall_client.bots.games import ADAPTERS
from gridhall_client.bots.games.base import RoundInfo, View
from gridhall_client.session.storage.replay_files import save_replay
from gridhall_shared import events
from gridhall_shared.colours import SEAT_COLOURS
from gridhall_shared.games.base import Move, Options


class _Lazy(Sequence[Any]):
    """Makes the item for each of `frames` when it is wanted, so that a long round is never in memory."""

    def __init__(self, make: Callable[[int], Any], frames: Sequence[int]) -> None:
        self._make = make
        self._frames = frames

    def __len__(self) -> int:
        return len(self._frames)

    def __iter__(self) -> Iterator[Any]:
        return map(self._make, self._frames)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return _Lazy(self._make, self._frames[index])
        return self._make(self._frames[index])

    def __repr__(self) -> str:
        return f"<sequence of {len(self):,} from a replay>"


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

    def views(self, seat: int = 0) -> Sequence[Any]:
        """Return the round as one seat saw it, from the first view to the one with the outcome."""
        return _Lazy(lambda frame: self._view(frame, seat), self._frames_with(seat))

    def moves(self, seat: int = 0) -> Sequence[tuple[Any, Any]]:
        """Return each view in which the seat moved, with the move that it made."""

        def move(frame: int) -> tuple[View, Move | None]:
            view, after = self._view(frame, seat), self._record.snapshots[frame + 1].state
            return view, ADAPTERS[self.game].move_between(view, after)

        moved = (frame for frame in self._frames_with(seat)[:-1] if move(frame)[1] is not None)
        return _Lazy(move, array("I", moved))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file that `gridhall replay` shows and `load_replay` reads. Raises OSError."""
        save_replay(self._record, Path(path))

    def _view(self, frame: int, seat: int) -> View:
        snapshot = self._record.snapshots[frame]
        return ADAPTERS[self.game].view(snapshot.state, seat, self._info, snapshot.outcome)

    def _frames_with(self, seat: int) -> range:
        if seat not in range(len(self.names)):
            raise ValueError(f"There is no seat {seat}: the seats are 0 to {len(self.names) - 1}.")
        # In a free-for-all, the seat may have been taken after the start.
        frames = self._record.snapshots
        return range(bisect.bisect_right(frames, seat, key=lambda frame: frame.state.seats), len(frames))


def load_replay(path: str | os.PathLike[str], *, password: str | None = None) -> Replay:
    """Read a `.gridhall` file, or fetch the round of a replay's link. Raises ValueError if it can't."""
    # Imported here, so that playing offline loads nothing of the network.
    from gridhall_client.session.replay_links import find_replay

    return Replay(find_replay(path, password))
