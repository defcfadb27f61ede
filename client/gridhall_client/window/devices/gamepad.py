"""Gamepads, turned into the keys that every scene already knows."""

from contextlib import suppress

import pygame
from pygame._sdl2 import controller
from pygame.event import Event

BUTTONS = {
    pygame.CONTROLLER_BUTTON_DPAD_UP: pygame.K_UP,
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: pygame.K_DOWN,
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: pygame.K_LEFT,
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT: pygame.K_RIGHT,
    pygame.CONTROLLER_BUTTON_A: pygame.K_RETURN,
    pygame.CONTROLLER_BUTTON_B: pygame.K_ESCAPE,
    pygame.CONTROLLER_BUTTON_START: pygame.K_PAUSE,
    pygame.CONTROLLER_BUTTON_RIGHTSHOULDER: pygame.K_TAB,
}
AXES = {
    pygame.CONTROLLER_AXIS_LEFTX: (pygame.K_LEFT, pygame.K_RIGHT),
    pygame.CONTROLLER_AXIS_LEFTY: (pygame.K_UP, pygame.K_DOWN),
}
# Two thresholds, so that a stick that wobbles around one of them counts as a single push.
PUSHED, RELEASED = 20_000, 10_000


class Gamepads:
    """Every gamepad that is plugged in, now or later."""

    def __init__(self) -> None:
        self._open: list[controller.Controller] = []
        self._held: dict[tuple[int, int], int] = {}

    def start(self) -> None:
        """Begin to listen. Looking for devices is slow on some systems, so it can follow the first frame."""
        with suppress(pygame.error):
            pygame.joystick.init()
            controller.init()

    def translate(self, event: Event) -> Event:
        """Return the key press that a gamepad's event stands for, or else the event itself."""
        key = None
        if event.type == pygame.CONTROLLERDEVICEADDED:
            with suppress(pygame.error):
                self._open = [pad for pad in self._open if pad.attached()]
                self._open.append(controller.Controller(event.device_index))
        elif event.type == pygame.CONTROLLERBUTTONDOWN:
            key = BUTTONS.get(event.button)
        elif event.type == pygame.CONTROLLERAXISMOTION and event.axis in AXES:
            key = self._push((event.instance_id, event.axis), event.value)
        return Event(pygame.KEYDOWN, key=key, scancode=0, mod=0) if key else event

    def _push(self, axis: tuple[int, int], value: int) -> int | None:
        key = AXES[axis[1]][value > 0]
        if abs(value) < RELEASED:
            self._held.pop(axis, None)
        elif abs(value) > PUSHED and self._held.get(axis) != key:
            self._held[axis] = key
            return key
        return None
