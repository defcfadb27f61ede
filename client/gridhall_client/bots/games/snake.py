"""Snake for bots."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import ClassVar, Self

from gridhall_client.bots.games.base import Adapter, BadMove, View, plain
from gridhall_shared.games.base import CAUSES, Options
from gridhall_shared.games.snake import (
    ARENA_BOARD,
    MAX_TICKS,
    STEPS,
    Cell,
    Direction,
    SnakeOptions,
    SnakeState,
    Turn,
    step,
)
from gridhall_shared.rules.snake import SnakeGame
from gridhall_shared.rules.snake.free_for_all import Entry, FreeForAllGame
from gridhall_shared.strategies import Strategy
from gridhall_shared.strategies.snake.simple import safe_directions
from gridhall_shared.strategies.snake.solo import Solo
from gridhall_shared.text import counted

_DIRECTIONS = '"up", "down", "left" or "right"'
_BY_NAME: dict[str, Direction] = {direction: direction for direction in STEPS}


@dataclass(frozen=True)
class Snake:
    """One snake. `cells` runs from head to tail; just after a bean, the last cell is there twice.

    `hunger` is the ticks left to find a bean, or None in a room without hunger.
    """

    seat: int
    head: Cell
    heading: Direction
    cells: tuple[Cell, ...]
    length: int
    alive: bool
    score: int
    hunger: int | None


class SnakeView(View):
    """A Snake board. A cell is (x, y), with (0, 0) at the top left. Printing a view draws it."""

    def __post_init__(self) -> None:
        state: SnakeState = self._state
        self.tick: int = state.tick
        self.tick_ms: int = state.tick_ms
        self.width: int = state.width
        self.height: int = state.height
        self.food: list[Cell] = list(state.food)

    @property
    def snakes(self) -> list[Snake]:
        """Every snake by seat, the dead ones too."""
        return list(self._snakes)

    @property
    def me(self) -> Snake:
        """My snake."""
        return self._snakes[self.seat]

    @property
    def opponents(self) -> list[Snake]:
        """The other snakes that are alive. While none is in a free-for-all, it is the dead ones."""
        # Other rounds end with their last rival, so a bot may count on having one.
        if self._state.is_free_for_all and not self._rivals:
            return [snake for snake in self._snakes if snake.seat != self.seat]
        return list(self._rivals)

    def after(self, moves: Mapping[int, Direction]) -> Self:
        """Return the view one tick later. Seats left out go straight on, and no new bean appears."""
        self._check_running()
        if not isinstance(moves, Mapping):
            raise ValueError(
                f"after takes a direction for each seat, such as {{view.seat: 'up'}}, not {moves!r}."
            )
        game = self._game()
        for seat, direction in moves.items():
            self._check_seat(seat)
            if not (isinstance(direction, str) and direction in STEPS):
                raise ValueError(f"{direction!r} is not {_DIRECTIONS}.")
            game.play(seat, str(direction))
        game.tick()
        return type(self)(game.view(), self.seat, self._info, game.outcome)

    def ahead(self, direction: Direction) -> Cell:
        """Return the cell that my head would move to, which may be off the board."""
        return step(self._state.snakes[self.seat].head, direction)

    def is_free(self, cell: Cell) -> bool:
        """Say whether a cell is on the board, and no body will lie on it after this tick."""
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height and cell not in self._blocked

    def free_cells(self) -> list[Cell]:
        """Return every cell that `is_free`, row by row."""
        return [(x, y) for y in range(self.height) for x in range(self.width) if (x, y) not in self._blocked]

    def safe_directions(self) -> list[Direction]:
        """Return the directions that hit no wall and no body. There may be none."""
        return safe_directions(self._state, self.seat)

    def is_contested(self, cell: Cell) -> bool:
        """Say whether a snake at least as long as mine can also move to a cell, which would kill me."""
        return any(
            rival.length >= self.me.length and self.distance(rival.head, cell) == 1 for rival in self._rivals
        )

    def reachable(self, start: Cell) -> dict[Cell, int]:
        """Return the free cells that can be reached from `start`, each with the moves that it takes."""
        moves = {start: 0} if self.is_free(start) else {}
        queue, blocked, neighbours = list(moves), self._blocked, _neighbours(self.width, self.height)
        for here in queue:
            for cell in neighbours[here]:
                if cell not in moves and cell not in blocked:
                    moves[cell] = moves[here] + 1
                    queue.append(cell)
        return moves

    @staticmethod
    def distance(a: Cell, b: Cell) -> int:
        """Return the moves from one cell to another on an empty board."""
        return abs(a[0] - b[0]) + abs(a[1] - b[1])

    def __str__(self) -> str:
        marks = dict.fromkeys(self._state.food, "*")
        for snake in (*self._rivals, self.me):
            head, body = "@o" if snake.seat == self.seat else "X+"
            marks |= dict.fromkeys(snake.cells, body) | {snake.head: head}
        rows = (" ".join(marks.get((x, y), ".") for x in range(self.width)) for y in range(self.height))
        title = f"Tick {self.tick}: you are @ at {self.me.head}, heading {self.me.heading}; * is a bean."
        return "\n".join((title, *rows))

    def _game(self) -> SnakeGame | FreeForAllGame:
        """Return the game at this moment. In it nobody returns, as the place is secret, or is spared."""
        state, options = self._state, self._rules_options()
        game = SnakeGame.from_view(state, options)
        if state.ticks_left is None:
            return game
        options.max_ticks = state.tick + state.ticks_left
        entries = [
            Entry(snake, is_person=False, touched_at=0, points=body.score, has_left=not body.alive)
            for snake, body in zip(game.snakes, state.snakes, strict=True)
        ]
        return FreeForAllGame(options, game.food, entries, ticks=state.tick)

    def _rules_options(self) -> SnakeOptions:
        """Return the options that a tick depends on. An old saved view has only its board to go by."""
        state, known = self._state, self._info.options
        return SnakeOptions(
            width=state.width,
            height=state.height,
            tick_rate=known.get("tick_rate", 1000 / state.tick_ms),
            speed_up=known.get("speed_up", False),
            max_ticks=known.get("max_ticks", MAX_TICKS),
            hunger=known.get("hunger") or max(snake.hunger or 0 for snake in state.snakes),
        )

    @cached_property
    def _snakes(self) -> tuple[Snake, ...]:
        return tuple(
            Snake(seat, it.head, it.heading, tuple(it.cells()), it.length, it.alive, it.score, it.hunger)
            for seat, it in enumerate(self._state.snakes)
        )

    @cached_property
    def _rivals(self) -> list[Snake]:
        return [snake for snake in self._snakes if snake.alive and snake.seat != self.seat]

    @cached_property
    def _blocked(self) -> set[Cell]:
        return {cell for snake in self._state.snakes if snake.alive for cell in snake.cells()[:-1]}


@lru_cache(4)
def _neighbours(width: int, height: int) -> dict[Cell, list[Cell]]:
    cells = set(itertools.product(range(width), range(height)))
    return {cell: [near for way in STEPS if (near := step(cell, way)) in cells] for cell in cells}


class SnakeAdapter(Adapter[SnakeState]):
    """Snake as the bot commands see it."""

    view = SnakeView
    default_strategy = "normal"
    unwatched_options: ClassVar[Options] = {"lockstep": True, "countdown": 0, "tick_rate": 60}
    # A steady pace makes gaps comparable, and no countdown keeps the clients playing.
    load_options: ClassVar[Options] = {"countdown": 0, "speed_up": False}
    arena_options: ClassVar[Options] = ARENA_BOARD
    arena_fixed: ClassVar[Options] = {"seats": 2, "lockstep": True, "countdown": 0, "turn_ms": 60_000}

    def bot_strategies(self) -> dict[str, Strategy]:
        return {"solo": Solo()}

    def may_move(self, state: SnakeState, seat: int) -> bool:
        return seat < state.seats and state.snakes[seat].alive

    def checked(self, answer: object, state: SnakeState) -> Direction:
        move = answer if type(answer) is str else plain(answer)
        if isinstance(move, str) and move in _BY_NAME:
            return _BY_NAME[move]
        raise BadMove(answer, _DIRECTIONS)

    def request(self, move: Direction, state: SnakeState) -> Turn:
        return Turn(move, state.tick)

    def cheap_move(self, state: SnakeState, seat: int) -> Turn:
        me = state.snakes[seat]
        bean = state.food[seat % len(state.food)] if state.food else me.head
        ways = safe_directions(state, seat) or [me.heading]
        return Turn(min(ways, key=lambda way: SnakeView.distance(step(me.head, way), bean)))

    def shows(self, move: Direction, state: SnakeState, seat: int) -> bool:
        return state.snakes[seat].heading == move

    def move_between(self, view: SnakeView, after: SnakeState) -> Direction | None:
        # Not `view.me`, which would keep every snake's cells for every view of a replay.
        if after.tick == view.tick or not view._state.snakes[view.seat].alive:
            return None
        snake = after.snakes[view.seat]
        if after.is_free_for_all:
            # Its frames don't show the move of a snake that died or stood still.
            return snake.heading if snake.alive and snake.head != view._state.snakes[view.seat].head else None
        return snake.heading if snake.alive else snake.last_move or _infer_fatal_move(view, after)

    def wait_ms(self, view: SnakeView) -> int:
        return int(view.options.get("turn_ms", 1000)) if view.options.get("lockstep") else view.tick_ms

    def tick(self, state: SnakeState) -> tuple[int, int]:
        return state.tick, state.tick_ms

    def score_and_length(self, state: SnakeState, seat: int) -> tuple[int, int]:
        return state.snakes[seat].score, state.snakes[seat].length

    def ending(self, state: SnakeState, seat: int) -> list[str]:
        me = state.snakes[seat]
        if state.is_free_for_all:
            return [f"number {state.ranks()[seat]} of {state.seats}", counted(me.score, "point")]
        # The round's own ending already tells of a player who gave up.
        fate = "" if me.alive or me.cause in CAUSES else me.fate(own="its")
        return [fate, f"length {me.length}", counted(me.score, "move")]


def _infer_fatal_move(view: SnakeView, after: SnakeState) -> Direction:
    """Old replays don't record it. Return a move that gives the same deaths, straight on if that does."""
    choices: list[list[Direction]] = [
        [now.heading]
        if now.alive or not was.alive
        else [was.heading, *(way for way in STEPS if way != was.heading)]
        for was, now in zip(view.snakes, after.snakes, strict=True)
    ]
    for moves in itertools.product(*choices):
        tried = view.after(dict(enumerate(moves)))._state
        if [snake.cause for snake in tried.snakes] == [snake.cause for snake in after.snakes]:
            return moves[view.seat]
    return view.me.heading
