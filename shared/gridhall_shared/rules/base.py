"""What a room needs of a game. Rules read no clock, and draw randomness from the seed alone."""

from collections.abc import Collection, Sequence
from typing import ClassVar, NamedTuple, Protocol, Self, TypeVar

import msgspec
from msgspec import Struct

from gridhall_shared.errors import Refusal
from gridhall_shared.events import Outcome
from gridhall_shared.games.base import Move, Options, State
from gridhall_shared.text import clean

T = TypeVar("T")


class OptionDefaults(Struct, frozen=True):
    """What a room's default options depend on."""

    tick_rate: int = 8
    ais: int = 0
    quick: bool = False
    # Every game of a tournament must end by itself, so the rules insist on a clock or the like.
    tournament: bool = False
    # How many have a seat as the round begins.
    players: int = 0
    # Whether lockstep goes no faster than the tick rate, so that it can be watched.
    paced: bool = False


class ResolvedOptions(Struct, frozen=True):
    """A room's options with the defaults filled in, and what they ask of the room."""

    options: Options
    seats: int
    countdown_ms: int = 0
    # The longest wait for a move: a turn clock, or how long a lockstep tick waits. 0 is none.
    turn_ms: int = 0
    lockstep: bool = False
    step: bool = False
    # Whether people's moves may count late, and a tick may wait for one.
    late_turns: bool = False
    # Rounds played alone are compared only on the standard board, and people's only at the standard pace.
    standard_board: bool = False
    standard_pace: bool = False
    # Whether a round begins with seats empty, and can be joined at any time.
    has_open_seats: bool = False
    paced: bool = False


class Result(NamedTuple):
    """How a round went for one seat. Equal results share a `rank`, from 1."""

    rank: int
    score: int = 0
    length: int = 0


class Game(Protocol):
    """One round of a game. It is a msgspec Struct, so that a checkpoint can hold it."""

    # Stored with each round. Raise it when the same inputs would give another round.
    version: ClassVar[int]

    outcome: Outcome | None
    ticks: int

    @classmethod
    def resolve(cls, asked: Options, defaults: OptionDefaults) -> ResolvedOptions:
        """Check the options and fill in their defaults. Raises a Refusal."""

    @classmethod
    def begin(cls, options: Options, seed: str, number: int) -> Self:
        """Set up a room's round `number`, counted from 1."""

    def movers(self) -> list[int]:
        """Return the seats that may move now."""

    def is_in(self, seat: int) -> bool:
        """Say whether `seat` is still in the round."""

    def play(self, seat: int, move: Move) -> bool:
        """Make a move, and say whether it had any effect. Raises a Refusal, having changed nothing."""

    def forfeit(self, seats: Collection[int], reason: str) -> None:
        """Take `seats` out of the round, all at once."""

    def view(self) -> State:
        """Return what everybody may see."""

    def results(self) -> Sequence[Result]:
        """Return each seat's result in a finished round."""


class RealTimeGame(Game, Protocol):
    """A game that ticks drive. A move takes effect at a tick."""

    @property
    def tick_ms(self) -> int:
        """The time to the next tick."""

    def play_late(self, seat: int, move: Move, late: int) -> bool:
        """Make a move as if it had come `late` ticks ago, and say whether the rules allowed that."""

    def tick(self, spared: Collection[int] = ()) -> Sequence[int]:
        """Let one tick pass, unless a move could still save some of `spared` from it. Then return those."""


class OpenGame(RealTimeGame, Protocol):
    """A game with open seats. Its rules are used when the option that they are `chosen_by` is true."""

    chosen_by: ClassVar[str]

    def arrive(self, seat: int, is_person: bool, is_returning: bool) -> None:
        """Bring a player into the round. One who `is_returning` had this seat before."""

    def disqualify(self, seats: Collection[int]) -> None:
        """Take away all that `seats` have scored, whether or not they are still in the round."""


def read_options(options: Options, kind: type[T]) -> T:
    """Check `options` against the struct `kind`. Raises a Refusal."""
    try:
        return msgspec.convert(options, kind)
    except msgspec.ValidationError as error:
        detail = clean(
            str(error).replace("`$.", "`").replace("Object contains unknown field", "no option"), 200
        )
        raise Refusal("bad_options", f"Those options won't work: {detail}.") from None
