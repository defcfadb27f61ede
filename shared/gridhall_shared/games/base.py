"""What the description of a game consists of."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

Options = dict[str, Any]
Ref = Annotated[int, Meta(ge=-(2**53), le=2**53)]
# A move as the rules, strategies and journals write it.
Move = int | str | tuple[int, ...]
Board = Literal["people", "bots", "solo", "solo_bots"]


class State(Struct, tag_field="game", gc=False):
    """What everybody may see of a round. A game's subclass has the game's name as its tag."""

    @property
    def game(self) -> str:
        """The game's name."""
        return str(self.__struct_config__.tag)

    @property
    def seats(self) -> int:
        """The number of seats in the round."""
        return 2


class BaseRequest(Struct, tag=str.lower, omit_defaults=True, kw_only=True):
    """A client's message, whose `type` is its class's name in lower case. Its answer repeats `ref`."""

    ref: Ref | None = None


class MoveRequest(BaseRequest):
    """The request that makes a move in a game."""

    @property
    def move(self) -> Move:
        """The move that is asked for."""
        raise NotImplementedError

    @property
    def only_at(self) -> int | None:
        """The one tick for which the move is meant, if the sender named it."""
        return None

    @property
    def seen_at(self) -> int | None:
        """The tick that the sender was looking at, if they named it."""
        return None


@dataclass(frozen=True, kw_only=True)
class GameInfo:
    """What the server and every client know of a game, apart from its rules."""

    name: str
    title: str
    state: type[State]
    options: type[Struct]
    request: type[MoveRequest]
    # The AI's strategies with their labels, weakest first.
    strategies: dict[str, str]
    # A game with a choice of seats has an option called `seats`.
    seats: range = range(2, 3)
    # Whether ticks drive the game. Otherwise the players take turns.
    real_time: bool = False

    @property
    def has_choice_of_seats(self) -> bool:
        """Whether the host chooses the number of seats, and may start with some empty."""
        return len(self.seats) > 1

    @property
    def boards(self) -> dict[Board, str]:
        """The game's leaderboards, with their titles."""
        boards: dict[Board, str] = {"people": self.title, "bots": f"{self.title} bots"}
        if 1 in self.seats:
            boards |= {"solo": f"{self.title} alone", "solo_bots": f"{self.title} bots alone"}
        return boards
