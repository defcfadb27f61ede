"""A Snake board in characters."""

from itertools import groupby, zip_longest

from rich.console import Console
from rich.text import Text

from gridhall_shared.games.snake import Cell, SnakeState

# Two characters and their style.
Tile = tuple[str, str]

_HEADS = {"up": "/\\", "down": "\\/", "left": "<:", "right": ":>"}
_BEAN = "#ff5555"
_GROUND = "#303030"


def draw_board(
    state: SnakeState, colours: list[str], seat: int | None, terminal: Console, beside: int = 0
) -> list[Text]:
    """Return the board's lines, or none if it doesn't fit with two for the status and columns `beside` it."""
    width, height = terminal.width - beside, terminal.height - 2
    has_colour = terminal.color_system is not None and not terminal.no_color
    if 2 * state.width + 2 <= width and state.height + 2 <= height:
        return _large(state, colours, seat)
    if (
        has_colour
        and terminal.encoding.startswith("utf")
        and state.width <= width
        and state.height <= 2 * height
    ):
        return _small(state, colours, seat)
    return []


def _large(state: SnakeState, colours: list[str], seat: int | None) -> list[Text]:
    """Two characters to a cell. Our snake differs in shape too, for a terminal without colour."""
    tiles: dict[Cell, Tile] = dict.fromkeys(state.food, ("()", f"bold {_BEAN}"))
    for number, snake in enumerate(state.snakes):
        if snake.alive:
            style = f"#000000 on {colours[number]}"
            tiles |= dict.fromkeys(snake.cells(), ("[]" if number == seat else f"{number + 1:<2}", style))
            tiles[snake.head] = _HEADS[snake.heading], f"bold {style}"
    edge = Text(f"+{'--' * state.width}+")
    rows = ([tiles.get((x, y), ("  ", "")) for x in range(state.width)] for y in range(state.height))
    return [edge, *(_line([("|", ""), *row, ("|", "")]) for row in rows), edge]


def _small(state: SnakeState, colours: list[str], seat: int | None) -> list[Text]:
    """Two cells to a character, one above the other. Our head is white."""
    paint: dict[Cell, str] = dict.fromkeys(state.food, _BEAN)
    for number, snake in enumerate(state.snakes):
        if snake.alive:
            paint |= dict.fromkeys(snake.cells(), colours[number])
            paint[snake.head] = "#ffffff" if number == seat else colours[number]
    rows = [[paint.get((x, y), _GROUND) for x in range(state.width)] for y in range(state.height)]
    pairs = zip_longest(rows[::2], rows[1::2], fillvalue=["default"] * state.width)
    return [_line([("▀", f"{top} on {low}") for top, low in zip(*pair, strict=True)]) for pair in pairs]


def _line(tiles: list[Tile]) -> Text:
    runs = groupby(tiles, lambda tile: tile[1])
    return Text.assemble(*(("".join(text for text, _ in run), style) for style, run in runs))
