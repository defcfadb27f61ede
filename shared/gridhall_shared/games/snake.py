"""Snake as everybody sees it: options, the board and a snake's cells."""

import math
from collections.abc import Callable
from typing import Annotated, Literal

from msgspec import Meta, Struct

from gridhall_shared.games.base import CAUSES, ENDINGS, GameInfo, MoveRequest, State
from gridhall_shared.menus import Mode, Options, Row

Direction = Literal["up", "down", "left", "right"]
Cell = tuple[int, int]
MAX_SIDE = 64
Side = Annotated[int, Meta(ge=6, le=MAX_SIDE)]
Count = Annotated[int, Meta(ge=0, le=2**31)]
Coordinate = Annotated[int, Meta(ge=0, le=63)]

MAX_SEATS = 8
MAX_OPEN_SEATS = 32
MAX_BEANS = 32
# With those that the dead leave in a free-for-all.
MAX_FOOD = 96
MAX_TICKS = 200_000
# The hunger of quick matches and tournaments, which must end by themselves.
MATCH_HUNGER = 200
# Where bots meet: in `gridhall arena`, and in a tournament for bots.
ARENA_BOARD: Options = {"width": 11, "height": 11, "hunger": 100, "max_ticks": 600}

STEPS: dict[Direction, Cell] = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
OPPOSITE: dict[Direction, Direction] = {"up": "down", "down": "up", "left": "right", "right": "left"}
PATH_STEPS: dict[str, Cell] = {"U": (0, -1), "D": (0, 1), "L": (-1, 0), "R": (1, 0), ".": (0, 0)}


class SnakeOptions(Struct, forbid_unknown_fields=True):
    """The options of a Snake room, with the defaults of a room for two."""

    seats: Annotated[int, Meta(ge=1, le=MAX_OPEN_SEATS)] = 2
    width: Side = 32
    height: Side = 24
    tick_rate: Annotated[int, Meta(ge=1, le=60)] | Annotated[float, Meta(ge=1, le=60)] = 8
    speed_up: bool = True
    beans: Annotated[int, Meta(ge=1, le=MAX_BEANS)] = 2
    countdown: Annotated[int, Meta(ge=0, le=10)] | Annotated[float, Meta(ge=0, le=10)] = 3
    max_ticks: Annotated[int, Meta(ge=1, le=MAX_TICKS)] = 2000
    hunger: Annotated[int, Meta(ge=0, le=MAX_TICKS)] = 0
    lockstep: bool = False
    turn_ms: Annotated[int, Meta(ge=1, le=60_000)] = 1000
    late_turns: bool = True
    respawn: bool = False


class SnakeBody(Struct, omit_defaults=True, gc=False):
    """One snake. `path` leads from the head to the tail; `.` is a segment lying on the one before.

    `hunger` is the ticks left to find a bean, in a room with hunger. `cause` is why it died:
    wall, self, snake, head, hunger, resigned or left. `hit` is the seat of the rival that it died on.
    `last_move` is the direction of the move that killed it.

    In a free-for-all, `score` is the points. A `fresh` snake has just returned, a dead one `returns_in` some
    ticks, and an `idle` one waits for its player's next turn.
    """

    head: tuple[Coordinate, Coordinate]
    heading: Direction
    path: Annotated[str, Meta(pattern=r"^[UDLR.]*$(?!\n)", max_length=64 * 64)]
    alive: bool
    score: Count
    hunger: Count | None = None
    cause: str | None = None
    hit: Annotated[int, Meta(ge=0, lt=MAX_OPEN_SEATS)] | None = None
    last_move: Direction | None = None
    fresh: bool = False
    returns_in: Count | None = None
    idle: bool = False

    @property
    def length(self) -> int:
        """The number of segments, doubled ones included."""
        return len(self.path) + 1

    def cells(self) -> list[Cell]:
        """Return the segments from head to tail, doubled ones repeated."""
        return trace(self.head, self.path)

    def fate(self, name_of: Callable[[int], str] | None = None, own: str = "their") -> str:
        """Say how a dead snake died, in words that follow its player's name. `name_of` takes a seat."""
        rival = name_of(self.hit) if name_of and self.hit is not None else "another snake"
        return GAME.causes.get(self.cause or "", "died").format(own=own, rival=rival)


