"""Tic Tac Toe for bots."""

import random
from typing import ClassVar, Self

from gridhall_client.bots.games.base import Adapter, BadMove, View, plain
from gridhall_shared.games.base import Options
from gridhall_shared.games.tictactoe import (
    FREE,
    Mark,
    Place,
    TicTacToeState,
    free_places,
    other,
)
from gridhall_shared.rules.tictactoe import TicTacToeGame
from gridhall_shared.strategies.tictactoe import winning_places


class TicTacToeView(View):
    """A Tic Tac Toe board. A place is (row, col), from 0 to 2. Printing a view draws it.

    `board` is nine characters, row by row: X, O, or a dot for a free place. `turn` is the seat that is
    to move, and `tick` the number of marks.
    """

    def __post_init__(self) -> None:
        state: TicTacToeState = self._state
        self.turn: int | None = state.turn
        self.tick: int = 9 - state.board.count(FREE)
        self.board: str = state.board
        self.me: Mark = state.marks[self.seat]
        self.opponent: Mark = other(self.me)

    def after(self, place: tuple[int, int]) -> Self:
        """Return the view after whoever is to move has taken a place."""
        self._check_running()
        if (move := _free_place(place, self._state)) is None:
            raise ValueError(f"{place!r} is not a free place as (row, col).")
        game = TicTacToeGame.from_view(self._state)
        game.play(game.turn, move)
        return type(self)(game.view(), self.seat, self._info, game.outcome)

    def free_places(self) -> list[tuple[int, int]]:
        """Return the places that hold no mark."""
        return [divmod(index, 3) for index in free_places(self._state.board)]

    def winning_places(self, mark: Mark) -> list[tuple[int, int]]:
        """Return the free places where `mark` would complete a line."""
        return [divmod(index, 3) for index in winning_places(self._state.board, mark)]

    def __str__(self) -> str:
        return "\n".join((f"You are {self.me}.", *(" ".join(self.board[at : at + 3]) for at in (0, 3, 6))))


class TicTacToeAdapter(Adapter[TicTacToeState]):
    """Tic Tac Toe as the bot commands see it."""

    view = TicTacToeView
    default_strategy = "classic"
    arena_fixed: ClassVar[Options] = {"turn_seconds": 0}

    def may_move(self, state: TicTacToeState, seat: int) -> bool:
        return state.turn == seat

    def checked(self, answer: object, state: TicTacToeState) -> tuple[int, int]:
        if move := _free_place(answer, state):
            return move
        example = "".join(f", such as {divmod(index, 3)}" for index in free_places(state.board)[:1])
        raise BadMove(answer, f"a free place as (row, col){example}")

    def request(self, move: tuple[int, int], state: TicTacToeState) -> Place:
        return Place(*move)

    def cheap_move(self, state: TicTacToeState, seat: int) -> Place:
        return Place(*divmod(random.choice(free_places(state.board)), 3))

    def move_between(self, view: TicTacToeView, after: TicTacToeState) -> tuple[int, int] | None:
        taken = (place for place in view.free_places() if after.board[3 * place[0] + place[1]] == view.me)
        return next(taken, None)

    def wait_ms(self, view: TicTacToeView) -> int:
        return 1000 * int(view.options.get("turn_seconds", 0))

    def shows(self, move: tuple[int, int], state: TicTacToeState, seat: int) -> bool:
        return state.board[3 * move[0] + move[1]] != FREE


def _free_place(answer: object, state: TicTacToeState) -> tuple[int, int] | None:
    if not isinstance(pair := plain(answer), tuple | list):
        return None
    wanted = tuple(map(plain, pair))
    return next((place for index in free_places(state.board) if (place := divmod(index, 3)) == wanted), None)
