"""Where to play: an address, an invite link, or a server on this network."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from gridhall_client.session.address import Address, BadAddress, parse_address
from gridhall_client.session.discovery import Nearby
from gridhall_client.session.storage.settings import Settings
from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.intents import Connect, Intent, Notify, Sound
from gridhall_client.window.menus.name import after_naming
from gridhall_client.window.menus.profile import PICKER_HEIGHT, ColourPicker, NameField
from gridhall_client.window.ui.field import Editor, Field
from gridhall_client.window.ui.page import Pager, caption, content, heading
from gridhall_client.window.ui.scene import Scene
from gridhall_client.window.ui.widgets import Button, Card, Icon, Label, Panel, Paragraph, Widget
from gridhall_client.window.view import View
from gridhall_shared import requests
from gridhall_shared.text import clean_code

NOBODY = "Servers on your network appear here by themselves. If yours doesn't, type its address above."


class Join(Scene):
    """Without a room code, it leads to the server's lobby."""

    browses = True

    def __init__(self, settings: Settings) -> None:
        super().__init__("Address")
        self._settings = settings
        self._address = Editor(settings.server, 300)
        self._code = Editor("", 20)
        self._name = NameField(settings)
        self._picker = ColourPicker(settings.colour, has_colour=False)
        self._pager = Pager()

    def layout(self, view: View) -> Iterator[Widget]:
        yield from heading(view, "Join")
        cards = content(view).middle(1140, 560)
        right, left = cards.cut_right(min(460, cards.w * 0.42), 20)
        form, nearby = left.cut_top(236, 20)
        yield Panel(form)
        first, address, second, last = form.inset(24, 20).stack(28, 52, 42, 52, gap=6)
        code, button = last.columns(2, 12)
        yield caption(first, "Address or invite link")
        yield Field(address, "Address", self._typed, self._address, "192.168.1.20 or games.example")
        yield caption(second.cut_bottom(28)[0], "Room code, if you have one")
        yield Field(code, "Code", self._typed, self._code, "Optional")
        yield Button(button, "Join", self._typed, "primary")
        yield from self._nearby(nearby, view)
        yield Panel(right)
        first, name, second, picker = right.inset(24, 20).stack(28, 52, 42, PICKER_HEIGHT, gap=6)
        yield caption(first, "Your name")
        yield self._name.widget(name, self._typed)
        yield caption(second.cut_bottom(28)[0], "Your snake")
        yield from self._picker.layout(picker, self._typed)

    def update(self, view: View) -> Sequence[Intent]:
        self._settings = view.settings
        return self._name.update(view.settings)

    def _nearby(self, box: Box, view: View) -> Iterator[Widget]:
        yield Panel(box)
        top, rest = box.inset(24, 16).cut_top(28, 6)
        pages, rest = rest.cut_bottom(34, 6)
        yield caption(top, "On this network")
        if not view.nearby:
            yield Paragraph(rest, NOBODY, theme.NOTE)
        yield from self._pager.layout(view.nearby, rest.lines(44, 6), pages, self._server)

    def _server(self, row: Box, server: Nearby) -> Iterator[Widget]:
        yield Card(
            row, f"{server.name} at {server.address}", partial(self._go, server.address), theme.RAISED, 10
        )
        mark, words = row.inset(12, 0).cut_left(24, 10)
        address, name = words.cut_right(170, 8)
        yield Icon(mark, "signal", theme.MINT)
        yield Label(name, server.name, theme.STRONG)
        yield Label(address, str(server.address), theme.SMALL, "right")

    def _typed(self) -> list[Intent]:
        try:
            return self._go(parse_address(self._address.text))
        except BadAddress as error:
            self.focus = "Address"
            return [Notify(str(error), bad=True), Sound("refuse")]

    def _go(self, address: Address) -> list[Intent]:
        code = address.code or clean_code(self._code.text)
        connect = Connect(replace(address, code=None), requests.Join(code, wait=True) if code else None)
        return self._picker.refusal() or [*self._picker.remember(), after_naming(connect, self._settings)]
