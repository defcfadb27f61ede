"""What all screens share: one layout for drawing and for hit-testing, the pointer, and the focus."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import pygame
from pygame.event import Event

from gridhall_client.session.renaming import NameChange
from gridhall_client.window.devices.keyboard import ARROWS, ENTER
from gridhall_client.window.drawing import Box, Canvas, Point
from gridhall_client.window.intents import Back, Intent, Sound
from gridhall_client.window.ui.field import Field
from gridhall_client.window.ui.page import toolbar
from gridhall_client.window.ui.widgets import Attention, Control, Overlay, Widget
from gridhall_client.window.view import View
from gridhall_shared.events import Error

# An outline, a shadow or a rim lies a little outside its box.
OVERHANG = 8
FRAME_MS = 1000 / 60


class Scene:
    """One screen. A subclass gives its `layout`, and may add keys and react to the server."""

    # Whether the scene shows a server's data.
    online = False
    # Whether letters are game keys here.
    plays: ClassVar[bool] = False
    # Whether the scene lists the servers nearby.
    browses: ClassVar[bool] = False

    def __init__(self, focus: str | None = None) -> None:
        # The name of the control that has the keyboard.
        self.focus = focus
        self._pressed: str | None = None

    def layout(self, view: View) -> Iterable[Widget]:
        """Return the widgets, from the bottom up and in the order of Tab. Sends nothing."""
        raise NotImplementedError

    def widgets(self, view: View) -> list[Widget]:
        """Return the layout, and the toolbar that every screen has."""
        return [*self.layout(view), *toolbar(view, self.online)]

    def press(self, event: Event, view: View) -> Sequence[Intent] | None:
        """Act on a key that no field took. Returns None to leave it to the focus."""
        return self.escape(view) if event.key == pygame.K_ESCAPE else None

    def escape(self, view: View) -> Sequence[Intent]:
        """Act on the Escape key."""
        return [Back()]

    def update(self, view: View) -> Sequence[Intent]:
        """Notice what the server has said and how time has passed."""
        return []

    def rename(self, change: NameChange) -> None:
        """Change a name in any messages that the scene keeps and the model does not."""

    def redraw_ms(self, view: View) -> float | None:
        """Return how soon the picture changes by itself, if it does: 0 for the very next frame."""
        return None

    def explain(self, error: Error) -> str | None:
        """Return what to tell the player of a refusal, if anything."""
        # These two come only from clicking a button again before the server has answered.
        return None if error.code in ("already_in_room", "not_seated") else error.message

    def moving_part(self, view: View) -> Box | None:
        """Return the part that changes in every frame, if the rest can be drawn less often.

        Its widgets must cover it, since the background is not drawn behind it.
        """
        return None

    def moving_widgets(self, view: View) -> Iterable[Widget]:
        """Return at least the widgets that lie in the moving part."""
        return self.widgets(view)

    def draw(self, canvas: Canvas, view: View, is_partial: bool = False) -> None:
        """Draw the part of the screen that the canvas is clipped to: if `is_partial`, the moving part."""
        widgets = list(self.moving_widgets(view)) if is_partial else self.widgets(view)
        controls = _usable(widgets)
        hovered, focused = _under(controls, view.pointer), self._focused(controls)
        if not is_partial:
            view.guard.note(self, controls, view.now)
        if not (view.keyboard or isinstance(focused, Field)):
            focused = None
        canvas.clear(around=self.moving_part(view))
        clip = canvas.surface.get_clip()
        for widget in widgets:
            if clip.colliderect(canvas.units.rect(widget.box.inset(-OVERHANG))):
                widget.draw(canvas, Attention(widget is hovered, widget is focused))

    def controls(self, view: View) -> list[Control]:
        """Return the controls that can be used now."""
        return _usable(self.widgets(view))

    def field(self, view: View) -> Field | None:
        """Return the field that is being typed in, if any."""
        focused = self._focused(self.controls(view)) if self.focus else None
        return focused if isinstance(focused, Field) else None

    def handle(self, event: Event, view: View) -> Sequence[Intent]:
        """Turn an event into what the player wants."""
        if event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            return self._click(event, view) if event.button == pygame.BUTTON_LEFT else []
        field = self.field(view)
        if field and self.plays and field.editor.is_empty and getattr(event, "key", None) in ARROWS:
            # In an empty field the arrows have nothing to do, so they are the game's.
            self.focus = field = None
        if field and (edits := field.editor.handle(event)) is not None:
            return edits
        if field and field.keeps_arrows and getattr(event, "key", None) in (pygame.K_LEFT, pygame.K_RIGHT):
            return []
        if event.type != pygame.KEYDOWN:
            return []
        if self._is_hasty(event, view):
            return []
        if field is None or event.key == pygame.K_ESCAPE:
            if (intents := self.press(event, view)) is not None:
                return intents
        elif event.key == pygame.K_SPACE:
            return []
        return self._navigate(event, self.controls(view))

    def _is_hasty(self, event: Event, view: View) -> bool:
        """Whether a key would act on what has only just come. The menus at home can be hurried through."""
        if not self.online or event.key not in (*ENTER, pygame.K_SPACE, pygame.K_ESCAPE):
            return False
        control = None if event.key == pygame.K_ESCAPE else self._focused(self.controls(view))
        return not isinstance(control, Field) and view.guard.is_new(self, view.now, control)

    def _click(self, event: Event, view: View) -> Sequence[Intent]:
        at = view.units.point(event.pos)
        control = _under(self.controls(view), at)
        if event.type == pygame.MOUSEBUTTONUP:
            pressed, self._pressed = self._pressed, None
            if control is None or control.name != pressed or isinstance(control, Field):
                return []
            return [Sound("click"), *control.use(at)]
        if isinstance(control, Field):
            control.point(view.units, at)
            self.focus = control.name
        elif self.field(view):
            self.focus = None
        if control and control.acts_on_press:
            self._pressed = None
            return control.use()
        is_seen = control and not view.guard.is_new(self, view.now, control, click=True)
        self._pressed = control.name if control and is_seen else None
        return []

    def _navigate(self, event: Event, controls: list[Control]) -> Sequence[Intent]:
        focused = self._focused(controls)
        if focused and event.key in (*ENTER, pygame.K_SPACE):
            return focused.use()
        if not controls or event.key not in (pygame.K_TAB, *ARROWS):
            return []
        if focused is None:
            self.focus = controls[-1 if event.mod & pygame.KMOD_SHIFT else 0].name
        elif event.key == pygame.K_TAB:
            step = -1 if event.mod & pygame.KMOD_SHIFT else 1
            self.focus = controls[(controls.index(focused) + step) % len(controls)].name
        else:
            self.focus = _neighbour(controls, focused, *ARROWS[event.key]).name
        return []

    def _focused(self, controls: list[Control]) -> Control | None:
        return next((control for control in controls if control.name == self.focus), None)


@dataclass(frozen=True)
class Go(Intent):
    """Show a scene over this one, or `instead` of it."""

    scene: Scene
    instead: bool = False


def _usable(widgets: Iterable[Widget]) -> list[Control]:
    controls: list[Control] = []
    for widget in widgets:
        if isinstance(widget, Overlay):
            controls = [control for control in controls if not widget.box.holds(control.box.centre)]
        elif isinstance(widget, Control) and widget.action:
            controls.append(widget)
    return controls


def _under(controls: list[Control], point: Point | None) -> Control | None:
    return next((control for control in reversed(controls) if point and control.box.holds(point)), None)


def _neighbour(controls: list[Control], start: Control, dx: int, dy: int) -> Control:
    """Return the nearest control in a direction, preferring those in line with `start`."""

    def gaps(box: Box) -> tuple[float, float]:
        across = max(box.x - start.box.right, start.box.x - box.right)
        down = max(box.y - start.box.bottom, start.box.y - box.bottom)
        return (across, down) if dx else (down, across)

    def is_ahead(box: Box) -> bool:
        (x1, y1), (x2, y2) = start.box.centre, box.centre
        return (x2 - x1) * dx + (y2 - y1) * dy > 0 and gaps(box)[0] > -1

    def distance(control: Control) -> float:
        along, aside = gaps(control.box)
        return along + 3 * max(0, aside) + aside / 100

    return min((control for control in controls if is_ahead(control.box)), key=distance, default=start)
