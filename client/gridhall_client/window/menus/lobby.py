"""A server's lobby: quick match, codes, new rooms and tournaments, and the public ones."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from gridhall_client.window.drawing import Box
from gridhall_client.window.intents import Back, Disconnect, Intent, Notify, Send
from gridhall_client.window.menus import other_device
from gridhall_client.window.menus.listings import Listings
from gridhall_client.window.menus.new_game import NewGame
from gridhall_client.window.menus.other_device import OtherDevice
from gridhall_client.window.menus.profile import Profile
from gridhall_client.window.records.history import History
from gridhall_client.window.records.leaderboards import Leaderboards
from gridhall_client.window.tournament.new import NewTournament
from gridhall_client.window.ui.confirm import Confirm
from gridhall_client.window.ui.field import Editor, Field
from gridhall_client.window.ui.page import caption, content, heading
from gridhall_client.window.ui.scene import Go, Scene
from gridhall_client.window.ui.widgets import Button, Panel, Widget
from gridhall_client.window.view import View
from gridhall_shared import events, requests
from gridhall_shared.text import clean_code

PLAY_NOW = "Play now"
SIT = partial(requests.Join, wait=True)


class Lobby(Scene):
    """Leaving it leaves the server."""

    online = True

    def __init__(self, code: str = "") -> None:
        super().__init__()
        self._code = Editor(code, 20)
        self._listings = Listings()
        self._asked: int | None = None
        self._left: events.Left | None = None

    def layout(self, view: View) -> Iterator[Widget]:
        hosting = view.server == "hosting"
        title = f"Your server: {view.address}" if hosting else _name(view)
        yield from heading(view, title, self.escape(view), "Stop" if hosting else "Back")
        left, right = content(view).middle(1140, 620).cut_left(330, 20)
        now, quick, private, more = left.stack(60, 144, 268, 118, gap=10)
        yield Button(now, PLAY_NOW, Send(requests.PlayNow()), "primary", icon="play")
        yield from _quick(quick, view)
        yield from self._private(private, view)
        yield from _more(more, view)
        yield from self._listings.layout(right, view)

    def escape(self, view: View) -> Sequence[Intent]:
        leave = [Disconnect(), Back()]
        if view.server != "hosting":
            return leave
        return [Go(Confirm("Stop your server?", "That ends every game on it.", {"Stop": leave}))]

    def update(self, view: View) -> Sequence[Intent]:
        model, pager = view.model, self._listings.rooms
        if self._asked is None and self.focus is None:
            self.focus = PLAY_NOW
        if model.rooms:
            self._listings.update(model.rooms)
        # The list stops coming when we enter a room, so it is asked for again after each one.
        if not model.live or (self._asked == pager.first and self._left is model.left):
            return []
        self._asked, self._left = pager.first, model.left
        return [Send(requests.List(pager.first, follow=True))]

    def _private(self, box: Box, view: View) -> Iterator[Widget]:
        yield Panel(box)
        top, code, buttons, new, tournament = box.inset(20, 14).stack(26, 48, 44, 44, 44, gap=8)
        join, watch = buttons.columns(2, 8)
        yield caption(top, "With friends")
        yield Field(code, "Code", partial(self._enter, SIT), self._code, "Room or tournament code")
        yield Button(join, "Join", partial(self._enter, SIT))
        yield Button(watch, "Watch", partial(self._enter, requests.Watch), icon="eye")
        yield Button(new, "New room", Go(NewGame("room", view, online=True)), icon="plus")
        yield Button(tournament, "New tournament", Go(NewTournament(view, hosting=False)), icon="cup")

    def _enter(self, how: Callable[[str], requests.Request]) -> list[Intent]:
        if code := clean_code(self._code.text):
            return [Send(how(code))]
        self.focus = "Code"
        return [Notify("Type the code first.", bad=True)]


def _name(view: View) -> str:
    return (view.model.me and view.model.me.server) or str(view.server)


def _quick(box: Box, view: View) -> Iterator[Widget]:
    yield Panel(box)
    top, buttons = box.inset(20, 12).cut_top(26, 4)
    yield caption(top, "Quick match")
    for button, game in zip(buttons.rows(len(view.playable), 10), view.playable, strict=True):
        title = game.info.title
        waiting = view.model.rooms.waiting.get(game.info.name) if view.model.rooms else 0
        label = f"{title} · {waiting} waiting" if waiting else title
        yield Button(button, f"Quick {title}", Send(requests.Quick(game.info.name)), "primary", label=label)


def _more(box: Box, view: View) -> Iterator[Widget]:
    me = view.model.me
    records, profile, device = box.rows(3, 5)
    boards, history = records.columns(2, 5)
    yield Button(boards, "Leaderboards", Go(Leaderboards()), "quiet")
    yield Button(history, "Your rounds", Go(History()), "quiet")
    name = f"{me.name} #{me.tag}" if me else ""
    yield Button(profile, "Profile", Go(Profile(view)), "quiet", icon="people", label=name)
    is_owner = me and me.owner
    if is_owner:
        manage, device = device.columns(2, 5)
        yield Button(manage, "Manage", Go(OtherDevice(view, open_here=True)), "quiet", icon="globe")
    label = "Other device" if is_owner else other_device.TITLE
    yield Button(device, other_device.TITLE, Go(OtherDevice(view)), "quiet", label=label)
