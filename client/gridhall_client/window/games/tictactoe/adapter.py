"""Tic Tac Toe, as the rest of the window sees it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import ClassVar

from gridhall_client.window.drawing import Box, Canvas
from gridhall_client.window.games.adapter import GameAdapter, ReplayBoard
from gridhall_client.window.games.tictactoe import board
from gridhall_client.window.games.tictactoe.review import Review
from gridhall_client.window.games.tictactoe.stroke_queue import StrokeQueue
from gridhall_client.window.ui.scene import Go
from gridhall_client.window.ui.widgets import Paint, Picture, Widget
from gridhall_shared import events
from gridhall_shared.games.base import State
from gridhall_shared.games.tictactoe import TicTacToeState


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
    """Tic Tac Toe's pictures and instructions."""

    replay_board = TicTacToeReplay
    instructions: ClassVar = {
        "Aim": "Take turns to mark a free place. Three of your marks in a row, in any direction, win.",
        "Controls": "Click a place, type its number as on a keypad, or use the arrow keys and Enter.",
        "Score": "A full board with no line is a draw. The tally counts your wins, and each rematch is begun "
        "by the other mark.",
    }

    def picture(self, canvas: Canvas, box: Box) -> None:
        board.still_board(board.OPENING, canvas, box)

    def illustration(self, box: Box) -> Iterator[Widget]:
        left, right = box.middle(440, 208).columns(2, 20)
        yield Picture(left, self.picture)
        yield Picture(right, partial(board.still_board, board.WON))

    def review(self, round_id: str, last: State, name_of: Callable[[int], str]) -> Go:
        assert isinstance(last, TicTacToeState)
        return Go(Review(round_id, last.marks, name_of))

    def badge(self, room: events.Room, seat: int) -> Paint:
        return partial(board.badge, "X" if (room.options.get("mark") == "X") == (seat == 0) else "O")
