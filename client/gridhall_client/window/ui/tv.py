"""The link that shows a room on a TV."""

from collections.abc import Iterator

from gridhall_client.window.drawing import theme
from gridhall_client.window.intents import Copy
from gridhall_client.window.ui.invitation import fitted
from gridhall_client.window.ui.page import content, heading
from gridhall_client.window.ui.scene import Scene
from gridhall_client.window.ui.widgets import Button, Paragraph, Widget
from gridhall_client.window.view import View

TITLE = "Show on a TV"
WORDS = (
    "Open this link in the browser of a TV, or of a computer with a projector. "
    "It shows the board, the leaders and the code to join, and takes no seat."
)


class TvLink(Scene):
    """The link is large, as it is often typed with a remote control."""

    online = True

    def __init__(self, link: str) -> None:
        super().__init__("Copy link")
        self._link = link

    def layout(self, view: View) -> Iterator[Widget]:
        yield from heading(view, TITLE)
        words, link, button = content(view).middle(1000, 270).stack(70, 90, 56, gap=24)
        yield Paragraph(words.middle(700, 70), WORDS, theme.BODY, "centre")
        yield fitted(link, self._link, theme.Style(48, "Bold", theme.MINT), view, "centre")
        yield Button(button.middle(260, 56), "Copy link", Copy(self._link), "primary", icon="copy")
