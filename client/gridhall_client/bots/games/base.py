"""What a game provides, so that bots can play it."""

import reprlib
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Self, TypeVar

from msgspec import Struct

from gridhall_shared.colours import SEAT_COLOURS
from gridhall_shared.events import Outcome, Room, Snapshot
from gridhall_shared.games.base import Move, MoveRequest, Options, State
from gridhall_shared.strategies import Strategy

S = TypeVar("S", bound=State)


class BadMove(ValueError):
    """A bot returned something that it can't play."""

    def __init__(self, answer: object, wanted: str) -> None:
        super().__init__(f"The bot returned {reprlib.repr(answer)}, but a move is {wanted}.")


class RoundInfo(Struct, frozen=True, omit_defaults=True):
    """What stays the same throughout a round. `names` and `colours` are by seat."""

    number: int = 1
    options: Options = {}
    names: tuple[str, ...] = ()
    colours: tuple[str, ...] = ()

    @classmethod
    def of(cls, room: Room, snapshot: Snapshot) -> Self:
        """Describe the round that a room's snapshot belongs to."""
        players = {player.seat: player for player in room.played or room.players}
        seats = range(snapshot.state.seats)
        names = tuple(players[n].name if n in players else f"Player {n + 1}" for n in seats)
        colours = tuple(players[n].colour if n in players else SEAT_COLOURS[n] for n in seats)
        return cls(snapshot.round, room.options, names, colours)


UNKNOWN_ROUND = RoundInfo()


@dataclass(eq=False, repr=False)
class View:
    """A game's state from one seat. `outcome` is None until the round is over."""

    _state: Any
    seat: int
    _info: RoundInfo = UNKNOWN_ROUND
    outcome: Outcome | None = None
    tick: int = field(init=False)

    def __post_init__(self) -> None:
        """A game's view takes its public fields from the state here."""

    @property
    def round(self) -> int:
        """The round's number in its room, from 1."""
        return self._info.number

    @property
    def options(self) -> Options:
        """The room's options."""
        return dict(self._info.options)

    @property
    def names(self) -> list[str]:
        """The players' names, by seat."""
        return list(self._info.names) or [f"Player {seat + 1}" for seat in range(self._state.seats)]

    def as_seat(self, seat: int) -> Self:
        """Return the same moment as another seat sees it."""
        self._check_seat(seat)
        return type(self)(self._state, seat, self._info, self.outcome)

    def _check_seat(self, seat: int) -> None:
        if seat not in range(self._state.seats):
            raise ValueError(f"There is no seat {seat!r}: the seats are 0 to {self._state.seats - 1}.")

    def _check_running(self) -> None:
        if self.outcome:
            raise ValueError("The round is over, so no move can follow.")


def info_of(view: View) -> RoundInfo:
    """Return what a view knows of its round."""
    return view._info


def plain(answer: object) -> object:
    """Return a NumPy or PyTorch value as Python's own, and anything else as it is."""
    return answer.tolist() if hasattr(answer, "tolist") else answer


def state_of(view: View) -> State:
    """Return the state that a view was made from, whatever a bot has done to the view."""
    state: State = view._state
    return state


class Adapter(ABC, Generic[S]):
    """A game as the bot commands see it."""

    view: ClassVar[type[View]]
    default_strategy: ClassVar[str]
    # Room options: for a round that nobody watches, for a load test, and an arena's defaults.
    unwatched_options: ClassVar[Options] = {}
    load_options: ClassVar[Options] = {}
    arena_options: ClassVar[Options] = {}
    # The options that an arena doesn't let its user change.
    arena_fixed: ClassVar[Options] = {}

    def bot_strategies(self) -> dict[str, Strategy]:
        """Return the built-in strategies that the server's AI doesn't have."""
        return {}

    def is_to_move(self, snapshot: Snapshot, seat: int) -> bool:
        """Say whether a snapshot asks this seat for a move."""
        state: Any = snapshot.state
        return snapshot.phase == "playing" and self.may_move(state, seat)

    @abstractmethod
    def may_move(self, state: S, seat: int) -> bool:
        """Say whether the seat has a move to make."""

    @abstractmethod
    def checked(self, answer: object, state: S) -> Move:
        """Return a bot's answer as a move. Raises BadMove."""

    @abstractmethod
    def request(self, move: Any, state: S) -> MoveRequest:
        """Return the message that plays a move in this state."""

    @abstractmethod
    def cheap_move(self, state: S, seat: int) -> MoveRequest:
        """Return a plausible move for a load test, in which thousands of clients share a core."""

    @abstractmethod
    def shows(self, move: Any, state: S, seat: int) -> bool:
        """Say whether the seat's move has taken effect."""

    @abstractmethod
    def move_between(self, view: Any, after: S) -> Move | None:
        """Return the move that the view's seat made on the way to the next state, if it made one."""

    def wait_ms(self, view: Any) -> int:
        """Return how long the room waits for this move, or 0 if it has no clock."""
        return 0

    def tick(self, state: S) -> tuple[int, int] | None:
        """Return a real-time game's tick, and the milliseconds to the next."""
        return None

    def score_and_length(self, state: S, seat: int) -> tuple[int, int]:
        """Return these for the record of a round. A game without them has zeros."""
        return 0, 0

    def ending(self, state: S, seat: int) -> list[str]:
        """Return phrases that tell how a round ended for the seat."""
        return []
