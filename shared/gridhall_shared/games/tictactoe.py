"""Tic Tac Toe as everybody sees it: options, the board and its lines."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from gridhall_shared.games.base import ENDINGS, GameInfo, MoveRequest, State
from gridhall_shared.menus import OWN_ROOMS, Row

Mark = Literal["X", "O"]
Index = Annotated[int, Meta(ge=0, le=8)]

FREE = "."
# The number that players know each place by, by its index into the board.
KEYPAD = (7, 8, 9, 4, 5, 6, 1, 2, 3)
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


class TicTacToeOptions(Struct, forbid_unknown_fields=True):
    """The options of a Tic Tac Toe room."""

    mark: Mark = "X"
    first: Literal["X", "O", "random"] = "X"
    step: bool = False
    turn_seconds: Annotated[int, Meta(ge=0, le=3600)] = 0


class TicTacToeState(State, tag="tictactoe"):
    """A board, row by row from the top left. `marks` is by seat, and `turn` is a seat."""

    board: Annotated[str, Meta(pattern="^[XO.]{9}$", max_length=9)]
    marks: tuple[Mark, Mark]
    turn: Annotated[int, Meta(ge=0, le=1)] | None
    line: tuple[Index, Index, Index] | None


class Place(MoveRequest):
    """Tic Tac Toe: place your mark. `row` and `col` are 0 to 2."""

    row: int
    col: int

    @property
    def move(self) -> tuple[int, int]:
        """The row and the column."""
        return self.row, self.col


_MARKS = {"X": "X", "O": "O"}
_STARTERS = _MARKS | {"Coin toss": "random"}
_CLOCKS = {"Off": 0, "10 s": 10, "30 s": 30, "60 s": 60}
_STEPS = {"Moves by itself": False, "Step by step": True}
_COIN_TOSS = {"first": "random"}

GAME = GameInfo(
    name="tictactoe",
    title="Tic Tac Toe",
    state=TicTacToeState,
    options=TicTacToeOptions,
    request=Place,
    strategies={"random": "Easy", "classic": "Normal", "perfect": "Hard"},
    rows=(
        # `mark` is that of seat 0, and `first` is for round 1.
        Row.of("Your mark", "mark", _MARKS, modes=OWN_ROOMS, swapped_by="seat", watcher_title="First seat"),
        Row.of(
            "Who starts",
            "first",
            _STARTERS,
            modes=OWN_ROOMS,
            swapped_by="rounds",
            summary="Who starts: {choice}",
        ),
        Row.of("Clock", "turn_seconds", _CLOCKS, modes=OWN_ROOMS, summary="{turn_seconds} seconds a move"),
        Row.of("Clock", "turn_seconds", {f"{n} s": n for n in (5, 10, 20, 30, 60)}, modes=("tournament",)),
        Row.of("Computer", "step", _STEPS, modes=("computer", "change")),
    ),
    presets={"computer": _COIN_TOSS, "room": _COIN_TOSS, "tournament": {"turn_seconds": 20}},
    public_options={"turn_seconds": 60},
    endings=ENDINGS | {"line": "Three in a row.", "draw": "The board is full."},
    merits={
        "win": "completes a line",
        "block": "blocks a line",
        "fork": "makes a fork, two threats at once",
        "block_fork": "stops a fork",
        "threat": "makes a threat that must be answered",
    },
)


def other(mark: Mark) -> Mark:
    """Return the opponent's mark."""
    return "O" if mark == "X" else "X"


def free_places(board: str) -> list[int]:
    """Return the indexes into `board` that hold no mark."""
    return [index for index, mark in enumerate(board) if mark == FREE]


def with_mark(board: str, index: int, mark: Mark) -> str:
    """Return `board` with `mark` at `index`."""
    return board[:index] + mark + board[index + 1 :]


def winning_line(board: str) -> tuple[int, int, int] | None:
    """Return three indexes in a row that hold one mark, if there are any."""
    for a, b, c in LINES:
        if FREE != board[a] == board[b] == board[c]:
            return a, b, c
    return None
