"""What surrounds every screen: its heading, the state of the link, sound and full screen."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.intents import Back, Remember, ShowSharing
from gridhall_client.window.ui.widgets import Action, Button, Icon, Kind, Label, Panel, Paragraph, Widget
from gridhall_client.window.view import View

T = TypeVar("T")
BAR = 72
SLOW_MS = 150
SHARING = {"starting": "Starting…", "on": "Internet on", "dropped": "Link dropped", "failed": "No link"}


def bar(view: View) -> Box:
    """Return the strip at the top."""
    return view.box.cut_top(BAR)[0].inset(24, 15)


def content(view: View) -> Box:
    """Return the area under the heading, kept to a width that reads well."""
    return view.box.cut_top(BAR + 4)[1].cut_bottom(24)[1].inset(24, 0).middle(1140, 660)


def board_area(view: View) -> Box:
    """Return the area for a board and what goes beside it, kept together in a very wide window."""
    return view.box.cut_top(BAR - 2)[1].cut_bottom(18)[1].inset(24, 0).middle(1260, 900)


def heading(view: View, title: str, back: Action | None = None, name: str = "Back") -> Iterator[Widget]:
    """Lay out a way back, and the title."""
    button, rest = bar(view).cut_left(104, 18)
    yield Button(button, name, back or Back(), "quiet", icon="left")
    yield Label(rest.cut_right(250)[1], title, theme.Style(28, "Bold"))


def toolbar(view: View, online: bool) -> Iterator[Widget]:
    """Lay out the buttons for sound and full screen, and the round trip if the screen is `online`."""
    settings = view.settings
    buttons, rest = bar(view).cut_right(92, 14)
    sound, screen = buttons.columns(2, 8)
    speaker = "silent" if settings.muted else "sound"
    yield Button(sound, "Sound", Remember({"muted": not settings.muted}), "quiet", icon=speaker, label="")
    fullscreen = Remember({"fullscreen": not settings.fullscreen})
    yield Button(screen, "Full screen", fullscreen, "quiet", icon="screen", label="")
    if online and view.model.live and (label := SHARING.get(view.sharing.state)):
        # The round trip to our own server says nothing, so this takes its place.
        kind: Kind = "chosen" if view.sharing.state == "on" else "plain"
        yield Button(
            rest.cut_right(140)[0].inset(0, 3), "Internet", ShowSharing(), kind, icon="globe", label=label
        )
    elif online:
        slow = (view.model.round_trip_ms or 0) > SLOW_MS
        colour = theme.CORAL if not view.model.live else theme.GOLD if slow else theme.MINT
        mark, words = rest.cut_right(22, 6)
        yield Icon(mark, "signal", colour, 20)
        yield Label(words.cut_right(110)[0], view.round_trip, theme.NOTE, "right")


def dialog(
    view: View, over: Box, title: str, words: str, buttons: Sequence[tuple[str, Action | None]] = ()
) -> Iterator[Widget]:
    """Lay out a card in the middle of `over`. Its first button is the main one."""
    height = 25 * len(view.units.wrap(words, theme.BODY, 408)) + 6
    card = over.middle(460, 92 + height + (62 if buttons else 0))
    top, middle, bottom = card.inset(26, 22).stack(42, height, 48, gap=10)
    yield Panel(card, edge=theme.EDGE, radius=18)
    yield Label(top, title, theme.TITLE, "centre")
    yield Paragraph(middle, words, theme.BODY.tinted(theme.MUTED), "centre")
    for index, (name, action) in enumerate(buttons):
        yield Button(bottom.columns(len(buttons), 10)[index], name, action, "plain" if index else "primary")


def caption(box: Box, words: str) -> Label:
    """Return the small heading of a group."""
    return Label(box, words.upper(), theme.CAPTION)


class Pager:
    """Which page of a list is on show. `first` is the index of its first item.

    A second pager in a scene needs a `suffix`, which keeps the names of its buttons unique.
    """

    def __init__(self, suffix: str = "") -> None:
        self.first, self._suffix = 0, suffix

    def layout(
        self, items: Sequence[T], rows: list[Box], footer: Box, line: Callable[[Box, T], Iterable[Widget]]
    ) -> Iterator[Widget]:
        """Lay out a page of items, and the buttons. If the list has shrunk past it, show the first page."""
        if self.first >= len(items):
            self.first = 0
        shown = items[self.first : self.first + len(rows)]
        for row, item in zip(rows, shown, strict=False):
            yield from line(row, item)
        yield from self.buttons(footer, len(rows), len(shown), self.first + len(shown) < len(items))

    def buttons(self, box: Box, size: int, shown: int, more: bool) -> Iterator[Widget]:
        """Lay out the buttons, if there is a second page. A page holds `size` items, and this has `shown`."""
        if self.first or more:
            left, middle, right = box.middle(380, box.h).columns(3, 8)
            back = partial(self._turn, -size) if self.first else None
            onward = partial(self._turn, shown) if more else None
            yield Button(left, f"Previous{self._suffix}", back, "quiet", label="Previous")
            if shown:
                yield Label(middle, f"{self.first + 1} to {self.first + shown}", theme.NOTE, "centre")
            yield Button(right, f"Next{self._suffix}", onward, "quiet", label="Next")

    def _turn(self, items: int) -> None:
        self.first = max(0, self.first + items)
