"""A round of Snake, tick by tick."""

from collections.abc import Collection, Sequence
from typing import ClassVar, Self, cast

import msgspec
from msgspec import Struct

from gridhall_shared.dice import Dice
from gridhall_shared.errors import Refusal
from gridhall_shared.events import Outcome
from gridhall_shared.games.base import Move, Options
from gridhall_shared.games.snake import (
    MATCH_HUNGER,
    MAX_SEATS,
    MAX_TICKS,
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
from gridhall_shared.rules.snake import late_turns
from gridhall_shared.rules.snake.collisions import Death, deaths_of
from gridhall_shared.rules.snake.pieces import START_LENGTH, Food, Snake, starting_snakes

# Width, height and beans.
STANDARD_BOARD = 32, 24, 1
SPEED_PER_SEGMENT = 0.03
TOP_SPEED = 2.5


class SnakeGame(Struct, dict=True):
    """One round of Snake."""

    version: ClassVar[int] = 2

    options: SnakeOptions
    snakes: list[Snake]
    food: Food
    outcome: Outcome | None = None
    ticks: int = 0

    def __post_init__(self) -> None:
        # These follow from the snakes, so a checkpoint leaves them out.
        self._living = [snake for snake in self.snakes if not snake.cause]
        self._taken = {cell for snake in self._living for cell in snake.cells()}
        self._set_speed()

    @classmethod
    def resolve(cls, asked: Options, defaults: OptionDefaults) -> ResolvedOptions:
        """Check the options and fill in their defaults, some of which depend on the seats."""
        usual = {"seats": 1 + defaults.ais if defaults.ais else 2, "tick_rate": defaults.tick_rate}
        seats = read_options(usual | asked, SnakeOptions).seats
        if seats > MAX_SEATS:
            raise Refusal("bad_options", f"Only a free-for-all has more than {MAX_SEATS} seats.")
        usual |= {"beans": seats, "hunger": MATCH_HUNGER if defaults.quick or defaults.tournament else 0}
        if seats == 1:
            usual["max_ticks"] = MAX_TICKS
        options = read_options(usual | asked, SnakeOptions)
        if defaults.tournament and not options.hunger:
            raise Refusal("bad_options", "A tournament's games need hunger.")
        if options.respawn:
            raise Refusal("bad_options", "A free-for-all needs a room on a server.")
        if options.height < 2 * seats:
            raise Refusal("bad_options", f"{seats} snakes need a board at least {2 * seats} cells high.")
        return ResolvedOptions(
            msgspec.to_builtins(options),
            seats,
            countdown_ms=round(options.countdown * 1000),
            turn_ms=options.turn_ms,
            lockstep=options.lockstep,
            paced=defaults.paced,
            late_turns=options.late_turns and not options.lockstep,
            standard_board=(options.width, options.height, options.beans) == STANDARD_BOARD,
            standard_pace=options.tick_rate >= defaults.tick_rate
            and options.speed_up
            and not options.lockstep,
        )

    @classmethod
    def begin(cls, options: Options, seed: str, number: int) -> Self:
        """Set up a round. The starting places move on by one seat each round."""
        chosen = read_options(options, SnakeOptions)
        places = starting_snakes(chosen.width, chosen.height, chosen.seats)
        shift = (number - 1) % chosen.seats
        game = cls(chosen, places[shift:] + places[:shift], Food(Dice(f"{seed}/{number}"), chosen.beans))
        game.food.replenish(chosen.width, chosen.height, game._taken)
        return game

    @classmethod
    def from_view(cls, state: SnakeState, options: SnakeOptions) -> Self:
        """Carry on from a board that everybody sees. No new beans appear, as their places are secret."""
        snakes = []
        for body in state.snakes:
            snake = Snake.lying(body.head, body.heading, body.path)
            snake.score, snake.hit = body.score, body.hit
            snake.cause = None if body.alive else body.cause or "left"
            snake.fasted = 0 if body.hunger is None else options.hunger - body.hunger
            snake.turns = (body.last_move,) if body.last_move else ()
            snakes.append(snake)
        return cls(options, snakes, Food(Dice(""), 0, list(state.food)), ticks=state.tick)

    def movers(self) -> list[int]:
        """Return the seats of the living."""
        return [] if self.outcome else [seat for seat, snake in enumerate(self.snakes) if not snake.cause]

    def is_in(self, seat: int) -> bool:
        """Say whether the seat's snake is still in play."""
        return not self.outcome and not self.snakes[seat].cause

    def play(self, seat: int, move: Move) -> bool:
        """Queue a turn for a later tick."""
        snake = self.snakes[seat]
        return not (self.outcome or snake.cause) and snake.steer(cast(Direction, move))

    def play_late(self, seat: int, move: Move, late: int) -> bool:
        """Swing the snake round the corner where it was `late` ticks ago, if that is fair."""
        snake, direction = self.snakes[seat], cast(Direction, move)
        rivals = (each for each in self._living if each is not snake)
        board = late_turns.Board(self.options, self._taken, self.food.beans, self.ticks)
        if not (self.is_in(seat) and late_turns.swing(snake, direction, late, rivals, board)):
            return False
        self._set_speed()
        return True

    def tick(self, spared: Collection[int] = ()) -> Sequence[int]:
        """Move all snakes at once, unless a turn could still save some of `spared`. Then return those."""
        if self.outcome or self._tick_if_uneventful():
            return ()
        living, beans = self._living, self.food.beans
        heads = [snake.next_head() for snake in living]
        deaths = self._deaths(heads)
        if deaths and (endangered := [seat for seat in spared if self._can_be_saved(seat, heads, deaths)]):
            return endangered
        self.ticks += 1
        self._remove(deaths)
        moves = [(snake, head) for snake, head in zip(living, heads, strict=True) if not snake.cause]
        for snake, head in moves:
            if snake.path[-1] != ".":
                self._taken.remove(snake.tail)
            snake.advance(head, head in beans, self.ticks)
        self._taken.update(head for _, head in moves)
        beans[:] = [bean for bean in beans if bean not in heads]
        self.food.replenish(self.options.width, self.options.height, self._taken)
        self._set_speed()
        self.outcome = self._judge()
        return ()

    def _tick_if_uneventful(self) -> bool:
        """Take the fast path through a tick in which nobody eats or dies, and say whether this was one."""
        options, living, taken, beans = self.options, self._living, self._taken, self.food.beans
        ticks = self.ticks + 1
        if ticks >= options.max_ticks or len(beans) < self.food.wanted:
            return False
        width, height, hunger = options.width, options.height, options.hunger
        heads: dict[Cell, Snake] = {}
        for snake in living:
            (x, y), (dx, dy) = snake.head, STEPS[snake.turns[0] if snake.turns else snake.heading]
            x += dx
            y += dy
            # A snake that still grows may fill the board.
            if x < 0 or x >= width or y < 0 or y >= height or snake.path[-1] == ".":
                return False
            if hunger and snake.fasted + 1 >= hunger:
                return False
            heads[x, y] = snake
        if len(heads) < len(living) or not (taken.isdisjoint(heads) and heads.keys().isdisjoint(beans)):
            return False
        self.ticks = ticks
        taken.update(heads)
        for head, snake in heads.items():
            taken.remove(snake.tail)
            snake.advance(head, False, ticks)
        return True

    def _deaths(self, heads: list[Cell]) -> list[Death]:
        return deaths_of(self._living, heads, self._taken, self.food.beans, self.options)

    def _can_be_saved(self, seat: int, heads: list[Cell], deaths: list[Death]) -> bool:
        """Say whether the seat's snake is about to die, and would not if it turned now."""
        snake = self.snakes[seat]
        if snake.turns or not any(death.snake is snake for death in deaths):
            return False
        for direction in STEPS.keys() - {snake.heading, OPPOSITE[snake.heading]}:
            turned = step(snake.head, direction)
            others = [
                turned if each is snake else head for each, head in zip(self._living, heads, strict=True)
            ]
            if not any(death.snake is snake for death in self._deaths(others)):
                return True
        return False

    def _remove(self, deaths: list[Death]) -> None:
        """Take the dead out of play. They stay on view as they lay."""
        for snake, cause, rival in deaths:
            snake.cause = cause
            self._taken.difference_update(snake.cells())
            if rival:
                snake.hit = next(seat for seat, each in enumerate(self.snakes) if each is rival)
                rival.fixed_until = self.ticks
        self._living = [snake for snake in self._living if not snake.cause]
        self._set_speed()

    def _set_speed(self) -> None:
        """Set the time between ticks, which shrinks as the longest living snake grows."""
        speed = 1.0
        if self.options.speed_up and self._living:
            longest = max(snake.length for snake in self._living)
            speed = min(TOP_SPEED, 1 + SPEED_PER_SEGMENT * (longest - START_LENGTH))
        self.tick_ms: int = round(1000 / (self.options.tick_rate * speed))

    def _judge(self) -> Outcome | None:
        options, living = self.options, self._living
        if len(self.snakes) == 1:
            if not living:
                return Outcome(None, "died")
            if living[0].length >= options.width * options.height:
                return Outcome(0, "filled")
        elif len(living) <= 1:
            return Outcome(self._leader(), "last_alive" if living else "draw")
        return Outcome(self._leader(), "time") if self.ticks >= options.max_ticks else None

    def _leader(self) -> int | None:
        """Return the seat of the longest living snake, unless that is a tie."""
        lengths = [0 if snake.cause else snake.length for snake in self.snakes]
        longest = max(lengths)
        return lengths.index(longest) if longest and lengths.count(longest) == 1 else None

    def forfeit(self, seats: Collection[int], reason: str) -> None:
        """Remove the seats' snakes. The round goes on while two are left."""
        self._remove([Death(self.snakes[seat], reason) for seat in seats if self.is_in(seat)])
        if not self.outcome and len(self._living) <= 1:
            self.outcome = Outcome(self._leader(), reason)

    def view(self) -> SnakeState:
        """Return the board. Queued turns are not on it."""
        options = self.options
        bodies = []
        for snake in self.snakes:
            body = SnakeBody(snake.head, snake.heading, snake.path, True, snake.score)
            if options.hunger:
                body.hunger = options.hunger - snake.fasted
            if snake.cause:
                body.alive, body.cause = False, snake.cause
                body.hit, body.last_move = snake.hit, snake.fatal_move
            bodies.append(body)
        return SnakeState(self.ticks, self.tick_ms, options.width, options.height, self.food.beans[:], bodies)

    def results(self) -> list[Result]:
        """Return each snake's rank, score and length."""
        ranks = self.view().ranks()
        return [Result(rank, each.score, each.length) for rank, each in zip(ranks, self.snakes, strict=True)]


class SnakeGameV1(SnakeGame):
    """The first rules. Their rounds have no late turns, and don't say whom a snake hit or by which move."""

    version: ClassVar[int] = 1

    def view(self) -> SnakeState:
        """Return the board."""
        state = super().view()
        for snake in state.snakes:
            snake.hit = snake.last_move = None
        return state
