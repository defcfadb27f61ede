"""The real window: the one place that reads the clock, waits for events and shows frames."""

import gc
import signal
import time
from contextlib import suppress

import pygame

from gridhall_client.window.app import SECTIONS, App
from gridhall_client.window.devices.display import screen, set_fullscreen
from gridhall_client.window.devices.gamepad import Gamepads
from gridhall_client.window.intents import Remember
from gridhall_client.window.ui.scene import FRAME_MS

# `pygame.event.wait` looks for events every millisecond, which costs an idle menu far more than this.
BUSY_POLL_MS, IDLE_POLL_MS, IDLE_AFTER_MS = 3, 50, 1500
LEAST_GAP_MS = 5
# While a board moves, the rest of the screen is drawn only this often, and after a key.
# It is drawn in sections, one in each frame.
REFRESH_MS = 200
KEYS = (pygame.KEYDOWN, pygame.KEYUP, pygame.TEXTINPUT)
PRESSES = (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.CONTROLLERBUTTONDOWN)
# A new size is saved once it has stayed this long, and not at every step of a drag.
RESIZE_MS = 500


def clock() -> float:
    """Return the time in milliseconds."""
    return time.perf_counter() * 1000


class Loop:
    """Feeds an App with events, and draws it at up to 60 frames a second, but only when it changes."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._gamepads = Gamepads()
        self._fullscreen = False
        self._title = app.title
        self._size = screen().get_size()
        self._save_size_at: float | None = None
        self._typing: tuple[bool, pygame.Rect | None] | None = None
        self._next_frame = self._shown_at = self._active_at = 0.0
        self._refresh_at, self._sections_left = 0.0, 0
        self._has_news = self._needs_whole_frame = False
        # A full collection that walks every imported module would drop a frame or two.
        gc.freeze()

    def run(self, warm_up: bool) -> None:
        """Run until the player quits. With `warm_up`, the private server starts behind the menu."""
        on_purpose = False
        # SDL would turn SIGTERM into a click on the close button, which may ask a question first.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            with suppress(KeyboardInterrupt):
                self.step()
                self._gamepads.start()
                if warm_up:
                    self._app.network.open("private", self._app.settings)
                while self._app.running:
                    self.wait()
                    self.step()
            on_purpose = True
        finally:
            self._remember_size(float("inf"))
            pygame.quit()
            self._app.close(leave=on_purpose)

    def step(self) -> None:
        """Handle all that has happened, and draw a frame if one is due."""
        app, events = self._app, pygame.event.get()
        self._follow_size(now := clock())
        if app.update(now) or any(event.type == pygame.KEYDOWN for event in events):
            self._has_news = True
            # Show a move or a key press at once, and time the following frames from it.
            self._next_frame = min(self._next_frame, max(now, self._shown_at + LEAST_GAP_MS))
        for event in events:
            app.handle(self._gamepads.translate(event))
            self._active_at = self._refresh_at = now
            self._needs_whole_frame |= event.type not in KEYS
        if app.scene.plays and any(event.type in PRESSES for event in events):
            # The network thread needs the GIL to send the move, and drawing would hold it for milliseconds.
            time.sleep(0.001)
        if app.title != self._title:
            self._title = app.title
            pygame.display.set_caption(app.title)
        if app.settings.fullscreen != self._fullscreen:
            self._switch_mode()
        if now >= max(app.redraw_at, self._next_frame):
            # Each frame is timed from the last one's deadline, so waking late does not lower the rate.
            on_time = now - self._next_frame < FRAME_MS
            self._next_frame = (self._next_frame if on_time else now) + FRAME_MS
            self._show_frame(now, may_skip=not events)

    def _show_frame(self, now: float, may_skip: bool) -> None:
        """Draw and show a frame. A key pressed meanwhile is treated as a reaction to the previous frame."""
        app = self._app
        self._follow_typing()
        parts = app.draw(
            screen(), may_be_partial=not self._needs_whole_frame, section=self._next_section(now)
        )
        if may_skip and app.scene.plays and pygame.event.peek(pygame.KEYDOWN):
            # Skip this frame: it may show the snake past the cell where the player meant to turn.
            app.redraw_at = self._next_frame = 0
            return
        pygame.display.update(parts)
        self._shown_at, self._needs_whole_frame = now, False
        if not pygame.event.peek(pygame.KEYDOWN):
            app.shown()

    def _next_section(self, now: float) -> int | None:
        """Return which section of the screen this frame draws beside the board, if any.

        A frame that takes in a tick or a key is slow already, so it draws one only if that is overdue.
        """
        has_news, self._has_news = self._has_news, False
        if now >= self._refresh_at and not self._sections_left:
            self._refresh_at, self._sections_left = now + REFRESH_MS, SECTIONS
        if not self._sections_left or (has_news and now < self._refresh_at):
            return None
        self._sections_left -= 1
        return self._sections_left

    def wait(self) -> None:
        """Sleep until the next frame, news from the network, or the next look at the keyboard."""
        now = clock()
        is_busy = now - self._active_at < IDLE_AFTER_MS or self._app.redraw_at - now < FRAME_MS
        poll = BUSY_POLL_MS if is_busy else IDLE_POLL_MS
        until_frame = max(self._app.redraw_at, self._next_frame) - now
        if self._app.wake.wait(max(0, min(poll, until_frame)) / 1000):
            self._app.wake.clear()

    def _follow_size(self, now: float) -> None:
        self._app.resize(size := screen().get_size())
        if size != self._size and not self._fullscreen:
            self._size, self._save_size_at = size, now + RESIZE_MS
        self._remember_size(now)

    def _remember_size(self, now: float) -> None:
        if self._save_size_at is not None and now >= self._save_size_at:
            self._save_size_at = None
            self._app.perform([Remember({"window_size": "{}x{}".format(*self._size)})])

    def _switch_mode(self) -> None:
        self._remember_size(float("inf"))
        self._fullscreen = self._app.settings.fullscreen
        with suppress(pygame.error):
            set_fullscreen(self._fullscreen)
        self._app.resize(screen().get_size())

    def _follow_typing(self) -> None:
        """Switch input methods off during play, where they would swallow keys, and place their popup."""
        view, scene = self._app.view, self._app.scene
        field = scene.field(view)
        typing = bool(field) or not scene.plays, view.units.rect(field.box) if field else None
        if typing == self._typing:
            return
        self._typing = typing
        pygame.key.set_repeat(400 if field else 0, 35)
        if typing[1]:
            pygame.key.set_text_input_rect(typing[1])
        (pygame.key.start_text_input if typing[0] else pygame.key.stop_text_input)()
