"""The rules of Tic Tac Toe."""

from collections.abc import Collection
from typing import ClassVar, Self

import msgspec
from msgspec import Struct

from gridhall_shared.dice import Dice
from gridhall_shared.errors import Refusal
from gridhall_shared.events import Outcome
from gridhall_shared.games.base import Move, Options
from gridhall_shared.games.tictactoe import (
    FREE,
    GAME,
    Mark,
    TicTacToeOptions,
    TicTacToeState,
    other,
    winning_line,
    with_mark,
)
from gridhall_shared.rules.base import OptionDefaults, ResolvedOptions, Result, read_options

QUICK_OPTIONS: Options = {"first": "random"} | GAME.public_options
TOURNAMENT_OPTIONS: Options = GAME.presets["tournament"]


class TicTacToeGame(Struct):
    """One round of Tic Tac Toe."""

    version: ClassVar[int] = 1

    marks: tuple[Mark, Mark]
    turn: int
    board: str = FREE * 9
    outcome: Outcome | None = None
    ticks: int = 0

    @classmethod
    def resolve(cls, asked: Options, defaults: OptionDefaults) -> ResolvedOptions:
        """Check the options and fill in their defaults."""
        usual = QUICK_OPTIONS if defaults.quick else TOURNAMENT_OPTIONS if defaults.tournament else {}
        options = read_options(usual | asked, TicTacToeOptions)
        if defaults.tournament and not options.turn_seconds:
            raise Refusal("bad_options", "A tournament's games need a turn clock.")
        return ResolvedOptions(
            msgspec.to_builtins(options), 2, turn_ms=options.turn_seconds * 1000, step=options.step
        )

    @classmethod
    def begin(cls, options: Options, seed: str, number: int) -> Self:
        """Set up a round. Each one is begun by the mark that did not begin the last."""
        chosen = read_options(options, TicTacToeOptions)
        marks = chosen.mark, other(chosen.mark)
        opener = Dice(seed).below(2) if chosen.first == "random" else marks.index(chosen.first)
        return cls(marks, turn=(opener + number - 1) % 2)

    @classmethod
    def from_view(cls, state: TicTacToeState) -> Self:
        """Carry on from the board of a round that is not over."""
        return cls(state.marks, state.turn or 0, state.board)

    def movers(self) -> list[int]:
        """Return the seat whose turn it is."""
        return [] if self.outcome else [self.turn]

    def is_in(self, seat: int) -> bool:
        """Both seats play to the end."""
        return self.outcome is None

    def play(self, seat: int, move: Move) -> bool:
        """Place the seat's mark at (row, col)."""
        if self.outcome:
            raise Refusal("not_playing", "The round is over.")
        if seat != self.turn:
            raise Refusal("not_your_turn", "It is not your turn.")
        if not isinstance(move, tuple) or not all(0 <= number <= 2 for number in move):
            raise Refusal("out_of_range", "There is no such place: rows and columns run from 0 to 2.")
        index = move[0] * 3 + move[1]
        if self.board[index] != FREE:
            raise Refusal("cell_taken", "That place is already taken.")
        self.board = with_mark(self.board, index, self.marks[seat])
        self.turn = 1 - seat
        if winning_line(self.board):
            self.outcome = Outcome(seat, "line")
        elif FREE not in self.board:
            self.outcome = Outcome(None, "draw")
        return True

    def forfeit(self, seats: Collection[int], reason: str) -> None:
        """End the round in favour of whoever is left."""
        self.outcome = Outcome(next((seat for seat in (0, 1) if seat not in seats), None), reason)

    def view(self) -> TicTacToeState:
        """Return the board."""
        if self.outcome:
            return TicTacToeState(self.board, self.marks, None, winning_line(self.board))
        return TicTacToeState(self.board, self.marks, self.turn, None)

    def results(self) -> list[Result]:
        """Rank the winner first. A draw ranks both first."""
        winner = self.outcome.winner if self.outcome else None
        return [Result(1 if winner in (seat, None) else 2) for seat in (0, 1)]
