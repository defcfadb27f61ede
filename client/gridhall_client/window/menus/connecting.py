"""The wait for a server, what is likely wrong if it fails, and the question for its password."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gridhall_client.session.address import Address
from gridhall_client.window.drawing import Box, Canvas, theme
from gridhall_client.window.intents import Back, Connect, Disconnect, Intent
from gridhall_client.window.menus.lobby import Lobby
from gridhall_client.window.records.history import History
from gridhall_client.window.ui.field import Editor, Field
from gridhall_client.window.ui.page import content, heading
from gridhall_client.window.ui.scene import Go, Scene
from gridhall_client.window.ui.widgets import Button, Icon, Label, Panel, Paragraph, Picture, Widget
from gridhall_client.window.view import View
from gridhall_shared import requests

PULSE_MS = 180
CANCEL = (Disconnect(), Back())


class Connecting(Scene):
    """Gives way to the server's lobby as soon as we are online."""

    def __init__(self, target: Connect, now: float) -> None:
        super().__init__("Back")
        self._target = target
        self._since = now
        self._password = Editor("", 200)
        self._failed = False

    def layout(self, view: View) -> Iterator[Widget]:
        yield from heading(view, "", CANCEL, "Stop" if self._still_hosts(view) else "Back")
        link, server = view.model.link, self._target.server
        card = content(view).middle(600, 380)
        mark, title, words, last = card.inset(36, 30).stack(64, 44, 124, 54, gap=10)
        yield Panel(card, radius=18)
        if link.state != "failed":
            where = f"Connecting to {server}" if isinstance(server, Address) else "Starting the game"
            yield Picture(mark.moved(0, 60), lambda canvas, box: _pulse(canvas, box, view.now - self._since))
            yield Label(title.moved(0, 60), where, theme.HEADING, "centre")
            yield Paragraph(words.moved(0, 60), link.message, theme.NOTE, "centre")
            yield Button(last.middle(220, 54), "Cancel", CANCEL)
        elif link.code == "bad_password":
            yield Icon(mark, "lock", theme.GOLD, 52)
            question = "Password, please" if self._target.password is None else "That is not the password"
            yield Label(title, question, theme.TITLE, "centre")
            why, field = words.stack(48, 52, gap=6)
            yield Paragraph(why, f"{server} has a password. Its host can tell you.", theme.NOTE, "centre")
            yield Field(field.middle(340, 52), "Password", self._retry, self._password, secret=True)
            yield Button(last.middle(340, 54), "Join", self._retry, "primary")
        elif self._still_hosts(view):
            yield Icon(mark, "globe", theme.MINT, 52)
            yield Label(title, "Your server is still running", theme.TITLE, "centre")
            yield Paragraph(words, "You have gone on elsewhere. Keep this window open.", theme.BODY, "centre")
            yield Button(last.middle(220, 54), "Try again", self._retry, "primary", label="Come back here")
        else:
            yield Icon(mark, "warning", theme.CORAL, 52)
            yield Label(title, "Disconnected" if view.model.me else "Can't connect", theme.TITLE, "centre")
            yield Paragraph(words, link.message, theme.BODY, "centre")
            yield Button(last.middle(220, 54), "Try again", self._retry, "primary")

    def escape(self, view: View) -> Sequence[Intent]:
        return [] if self._still_hosts(view) else CANCEL

    def update(self, view: View) -> Sequence[Intent]:
        link, request = view.model.link, self._target.request
        if link.state == "failed" and not self._failed:
            self._failed, self.focus = True, "Password" if link.code == "bad_password" else "Try again"
        if link.state != "online":
            return []
        if self._target.server == "private":
            return [Back()] if request else [Go(History(), instead=True)]
        code = request.code if isinstance(request, requests.Join | requests.Watch) else ""
        return [Go(Lobby(code), instead=True)]

    def redraw_ms(self, view: View) -> float | None:
        return None if self._failed else PULSE_MS

    def _still_hosts(self, view: View) -> bool:
        return self._target.server == "hosting" and view.model.link.code == "replaced"

    def _retry(self) -> list[Intent]:
        return [Back(), replace(self._target, password=self._password.text or self._target.password)]


def _pulse(canvas: Canvas, box: Box, ms: float) -> None:
    for index, place in enumerate(box.middle(130, 30).columns(5)):
        behind = (ms // PULSE_MS - index) % 5
        canvas.dot(place, theme.mix(theme.MINT, theme.PANEL, behind / 5), 20 - 2 * behind)
