"""Keyboards whose letters are not Latin."""

import pygame
from pygame.event import Event

ENTER = (pygame.K_RETURN, pygame.K_KP_ENTER)
ARROWS = {pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1), pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0)}


def latin(event: Event) -> Event:
    """Name a key such as м by the Latin letter in its place, so that Ctrl+V and T work on any layout."""
    if (
        event.type == pygame.KEYDOWN
        and event.key > 127
        and pygame.KSCAN_A <= event.scancode <= pygame.KSCAN_Z
    ):
        return Event(event.type, event.dict | {"key": pygame.K_a + event.scancode - pygame.KSCAN_A})
    return event
