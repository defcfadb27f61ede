"""A one-time link that makes a browser, or another device, this player."""

from collections.abc import Iterator, Sequence
from functools import partial

from gridhall_client.window.drawing import theme
from gridhall_client.window.drawing.qr import draw_qr
from gridhall_client.window.intents import Back, Copy, Intent, Notify, OpenPage, Send
from gridhall_client.window.ui.confirm import Confirm
from gridhall_client.window.ui.page import content, heading
from gridhall_client.window.ui.scene import Go, Scene
from gridhall_client.window.ui.widgets import Button, Panel, Paragraph, Picture, Widget
from gridhall_client.window.view import View
from gridhall_shared import requests

TITLE = "Use on another device"
WORDS = (
    "Scan the code, or open the link on the other device. Whoever opens it is you, so keep it to yourself. "
    "It works once, for ten minutes."
)


class OtherDevice(Scene):
    """With `open_here`, the link goes straight to this computer's browser."""

    online = True

    def __init__(self, view: View, *, open_here: bool = False) -> None:
        super().__init__("Copy link")
        self._open_here = open_here
        self._earlier = view.model.link_device
        self._has_asked = False

    def layout(self, view: View) -> Iterator[Widget]:
        yield from heading(view, TITLE)
        card, link = content(view).middle(900, 360), self._link(view)
        picture, left = card.inset(28, 24).cut_right(312, 24)
        words, shown, buttons, sign_out = left.stack(104, 68, 52, 52, gap=12)
        copy, browser = buttons.columns(2, 12)
        yield Panel(card)
        yield Paragraph(words, WORDS)
        if link:
            yield Picture(picture.square(), partial(draw_qr, link))
            yield Paragraph(shown, link, theme.NOTE)
        yield Button(copy, "Copy link", Copy(link) if link else None, "primary")
        yield Button(browser, "Open in a browser", OpenPage(link) if link else None)
        yield Button(sign_out, "Sign out other devices", _sign_out, "quiet")

    def update(self, view: View) -> Sequence[Intent]:
        if view.model.live and not self._has_asked:
            self._has_asked = True
            return [Send(requests.LinkDevice())]
        if self._open_here and (link := self._link(view)):
            return [Back(), OpenPage(link)]
        return []

    def _link(self, view: View) -> str:
        made = view.model.link_device
        return view.address.device(made.secret) if made and made is not self._earlier and view.address else ""


def _sign_out() -> list[Intent]:
    # It cancels the link on show too.
    answer = [Send(requests.SignOutOthers()), Notify("Signing your other devices out.")]
    words = "Each of them will need a new link to be you again."
    return [Go(Confirm("Sign out other devices?", words, {"Sign out": answer}), instead=True)]
