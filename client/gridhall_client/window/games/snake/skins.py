"""How each snake looks: its player's colour, made visible on the board and unlike the others."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import pygame
from pygame import Surface, Vector2

from gridhall_client.window.drawing import theme
from gridhall_client.window.drawing.shapes import polyline, smooth
from gridhall_client.window.drawing.theme import BEAN, CORAL, FLOOR, GOLD, MINT, NIGHT, SKY, WHITE, Rgb, mix
from gridhall_shared.games.snake import STEPS, Direction

# Colours nearer than this, as points of the RGB cube, are taken for each other at a glance.
ALIKE = 70
STRIPES = (NIGHT, WHITE, (200, 30, 60), (30, 70, 220), GOLD, (0, 130, 70), (170, 50, 220), SKY, CORAL, MINT)
HEAD_SIZE = 1.3
_ANGLES = {"up": 90, "left": 180, "down": 270}


class Skin(NamedTuple):
    """A `ringed` snake is the player's own. A `stripe` tells it from an earlier one of like colour."""

    colour: Rgb
    stripe: Rgb | None = None
    ringed: bool = False

    def faded(self) -> "Skin":
        """Return the look of this snake when it is dead."""
        return Skin(mix(FLOOR, self.colour, 0.3), self.stripe and mix(FLOOR, self.stripe, 0.3))


def skins(colours: Sequence[str], own: Sequence[int] = ()) -> list[Skin]:
    """Return a skin for each seat. The seats in `own` are played at this window."""
    return _skins(tuple(colours), tuple(own))


@lru_cache(maxsize=8)
def _skins(colours: tuple[str, ...], own: tuple[int, ...]) -> list[Skin]:
    made: list[Skin] = []
    for seat, colour in enumerate(map(theme.visible, colours)):
        taken = [skin.stripe for skin in made if math.dist(skin.colour, colour) < ALIKE]
        free = (stripe for stripe in STRIPES if stripe not in taken and math.dist(stripe, colour) > ALIKE)
        made.append(Skin(colour, next(free, NIGHT) if None in taken else None, seat in own))
    return made


@lru_cache(maxsize=128)
def bands(skin: Skin, cell: int) -> list[tuple[int, Rgb]]:
    """Return the lines that make a body, widest first: how far in from the cell's edge, and colour."""
    margin = max(1, round(cell * 0.13)) if cell > 5 else 0
    found = [(margin, skin.colour)]
    if skin.ringed and cell > 5:
        outer, white, dark = round(cell * 0.02), max(1, round(cell * 0.08)), max(1, round(cell * 0.045))
        found = [(outer, WHITE), (outer + white, NIGHT), (outer + white + dark, skin.colour)]
    if skin.stripe:
        found.append((min(round(cell * 0.38), (cell - 1) // 2), skin.stripe))
    elif cell >= 16:
        found.append((round(cell * 0.35), mix(skin.colour, WHITE, 0.22)))
    return found


@lru_cache(maxsize=1024)
def head(skin: Skin, cell: int, heading: Direction, alive: bool = True) -> Surface:
    """Return a head: wider than the body, with two eyes that look ahead."""
    if heading != "right":
        # Turning a sprite is much quicker than painting one.
        return pygame.transform.rotate(head(skin, cell, "right", alive), _ANGLES[heading])

    def paint(large: Surface, side: int) -> None:
        centre, ahead = Vector2(side / 2, side / 2), Vector2(STEPS[heading]) * side
        if skin.ringed:
            pygame.draw.circle(large, WHITE, centre, side * 0.5)
            pygame.draw.circle(large, NIGHT, centre, side * 0.43)
        pygame.draw.circle(large, skin.colour, centre, side * (0.395 if skin.ringed else 0.41))
        for turn in (90, -90):
            eye = centre + ahead * 0.09 + ahead.rotate(turn) * 0.18
            if alive:
                pygame.draw.circle(large, mix(skin.colour, NIGHT, 0.55), eye, side * 0.165)
                pygame.draw.circle(large, WHITE, eye, side * 0.145)
                pygame.draw.circle(large, NIGHT, eye + ahead * 0.045, side * 0.085)
                continue
            for slant in (ahead.rotate(45) * 0.1, ahead.rotate(-45) * 0.1):
                start, end = eye - slant, eye + slant
                polyline(large, mix(skin.colour, WHITE, 0.6), [(start.x, start.y), (end.x, end.y)], side / 16)

    size = round(cell * HEAD_SIZE)
    return smooth(size + (size - cell) % 2, WHITE if skin.ringed else skin.colour, paint)


@lru_cache(maxsize=16)
def bean(cell: int) -> Surface:
    """Return a bean: small, curved and glossy, so that it is no part of a snake even in grey."""

    def paint(large: Surface, side: int) -> None:
        def curve(radius: float, start: int, end: int) -> list[tuple[float, float]]:
            angles = map(math.radians, range(start, end, 5))
            return [
                (side * (0.7 + radius * math.cos(a)), side * (0.7 + radius * math.sin(a))) for a in angles
            ]

        polyline(large, mix(BEAN, NIGHT, 0.3), curve(0.33, 180, 275), side * 0.46)
        polyline(large, BEAN, curve(0.36, 183, 272), side * 0.38)
        polyline(large, mix(BEAN, WHITE, 0.85), curve(0.44, 205, 240), side * 0.1)

    return smooth(cell, BEAN, paint)
