"""The Snake board.

Only heads and tails move between two snapshots. The rest is kept on a layer, where each tick repaints
just the cells that changed, so a frame costs about the same whatever the snakes' length.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import pygame
from pygame import Rect, Surface

from gridhall_client.window.drawing import Box, Canvas, Point, Units, shapes
from gridhall_client.window.drawing.theme import EDGE, FLOOR, FLOOR_CHECK
from gridhall_client.window.games.snake.skins import Skin, bands, bean, head
from gridhall_shared.games.snake import PATH_STEPS, Cell, SnakeBody, SnakeState, trace

RIM = 6
MOST_MOVES = 12
# A dead snake blocks nobody, so it fades away over this many ticks.
FADE_TICKS = 8
# A head and its path, without the stacked segments of a snake that is growing.
Body = tuple[Cell, str]


class Grid(NamedTuple):
    """Where a board lies, in whole pixels so that every cell is alike."""

    rect: Rect
    cell: int
    scale: float

    @classmethod
    def fit(cls, units: Units, box: Box, state: SnakeState) -> "Grid":
        room = units.rect(box.inset(RIM))
        cell = max(1, min(room.w // state.width, room.h // state.height))
        rect = Rect(0, 0, cell * state.width, cell * state.height)
        rect.center = room.center
        return cls(rect, cell, units.scale)

    @property
    def box(self) -> Box:
        """The board with its rim, in layout units."""
        x, y, w, h = (side / self.scale for side in self.rect)
        return Box(x, y, w, h).inset(-RIM)

    def pixel(self, place: Point) -> tuple[int, int]:
        """Return the top left pixel of a cell, or of a place between cells."""
        return self.rect.x + round(place[0] * self.cell), self.rect.y + round(place[1] * self.cell)

    def at(self, place: Point) -> Box:
        """Return the box of a cell, or of a place between cells."""
        size = self.cell / self.scale
        return Box(*self.box.inset(RIM).moved(place[0] * size, place[1] * size)[:2], size, size)


class Move(NamedTuple):
    """One snake, `share` of the way from where it `was` a tick earlier. Without that, it stands still."""

    snake: SnakeBody
    was: SnakeBody | None
    share: float


class Glide(NamedTuple):
    """A board `share` of the way from `before` to `state`. With `moves`, each snake has its own pace."""

    state: SnakeState
    before: SnakeState | None = None
    share: float = 1.0
    moves: Sequence[Move] = ()

    def move(self, seat: int) -> Move:
        """Return the seat's snake as it is drawn."""
        if self.moves:
            return self.moves[seat]
        snake = self.state.snakes[seat]
        was = self.before.snakes[seat] if self.before and seat < self.before.seats else snake
        follows = trace(snake.head, snake.path[:1])[-1] == was.head != snake.head
        return Move(snake, was if follows else None, self.share)

    def head(self, seat: int) -> Point:
        """Return where the seat's head is drawn, in cells."""
        snake, was, share = self.move(seat)
        return _between(was.head, snake.head, share) if was else snake.head


