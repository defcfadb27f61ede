"""Late turns: swinging a snake's last straight steps round the corner where the player meant to turn."""

from collections.abc import Iterable, Set
from typing import NamedTuple

from gridhall_shared.games.snake import OPPOSITE, STEPS, Cell, Direction, SnakeOptions, trace
from gridhall_shared.rules.snake.pieces import BEHIND, Snake

MAX_LATE_TICKS = 4
# A rival's head must be more steps than this from every new cell, so that they have time to see it.
CLEARANCE = 3


class Board(NamedTuple):
    """What a swing depends on. It changes `taken` and `beans`."""

    options: SnakeOptions
    taken: set[Cell]
    beans: list[Cell]
    ticks: int


def swing(snake: Snake, direction: Direction, late: int, rivals: Iterable[Snake], board: Board) -> bool:
    """Swing the snake round the corner where it was `late` ticks ago, and say whether that was fair."""
    options, taken, beans, ticks = board
    cells = _new_cells(snake, direction, late, ticks)
    if not (cells and _is_fair(cells, rivals, taken, options, ticks)):
        return False
    taken.difference_update(snake.cells())
    _lay_on(snake, direction, cells, beans, ticks)
    taken.update(snake.cells())
    return True


def _new_cells(snake: Snake, direction: Direction, late: int, ticks: int) -> list[Cell]:
    """Return the cells that the head would have entered, had the turn come `late` ticks ago.

    There are none if the steps since then can't be taken back.
    """
    seen = ticks - late
    if snake.turns or direction in (snake.heading, OPPOSITE[snake.heading]) or late > MAX_LATE_TICKS:
        return []
    # A second key that was pressed on the same cell as the first turns one cell later.
    steps = ticks - max(seen, snake.fixed_until)
    if seen < snake.fixed_until - 1 or not 0 < steps <= snake.fasted:
        return []
    (back_x, back_y), (dx, dy) = STEPS[snake.heading], STEPS[direction]
    x, y = snake.head[0] - back_x * steps, snake.head[1] - back_y * steps
    return [(x + dx * step, y + dy * step) for step in range(1, steps + 1)]


def _is_fair(
    cells: list[Cell], rivals: Iterable[Snake], taken: Set[Cell], options: SnakeOptions, ticks: int
) -> bool:
    """Say whether the cells are free, and far enough from every rival."""
    if any(
        cell in taken or not (0 <= cell[0] < options.width and 0 <= cell[1] < options.height)
        for cell in cells
    ):
        return False
    # Where a rival has swung in this same tick, this player hasn't seen those cells either.
    fronts = [trace(each.head, each.path[: MAX_LATE_TICKS * (each.swung_at == ticks)]) for each in rivals]
    return all(abs(x - a) + abs(y - b) > CLEARANCE for front in fronts for a, b in front for x, y in cells)


def _lay_on(snake: Snake, direction: Direction, cells: list[Cell], beans: list[Cell], ticks: int) -> None:
    """Lay the snake's last steps on `cells`, and let it eat the beans there."""
    steps = len(cells)
    snake.path = (BEHIND[direction] * steps + snake.path[steps:])[: len(snake.path)]
    snake.head, snake.heading = cells[-1], direction
    snake.tail = snake.cells()[-1]
    snake.fixed_until, snake.swung_at = ticks - steps + 1, ticks
    for step, cell in enumerate(cells, 1):
        if cell in beans:
            beans.remove(cell)
            snake.path += "."
            snake.fasted = steps - step
