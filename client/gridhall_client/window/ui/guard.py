"""The screen changes under people's hands, so an input counts only for what the player could have seen."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import pygame
from pygame.event import Event

from gridhall_client.window.devices.keyboard import ARROWS, ENTER
from gridhall_client.window.drawing import Point
from gridhall_client.window.ui.widgets import Button, Control

# How long a control ignores presses after it has changed. A double click takes up to this long.
MOMENT_MS = 500
# A control that shifts by no more than this is still under the pointer.
SHIFT = 10
# Somebody whose keys come closer together than this is still typing their line.
TYPING_MS = 1000


class _Sighting(NamedTuple):
    meaning: object
    centre: Point
    changed_at: float
    moved_at: float


class Guard:
    """Remembers since when the scene and each of its controls have been drawn, and who is typing."""

    def __init__(self) -> None:
        self._scene: object = None
        self._since = self._typing_until = 0.0
        self._seen: dict[str, _Sighting] = {}
        self._was_key_in_field = True

    def note(self, scene: object, controls: Iterable[Control], now: float) -> None:
        """Take note of what a frame shows."""
        if scene is not self._scene:
            self._scene, self._since, self._seen = scene, now, {}
        before, self._seen = self._seen, {}
        for control in controls:
            seen, meaning, centre = before.get(control.name), _meaning(control), control.box.centre
            if seen is None or seen.meaning != meaning:
                seen = _Sighting(meaning, centre, now, now)
            elif math.dist(seen.centre, centre) > SHIFT:
                seen = seen._replace(centre=centre, moved_at=now)
            self._seen[control.name] = seen

    def is_new(self, scene: object, now: float, control: Control | None = None, click: bool = False) -> bool:
        """Say whether a scene or its control has only just come. For a `click`, moving counts too."""
        if scene is not self._scene or control is None:
            return scene is not self._scene or now - self._since < MOMENT_MS
        seen = self._seen.get(control.name)
        if seen is None or seen.meaning != _meaning(control):
            return True
        if click and math.dist(seen.centre, control.box.centre) > SHIFT:
            return True
        return now - (seen.moved_at if click else seen.changed_at) < MOMENT_MS

    def is_stray(self, event: Event, in_field: bool, now: float) -> bool:
        """Say whether an event is the rest of a line whose field has gone, or the letter that opened one."""
        if event.type == pygame.TEXTINPUT:
            return len(event.text) == 1 and not self._was_key_in_field
        if event.type == pygame.MOUSEBUTTONDOWN:
            self._typing_until, self._was_key_in_field = 0, True
        if event.type != pygame.KEYDOWN:
            return False
        is_command = event.key in (pygame.K_ESCAPE, pygame.K_TAB, *ARROWS)
        is_typing, self._was_key_in_field = in_field or now < self._typing_until, in_field or is_command
        goes_on = is_typing and not is_command and event.key not in ENTER
        self._typing_until = now + TYPING_MS if goes_on else 0
        return is_typing and not (in_field or is_command)


def _meaning(control: Control) -> object:
    return (control.label, control.kind) if isinstance(control, Button) else None
