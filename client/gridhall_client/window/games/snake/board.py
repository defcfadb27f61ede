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
    def floor(self) -> Box:
        """The cells, in layout units."""
        return Box(*(side / self.scale for side in self.rect))

    @property
    def box(self) -> Box:
        """The floor with its rim."""
        return self.floor.inset(-RIM)

    def pixel(self, place: Point) -> tuple[int, int]:
        """Return the top left pixel of a cell, or of a place between cells."""
        return self.rect.x + round(place[0] * self.cell), self.rect.y + round(place[1] * self.cell)

    def at(self, place: Point) -> Box:
        """Return the box of a cell, or of a place between cells."""
        size = self.cell / self.scale
        return Box(*self.floor.moved(place[0] * size, place[1] * size)[:2], size, size)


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
        self._look: object = None
        self._floor = self._layer = Surface((0, 0))
        # The snakes on the layer, and whose tile lies on each cell.
        self._painted: dict[int, SnakeBody] = {}
        self._owners: dict[Cell, int] = {}

    def draw(self, canvas: Canvas, box: Box, glide: Glide, skins: Sequence[Skin]) -> None:
        """Draw the board as large as fits `box`. `skins` is by seat."""
        state, grid = glide.state, Grid.fit(canvas.units, box, glide.state)
        living = {seat: glide.move(seat) for seat, snake in enumerate(state.snakes) if snake.alive}
        if (look := (state.width, state.height, grid.cell, tuple(skins))) != self._look:
            self._look, self._floor = look, _floor(state.width, state.height, grid.cell)
            self._layer, self._painted, self._owners = self._floor.copy(), {}, {}
        self._repaint({seat: move.snake for seat, move in living.items()}, grid.cell, skins)
        if not grid.rect.contains(canvas.surface.get_clip()):
            # Only the rim shows, and filling all of the panel would take longer than drawing the snakes.
            for cut in Box.cut_top, Box.cut_bottom, Box.cut_left, Box.cut_right:
                with canvas.within(cut(grid.box, RIM + 1)[0]):
                    canvas.panel(grid.box, FLOOR, 10, EDGE, 2)
        canvas.surface.blit(self._layer, grid.rect)
        with canvas.within(grid.floor):
            for snake, skin in zip(state.snakes, skins, strict=False):
                if not snake.alive and (age := max(0, _ticks_dead(state, snake))) < FADE_TICKS:
                    self._draw_dead(canvas.surface, grid, snake, skin, 0.5 * (1 - age / FADE_TICKS))
            for place in _beans(glide):
                canvas.surface.blit(bean(grid.cell), grid.pixel(place))
            noses = {seat: glide.head(seat) for seat in living}
            for seat, move in living.items():
                for end in _ends(move, noses[seat]):
                    _stroke(canvas.surface, grid, end, skins[seat])
            for seat, move in living.items():
                _put_head(canvas.surface, grid, noses[seat], head(skins[seat], grid.cell, move.snake.heading))

    def _repaint(self, living: dict[int, SnakeBody], cell: int, skins: Sequence[Skin]) -> None:
        """Bring the layer up to date. It holds each living snake except its head, neck and tail."""
        for seat in self._painted.keys() | living.keys():
            was, snake = self._painted.get(seat), living.get(seat)
            if was == snake:
                continue
            moves = _moves(was, snake) if was and snake else None
            if was:
                kept = max(2, len(_path(snake)) - moves) if snake and moves is not None else 0
                self._erase(seat, trace(_end(was.head, _path(was)[:kept]), _path(was)[kept:]), cell)
            if snake:
                new = _path(snake)[: None if moves is None else moves + 2]
                for (x, y), into, onward in zip(trace(snake.head, new)[2:], new[1:], new[2:], strict=False):
                    self._layer.blit(self._floor, (x * cell, y * cell), (x * cell, y * cell, cell, cell))
                    self._layer.blit(_tile(skins[seat], cell, into, onward), (x * cell, y * cell))
                    self._owners[x, y] = seat
        self._painted = living

    def _erase(self, seat: int, places: list[Cell], cell: int) -> None:
        for x, y in places:
            # Snakes glide at their own paces, so another may have been painted here since.
            if self._owners.get((x, y)) == seat:
                del self._owners[x, y]
                self._layer.blit(self._floor, (x * cell, y * cell), (x * cell, y * cell, cell, cell))

    def _draw_dead(self, surface: Surface, grid: Grid, snake: SnakeBody, skin: Skin, opacity: float) -> None:
        path, skin = _path(snake), skin._replace(ringed=False)
        for place, into, onward in zip(trace(snake.head, path)[1:], path, path[1:] + ".", strict=False):
            if place not in self._owners:
                surface.blit(_translucent(_tile(skin, grid.cell, into, onward), opacity), grid.pixel(place))
        _put_head(
            surface, grid, snake.head, _translucent(head(skin, grid.cell, snake.heading, False), opacity)
        )


def _ticks_dead(state: SnakeState, snake: SnakeBody) -> int:
    """Return how far a dead snake has faded. In a free-for-all it is gone as it returns."""
    if state.is_free_for_all:
        return FADE_TICKS - (snake.returns_in or 0) if snake.path else FADE_TICKS
    # The score is the number of ticks that it lived.
    return state.tick - snake.score


def _path(snake: SnakeBody) -> str:
    """Return the path without the stacked segments of a snake that is growing."""
    return snake.path.replace(".", "")


def _moves(before: SnakeBody, after: SnakeBody) -> int | None:
    """Return how many moves lead from one body to the other, if a few do."""
    path = _path(after)
    for moves, place in enumerate(trace(after.head, path[:MOST_MOVES])):
        if place == before.head and _path(before).startswith(path[moves:]):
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
    path = _path(snake)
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
