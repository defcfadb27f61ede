"""Text fields: Unicode, input methods, selection and paste."""

import re
from dataclasses import KW_ONLY, dataclass

import pygame
from pygame.event import Event

from gridhall_client.window.drawing import Box, Canvas, Point, Units, theme
from gridhall_client.window.intents import Copy, Intent, Paste
from gridhall_client.window.ui.widgets import Attention, Control
from gridhall_shared.text import clean

SHORTCUT = pygame.KMOD_CTRL | pygame.KMOD_META
HELD = SHORTCUT | pygame.KMOD_SHIFT
STYLE = theme.Style(19)
PADDING = 14


class Editor:
    """The text of a field. The selection runs from `anchor` to `caret`."""

    def __init__(self, text: str = "", limit: int = 300) -> None:
        self.limit = limit
        self.set(text)

    def set(self, text: str) -> None:
        """Replace the text, selected so that typing replaces it in turn."""
        self.text = text[: self.limit]
        self.anchor, self.caret = 0, len(self.text)
        # What an input method has so far, before it is confirmed.
        self.composing = ""

    @property
    def selection(self) -> tuple[int, int]:
        return min(self.anchor, self.caret), max(self.anchor, self.caret)

    @property
    def is_empty(self) -> bool:
        return not (self.text or self.composing)

    def insert(self, text: str) -> None:
        start, end = self.selection
        # The bars keep `clean` from stripping a typed space.
        text = clean(f"|{text[: self.limit]}|", self.limit + 2)[1:-1]
        text = text[: self.limit - len(self.text) + end - start]
        self.text = self.text[:start] + text + self.text[end:]
        self.anchor = self.caret = start + len(text)
        self.composing = ""

    def handle(self, event: Event) -> list[Intent] | None:
        """Edit the text. Returns None for an event that is not the editor's."""
        if event.type == pygame.TEXTINPUT:
            self.insert(event.text)
        elif event.type == pygame.TEXTEDITING:
            self.composing = event.text
        elif event.type != pygame.KEYDOWN:
            return None
        elif not self.composing:
            return self._press(event.key, event.mod)
        return []

    def _press(self, key: int, mod: int) -> list[Intent] | None:
        start, end = self.selection
        # Windows reports AltGr, which types letters, as Ctrl with Alt.
        shortcut = bool(mod & SHORTCUT) and not mod & pygame.KMOD_ALT
        if (shortcut and key == pygame.K_v) or (mod & pygame.KMOD_SHIFT and key == pygame.K_INSERT):
            return [Paste()]
        if shortcut and key in (pygame.K_c, pygame.K_x) and start < end:
            copied = self.text[start:end]
            if key == pygame.K_x:
                self.insert("")
            return [Copy(copied)]
        if shortcut and key == pygame.K_a:
            self.set(self.text)
        elif key in (pygame.K_BACKSPACE, pygame.K_DELETE):
            if start == end:
                self.caret = self._beside(key == pygame.K_DELETE, shortcut)
            self.insert("")
        elif start == end == {pygame.K_LEFT: 0, pygame.K_RIGHT: len(self.text)}.get(key) and not mod & HELD:
            # At the edge of the text, an arrow moves on to the next control.
            return None
        elif key in (pygame.K_LEFT, pygame.K_RIGHT, pygame.K_HOME, pygame.K_END):
            self._move(key, shortcut, selecting=bool(mod & pygame.KMOD_SHIFT))
        else:
            return None
        return []

    def _move(self, key: int, by_word: bool, selecting: bool) -> None:
        forward = key in (pygame.K_RIGHT, pygame.K_END)
        if key in (pygame.K_HOME, pygame.K_END):
            self.caret = len(self.text) if forward else 0
        elif self.anchor != self.caret and not selecting:
            self.caret = self.selection[forward]
        else:
            self.caret = self._beside(forward, by_word)
        if not selecting:
            self.anchor = self.caret

    def _beside(self, forward: bool, by_word: bool) -> int:
        ahead = self.text[self.caret :] if forward else self.text[: self.caret][::-1]
        found = re.match(r"\s*\S*" if by_word else ".", ahead)
        return self.caret + (found.end() if found else 0) * (1 if forward else -1)


@dataclass
class Field(Control):
    """A line to type in. Its action is what Enter does."""

    editor: Editor
    hint: str = ""
    _: KW_ONLY
    secret: bool = False
    # Whether Left and Right stay in the field even at the edge of the text.
    keeps_arrows: bool = False

    def point(self, units: Units, at: Point) -> None:
        """Put the caret where the field was clicked."""
        shown, left = self._shown(), self._left(units)
        places = range(len(self.editor.text) + 1)
        nearest = min(places, key=lambda end: abs(left + units.width(shown[:end], STYLE) - at[0]))
        self.editor.anchor = self.editor.caret = nearest

    def draw(self, canvas: Canvas, attention: Attention) -> None:
        edge = theme.MINT if attention.focused else theme.FAINT if attention.hovered else theme.EDGE
        canvas.panel(self.box, theme.WELL, 10, edge, 2 if attention.focused else 1)
        inside, shown = self.box.inset(PADDING, 0), self._shown()
        if not shown:
            canvas.text(inside.moved(3, 0), self.hint, theme.BODY.tinted(theme.FAINT))
        if not attention.focused:
            canvas.text(inside, shown, STYLE)
            return
        editor, left = self.editor, self._left(canvas.units)

        def span(start: int, end: int) -> Box:
            x1, x2 = (left + canvas.units.width(shown[:index], STYLE) for index in (start, end))
            return Box(x1, self.box.centre[1] - 12, x2 - x1, 24)

        with canvas.within(inside.inset(-2, 0)):
            composed = span(editor.caret, editor.caret + len(editor.composing))
            canvas.panel(span(*editor.selection), theme.mix(theme.WELL, theme.SKY, 0.4), 3)
            canvas.text(span(0, len(shown)).inset(-2, 0).moved(2, 0), shown, STYLE)
            canvas.panel(composed.cut_bottom(2)[0], theme.MINT, 0)
            canvas.panel(Box(composed.right, composed.y, 2, composed.h), theme.MINT, 0)

    def _shown(self) -> str:
        editor = self.editor
        text = editor.text[: editor.caret] + editor.composing + editor.text[editor.caret :]
        return "•" * len(text) if self.secret else text

    def _left(self, units: Units) -> float:
        """Return where the text begins: left of the field, if the caret would be beyond its end."""
        before_caret = self._shown()[: self.editor.caret + len(self.editor.composing)]
        return self.box.x + PADDING - max(0, units.width(before_caret, STYLE) - self.box.w + 2 * PADDING)