class SnakeState(State, tag="snake", omit_defaults=True):
    """A board, with (0, 0) at the top left. `snakes` is by seat. Only a free-for-all has `ticks_left`."""

    tick: Count
    tick_ms: Annotated[int, Meta(ge=1, le=60_000)]
    width: Side
    height: Side
    food: Annotated[list[tuple[Coordinate, Coordinate]], Meta(max_length=MAX_FOOD)]
    snakes: Annotated[list[SnakeBody], Meta(min_length=1, max_length=MAX_OPEN_SEATS)]
    ticks_left: Count | None = None

    @property
    def seats(self) -> int:
        """The number of snakes."""
        return len(self.snakes)

    @property
    def is_free_for_all(self) -> bool:
        """Whether the dead return, and `score` is the points."""
        return self.ticks_left is not None

    @property
    def seconds_left(self) -> int:
        """The time left in a free-for-all."""
        return math.ceil((self.ticks_left or 0) * self.tick_ms / 1000)

    def ranks(self) -> list[int]:
        """Rank the seats from 1: by points, or the living by length and the dead by how long they lasted."""
        if self.is_free_for_all:
            scores = sorted((snake.score for snake in self.snakes), reverse=True)
            return [1 + scores.index(snake.score) for snake in self.snakes]
        # A snake that gives up between two ticks has the same score as one that crashes at the second.
        order = {"resigned": 0, "left": 1}
        merits = [
            (1, snake.length) if snake.alive else (0, snake.score, order.get(snake.cause or "", 2))
            for snake in self.snakes
        ]
        return [1 + sum(rival > merit for rival in merits) for merit in merits]


class Turn(MoveRequest):
    """Snake: steer. A bot names the `tick` that it answers, so that a late turn is dropped.

    A person's client names the tick that they had `seen`, so that a late turn still counts from there.
    """

    direction: Direction
    tick: Annotated[int, Meta(ge=0, le=2**53)] | None = None
    seen: Annotated[int, Meta(ge=0, le=2**53)] | None = None

    @property
    def move(self) -> Direction:
        """The direction."""
        return self.direction

    @property
    def only_at(self) -> int | None:
        """The tick that a bot answers."""
        return self.tick

    @property
    def seen_at(self) -> int | None:
        """The tick that a person was looking at."""
        return self.seen


_SMALL = {"width": 20, "height": 16}
_BOARDS = [
    ("Small", _SMALL),
    ("Medium", {"width": 32, "height": 24}),
    ("Large", {"width": 48, "height": 36}),
    ("Huge", {"width": 64, "height": 48}),
]
_SPEEDS = {"Gentle": 3, "Slow": 5, "Normal": 8, "Fast": 12}
_HUNGER = {"200 moves": 200, "100 moves": 100}
# The other menus are kept short.
_LONG_MENUS: tuple[Mode, ...] = ("alone", "together", "change")
_ROOMS: tuple[Mode, ...] = ("room", "change")
_SIZES = ("seats", "width", "height", "beans", "max_ticks")
_RESET = dict.fromkeys([*_SIZES, "speed_up"])
_ONE_LIFE, _FREE_FOR_ALL = {"respawn": False}, {"respawn": True}
_RULES = [("Last one alive", _ONE_LIFE), ("Free-for-all", _FREE_FOR_ALL)]
# Each has room for 32, and none is a size that the rules choose, so a room's options show which it is.
_OPEN_BOARDS: list[tuple[str, Options]] = [
    ("To fit", {"width": None, "height": None}),
    ("Small", {"width": 28, "height": 20}),
    ("Medium", {"width": 40, "height": 30}),
    *_BOARDS[2:],
]
# A round's length is in ticks, so each speed has its own row of lengths, and a new speed resets it.
_OPEN_SPEEDS = [(label, {"tick_rate": rate, "max_ticks": None}) for label, rate in _SPEEDS.items()]
_LENGTHS = [
    Row.of(
        "Length",
        "max_ticks",
        {f"{minutes} min": None if minutes == 3 else minutes * 60 * rate for minutes in (1, 2, 3, 5, 10)},
        modes=_ROOMS,
        when=_FREE_FOR_ALL | {"tick_rate": rate},
    )
    for rate in _SPEEDS.values()
]

