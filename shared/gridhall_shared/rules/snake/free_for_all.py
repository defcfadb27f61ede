"""Snake with `respawn`: the seats stay open, the dead return, and the most points win."""

import math
from collections.abc import Collection, Sequence
from typing import ClassVar, Self, cast

import msgspec
from msgspec import Struct

from gridhall_shared.dice import Dice
from gridhall_shared.errors import Refusal
from gridhall_shared.events import Outcome
from gridhall_shared.games.base import Move, Options
from gridhall_shared.games.snake import (
    MAX_BEANS,
    MAX_FOOD,
    MAX_OPEN_SEATS,
    OPPOSITE,
    STEPS,
    Cell,
    Direction,
    SnakeBody,
    SnakeOptions,
    SnakeState,
    step,
)
from gridhall_shared.rules.base import OptionDefaults, ResolvedOptions, Result, read_options
from gridhall_shared.rules.snake import late_turns, returns
from gridhall_shared.rules.snake.collisions import Death, deaths_of
from gridhall_shared.rules.snake.pieces import START_LENGTH, Food, Snake

ROUND_MS = 180_000
RETURN_MS = 1500
# A snake that has just returned stands still rather than die.
FRESH_MS = 1000
# So does a person's snake that a turn could save, for about a slow round trip, and not again at once.
GRACE_MS, BETWEEN_GRACES_MS = 250, 1000
IDLE_MS = 8000
KILL_POINTS = 3
# Dying on the same rival again pays them only for a snake that has eaten this many beans.
BEANS_FOR_REPEAT = 5
LEAST_CELLS_A_SEAT, LEAST_SIDE = 16, 10


class Entry(Struct, omit_defaults=True):
    """A seat's snake, and what outlasts its deaths. The numbers are ticks."""

    snake: Snake
    is_person: bool
    touched_at: int
    points: int = 0
    has_left: bool = False
    returns_at: int = 0
    fresh_until: int = 0
    grace_until: int | None = None
    # The seats that it has died on.
    died_on: list[int] = []


