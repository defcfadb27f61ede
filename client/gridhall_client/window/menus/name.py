"""The question for a name, which a new player gets once, before they meet others."""

from collections.abc import Iterator, Sequence

from gridhall_client.session.address import Address
from gridhall_client.session.storage.settings import Settings
from gridhall_client.window.drawing import theme
from gridhall_client.window.intents import Back, Connect, Intent, Remember
from gridhall_client.window.menus.profile import NameField
from gridhall_client.window.ui.page import content, heading
from gridhall_client.window.ui.scene import Go, Scene
from gridhall_client.window.ui.widgets import Button, Icon, Label, Panel, Paragraph, Widget
from gridhall_client.window.view import View
from gridhall_shared.text import DEFAULT_NAME


def after_naming(connect: Connect, settings: Settings) -> Intent:
    """Return `connect`, or the question that leads to it."""
    is_linked = isinstance(connect.server, Address) and connect.server.secret
    has_name = is_linked or settings.name_asked or settings.name != DEFAULT_NAME
    return connect if has_name else Go(AskName(connect, settings))


class AskName(Scene):
    """Going on without a name is allowed, and is not asked about again."""

    def __init__(self, connect: Connect, settings: Settings) -> None:
        super().__init__("Name")
        self.connect = connect
        self._name = NameField(settings)

    def layout(self, view: View) -> Iterator[Widget]:
        yield from heading(view, "")
        card = content(view).middle(520, 380)
        mark, title, words, field, button = card.inset(36, 30).stack(60, 44, 52, 54, 54, gap=12)
        yield Panel(card, radius=18)
        yield Icon(mark, "people", theme.SKY, 52)
        yield Label(title, "What is your name?", theme.TITLE, "centre")
        why = "The others see it beside your moves and messages. You can change it later."
        yield Paragraph(words, why, theme.NOTE, "centre")
        yield self._name.widget(field.middle(340, 54), self._continue)
        yield Button(button.middle(340, 54), "Continue", self._continue, "primary")

    def update(self, view: View) -> Sequence[Intent]:
        return self._name.update(view.settings)

    def _continue(self) -> list[Intent]:
        return [Remember({"name_asked": True}), Back(), self.connect]
