"""Where a snake comes onto the board of a free-for-all, and how large that board is."""

import math
from collections.abc import Collection, Set

from gridhall_shared.dice import Dice
from gridhall_shared.games.snake import MAX_SIDE, STEPS, Cell, Direction, SnakeOptions
from gridhall_shared.rules.snake.pieces import BEHIND, START_LENGTH, Snake

CELLS_A_PLAYER = 90
SMALLEST_BOARD = 32, 24
# A run this long is as good as any, and so is this distance from the nearest head.
FULL_RUN, FULL_CLEARANCE = 12, 8
# With less than these, the snake waits for a later tick.
LEAST_RUN, LEAST_CLEARANCE = 4, 3
TRIES = 30

_DIRECTIONS: list[Direction] = list(STEPS)


def board_for(players: int) -> tuple[int, int]:
    """Return a width and a height, in about the shape of a screen."""
    area = CELLS_A_PLAYER * players
    width = min(MAX_SIDE, max(SMALLEST_BOARD[0], 2 * round(math.sqrt(area * 1.6) / 2)))
    return width, max(SMALLEST_BOARD[1], 2 * round(area / width / 2))


def find_place(options: SnakeOptions, taken: Set[Cell], heads: Collection[Cell], dice: Dice) -> Snake | None:
    """Return a short snake with a free run ahead, away from the heads. `taken` has snakes and beans."""
    best, best_merit = None, 0
    for _ in range(TRIES):
        rest, way = divmod(dice.below(options.width * options.height * 4), 4)
        y, x = divmod(rest, options.width)
        heading = _DIRECTIONS[way]
        run = _free_cells((x, y), heading, options, taken) - START_LENGTH
        if run < LEAST_RUN:
            continue
        dx, dy = STEPS[heading]
        body = [(x + dx * step, y + dy * step) for step in range(START_LENGTH)]
        ends = body[0], body[-1]
        nearest = min((abs(a - c) + abs(b - d) for a, b in ends for c, d in heads), default=FULL_CLEARANCE)
        if nearest >= LEAST_CLEARANCE and (merit := run * min(nearest, FULL_CLEARANCE)) > best_merit:
            best, best_merit = Snake.lying(body[-1], heading, BEHIND[heading] * (START_LENGTH - 1)), merit
            if merit == FULL_RUN * FULL_CLEARANCE:
                break
    return best


def _free_cells(start: Cell, heading: Direction, options: SnakeOptions, taken: Set[Cell]) -> int:
    (x, y), (dx, dy) = start, STEPS[heading]
    for count in range(START_LENGTH + FULL_RUN):
        if not (0 <= x < options.width and 0 <= y < options.height) or (x, y) in taken:
            return count
        x, y = x + dx, y + dy
    return START_LENGTH + FULL_RUN
