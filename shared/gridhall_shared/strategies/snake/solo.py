"""A strategy that fills the board in few moves. It is for bots only: its work is not bounded tightly.

While the board is roomy it goes straight for the bean, and tries the other way at each fork, to leave
the free cells near for the next bean. From then on it is tidy: it never walls a free cell in, so its
body is part of a tour of the whole board, and it can't lose.
"""

import math

from gridhall_shared.dice import Dice
from gridhall_shared.games.snake import STEPS, Cell, Direction, SnakeState, step
from gridhall_shared.strategies.snake.hard import hard
from gridhall_shared.strategies.snake.lap import lap
from gridhall_shared.strategies.snake.streets import Walk, streets_of

# It is tidy once it covers this share of the board, or once no more than this many cells are free.
ROOMY_SHARE = 0.55
ROOMY_CELLS = 300
# What a move to the next bean is worth, in moves to this one. A good shape lasts for several beans.
FORESIGHT = 3
LONGEST_DETOUR = 60
# The moves that must be open after a bean. Only as many new beans, all in the way, could be fatal.
OPEN_MOVES = 6


class Solo:
    """The strategy. It keeps its plan from move to move, and makes another if the board has strayed."""

    def __init__(self) -> None:
        self._hunt: Hunt | None = None
        self._expected: object = None

    def __call__(self, state: SnakeState, seat: int, dice: Dice) -> Direction:
        """Return the next move. With rivals on the board, it plays as `hard`."""
        snake = state.snakes[seat]
        if not state.food or sum(each.alive for each in state.snakes) > 1:
            return hard(state, seat, dice)
        if state.width % 2 or state.height % 2:
            return lap(state, seat)
        board = state.width, state.height, snake.length, state.food
        if not (self._hunt and self._hunt.plan and self._expected == (state.tick, snake.head, board)):
            self._hunt = Hunt(state, seat, dice)
        if not self._hunt.plan:
            return snake.heading
        y, x = divmod(self._hunt.advance(), state.width)
        self._expected = state.tick + 1, (x, y), board
        return next(direction for direction in STEPS if step(snake.head, direction) == (x, y))


class Hunt:
    """The way to one bean. `plan` has its cells, the next one last."""

    def __init__(self, state: SnakeState, seat: int, dice: Dice) -> None:
        snake, streets = state.snakes[seat], streets_of(state.width, state.height)
        x, y = min(state.food, key=lambda bean: _distance(bean, snake.head))
        roomy = snake.length < min(ROOMY_SHARE * streets.size, streets.size - ROOMY_CELLS)
        self._tidy = not roomy or len(state.food) > 1
        self._bean = y * state.width + x
        self._dice = dice
        self._walk = Walk(streets, snake.cells())
        self.plan, self._cost = self._try(self._walk.copy(), 2 * streets.size, math.inf)

    def advance(self) -> int:
        """Take one step, and return its cell."""
        if not self._tidy and len(choices := self._walk.choices(tidy=False)) == 2:
            other = choices[choices[0] == self.plan[-1]]
            walk = self._walk.copy()
            walk.go(other)
            plan, cost = self._try(walk, len(self.plan) + LONGEST_DETOUR, self._cost - 1)
            is_doomed = self._cost == math.inf and len(self.plan) <= OPEN_MOVES
            if cost + 1 < self._cost or is_doomed:
                self.plan, self._cost = [*plan, other], cost + 1
        self._walk.go(cell := self.plan.pop())
        self._cost -= 1
        return cell

    def _try(self, walk: Walk, most_moves: int, to_beat: float) -> tuple[list[int], float]:
        """Walk on to the bean, and return the plan with its cost, which is infinite for a bad one."""
        start = len(walk.trail)
        self._pursue(walk, start + most_moves)
        plan = walk.trail[start:][::-1]
        if self._tidy or walk.trail[-1] != self._bean:
            return plan, math.inf
        return plan, len(plan) + FORESIGHT * _next_bean_moves(walk, (to_beat - len(plan)) / FORESIGHT)

    def _pursue(self, walk: Walk, until: int) -> None:
        """Follow shortest routes, finding another whenever the walk's own trail forbids a step."""
        route: list[int] = []
        while walk.trail[-1] != self._bean and len(walk.trail) < until:
            if not (choices := walk.choices(self._tidy)):
                return
            if route and route[-1] not in choices:
                route = []
            if not route and len(choices) == 2:
                route = walk.route(self._bean, choices, self._tidy)
                if self._tidy and not route:
                    route = walk.route(self._bean, choices, tidy=False)
            # With no route it wanders, at random so that it can't circle for ever.
            walk.go(route.pop() if route else self._dice.pick(choices) if choices[1:] else choices[0])


def _next_bean_moves(walk: Walk, to_beat: float) -> float:
    """Return the mean moves to a free cell after eating here, or infinity if that isn't under `to_beat`."""
    streets = walk.streets
    body = [streets.bits[cell] for cell in walk.trail[-walk.length :]]
    free = unreached = (1 << streets.size) - 1 - sum(set(body))
    reached, count, total = body[-1], free.bit_count(), 0
    # Having eaten, the tail stays for a move. The flood may wait for the tail, as a snake can take a detour.
    for moves, vacated in enumerate([0, *body, *[0] * streets.size]):
        if not unreached or (total := total + unreached.bit_count()) >= to_beat * count:
            break
        free |= vacated
        reached |= streets.onward(reached) & free
        unreached &= ~reached
        if moves == OPEN_MOVES - 1 and count - unreached.bit_count() < OPEN_MOVES:
            return math.inf
    return math.inf if unreached else total / count


def _distance(a: Cell, b: Cell) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])
