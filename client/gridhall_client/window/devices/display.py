"""The window on the desktop: its size, and full screen."""

import os
import re
import warnings
from functools import cache

import pygame
from pygame._sdl2.video import Window

from gridhall_client.session.storage.settings import Settings
from gridhall_client.window.games.snake.pictures import window_icon

SIZE = (1280, 720)
# A remembered size is never smaller than this, so that the window can be read.
LEAST_SIZE = (480, 346)


class NoDisplay(Exception):
    """There is no screen to open a window on."""


def open_display(settings: Settings) -> None:
    """Open the window. Raises NoDisplay."""
    try:
        pygame.display.init()
        # With no screen SDL falls back on a driver that shows nothing, and reports success.
        driver = pygame.display.get_driver()
        if driver in ("offscreen", "dummy") and os.environ.get("SDL_VIDEODRIVER") != driver:
            raise pygame.error("no screen")
        if driver == "x11":
            # Otherwise each frame goes through OpenGL, which takes 10 ms without a graphics card.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        pygame.display.set_caption("Gridhall")
        pygame.display.set_icon(window_icon())
        size = window_size(settings.window_size, pygame.display.get_desktop_sizes())
        pygame.display.set_mode(size, pygame.RESIZABLE)
        _window.cache_clear()
    except pygame.error as error:
        pygame.display.quit()
        raise NoDisplay from error


def set_fullscreen(on: bool) -> None:
    """Fill the monitor that the window is on, or go back to its size and place. Raises pygame.error.

    `set_mode` would have to be told the monitor's size, and does not restore the window's.
    """
    if on:
        _window().set_fullscreen(desktop=True)
    else:
        _window().set_windowed()


@cache
def _window() -> Window:
    """pygame's events refer to this object without owning it, so it must be kept."""
    with warnings.catch_warnings():
        # pygame-ce has a newer way, which pygame lacks.
        warnings.simplefilter("ignore", DeprecationWarning)
        return Window.from_display_module()


def window_size(remembered: str, desktops: list[tuple[int, int]]) -> tuple[int, int]:
    """Return the remembered size if some monitor has room for it, or else SIZE scaled for the first."""
    if found := re.fullmatch(r" *(\d{1,5}) *[x×] *(\d{1,5}) *", remembered):
        width, height = max(int(found[1]), LEAST_SIZE[0]), max(int(found[2]), LEAST_SIZE[1])
        if any(width <= across and height <= down for across, down in desktops):
            return width, height
    width, height = desktops[0]
    # A tenth of the height is left for the title bar and the task bar.
    scale = min(max(1.0, min(width / 1920, height / 1080)), width / SIZE[0], 0.9 * height / SIZE[1])
    return round(SIZE[0] * scale), round(SIZE[1] * scale)


def screen() -> pygame.Surface:
    """Return the window's surface. Raises NoDisplay."""
    surface = pygame.display.get_surface()
    if surface is None:
        raise NoDisplay
    return surface
