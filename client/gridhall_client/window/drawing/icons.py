"""Icons, drawn as lines on a grid of 24, since fonts cannot be trusted to have them."""

import math
from functools import lru_cache

import pygame
from pygame import Surface

from gridhall_client.window.drawing.box import Point
from gridhall_client.window.drawing.shapes import polyline, smooth
from gridhall_client.window.drawing.theme import Rgb

Line = list[Point]


def _line(*numbers: float) -> Line:
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def _arc(x: float, y: float, radius: float, start: int = 0, end: int = 360) -> Line:
    angles = map(math.radians, range(start, end + 1, 10))
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


def _frame(left: float, top: float, right: float, bottom: float) -> Line:
    return _line(left, top, right, top, right, bottom, left, bottom, left, top)


_SPEAKER = _line(3, 9.5, 7, 9.5, 12, 5, 12, 19, 7, 14.5, 3, 14.5, 3, 9.5)

ICONS: dict[str, list[Line]] = {
    "up": [_line(5, 15, 12, 8, 19, 15)],
    "down": [_line(5, 9, 12, 16, 19, 9)],
    "left": [_line(15, 5, 8, 12, 15, 19)],
    "right": [_line(9, 5, 16, 12, 9, 19)],
    "play": [_line(8, 5, 19, 12, 8, 19, 8, 5)],
    "pause": [_line(8.5, 5, 8.5, 19), _line(15.5, 5, 15.5, 19)],
    "X": [_line(6, 6, 18, 18), _line(18, 6, 6, 18)],
    "O": [_arc(12, 12, 7.5)],
    "plus": [_line(12, 5, 12, 19), _line(5, 12, 19, 12)],
    "more": [_arc(x, 12, 1) for x in (4, 12, 20)],
    "tick": [_line(5, 13, 10, 18, 19, 7)],
    "sound": [_SPEAKER, _arc(12, 12, 4.5, -40, 40), _arc(12, 12, 9, -40, 40)],
    "silent": [_SPEAKER, _line(16.5, 9.5, 21.5, 14.5), _line(21.5, 9.5, 16.5, 14.5)],
    "screen": [
        *(_line(4, 9, 4, 4, 9, 4), _line(15, 4, 20, 4, 20, 9)),
        *(_line(20, 15, 20, 20, 15, 20), _line(9, 20, 4, 20, 4, 15)),
    ],
    "copy": [_frame(9, 9, 20, 20), _line(5, 15, 4, 15, 4, 4, 15, 4, 15, 5)],
    "lock": [_frame(5, 11, 19, 20), [(8, 11), *_arc(12, 8, 4, 180, 360), (16, 11)]],
    "eye": [_arc(12, 18, 12, 210, 330), _arc(12, 6, 12, 30, 150), _arc(12, 12, 2)],
    "people": [_arc(9, 8, 3.5), _arc(9, 21, 6.5, 180, 360), _arc(16, 8, 3.5, -70, 70), _arc(16, 21, 6, 290)],
    "robot": [_frame(4, 8, 20, 20), _line(12, 8, 12, 4), _line(9, 13, 9, 15), _line(15, 13, 15, 15)],
    "home": [_line(4, 11, 12, 3.5, 20, 11, 20, 20, 15, 20, 15, 14, 9, 14, 9, 20, 4, 20, 4, 11)],
    "signal": [*(_arc(12, 19, radius, 230, 310) for radius in (14, 9.3, 4.6)), _line(12, 19)],
    "globe": [
        _arc(12, 12, 9),
        _line(3, 12, 21, 12),
        _arc(19, 12, 11.5, 130, 230),
        _arc(5, 12, 11.5, -50, 50),
    ],
    "cup": [
        [(7, 4), (17, 4), *_arc(12, 10, 5, 0, 180), (7, 4)],
        *(_line(12, 15, 12, 20), _line(8, 20, 16, 20), _arc(6, 8, 3, 90, 270), _arc(18, 8, 3, -90, 90)),
    ],
    "save": [_line(12, 4, 12, 15), _line(7, 10, 12, 15, 17, 10), _line(4, 17, 4, 20, 20, 20, 20, 17)],
    "warning": [_line(12, 3.5, 22, 20, 2, 20, 12, 3.5), _line(12, 10, 12, 13.5), _line(12, 17)],
}


@lru_cache(maxsize=256)
def icon(name: str, size: int, colour: Rgb) -> Surface:
    """Return one of ICONS, `size` pixels square."""

    def paint(large: Surface, side: int) -> None:
        for line in ICONS[name]:
            points = [(x * side / 24, y * side / 24) for x, y in line]
            polyline(large, colour, points, side / 10)
            if name == "play":
                pygame.draw.polygon(large, colour, points)

    return smooth(size, colour, paint)
