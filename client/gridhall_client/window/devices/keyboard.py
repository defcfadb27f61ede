"""Keyboards whose letters are not Latin."""

import pygame
from pygame.event import Event


def latin(event: Event) -> Event:
    """Name a key such as м by the Latin letter in its place, so that Ctrl+V and T work on any layout."""
    if (
        event.type == pygame.KEYDOWN
        and event.key > 127
        and pygame.KSCAN_A <= event.scancode <= pygame.KSCAN_Z
    ):
        return Event(event.type, event.dict | {"key": pygame.K_a + event.scancode - pygame.KSCAN_A})
    return event