GAME = GameInfo(
    name="snake",
    title="Snake",
    state=SnakeState,
    options=SnakeOptions,
    request=Turn,
    strategies={"easy": "Easy", "normal": "Normal", "hard": "Hard"},
    seats=range(1, MAX_SEATS + 1),
    most_seats=MAX_OPEN_SEATS,
    sizes=_SIZES,
    real_time=True,
    play_now={"respawn": True, "countdown": 2},
    uses_colour=True,
    rows=(
        # In an open room it is the server that resets the sizes.
        Row("Mode", [(label, rules | _RESET) for label, rules in _RULES], modes=("room",)),
        Row("Mode", _RULES, modes=("change",), summary="free-for-all"),
        Row.of("Players", "seats", range(2, MAX_SEATS + 1), modes=_ROOMS, when=_ONE_LIFE),
        Row.of("Speed", "tick_rate", _SPEEDS, summary="{tick_rate} moves a second", when=_ONE_LIFE),
        Row.of("Speed", "tick_rate", _SPEEDS, modes=("bots",)),
        Row("Speed", _OPEN_SPEEDS, modes=_ROOMS, summary="{tick_rate} moves a second", when=_FREE_FOR_ALL),
        Row("Board", _BOARDS, summary="{width}×{height}", when=_ONE_LIFE),
        Row("Board", _OPEN_BOARDS, modes=_ROOMS, when=_FREE_FOR_ALL),
        *_LENGTHS,
        Row.of("Pace", "speed_up", {"Speeds up": True, "Steady": False}, summary="speeds up", when=_ONE_LIFE),
        Row.of("Beans", "beans", (1, 2, 4, 8, 16), modes=_LONG_MENUS, when=_ONE_LIFE),
        Row.of("Hunger", "hunger", {"Off": 0} | _HUNGER, modes=_LONG_MENUS, summary="hunger"),
        Row.of("Hunger", "hunger", _HUNGER | {"50 moves": 50}, modes=("tournament",)),
        Row.of("Late turns", "late_turns", {"Count": True, "Don't count": False}, modes=("change",)),
    ),
    presets={
        "alone": {"beans": 1},
        # On a phone, which many entrants use, the cells of a larger board are hard to see.
        "tournament": _SMALL | {"hunger": MATCH_HUNGER},
        "bots": ARENA_BOARD | {"lockstep": True, "speed_up": False, "countdown": 1},
        "phone": _SMALL,
    },
    endings=ENDINGS
    | {"last_alive": "The last snake alive.", "filled": "The board is full!", "points": "Time is up."},
    causes={
        **CAUSES,
        "wall": "hit the wall",
        "self": "hit {own} own body",
        "snake": "ran into {rival}",
        "head": "hit {rival} head-on",
        "hunger": "starved",
    },
    ranking="For the leaderboard, play on the medium board with one bean, speeding up from the server's "
    "usual speed or a faster one.",
)


def trace(head: Cell, path: str) -> list[Cell]:
    """Return the cells that `path` passes, beginning with `head`."""
    x, y = head
    cells = [head]
    for letter in path:
        dx, dy = PATH_STEPS[letter]
        x += dx
        y += dy
        cells.append((x, y))
    return cells


def step(cell: Cell, direction: Direction) -> Cell:
    """Return the neighbour of `cell` in `direction`, which may be off the board."""
    dx, dy = STEPS[direction]
    return cell[0] + dx, cell[1] + dy
