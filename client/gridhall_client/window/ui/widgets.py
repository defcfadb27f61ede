"""Widgets are values: a scene makes them anew for each frame and each event, from what it is shown."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import ClassVar, Literal, NamedTuple, TypeVar

from gridhall_client.window.drawing import Box, Canvas, Point, theme
from gridhall_client.window.drawing.canvas import Align
from gridhall_client.window.drawing.theme import Rgb, Style, mix
from gridhall_client.window.intents import Intent

T = TypeVar("T")
# What a control does: one intent, several, or a change inside its scene that may lead to some.
Action = Intent | Sequence[Intent] | Callable[[], Sequence[Intent] | None]
Paint = Callable[[Canvas, Box], None]
Kind = Literal["primary", "plain", "quiet", "chosen"]

LINE_HEIGHT = 1.36
SHRINKING = (1, 0.9, 0.8)
# The fill, the edge and the lettering of each kind of button.
LOOKS: dict[Kind, tuple[Rgb, Rgb | None, Rgb]] = {
    "primary": (theme.MINT, None, theme.NIGHT),
    "plain": (theme.RAISED, None, theme.WHITE),
    "quiet": (theme.WELL, theme.EDGE, theme.MUTED),
    "chosen": (mix(theme.WELL, theme.MINT, 0.18), theme.MINT, theme.WHITE),
}


class Attention(NamedTuple):
    """Whether the pointer is over a widget, and whether the keyboard is on it."""

    hovered: bool = False
    focused: bool = False


@dataclass
class Widget:
    """Something in a box."""

    box: Box

    def draw(self, canvas: Canvas, attention: Attention) -> None:
        raise NotImplementedError


@dataclass
class Label(Widget):
    """One line of text."""

    text: str
    style: Style = theme.BODY
    align: Align = "left"

    def draw(self, canvas: Canvas, attention: Attention) -> None:
        canvas.text(self.box, self.text, self.style, self.align)


@dataclass
class Paragraph(Label):
    """Wrapped text, from the top of its box. If even smaller letters don't fit, it ends in an ellipsis."""

    def draw(self, canvas: Canvas, attention: Attention) -> None:
        for scale in SHRINKING:
            style = replace(self.style, size=self.style.size * scale)
            lines = canvas.units.wrap(self.text, style, self.box.w)
            rows = self.box.lines(style.size * LINE_HEIGHT)
            if len(lines) <= len(rows):
                break
        for index, row in enumerate(rows[: len(lines)]):
            line = " ".join(lines[index:]) if row is rows[-1] else lines[index]
            canvas.text(row, line, style, self.align)


@dataclass
class Panel(Widget):
    """A card for other widgets to lie on."""

    fill: Rgb = theme.PANEL
    edge: Rgb | None = None
    radius: float = 14

    def draw(self, canvas: Canvas, attention: Attention) -> None:
        canvas.panel(self.box, self.fill, self.radius, self.edge)


@dataclass
class Icon(Widget):
    """An icon in the middle of its box."""

    name: str
    colour: Rgb = theme.MUTED
    size: float = 22

    def draw(self, canvas: Canvas, attention: Attention) -> None:
        canvas.icon(self.box, self.name, self.colour, self.size)


@dataclass
class Picture(Widget):
    """Anything else that is drawn."""

    paint: Paint

    def draw(self, canvas: Canvas, attention: Attention) -> None:
        self.paint(canvas, self.box)


@dataclass
class Overlay(Widget):
    """Dims its box, and keeps the controls under it from being used."""

    opacity: int = 170

    def draw(self, canvas: Canvas, attention: Attention) -> None:
        canvas.dim(self.box, self.opacity)


@dataclass
class Control(Widget):
    """A widget that can be used. `name` is unique in its scene. Without an action it is disabled."""

    name: str
    action: Action | None
    # Whether it acts as the mouse button goes down, and not as it comes up.
    acts_on_press: ClassVar[bool] = False

    def use(self, at: Point | None = None) -> Sequence[Intent]:
        """Act on a click at a point, or on Enter."""
        if callable(self.action):
            return self.action() or []
        return [self.action] if isinstance(self.action, Intent) else self.action or []

    def ring(self, canvas: Canvas, attention: Attention, radius: float) -> None:
        if attention.focused:
            canvas.panel(self.box.inset(-4), theme.NIGHT, radius + 4, theme.WHITE, 2)


