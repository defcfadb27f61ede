"""The host changes a room's game and options."""

from collections.abc import Iterator, Sequence
from functools import partial

from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.intents import Back, Intent, Send
from gridhall_client.window.room.next_round import is_between_rounds
from gridhall_client.window.room.scene import room_of
from gridhall_client.window.ui.options import VISIBILITY, option_rows, row, seats_row
from gridhall_client.window.ui.page import caption, content, heading, toolbar
from gridhall_client.window.ui.scene import Scene
from gridhall_client.window.ui.widgets import Button, Panel, Paragraph, Widget, choices
from gridhall_client.window.view import View
from gridhall_shared import requests
from gridhall_shared.games.base import Options

ENTRY = {"Entry": row("locked", {"Open": False, "Locked": True})}


class RoomOptions(Scene):
    """Each click is sent to the server, and the marked choices are the ones that it has confirmed."""

    online = True

    def __init__(self) -> None:
        super().__init__("Done")
        self._changing_to: str | None = None

    def layout(self, view: View) -> Iterator[Widget]:
        yield from heading(view, "Game and options")
        right, left = content(view).middle(1040, 560).cut_right(350, 16)
        yield from self._game(left, view)
        yield from _access(right, view)
        yield from toolbar(view, online=True)

    def update(self, view: View) -> Sequence[Intent]:
        room = room_of(view)
        if room.game != self._changing_to:
            return []
        # Each game has its own options, which we learn only once the room has changed to it.
        self._changing_to, changes = None, view.games[room.game].for_strangers(room.options)
        return _change(changes) if room.public and changes else []

    def _game(self, box: Box, view: View) -> Iterator[Widget]:
        room, may_change = room_of(view), is_between_rounds(view)
        game, games = view.games[room.game], {each.info.title: each.info.name for each in view.playable}
        yield Panel(box)
        top, rest = box.inset(24).cut_top(56, 24)
        yield from choices(top, "Game", games, room.game, self._choose if may_change else None)
        rows = seats_row(game.info) | game.change_rows(room)
        yield from option_rows(rest.lines(46, 14), rows, room.options, _change if may_change else None)

    def _choose(self, game: str) -> list[Intent]:
        self._changing_to = game
        return [Send(requests.Configure(game=game))]


def _access(box: Box, view: View) -> Iterator[Widget]:
    room, between_rounds = room_of(view), is_between_rounds(view)
    yield Panel(box)
    done, rest = box.inset(24).cut_bottom(56, 12)
    top, visibility, entry, note = rest.stack(24, 46, 46, 200, gap=14)
    yield caption(top, "Who may come")
    access, change = {"public": room.public, "locked": room.locked}, partial(_change_access, view)
    # Only a private round can be paused, so the server keeps a public one public until it ends.
    stays_public = room.public and view.games[room.game].info.real_time and not between_rounds
    yield from option_rows([visibility], VISIBILITY, access, None if stays_public else change)
    yield from option_rows([entry], ENTRY, access, change)
    words = "If you change the game, the code, the people and the tally stay."
    yield Paragraph(note, words if between_rounds else "The game can change between rounds.", theme.NOTE)
    yield Button(done, "Done", Back(), "primary")


def _change(options: Options) -> list[Intent]:
    return [Send(requests.Configure(options))]


def _change_access(view: View, access: Options) -> list[Intent]:
    room = room_of(view)
    goes_public = access.get("public") and not room.public and is_between_rounds(view)
    options = view.games[room.game].for_strangers(room.options) if goes_public else {}
    return [Send(requests.Configure(options or None, **access))]