class SnakeBoard:
    """Draws one board, frame after frame. All that it keeps is a cache."""

    def __init__(self) -> None:
        self._ground_key: object = None
        self._snakes: dict[int, SnakeBody] | None = None
        self._ground, self._layer = Surface((0, 0)), Surface((0, 0))
        self._painted: dict[int, Body] = {}

    def draw(self, canvas: Canvas, box: Box, glide: Glide, skins: Sequence[Skin]) -> None:
        """Draw the board as large as fits `box`. `skins` is by seat."""
        state, grid = glide.state, Grid.fit(canvas.units, box, glide.state)
        living = {seat: glide.move(seat).snake for seat, snake in enumerate(state.snakes) if snake.alive}
        self._update_ground(state, grid.cell, skins)
        if living != self._snakes:
            self._repaint(living, grid.cell, skins)
        # Only the rim shows, and filling all of the panel would take longer than drawing the snakes.
        for cut in Box.cut_top, Box.cut_bottom, Box.cut_left, Box.cut_right:
            with canvas.within(cut(grid.box, RIM + 1)[0]):
                canvas.panel(grid.box, FLOOR, 10, EDGE, 2)
        canvas.surface.blit(self._layer, grid.rect)
        with canvas.within(grid.box):
            for place in _beans(glide):
                canvas.surface.blit(bean(grid.cell), grid.pixel(place))
            for seat in living:
                for end in _ends(glide.move(seat), glide.head(seat)):
                    _stroke(canvas.surface, grid, end, skins[seat])
            for seat in living:
                sprite = head(skins[seat], grid.cell, living[seat].heading)
                _put_head(canvas.surface, grid, glide.head(seat), sprite)

    def _update_ground(self, state: SnakeState, cell: int, skins: Sequence[Skin]) -> None:
        """Bring the floor up to date, with the dead snakes that are still fading on it."""
        ages = {seat: _ticks_dead(state, each) for seat, each in enumerate(state.snakes) if not each.alive}
        dead = [(seat, state.snakes[seat], max(0, age)) for seat, age in ages.items() if age < FADE_TICKS]
        key = state.width, state.height, cell, tuple(skins), dead
        if key != self._ground_key:
            self._ground = _copy(_floor(state.width, state.height, cell), self._ground)
            for seat, snake, age in dead:
                _paint_dead(self._ground, cell, snake, skins[seat], 0.5 * (1 - age / FADE_TICKS))
            self._ground_key, self._snakes = key, None

    def _repaint(self, snakes: dict[int, SnakeBody], cell: int, skins: Sequence[Skin]) -> None:
        """Bring the layer up to date. It holds each living snake except its head, neck and tail."""
        living = {seat: _body(snake) for seat, snake in snakes.items()}
        moves = {seat: _moves(self._painted.get(seat), body) for seat, body in living.items()}
        if self._snakes is None or None in moves.values() or living.keys() != self._painted.keys():
            self._layer, self._painted = _copy(self._ground, self._layer), {}
        for seat, (start, path) in self._painted.items():
            kept = max(2, len(living[seat][1]) - (moves[seat] or 0))
            for x, y in trace(_end(start, path[:kept]), path[kept:])[:-1]:
                self._layer.blit(self._ground, (x * cell, y * cell), (x * cell, y * cell, cell, cell))
        for seat, (start, path) in living.items():
            new = path[: (moves[seat] or 0) + 2] if self._painted else path
            for (x, y), into, onward in zip(trace(start, new)[2:], new[1:], new[2:], strict=False):
                self._layer.blit(_tile(skins[seat], cell, into, onward), (x * cell, y * cell))
        self._snakes, self._painted = snakes, living


def _copy(source: Surface, spare: Surface) -> Surface:
    """Return a copy, on `spare` if that is the right size: a new surface is slow to allocate."""
    if spare.get_size() != source.get_size():
        return source.copy()
    spare.blit(source, (0, 0))
    return spare


def _ticks_dead(state: SnakeState, snake: SnakeBody) -> int:
    """Return how far a dead snake has faded. In a free-for-all it is gone as it returns."""
    if state.is_free_for_all:
        return FADE_TICKS - (snake.returns_in or 0) if snake.path else FADE_TICKS
    # The score is the number of ticks that it lived.
    return state.tick - snake.score


def _body(snake: SnakeBody) -> Body:
    return snake.head, snake.path.replace(".", "")


def _moves(before: Body | None, after: Body) -> int | None:
    """Return how many moves lead from one body to the other, if a few do."""
    start, path = after
    for moves, place in enumerate(trace(start, path[:MOST_MOVES])):
        if before and place == before[0] and before[1].startswith(path[moves:]):
            return moves
    return None


def portrait(skin: Skin, alive: bool, canvas: Canvas, box: Box) -> None:
    """Draw the short snake that stands for a player."""
    canvas.sprite(
        box, _portrait(skin if alive else skin.faded(), alive, canvas.units.px(42), canvas.units.px(18))
    )