@dataclass
class Button(Control):
    """A button, which shows its name unless it has a `label`."""

    kind: Kind = "plain"
    _: KW_ONLY
    icon: str | None = None
    label: str | None = None

    def face(self, canvas: Canvas, attention: Attention) -> Rgb:
        """Draw the button without its lettering, and return the colour for that."""
        fill, edge, ink = LOOKS[self.kind]
        if self.action is None and self.kind != "chosen":
            fill, edge, ink = mix(theme.WELL, theme.RAISED, 0.35), None, theme.FAINT
        elif attention.hovered:
            fill = mix(fill, theme.WHITE, 0.25 if self.kind == "primary" else 0.1)
        radius = min(12, self.box.h / 4)
        self.ring(canvas, attention, radius)
        canvas.panel(self.box, fill, radius, edge, 1.5 if self.kind == "chosen" else 1)
        return ink

    def draw(self, canvas: Canvas, attention: Attention) -> None:
        ink = self.face(canvas, attention)
        label = self.name if self.label is None else self.label
        style = Style(23 if self.box.h >= 56 else 18 if self.box.h >= 38 else 16, "Semibold", ink)
        if self.icon and not label:
            canvas.icon(self.box, self.icon, ink, self.box.h * 0.52)
        elif self.icon:
            content = self.box.inset(6, 0).middle(canvas.units.width(label, style) + style.size + 9, 40)
            left, right = content.cut_left(style.size, 8)
            canvas.icon(left, self.icon, ink, style.size)
            canvas.text(right, label, style)
        else:
            canvas.text(self.box.inset(4, 0), label, style, "centre")


@dataclass
class Card(Control):
    """A button whose face is the widgets that are laid over it."""

    fill: Rgb = theme.PANEL
    radius: float = 14

    def draw(self, canvas: Canvas, attention: Attention) -> None:
        self.ring(canvas, attention, self.radius)
        fill = mix(self.fill, theme.WHITE, 0.06) if attention.hovered else self.fill
        canvas.panel(self.box, fill, self.radius, theme.MINT if attention.hovered else None, 1.5)


@dataclass
class Meter(Widget):
    """A bar, filled to `share`."""

    share: float
    colour: Rgb = theme.MINT

    def draw(self, canvas: Canvas, attention: Attention) -> None:
        canvas.panel(self.box, theme.EDGE, self.box.h)
        canvas.panel(self.box._replace(w=self.box.w * min(1, max(0, self.share))), self.colour, self.box.h)


@dataclass
class Track(Control):
    """A slider's bar, with its knob at `share`."""

    share: float

    def share_at(self, at: Point) -> float:
        return min(1, max(0, (at[0] - self.box.x - 10) / (self.box.w - 20)))

    def use(self, at: Point | None = None) -> Sequence[Intent]:
        return [] if at else super().use()

    def draw(self, canvas: Canvas, attention: Attention) -> None:
        bar = self.box.middle(self.box.w - 20, 6)
        Meter(bar, self.share).draw(canvas, attention)
        knob = Box(bar.x + bar.w * self.share, bar.y, 0, bar.h)
        canvas.dot(knob, theme.WHITE, 24 if attention.hovered or attention.focused else 16)


@dataclass
class Swatch(Control):
    """A colour to click on."""

    colour: Rgb
    chosen: bool = False

    def draw(self, canvas: Canvas, attention: Attention) -> None:
        side = min(self.box.w, self.box.h)
        if attention.focused or self.chosen:
            canvas.dot(self.box, theme.WHITE, side + (4 if attention.focused else 0))
            canvas.dot(self.box, theme.PANEL, side - 4)
        canvas.dot(self.box, self.colour, side - (6 if attention.hovered and not self.chosen else 10))


def choices(
    box: Box,
    group: str,
    options: Mapping[str, T],
    value: T,
    choose: Callable[[T], Sequence[Intent] | None] | None,
) -> Iterator[Button]:
    """Lay out one button for each of `options`, with that of `value` marked."""
    for place, (label, option) in zip(box.columns(len(options), 6), options.items(), strict=True):
        action = partial(choose, option) if choose else None
        kind: Kind = "chosen" if option == value else "quiet"
        yield Button(place, f"{group}: {label}", action, kind, label=label)
