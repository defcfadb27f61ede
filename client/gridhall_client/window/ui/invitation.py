"""How others get in: a code, its link, and the link as a QR code."""

from collections.abc import Iterator
from functools import partial

from gridhall_client.session.address import Address
from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.drawing.qr import draw_qr
from gridhall_client.window.intents import Copy
from gridhall_client.window.ui.page import caption, content, heading
from gridhall_client.window.ui.scene import Go, Scene
from gridhall_client.window.ui.widgets import Button, Card, Label, Panel, Paragraph, Picture, Widget
from gridhall_client.window.view import View

HEIGHT = 206


class LargeInvitation(Scene):
    """The QR code and the link, large enough for the back of a classroom."""

    online = True

    def __init__(self, code: str, link: str) -> None:
        super().__init__("Back")
        self._code, self._link = code, link

    def layout(self, view: View) -> Iterator[Widget]:
        yield from heading(view, "Scan to join")
        link, rest = content(view).cut_bottom(50, 6)
        code, picture = rest.cut_bottom(96, 6)
        yield Picture(picture, partial(draw_qr, self._link))
        yield Label(code, self._code, theme.HERO.tinted(theme.MINT), "centre")
        yield Label(link, self._link, theme.TITLE, "centre")


def invitation(box: Box, title: str, code: str, address: Address | None) -> Iterator[Widget]:
    """Lay out a panel of HEIGHT. Without an `address` there is only the code."""
    yield Panel(box)
    picture, words = box.inset(20, 12).cut_right(HEIGHT - 24, 12)
    top, large, where, buttons, note = words.stack(22, 50, 26, 34, 42, gap=3)
    copy_link, copy_code = buttons.cut_left(280)[0].columns(2, 8)
    yield caption(top, title)
    yield Label(large, code, theme.Style(48, "Black", theme.MINT))
    if address:
        link, picture = address.invite(code), picture.moved(8, 0)
        yield Label(where.moved(0, -3), link, theme.Style(19 if len(link) < 38 else 16, "Semibold"))
        yield Button(copy_link, "Copy link", Copy(link), icon="copy")
        yield Card(picture, "Enlarge the QR code", Go(LargeInvitation(code, link)), radius=10)
        yield Picture(picture, partial(draw_qr, link))
        style = theme.SMALL.tinted(theme.GOLD) if address.is_local else theme.SMALL
        yield Paragraph(note.moved(0, 2), _reach(address), style)
    yield Button(copy_code, "Copy code", Copy(code), icon="copy")


def _reach(address: Address) -> str:
    if not address.is_local:
        return "The link opens in any browser, or in Gridhall under Play, then Join."
    reach = "this computer" if address.is_loopback else "the same network"
    return f"It opens in any browser, but only on {reach}. For the internet, see docs/hosting.md."