@lru_cache(maxsize=128)
def _portrait(skin: Skin, alive: bool, width: int, cell: int) -> Surface:
    # The head is wider than the body.
    sprite = Surface((width + cell, 2 * cell), pygame.SRCALPHA)
    grid, front = Grid(Rect(cell // 2, cell // 2, width, cell), cell, 1), width / max(1, cell) - 1.1
    _stroke(sprite, grid, [(front, 0), (0, 0)], skin)
    _put_head(sprite, grid, (front, 0), head(skin, cell, "right", alive))
    return sprite


def _beans(glide: Glide) -> list[Cell]:
    """An eaten bean stays until the head is over it."""
    return glide.before.food if glide.before and glide.share < 0.6 else glide.state.food


def _ends(move: Move, nose: Point) -> list[list[Point]]:
    """Return the lines of a snake's neck and tail, each from where it meets the still part."""
    snake, was, share = move
    path = snake.path.replace(".", "")
    front, tail = trace(snake.head, path[:2]), _end(snake.head, path)
    tip: Point = tail
    if was and abs((old := _end(was.head, was.path))[0] - tail[0]) + abs(old[1] - tail[1]) == 1:
        tip = _between(old, tail, share)
    if len(path) < 2:
        return [[tail, nose], [tail, tip]]
    dx, dy = PATH_STEPS[path[-1]]
    return [
        [_between(front[1], front[2], 0.5), front[1], nose],
        [(tail[0] - dx / 2, tail[1] - dy / 2), tail, tip],
    ]


def _end(start: Cell, path: str) -> Cell:
    return start[0] + path.count("R") - path.count("L"), start[1] + path.count("D") - path.count("U")


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _stroke(surface: Surface, grid: Grid, line: Sequence[Point], skin: Skin) -> None:
    """Draw a body along `line`, round at every point but the first."""
    cell, left, top = grid.cell, grid.rect.x, grid.rect.y
    corners = [(left + round(x * cell), top + round(y * cell)) for x, y in line]
    # One pixel more, since an odd cell has no exact middle.
    start, extra, clip = cell // 2 - cell % 2, cell % 2 * 3, surface.get_clip().clip
    for margin, colour in bands(skin, cell):
        wide = cell - 2 * margin
        disc, (x1, y1) = shapes.disc(wide, colour), corners[0]
        for x2, y2 in corners[1:]:
            if y1 != y2:
                surface.fill(colour, clip(x1 + margin, min(y1, y2) + start, wide, abs(y2 - y1) + extra))
            elif x1 != x2:
                surface.fill(colour, clip(min(x1, x2) + start, y1 + margin, abs(x2 - x1) + extra, wide))
            surface.blit(disc, (x2 + margin, y2 + margin))
            x1, y1 = x2, y2


def _put_head(surface: Surface, grid: Grid, place: Point, sprite: Surface) -> None:
    (x, y), overhang = grid.pixel(place), (sprite.get_width() - grid.cell) // 2
    surface.blit(sprite, (x - overhang, y - overhang))


@lru_cache(maxsize=2048)
def _tile(skin: Skin, cell: int, into: str, onward: str) -> Surface:
    tile = Surface((cell, cell), pygame.SRCALPHA)
    (x, y), after = PATH_STEPS[into], PATH_STEPS[onward]
    _stroke(tile, Grid(tile.get_rect(), cell, 1), [(-x, -y), (0, 0), after], skin)
    return tile


def _paint_dead(ground: Surface, cell: int, snake: SnakeBody, skin: Skin, opacity: float) -> None:
    path = snake.path.replace(".", "")
    skin = skin._replace(ringed=False)
    for (x, y), into, onward in zip(trace(snake.head, path)[1:], path, path[1:] + ".", strict=False):
        ground.blit(_translucent(_tile(skin, cell, into, onward), opacity), (x * cell, y * cell))
    sprite = _translucent(head(skin, cell, snake.heading, False), opacity)
    _put_head(ground, Grid(ground.get_rect(), cell, 1), snake.head, sprite)


@lru_cache(maxsize=256)
def _translucent(sprite: Surface, opacity: float) -> Surface:
    copy = sprite.copy()
    copy.set_alpha(round(255 * opacity))
    return copy


@lru_cache(maxsize=4)
def _floor(width: int, height: int, cell: int) -> Surface:
    floor = Surface((width * cell, height * cell))
    floor.fill(FLOOR)
    for y in range(height):
        for x in range(y % 2, width, 2):
            floor.fill(FLOOR_CHECK, (x * cell, y * cell, cell, cell))
    return floor
