"""How others get in: a code, its link, and the link as a QR code."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from gridhall_client.session.address import Address
from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.drawing.canvas import Align
from gridhall_client.window.drawing.qr import draw_qr
from gridhall_client.window.intents import Copy, Share, ShowSharing
from gridhall_client.window.ui.page import caption, content, heading
from gridhall_client.window.ui.scene import Go, Scene
from gridhall_client.window.ui.widgets import Button, Card, Label, Panel, Paragraph, Picture, Widget
from gridhall_client.window.view import View
from gridhall_shared.sharing import CAUTION, Order

HEIGHT = 206
INVITE = "Invite over the internet"


class LargeInvitation(Scene):
    """The QR code and the link, large enough for the back of a classroom."""

    online = True

    def __init__(self, code: str) -> None:
        super().__init__("Back")
        self._code = code

    def layout(self, view: View) -> Iterator[Widget]:
        yield from heading(view, "Scan to join")
        link, rest = content(view).cut_bottom(50, 6)
        code, picture = rest.cut_bottom(96, 6)
        yield Label(code, self._code, theme.HERO.tinted(theme.MINT), "centre")
        if view.address:
            url = view.address.invite(self._code)
            yield Picture(picture, partial(draw_qr, url))
            yield fitted(link, url, theme.TITLE, view, "centre")
        if view.server == "hosting" and view.sharing.state != "on":
            yield Button(code.cut_right(240)[0].middle(240, 42), INVITE, ShowSharing(), icon="globe")


def invitation(box: Box, title: str, code: str, view: View) -> Iterator[Widget]:
    """Lay out a panel of HEIGHT. Without an address there is only the code."""
    yield Panel(box)
    picture, words = box.inset(20, 12).cut_right(HEIGHT - 24, 12)
    top, large, where, buttons, note = words.stack(22, 50, 26, 34, 42, gap=3)
    copy_link, copy_code = buttons.cut_left(280)[0].columns(2, 8)
    yield caption(top, title)
    if view.server == "hosting" and view.sharing.state not in ("starting", "on"):
        button, large = large.cut_right(206, 6)
        invite = [Share(Order("tunnel")), ShowSharing()]
        yield Button(button.middle(206, 36), INVITE, invite, "primary", icon="globe")
        yield Button(buttons.cut_left(280, 8)[1].cut_left(124)[0], "Other address", ShowSharing(), "quiet")
    yield fitted(large, code, theme.Style(48, "Black", theme.MINT), view)
    if address := view.address:
        link, picture = address.invite(code), picture.moved(8, 0)
        yield fitted(where.moved(0, -3), link, theme.STRONG, view)
        yield Button(copy_link, "Copy link", Copy(link), icon="copy")
        yield Card(picture, "Enlarge the QR code", Go(LargeInvitation(code)), radius=10)
        yield Picture(picture, partial(draw_qr, link))
        style = theme.SMALL.tinted(theme.GOLD) if address.is_local else theme.SMALL
        yield Paragraph(note.moved(0, 2), _reach(address, view), style)
    yield Button(copy_code, "Copy code", Copy(code), icon="copy")


def fitted(box: Box, text: str, style: theme.Style, view: View, align: Align = "left") -> Label:
    """Return a label that is small enough to show all of a code or a link."""
    while style.size > 11 and view.units.width(text, style) > box.w:
        style = replace(style, size=style.size - 1)
    return Label(box, text, style, align)


def _reach(address: Address, view: View) -> str:
    if view.sharing.state == "on":
        return view.sharing.message
    if not address.is_local:
        return "The link opens in any browser, or in Gridhall under Play, then Join."
    reach = f"Only for this {'computer' if address.is_loopback else 'network'}."
    if view.server != "hosting":
        return f"{reach} The server's host can open it to the internet."
    if view.sharing.state == "starting":
        return f"{reach} The link for the internet is on its way."
    return f"{reach} {CAUTION}"
