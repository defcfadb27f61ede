"""The host changes a room's game and options."""

from collections.abc import Iterator, Sequence

from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.intents import Back, Intent, Send
from gridhall_client.window.room.next_round import is_between_rounds
from gridhall_client.window.room.scene import room_of
from gridhall_client.window.ui.options import option_rows, room_rows
from gridhall_client.window.ui.page import caption, content, heading
from gridhall_client.window.ui.scene import Scene
from gridhall_client.window.ui.widgets import Button, Panel, Paragraph, Widget, choices
from gridhall_client.window.view import View
from gridhall_shared import requests
from gridhall_shared.menus import VISIBILITY, Options, Row

ENTRY = Row.of("Entry", "locked", {"Open": False, "Locked": True})


class RoomOptions(Scene):
    """Each click is sent to the server, and the marked choices are the ones that it has confirmed."""

    online = True

    def __init__(self) -> None:
        super().__init__("Done")

    def update(self, view: View) -> Sequence[Intent]:
        # Whoever acted for the host has these powers only until the host is back.
        return [] if view.model.can("configure") else [Back()]

    def layout(self, view: View) -> Iterator[Widget]:
        yield from heading(view, "Game and options")
        right, left = content(view).middle(1040, 560).cut_right(350, 16)
        yield from _game(left, view)
        yield from _access(right, view)


def _game(box: Box, view: View) -> Iterator[Widget]:
    room, may_change = room_of(view), view.model.can("change_game")
    games = {each.info.title: each.info.name for each in view.playable}
    yield Panel(box)
    top, rest = box.inset(24).cut_top(56, 24)
    yield from choices(top, "Game", games, room.game, _change_game if may_change else None)
    yield from option_rows(rest, list(room_rows(room)), room.options, _change if may_change else None)


def _access(box: Box, view: View) -> Iterator[Widget]:
    room, between_rounds = room_of(view), is_between_rounds(view)
    yield Panel(box)
    done, rest = box.inset(24).cut_bottom(56, 12)
    top, visibility, entry, note = rest.stack(24, 46, 46, 200, gap=14)
    yield caption(top, "Who may come")
    access = {"public": room.public, "locked": room.locked}
    # Only a private round can be paused, so the server keeps a public one public until it ends.
    stays_public = room.public and view.games[room.game].info.real_time and not between_rounds
    yield from option_rows(visibility, [VISIBILITY], access, None if stays_public else _change_access)
    yield from option_rows(entry, [ENTRY], access, _change_access)
    words = "If you change the game, the code, the people and the tally stay."
    yield Paragraph(note, words if between_rounds else "The game can change between rounds.", theme.NOTE)
    yield Button(done, "Done", Back(), "primary")


def _change(options: Options) -> list[Intent]:
    return [Send(requests.Configure(options))]


def _change_game(game: str) -> list[Intent]:
    return [Send(requests.Configure(game=game))]


def _change_access(access: Options) -> list[Intent]:
    return [Send(requests.Configure(**access))]