class FreeForAllGame(Struct, dict=True):
    """One round. It begins with no snakes: each comes by `arrive`."""

    version: ClassVar[int] = 3
    chosen_by: ClassVar[str] = "respawn"

    options: SnakeOptions
    food: Food
    entries: list[Entry] = []
    outcome: Outcome | None = None
    ticks: int = 0

    def __post_init__(self) -> None:
        self.tick_ms = round(1000 / self.options.tick_rate)
        self._taken = {cell for each in self._living() for cell in each.snake.cells()}

    @classmethod
    def resolve(cls, asked: Options, defaults: OptionDefaults) -> ResolvedOptions:
        """Check the options. The board and its beans are sized for the players, unless they were chosen."""
        if defaults.tournament:
            raise Refusal("bad_options", "A tournament's games can't be a free-for-all.")
        width, height = returns.board_for(defaults.players)
        beans = min(MAX_BEANS, max(6, defaults.players))
        usual = {"width": width, "height": height, "beans": beans, "tick_rate": defaults.tick_rate}
        options = read_options(usual | asked, SnakeOptions)
        space = options.width * options.height // LEAST_CELLS_A_SEAT
        usual |= {
            "seats": min(MAX_OPEN_SEATS, space),
            "max_ticks": round(ROUND_MS / 1000 * options.tick_rate),
        }
        options = read_options(usual | asked | {"speed_up": False}, SnakeOptions)
        if options.seats > space or min(options.width, options.height) < LEAST_SIDE:
            need = f"{LEAST_CELLS_A_SEAT} cells for each seat, and sides of {LEAST_SIDE} or more"
            raise Refusal("bad_options", f"That board is too small: a free-for-all needs {need}.")
        return ResolvedOptions(
            msgspec.to_builtins(options),
            options.seats,
            countdown_ms=round(options.countdown * 1000),
            turn_ms=options.turn_ms,
            lockstep=options.lockstep,
            late_turns=options.late_turns and not options.lockstep,
            has_open_seats=True,
        )

    @classmethod
    def begin(cls, options: Options, seed: str, number: int) -> Self:
        """Set up an empty board."""
        chosen = read_options(options, SnakeOptions)
        game = cls(chosen, Food(Dice(f"{seed}/{number}"), chosen.beans))
        game.food.replenish(chosen.width, chosen.height, game._taken)
        return game

    def arrive(self, seat: int, is_person: bool, is_returning: bool) -> None:
        """Put a snake on the board for a seat that is free or the next. Who returns keeps their points."""
        if is_returning:
            entry = self.entries[seat]
            entry.has_left, entry.touched_at = False, self.ticks
        else:
            entry = Entry(Snake((0, 0), "right", "", (0, 0), cause="left"), is_person, self.ticks)
            self.entries[seat : seat + 1] = [entry]
        self._bring_back(entry)

    def movers(self) -> list[int]:
        """Return the seats of the living."""
        return (
            [] if self.outcome else [seat for seat, each in enumerate(self.entries) if not each.snake.cause]
        )

    def is_in(self, seat: int) -> bool:
        """Say whether the seat's player is in the round, alive or not."""
        return not self.outcome and seat < len(self.entries) and not self.entries[seat].has_left

    def play(self, seat: int, move: Move) -> bool:
        """Queue a turn. Any turn of a person's shows that they are there, and is noted once a second."""
        if not self.is_in(seat):
            return False
        entry = self.entries[seat]
        is_news = entry.is_person and self.ticks - entry.touched_at >= self._ticks_in(1000)
        if (not entry.snake.cause and entry.snake.steer(cast(Direction, move))) or is_news:
            entry.touched_at = self.ticks
            return True
        return False

    def play_late(self, seat: int, move: Move, late: int) -> bool:
        """Swing the snake round the corner where it was `late` ticks ago, if that is fair."""
        entry = self.entries[seat]
        snake, length = entry.snake, entry.snake.length
        rivals = (each.snake for each in self._living() if each is not entry)
        board = late_turns.Board(self.options, self._taken, self.food.beans, self.ticks)
        if (
            self.outcome
            or snake.cause
            or not late_turns.swing(snake, cast(Direction, move), late, rivals, board)
        ):
            return False
        entry.points += snake.length - length
        entry.touched_at = self.ticks
        return True

    def tick(self, spared: Collection[int] = ()) -> Sequence[int]:
        """Move all snakes at once. It waits for nobody: a snake that needs a moment stands still."""
        if self.outcome:
            return ()
        self.ticks += 1
        beans = set(self.food.beans)
        moving, deaths = self._work_out_moves(beans)
        corpses = [cell for death in deaths for cell in self._kill(death)]
        moves = [(each, each.snake.next_head()) for each in moving if not each.snake.cause]
        for entry, head in moves:
            if entry.snake.path[-1] != ".":
                self._taken.remove(entry.snake.tail)
            entry.snake.advance(head, head in beans, self.ticks)
            entry.points += head in beans
        self._taken.update(head for _, head in moves)
        # A snake's remains are free cells, unless a head has just entered one.
        food = [cell for cell in [*self.food.beans, *corpses] if cell not in self._taken]
        self.food.beans = food[:MAX_FOOD]
        for entry in self.entries:
            if entry.snake.cause and entry.returns_at <= self.ticks and self._will_return(entry):
                self._bring_back(entry)
        self.food.replenish(self.options.width, self.options.height, self._taken)
        if self.ticks >= self.options.max_ticks:
            ranks = self.view().ranks()
            self.outcome = Outcome(ranks.index(1) if ranks.count(1) == 1 else None, "points")
        return ()

    def forfeit(self, seats: Collection[int], reason: str) -> None:
        """Take the seats' snakes away. Their points stay, and the round goes on while anybody is in it."""
        for entry in [self.entries[seat] for seat in seats if self.is_in(seat)]:
            if not entry.snake.cause:
                self._taken.difference_update(entry.snake.cells())
            entry.has_left, entry.snake.cause, entry.snake.hit = True, reason, None
            # Leaving and joining again is no quicker way out of trouble than dying.
            entry.returns_at = self.ticks + self._ticks_in(RETURN_MS)
        if not self.outcome and all(each.has_left for each in self.entries):
            self.outcome = Outcome(None, "left")

    def disqualify(self, seats: Collection[int]) -> None:
        """Take the seats' points away."""
        for seat in seats:
            self.entries[seat].points = 0

    def view(self) -> SnakeState:
        """Return the board. `score` is the points."""
        options, bodies = self.options, [self._body(each) for each in self.entries]
        state = SnakeState(
            self.ticks, self.tick_ms, options.width, options.height, self.food.beans[:], bodies
        )
        state.ticks_left = options.max_ticks - self.ticks
        return state

    def results(self) -> list[Result]:
        """Return each seat's rank, points and last length."""
        ranks = self.view().ranks()
        return [
            Result(rank, each.points, each.snake.length)
            for rank, each in zip(ranks, self.entries, strict=True)
        ]

    def _body(self, entry: Entry) -> SnakeBody:
        snake = entry.snake
        body = SnakeBody(snake.head, snake.heading, snake.path, not snake.cause, entry.points)
        if not snake.cause:
            body.fresh = self.ticks < entry.fresh_until
            body.hunger = max(0, self.options.hunger - snake.fasted) if self.options.hunger else None
            return body
        body.cause, body.hit = snake.cause, snake.hit
        if self._will_return(entry):
            body.returns_in = max(1, entry.returns_at - self.ticks)
        else:
            body.idle = not entry.has_left
        if entry.has_left or entry.returns_at <= self.ticks:
            body.path = ""
        return body

    def _work_out_moves(self, beans: set[Cell]) -> tuple[list[Entry], list[Death]]:
        """Return who moves and who dies of it. One that stands still may be in another's way."""
        moving, still = self._living(), list[Snake]()
        while True:
            snakes = [each.snake for each in moving]
            heads = [snake.next_head() for snake in snakes]
            deaths = deaths_of(snakes, heads, self._taken, beans, self.options, still)
            dying = {id(death.snake) for death in deaths if death.cause != "hunger"}
            if not (spared := [each for each in moving if id(each.snake) in dying and self._spare(each)]):
                return moving, deaths
            moving = [each for each in moving if all(each is not other for other in spared)]
            still += [each.snake for each in spared]

    def _spare(self, entry: Entry) -> bool:
        """Have a snake that is about to die stand still, if it may."""
        snake, until = entry.snake, entry.grace_until
        if self.ticks > entry.fresh_until:
            if not (
                entry.is_person and self.options.late_turns and not snake.turns and self._has_way_out(snake)
            ):
                return False
            if until is None or self.ticks > until + self._ticks_in(BETWEEN_GRACES_MS):
                entry.grace_until = self.ticks + self._ticks_in(GRACE_MS) - 1
            elif self.ticks > until:
                return False
        # The turn that would have killed it must not block the one that saves it.
        snake.turns, snake.fixed_until = (), self.ticks
        return True

    def _has_way_out(self, snake: Snake) -> bool:
        sides = (step(snake.head, way) for way in STEPS.keys() - {snake.heading, OPPOSITE[snake.heading]})
        width, height = self.options.width, self.options.height
        return any(0 <= x < width and 0 <= y < height and (x, y) not in self._taken for x, y in sides)

    def _kill(self, death: Death) -> list[Cell]:
        """Take a snake out of play, and return its cells that become beans: half of what it had eaten."""
        snake, cause, rival = death
        entry, cells, eaten = self.entries[self._seat_of(snake)], snake.cells(), snake.length - START_LENGTH
        snake.cause, entry.returns_at = cause, self.ticks + self._ticks_in(RETURN_MS)
        self._taken.difference_update(cells)
        if rival:
            snake.hit, rival.fixed_until = self._seat_of(rival), self.ticks
            if snake.hit not in entry.died_on or eaten >= BEANS_FOR_REPEAT:
                self.entries[snake.hit].points += KILL_POINTS
            entry.died_on = list(dict.fromkeys([*entry.died_on, snake.hit]))
        return list(dict.fromkeys(cells[:eaten:2]))

    def _bring_back(self, entry: Entry) -> None:
        if entry.returns_at > self.ticks:
            return
        heads = [each.snake.head for each in self._living()]
        taken = self._taken.union(self.food.beans)
        if snake := returns.find_place(self.options, taken, heads, self.food.dice):
            snake.fixed_until = self.ticks
            entry.snake, entry.fresh_until = snake, self.ticks + self._ticks_in(FRESH_MS)
            self._taken.update(snake.cells())

    def _will_return(self, entry: Entry) -> bool:
        is_idle = entry.is_person and self.ticks - entry.touched_at > self._ticks_in(IDLE_MS)
        return not (entry.has_left or is_idle)

    def _living(self) -> list[Entry]:
        return [each for each in self.entries if not each.snake.cause]

    def _seat_of(self, snake: Snake) -> int:
        return next(seat for seat, each in enumerate(self.entries) if each.snake is snake)

    def _ticks_in(self, ms: int) -> int:
        return math.ceil(ms / self.tick_ms)
