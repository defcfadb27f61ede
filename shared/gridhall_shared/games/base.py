"""What the description of a game consists of."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import asdict

from gridhall_shared.menus import VISIBILITY, Mode, Row, without_defaults
from gridhall_shared.menus import Options as Options

Ref = Annotated[int, Meta(ge=-(2**53), le=2**53)]
# A move as the rules, strategies and journals write it.
Move = int | str | tuple[int, ...]
Board = Literal["people", "bots", "solo", "solo_bots"]

# The words for what can happen in any game. A game's `endings` and `causes` add to them.
ENDINGS = {
    "time": "Time is up.",
    "resigned": "By resignation.",
    "timeout": "The clock ran out.",
    "left": "A player left.",
}
CAUSES = {"resigned": "resigned", "timeout": "ran out of time", "left": "left"}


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

    def ranks(self) -> list[int]:
        """Rank the seats from 1 by what the board shows, apart from who has won."""
        return [1] * self.seats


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
    # The most seats that any options allow, if that is more.
    most_seats: int = 0
    # The options of the public room that `play_now` leads to, if the game has one.
    play_now: Options = field(default_factory=dict)
    # The options that go back to their defaults when others choose different rules.
    sizes: tuple[str, ...] = ()
    # Whether ticks drive the game. Otherwise the players take turns.
    real_time: bool = False
    # Whether a player is shown in their own colour, and so is asked for one.
    uses_colour: bool = False
    rows: tuple[Row, ...] = ()
    # What a menu starts with, where that is not the options' default. `phone` is added to `computer`.
    presets: dict[Mode | Literal["phone"], Options] = field(default_factory=dict)
    # What the server gives a public room, so that a stranger can't hold it up for ever.
    public_options: Options = field(default_factory=dict)
    # A sentence for each `reason` of an outcome.
    endings: dict[str, str] = field(default_factory=ENDINGS.copy)
    # Why a player is out, to follow their name. `{own}` is "your" or the like, and `{rival}` a name.
    causes: dict[str, str] = field(default_factory=CAUSES.copy)
    # What a good move does, for each `why` of a review.
    merits: dict[str, str] = field(default_factory=dict)
    # Which rounds played alone count for the leaderboard.
    ranking: str = ""

    def menu(self, mode: Mode) -> list[Row]:
        """Return the rows that are offered. `level`, `opponents` and `public` are not options of the game."""
        rows = [row for row in self.rows if mode in row.modes]
        if self.has_choice_of_seats and mode == "computer":
            rows.insert(0, Row.of("Opponents", "opponents", range(1, self.seats[-1])))
        if mode == "computer":
            levels = {label: level for level, label in enumerate(self.strategies.values())}
            rows.insert(0, Row.of("Difficulty", "level", levels))
        return [*rows, VISIBILITY] if mode == "room" else rows

    def preset(self, mode: Mode) -> Options:
        """Return what a menu starts with. It leaves `public_options` and the seats to the server."""
        usual = {"level": 0, "opponents": 1, "public": False} | self.defaults
        choices = [values for row in self.menu(mode) if row.applies(usual) for _, values in row.choices]
        offered = {name for values in choices for name in without_defaults(values)}
        options = {name: usual[name] for name in sorted(offered - {"seats", *self.public_options})}
        return options | self.presets.get(mode, {}) | ({"seats": 1} if mode == "alone" else {})

    @property
    def defaults(self) -> Options:
        """The options of a private room for which none were chosen."""
        return asdict(self.options())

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
