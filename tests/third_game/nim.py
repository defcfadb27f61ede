"""Nim, a third game, as a pytest plugin. This is all that the server needs of a new game.

The players take one or two stones from a pile in turn, and whoever takes the last one wins.
"""

from typing import ClassVar

import msgspec
from msgspec import Struct

from gridhall_shared.games import GAMES
from gridhall_shared.games.base import GameInfo, MoveRequest, State
from gridhall_shared.menus import Row


class NimOptions(Struct, forbid_unknown_fields=True):
    pile: int = 5


class NimState(State, tag="nim"):
    pile: int
    turn: int | None


class Take(MoveRequest):
    stones: int

    @property
    def move(self):
        return self.stones


GAMES["nim"] = GameInfo(
    name="nim",
    title="Nim",
    state=NimState,
    options=NimOptions,
    request=Take,
    strategies={"one": "Easy"},
    rows=(Row.of("Pile", "pile", {"Small": 5, "Large": 21}, summary="{pile} stones"),),
    endings={"last_stone": "The last stone is taken."},
)

# The messages' types are built from GAMES when these are first imported.
from gridhall_shared.errors import Refusal  # noqa: E402
from gridhall_shared.events import Outcome  # noqa: E402
from gridhall_shared.rules import RULES  # noqa: E402
from gridhall_shared.rules.base import ResolvedOptions, Result, read_options  # noqa: E402
from gridhall_shared.strategies import STRATEGIES  # noqa: E402


class NimGame(Struct):
    version: ClassVar[int] = 1

    pile: int
    turn: int = 0
    outcome: Outcome | None = None
    ticks: int = 0

    @classmethod
    def resolve(cls, asked, defaults):
        return ResolvedOptions(msgspec.to_builtins(read_options(asked, NimOptions)), seats=2)

    @classmethod
    def begin(cls, options, seed, number):
        return cls(options["pile"])

    def movers(self):
        return [] if self.outcome else [self.turn]

    def is_in(self, seat):
        return self.outcome is None

    def play(self, seat, move):
        if seat not in self.movers():
            raise Refusal("not_your_turn", "It is not your turn.")
        if not 1 <= move <= min(2, self.pile):
            raise Refusal("out_of_range", "Take one stone or two.")
        self.pile, self.turn = self.pile - move, 1 - seat
        self.outcome = None if self.pile else Outcome(seat, "last_stone")
        return True

    def forfeit(self, seats, reason):
        self.outcome = Outcome(next((seat for seat in (0, 1) if seat not in seats), None), reason)

    def view(self):
        return NimState(self.pile, None if self.outcome else self.turn)

    def results(self):
        return [Result(1 if self.outcome.winner in (seat, None) else 2) for seat in (0, 1)]


RULES["nim"] = [NimGame]
STRATEGIES["nim"] = {"one": lambda state, seat, dice: 1}
