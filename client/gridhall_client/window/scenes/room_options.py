"""The host changes a room's options."""

from collections.abc import Iterator

from gridhall_client.window.art import theme
from gridhall_client.window.intents import Back, Intent, Send
from gridhall_client.window.scenes.frame import content, heading, switches
from gridhall_client.window.scenes.in_room import room_of
from gridhall_client.window.scenes.options import Options, option_rows
from gridhall_client.window.ui.scene import Scene
from gridhall_client.window.ui.widgets import Button, Label, Panel, Widget
from gridhall_client.window.view import View
from gridhall_shared import requests

TITLES = {
    "snake": ["Players", "Speed", "Board", "Pace", "Beans", "Hunger"],
    "tictactoe": ["Host's mark", "Who starts", "Clock", "Computer"],
}


class RoomOptions(Scene):
    """Each click asks the server, and what is marked is its answer."""

    online = True

    def __init__(self) -> None:
        super().__init__("Done")

    def layout(self, view: View) -> Iterator[Widget]:
        room = room_of(view)
        titles, between_rounds = TITLES[room.game], room.phase in ("waiting", "over")
        yield from heading(view, "Options")
        card = content(view).middle(680, (len(titles) + 2) * 58 + 104)
        yield Panel(card)
        done, rest = card.inset(24).cut_bottom(52, 12)
        rows = rest.lines(46, 12)
        yield from option_rows(rows, titles, room.options, _change if between_rounds else None)
        door = {"public": room.public, "locked": room.locked}
        # A private round can be paused, so the server keeps a public one public to its end.
        stays_public = room.public and room.game == "snake" and not between_rounds
        yield from option_rows(rows[len(titles) :], ["Room"], door, None if stays_public else _change_door)
        yield from option_rows(rows[len(titles) + 1 :], ["Door"], door, _change_door)
        button, note = done.cut_right(180, 12)
        if not between_rounds:
            yield Label(note, "The game's options can change between rounds.", theme.NOTE)
        yield Button(button, "Done", Back(), "primary")
        yield from switches(view, online=True)


def _change(options: Options) -> list[Intent]:
    return [Send(requests.Configure(options))]


def _change_door(options: Options) -> list[Intent]:
    return [Send(requests.Configure(**options))]
