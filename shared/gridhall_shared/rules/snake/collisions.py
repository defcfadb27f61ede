"""Who dies in a tick. Nothing here changes the game, so it can also be asked what a turn would do."""

from collections.abc import Container, Sequence, Set
from typing import NamedTuple

from gridhall_shared.games.snake import Cell, SnakeOptions
from gridhall_shared.rules.snake.pieces import Snake


class Death(NamedTuple):
    """Why a snake dies, and the rival that it hit, if any."""

    snake: Snake
    cause: str
    rival: Snake | None = None


def deaths_of(
    snakes: Sequence[Snake],
    heads: Sequence[Cell],
    taken: Set[Cell],
    beans: Container[Cell],
    options: SnakeOptions,
    still: Sequence[Snake] = (),
) -> list[Death]:
    """Return the deaths if `snakes` move to `heads` all at once. They and the `still` ones lie on `taken`."""
    deaths, on_board = [], []
    freed = {snake.tail for snake in snakes if snake.path[-1] != "."}
    for snake, head in zip(snakes, heads, strict=True):
        if not (0 <= head[0] < options.width and 0 <= head[1] < options.height):
            deaths.append(Death(snake, "wall"))
        elif options.hunger and snake.fasted + 1 >= options.hunger and head not in beans:
            deaths.append(Death(snake, "hunger"))
        else:
            on_board.append((snake, head))
    # Those who left the board or starved block nobody. The rest are judged together, in no order of seats.
    freed.update(cell for death in deaths for cell in death.snake.cells())
    has_meeting = len(set(heads)) < len(heads)
    for snake, head in on_board:
        if head in taken and head not in freed:
            owner = next(
                other for other in (*still, *(each for each, _ in on_board)) if _lies_on(other, head)
            )
            deaths.append(Death(snake, "self") if owner is snake else Death(snake, "snake", owner))
        elif has_meeting and (
            rivals := [other for other, cell in on_board if cell == head and other is not snake]
        ):
            longest = max(rivals, key=lambda rival: rival.length)
            if longest.length >= snake.length:
                deaths.append(Death(snake, "head", longest))
    return deaths


def _lies_on(snake: Snake, cell: Cell) -> bool:
    is_near = abs(snake.head[0] - cell[0]) + abs(snake.head[1] - cell[1]) < snake.length
    return is_near and cell in snake.cells()
