"""The ways to play."""

from collections.abc import Iterator, Sequence
from functools import partial

from gridhall_client.session.storage.settings import Settings
from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.drawing.theme import Rgb
from gridhall_client.window.games.snake import pictures
from gridhall_client.window.games.tictactoe import board
from gridhall_client.window.intents import Connect, Intent
from gridhall_client.window.menus.join import Join
from gridhall_client.window.menus.new_game import TITLES, NewGame
from gridhall_client.window.menus.profile import NameField
from gridhall_client.window.ui.page import content, heading
from gridhall_client.window.ui.scene import Go, Scene
from gridhall_client.window.ui.widgets import Action, Card, Icon, Label, Panel, Paragraph, Picture, Widget
from gridhall_client.window.view import View
from gridhall_shared.menus import Mode

HERE: dict[Mode, str] = {
    "computer": "Snake or Tic Tac Toe, from easy to hard.",
    "alone": "Grow as long as you can, and beat your best.",
    "together": "Either game, side by side with a friend.",
}
PICTURES = {
    "computer": partial(pictures.still_board, pictures.CHASE),
    "alone": partial(pictures.still_board, pictures.COIL),
    "together": partial(board.still_board, board.WON),
}


class Play(Scene):
    """Games on this computer, games with friends elsewhere, and the player's record."""

    def __init__(self, settings: Settings) -> None:
        super().__init__("Against the computer")
        self._name = NameField(settings)

    def layout(self, view: View) -> Iterator[Widget]:
        yield from heading(view, "Play")
        here, away, name = content(view).middle(1140, 580).stack(350, 130, 60, gap=20)
        for box, (mode, words) in zip(here.columns(3, 20), HERE.items(), strict=True):
            yield Card(box, TITLES[mode], Go(NewGame(mode, view)))
            picture, top, bottom = box.inset(22, 20).stack(228, 34, 50, gap=4)
            yield Picture(picture.cut_bottom(8)[1], PICTURES[mode])
            yield Label(top, TITLES[mode], theme.HEADING)
            yield Paragraph(bottom, words, theme.NOTE)
        for box, card in zip(away.columns(3, 20), _network_cards(view), strict=True):
            yield from _card(box, *card)
        label, field = name.middle(400, 46).cut_left(96)
        yield Label(label, "Your name", theme.NOTE)
        yield self._name.widget(field, self._done)

    def update(self, view: View) -> Sequence[Intent]:
        return self._name.update(view.settings)

    def _done(self) -> None:
        self.focus = "Against the computer"


def _network_cards(view: View) -> Iterator[tuple[str, str, str, Rgb, Action]]:
    yield "Host for friends", "Open a room on this computer.", "home", theme.GOLD, Go(NewGame("room", view))
    yield "Join", "By address, link, or on this network.", "people", theme.SKY, Go(Join(view.settings))
    yield "Your record", "Bests, and a replay of each round.", "cup", theme.CORAL, Connect("private")


def _card(box: Box, title: str, words: str, icon: str, colour: Rgb, action: Action) -> Iterator[Widget]:
    yield Card(box, title, action)
    left, right = box.inset(22, 22).cut_left(60, 16)
    yield Panel(left.middle(60, 60), theme.mix(theme.PANEL, colour, 0.16), radius=16)
    yield Icon(left, icon, colour, 32)
    top, bottom = right.moved(0, 6).stack(34, 50, gap=2)
    yield Label(top, title, theme.HEADING)
    yield Paragraph(bottom, words, theme.NOTE)
