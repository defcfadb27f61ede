"""A surface that is drawn on in layout units, so that one layout serves every size of window."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from pygame import Rect, Surface

from gridhall_client.window.drawing import shapes, text
from gridhall_client.window.drawing.box import Box, Point
from gridhall_client.window.drawing.icons import icon
from gridhall_client.window.drawing.theme import Rgb, Style

Align = Literal["left", "centre", "right"]

# Every window is at least this large in layout units.
LEAST_WIDTH, LEAST_HEIGHT = 1000, 720


@dataclass(frozen=True)
class Units:
    """Converts between layout units and the pixels of a window of one size."""

    pixels: tuple[int, int]

    @cached_property
    def scale(self) -> float:
        return max(0.2, min(self.pixels[0] / LEAST_WIDTH, self.pixels[1] / LEAST_HEIGHT))

    @cached_property
    def box(self) -> Box:
        width, height = self.point(self.pixels)
        return Box(0, 0, max(width, LEAST_WIDTH), max(height, LEAST_HEIGHT))

    def point(self, pixel: Point) -> Point:
        return pixel[0] / self.scale, pixel[1] / self.scale

    def px(self, length: float) -> int:
        return round(length * self.scale)

    def rect(self, box: Box) -> Rect:
        scale = self.scale
        x, y = round(box.x * scale), round(box.y * scale)
        return Rect(x, y, max(0, round(box.right * scale) - x), max(0, round(box.bottom * scale) - y))

    def width(self, words: str, style: Style) -> float:
        return text.width(words, self.px(style.size), style.weight) / self.scale

    def wrap(self, words: str, style: Style, width: float) -> tuple[str, ...]:
        return text.wrap(words, self.px(style.size), style.weight, self.px(width) - 1)


class Canvas:
    """The drawing operations that widgets and boards are made of."""

    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        self.units = Units(surface.get_size())

    def clear(self, around: Box | None = None) -> None:
        """Draw the background everywhere, or only around a box."""
        backdrop = shapes.backdrop(self.units.pixels, self.units.px(48))
        hole, (width, height) = self.units.rect(around or Box(0, 0, 0, 0)), self.units.pixels
        above, below = Rect(0, 0, width, hole.top), Rect(0, hole.bottom, width, height)
        left, right = Rect(0, hole.top, hole.left, hole.h), Rect(hole.right, hole.top, width, hole.h)
        for part in above, below, left, right:
            self.surface.blit(backdrop, part, part)

    def panel(
        self, box: Box, fill: Rgb, radius: float = 14, edge: Rgb | None = None, line: float = 1
    ) -> None:
        rect, corner = self.units.rect(box), self.units.px(radius)
        if edge:
            thick = max(1, self.units.px(line))
            shapes.rounded(self.surface, rect, edge, corner)
            rect, corner = rect.inflate(-2 * thick, -2 * thick), max(0, corner - thick)
        shapes.rounded(self.surface, rect, fill, corner)

    def text(self, box: Box, words: str, style: Style, align: Align = "left") -> None:
        """Draw one line, centred in the height of `box` and shortened to its width."""
        rect, size = self.units.rect(box), self.units.px(style.size)
        fitting = text.shorten(words, size, style.weight, rect.w + 1)
        line = text.render(fitting, size, style.weight, style.colour)
        spare = rect.w - line.get_width()
        x = rect.x + {"left": 0, "centre": spare // 2, "right": spare}[align]
        self.surface.blit(line, (x, rect.centery - line.get_height() // 2))

    def icon(self, box: Box, name: str, colour: Rgb, size: float = 22) -> None:
        self.sprite(box, icon(name, self.units.px(size), colour))

    def dot(self, box: Box, colour: Rgb, size: float) -> None:
        self.sprite(box, shapes.disc(self.units.px(size), colour))

    def sprite(self, box: Box, sprite: Surface) -> None:
        self.surface.blit(sprite, sprite.get_rect(center=self.units.rect(box).center))

    def dim(self, box: Box, opacity: int) -> None:
        rect = self.units.rect(box)
        corner = 0 if box == self.units.box else self.units.px(10)
        self.surface.blit(shapes.overlay(rect.size, opacity, corner), rect)

    @contextmanager
    def within(self, box: Box) -> Iterator[None]:
        """Keep the drawing done in this block inside `box`."""
        before = self.surface.get_clip()
        self.surface.set_clip(self.units.rect(box).clip(before))
        try:
            yield
        finally:
            self.surface.set_clip(before)
