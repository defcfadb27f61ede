"""The organiser's choices before a tournament."""

from collections.abc import Iterator

from gridhall_client.window.drawing import theme
from gridhall_client.window.games.adapter import GameAdapter
from gridhall_client.window.intents import Back, Connect, Intent, Send
from gridhall_client.window.menus.name import after_naming
from gridhall_client.window.ui.field import Editor, Field
from gridhall_client.window.ui.options import option_rows
from gridhall_client.window.ui.page import caption, content, heading
from gridhall_client.window.ui.scene import Scene
from gridhall_client.window.ui.widgets import Button, Panel, Paragraph, Widget, choices
from gridhall_client.window.view import View
from gridhall_shared import requests
from gridhall_shared.menus import Mode, Options
from gridhall_shared.text import NAME_LENGTH
from gridhall_shared.tournaments import FORMATS, PRESET, ROWS


class NewTournament(Scene):
    """With `hosting`, it starts a server for the tournament. Otherwise we are at one."""

    def __init__(self, view: View, hosting: bool) -> None:
        super().__init__("Open the tournament")
        self.online, self._settings = not hosting, view.settings
        self._game = view.playable[0]
        self._name = Editor("", NAME_LENGTH)
        self._chosen: Options = PRESET | {"chat": False}
        modes: tuple[Mode, ...] = "tournament", "bots"
        self._options = {(game, mode): game.info.preset(mode) for game in view.playable for mode in modes}

    @property
    def _mode(self) -> Mode:
        return "bots" if self._chosen["for_bots"] else "tournament"

    def layout(self, view: View) -> Iterator[Widget]:
        yield from heading(view, "New tournament")
        cards, start = content(view).middle(1140, 580).stack(496, 64, gap=20)
        right, left = cards.cut_right(min(460, cards.w * 0.42), 20)
        chosen, options = self._chosen, self._options[self._game, self._mode]
        yield Panel(left)
        top, rest = left.inset(24).cut_top(56, 24)
        games = {game.info.title: game for game in view.playable}
        yield from choices(top, "Game", games, self._game, self._choose)
        top, rest = rest.cut_top(106, 14)
        yield from option_rows(top, [ROWS["format"], ROWS[chosen["format"]]], chosen, chosen.update)
        yield from option_rows(rest, self._game.info.menu(self._mode), options, options.update)
        yield Panel(right)
        rows = [ROWS[name] for name in ("players", "names", "chat", "listing")]
        rows += [ROWS["final"]] if chosen["format"] == "league" else []
        title, name, order, words = right.inset(24).stack(
            18, 48, 54 * len(rows) - 8, 378 - 54 * len(rows), gap=12
        )
        yield caption(title, "Its name")
        yield Field(name, "Title", self._open, self._name, "Optional")
        yield from option_rows(order, rows, chosen, chosen.update)
        yield Paragraph(words.moved(0, 8), FORMATS[chosen["format"]], theme.NOTE)
        yield Button(start.middle(340, 64), "Open the tournament", self._open, "primary", icon="cup")

    def _choose(self, game: GameAdapter) -> None:
        self._game = game

    def _open(self) -> list[Intent]:
        unused = ("rounds", "final") if self._chosen["format"] == "arena" else ("minutes",)
        settings = {name: value for name, value in self._chosen.items() if name not in unused}
        name, options = self._name.text.strip() or None, dict(self._options[self._game, self._mode])
        create = requests.CreateTournament(self._game.info.name, options=options, name=name, **settings)
        return (
            [Send(create), Back()]
            if self.online
            else [after_naming(Connect("hosting", create), self._settings)]
        )
