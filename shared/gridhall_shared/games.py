"""The games that the protocol knows."""

from typing import Literal

from gridhall_shared.snake import Direction, SnakeState
from gridhall_shared.tictactoe import TicTacToeState

GameName = Literal["tictactoe", "snake"]
State = TicTacToeState | SnakeState
# A (row, col) in Tic Tac Toe, a direction in Snake.
Move = tuple[int, int] | Direction

TITLES: dict[GameName, str] = {"tictactoe": "Tic Tac Toe", "snake": "Snake"}
