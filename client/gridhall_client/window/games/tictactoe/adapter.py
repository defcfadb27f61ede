"""Tic Tac Toe, as the rest of the window sees it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import ClassVar

from gridhall_client.window.drawing import Box, Canvas
from gridhall_client.window.games.adapter import GameAdapter, Mode, ReplayBoard
from gridhall_client.window.games.tictactoe import board
from gridhall_client.window.games.tictactoe.review import Review
from gridhall_client.window.games.tictactoe.stroke_queue import StrokeQueue
from gridhall_client.window.ui.options import Row, row
from gridhall_client.window.ui.scene import Go
from gridhall_client.window.ui.widgets import Paint, Picture, Widget
from gridhall_shared import events
from gridhall_shared.games.base import Options, State
from gridhall_shared.games.tictactoe import TicTacToeState

CLOCK = {"Clock": row("turn_seconds", {"Off": 0, "10 s": 10, "30 s": 30, "60 s": 60})}
STEP = {"Computer": row("step", {"Moves by itself": False, "Step by step": True})}


class TicTacToeReplay(ReplayBoard):
    """Draws each move stroke by stroke."""

    _strokes: StrokeQueue | None = None

    def follow(self, state: State, now: float) -> None:
        assert isinstance(state, TicTacToeState)
        self._strokes = self._strokes or StrokeQueue()
        self._strokes.follow(state, now)
        self._drawn, self.done_at = self._strokes.strokes(now), self._strokes.done_at

    def draw(self, state: State, following: State, share: float, canvas: Canvas, box: Box) -> None:
        board.draw_board(canvas, box.square(), self._drawn)

    def player(self, state: State, seat: int) -> tuple[Paint | None, str, bool]:
        assert isinstance(state, TicTacToeState)
        return partial(board.badge, state.marks[seat]), "", False


class TicTacToeAdapter(GameAdapter):
    """Tic Tac Toe's options, pictures and words."""

    replay_board = TicTacToeReplay
    instructions: ClassVar = {
        "Aim": "Take turns to mark a free place. Three of your marks in a row, in any direction, win.",
        "Controls": "Click a place, type its number as on a keypad, or use the arrow keys and Enter.",
        "Score": "A full board with no line is a draw. The tally counts your wins, and each rematch is begun "
        "by the other mark.",
    }
    reasons: ClassVar = {"line": "Three in a row.", "draw": "The board is full."}

    def picture(self, canvas: Canvas, box: Box) -> None:
        board.still_board(board.OPENING, canvas, box)

    def illustration(self, box: Box) -> Iterator[Widget]:
        left, right = box.middle(440, 208).columns(2, 20)
        yield Picture(left, self.picture)
        yield Picture(right, partial(board.still_board, board.WON))

    def option_rows(self, mode: Mode) -> dict[str, Row]:
        if mode == "tournament":
            return {"Clock": row("turn_seconds", {f"{each} s": each for each in (5, 10, 20, 30, 60)})}
        rows = {"Your mark": row("mark", _marks(0)), "Who starts": _first_row(0)} | CLOCK
        return rows | STEP if mode == "computer" else rows

    def change_rows(self, room: events.Room) -> dict[str, Row]:
        whose = "First seat" if room.seat is None else "Your mark"
        return (
            {whose: row("mark", _marks(room.seat or 0)), "Who starts": _first_row(room.rounds)} | CLOCK | STEP
        )

    def defaults(self, mode: Mode) -> Options:
        if mode == "tournament":
            return {"turn_seconds": 20}
        return {} if mode == "together" else {"first": "random"}

    def for_strangers(self, options: Options) -> Options:
        return {} if options.get("turn_seconds") else {"turn_seconds": 60}

    def review(self, round_id: str, last: State, name_of: Callable[[int], str]) -> Go:
        assert isinstance(last, TicTacToeState)
        return Go(Review(round_id, last.marks, name_of))

    def summary(self, room: events.Room) -> list[str]:
        first, seconds = (
            _marks(room.rounds).get(room.options.get("first", "")),
            room.options.get("turn_seconds"),
        )
        parts = [f"{first} starts" if first else "A coin toss decides who starts"]
        return parts + [f"{seconds} seconds a move"] * bool(seconds)

    def badge(self, room: events.Room, seat: int) -> Paint:
        return partial(board.badge, "X" if (room.options.get("mark") == "X") == (seat == 0) else "O")


def _marks(swaps: int) -> dict[str, str]:
    """Return the option's value for each mark. `mark` is that of seat 0, and `first` is for round 1."""
    return {"X": "O", "O": "X"} if swaps % 2 else {"X": "X", "O": "O"}


def _first_row(rounds_played: int) -> Row:
    return row("first", _marks(rounds_played) | {"Coin toss": "random"})
