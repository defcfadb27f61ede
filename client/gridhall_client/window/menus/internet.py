"""Inviting over the internet, by a Cloudflare tunnel or by an address that the host has."""

from collections.abc import Iterator, Sequence
from functools import partial

from gridhall_client.session.address import BadAddress, parse_public_address
from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.drawing.qr import draw_qr
from gridhall_client.window.intents import Copy, Intent, Notify, Share, Sound
from gridhall_client.window.ui.confirm import Confirm
from gridhall_client.window.ui.field import Editor, Field
from gridhall_client.window.ui.invitation import INVITE
from gridhall_client.window.ui.page import caption, content, heading
from gridhall_client.window.ui.scene import Go, Scene
from gridhall_client.window.ui.widgets import Action, Button, Label, Meter, Panel, Paragraph, Picture, Widget
from gridhall_client.window.view import View
from gridhall_shared.sharing import CAUTION, Order

TITLES = {
    "off": ("Your server is not on the internet", theme.WHITE),
    "starting": ("Getting the link ready", theme.WHITE),
    "on": ("Send this link to your friends", theme.MINT),
    "dropped": ("Friends elsewhere are cut off", theme.CORAL),
    "failed": ("That did not work", theme.CORAL),
    "missing": ("One program is missing", theme.GOLD),
}
OFF = "Get a link that works from anywhere. It is free, needs no account, and lasts until you stop it."
OWN = "From ngrok, Tailscale or a forwarded port. It must lead to port {} of this computer."
STOP, TUNNEL = Share(Order("stop")), Share(Order("tunnel"))


class Internet(Scene):
    """Leaving it changes nothing: the link lasts until it is stopped, or the server is."""

    online = True

    def __init__(self, view: View) -> None:
        super().__init__("Copy link")
        self._address = Editor(view.sharing.own_address, 300)

    def layout(self, view: View) -> Iterator[Widget]:
        yield from heading(view, INVITE)
        state, own = content(view).middle(940, 560).stack(370, 170, gap=20)
        yield Panel(state)
        yield from _state(state.inset(28, 24), view, self._use_typed)
        yield Panel(own)
        top, note, row = own.inset(28, 20).stack(26, 32, 52, gap=8)
        button, field = row.cut_right(210, 12)
        yield caption(top, "Or use a public address of your own")
        # A mistyped address would end the link that friends are playing on.
        use = None if view.sharing.state == "on" else self._use_typed
        yield Label(
            note, OWN.format(view.port) if use else "To change the address, press Stop first.", theme.NOTE
        )
        yield Field(field, "Address", use, self._address, "https://games.example")
        yield Button(button, "Check and use", use)

    def _use_typed(self) -> Sequence[Intent]:
        try:
            address = parse_public_address(self._address.text)
        except BadAddress as error:
            self.focus = "Address"
            return [Notify(str(error), bad=True), Sound("refuse")]
        return [Share(Order("address", address.page.rstrip("/")))]


def _state(box: Box, view: View, use_typed: Action) -> Iterator[Widget]:
    status, link = view.sharing, _link(view)
    if link:
        picture, box = box.cut_right(250, 24)
        yield Picture(picture.square(), partial(draw_qr, link))
    top, words, detail, caution, row = box.stack(40, 76, 84, 38, 52, gap=8)
    title, colour = TITLES[status.state]
    yield Label(top, title, theme.Style(27, "Bold", colour))
    yield Paragraph(words, status.message or OFF)
    if status.state == "starting":
        yield Meter(detail.cut_top(10)[0], status.progress)
    elif text := link or status.install:
        style = theme.Style(17, "Semibold")
        lines = min(4, len(view.units.wrap(text, style, detail.w - 28)))
        well = detail.moved(0, -24).cut_top(24 * lines + 22)[0]
        yield Panel(well, theme.WELL, theme.EDGE, 10)
        yield Paragraph(well.inset(14, 11), text, style)
    if status.state != "on" and not status.own_address:
        yield Label(caution, CAUTION, theme.NOTE.tinted(theme.GOLD))
    # Stop keeps away from where a double click on Try again would land.
    places = row.columns(2 if link else 3, 12)
    for index, (name, action) in enumerate(_buttons(view, use_typed)):
        if action:
            yield Button(
                places[-1 if action is STOP else index], name, action, "plain" if index else "primary"
            )


def _link(view: View) -> str:
    """Return the link to where we are, once it works."""
    address, place = view.model.public_address, view.model.tournament or view.model.room
    if view.sharing.state != "on" or address is None:
        return ""
    return address.invite(place.code) if place else address.page


def _buttons(view: View, use_typed: Action) -> list[tuple[str, Action | None]]:
    """Return the main button first."""
    status = view.sharing
    again = use_typed if status.own_address else TUNNEL
    match status.state:
        case "off":
            return [(INVITE, TUNNEL)]
        case "missing":
            return [("Copy", Copy(status.install)), ("Try again", TUNNEL)]
        case "failed":
            return [("Try again", again), ("Cancel", STOP)]
        case "dropped":
            return [("Try again" if status.own_address else "Get a new link", again), ("Stop", STOP)]
    words = "The link stops working, and a new one will be different. Whoever came by it is cut off."
    is_link_lost = status.state == "on" and not status.own_address
    stop = Go(Confirm("Close the internet link?", words, {"Stop": [STOP]})) if is_link_lost else STOP
    return [("Copy link", Copy(link) if (link := _link(view)) else None), ("Stop", stop)]
