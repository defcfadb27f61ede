"""The choices before a game: which one, its options, and the player's colour."""

from collections.abc import Iterator
from functools import partial

from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.games.adapter import GameAdapter
from gridhall_client.window.intents import Back, Connect, Intent, Send
from gridhall_client.window.menus.name import after_naming
from gridhall_client.window.menus.profile import PICKER_HEIGHT, ColourPicker
from gridhall_client.window.tournament.new import NewTournament
from gridhall_client.window.ui.options import create_request, option_rows
from gridhall_client.window.ui.page import content, heading
from gridhall_client.window.ui.scene import Go, Scene
from gridhall_client.window.ui.widgets import Action, Button, Panel, Paragraph, Picture, Widget, choices
from gridhall_client.window.view import View
from gridhall_shared.colours import SEAT_COLOURS
from gridhall_shared.menus import Mode, without_defaults

TITLES: dict[Mode, str] = {
    "computer": "Against the computer",
    "alone": "Snake alone",
    "together": "Two at this keyboard",
    "room": "New room",
}


class NewGame(Scene):
    """Everything has a default, so Enter starts a game. With `online`, that is on the server we are at."""

    def __init__(self, mode: Mode, view: View, online: bool = False) -> None:
        super().__init__()
        self.online = online
        self._mode = mode
        # A room for friends needs a server, so without one we start our own.
        self._hosting = mode == "room" and not online
        games = [game for game in view.playable if mode != "alone" or 1 in game.info.seats]
        self._games = {game.info.title: game for game in games}
        self._pickers = [ColourPicker(view.settings.colour), ColourPicker("", SEAT_COLOURS[1])]
        self._picking = 0
        self._chosen = {game: game.info.preset(mode) for game in games}
        self._choose(games[0])

    def layout(self, view: View) -> Iterator[Widget]:
        yield from heading(view, "Host for friends" if self._hosting else TITLES[self._mode])
        begin = partial(self._start, view)
        cards, start = content(view).middle(1140, 580).stack(496, 64, gap=20)
        right, left = cards.cut_right(min(460, cards.w * 0.42), 20)
        yield Panel(left)
        games, rest = left.inset(24).cut_top(56, 24)
        if len(self._games) == 1:
            words = self._game.info.ranking if self.online else self._game.instructions.get("Aim", "")
            yield Paragraph(games, words, theme.Style(17))
        else:
            yield from choices(games, "Game", self._games, self._game, self._choose)
        info, chosen = self._game.info, self._chosen[self._game]
        shown = (
            info.defaults | (info.public_options if chosen.get("public") else {}) | without_defaults(chosen)
        )
        yield from option_rows(rest, info.menu(self._mode), shown, chosen.update, gap=24)
        yield Panel(right)
        yield from (
            self._colours(right.inset(24), begin) if info.uses_colour else self._how_to_play(right.inset(24))
        )
        label = "Open the room" if self._mode == "room" else "Start"
        yield Button(start.middle(340, 64), "Start", begin, "primary", icon="play", label=label)
        if self._hosting:
            instead = Go(NewTournament(view, hosting=True), instead=True)
            yield Button(
                start.cut_right(230)[0].inset(0, 8), "A tournament instead", instead, "quiet", icon="cup"
            )

    def _colours(self, box: Box, begin: Action) -> Iterator[Widget]:
        top, picker = box.stack(56, PICKER_HEIGHT, gap=18)
        if self._mode == "together":
            whose = {"You: WASD": 0, "Guest: arrows": 1}
            yield from choices(top.middle(top.w, 44), "Snake", whose, self._picking, self._pick_for)
            yield from self._pickers[self._picking].layout(picker, begin, self._pickers)
        else:
            yield Paragraph(top.moved(0, 12), "What colour is your snake?", theme.HEADING)
            yield from self._pickers[0].layout(picker, begin)

    def _how_to_play(self, box: Box) -> Iterator[Widget]:
        picture, words = box.stack(370, 70, gap=14)
        yield Picture(picture, self._game.picture)
        yield Paragraph(words, self._game.instructions.get("Controls", ""), theme.NOTE, "centre")

    def _choose(self, game: GameAdapter) -> None:
        self._game, self.focus = game, "Start"

    def _pick_for(self, index: int) -> None:
        self._picking, self.focus = index, "Colour"

    def _start(self, view: View) -> list[Intent]:
        mine, guests = self._pickers
        if self._game.info.uses_colour and (refusal := mine.refusal() or guests.refusal()):
            return refusal
        remembered = [] if mine.problem else mine.remember()
        create = create_request(self._game.info, self._mode, self._chosen[self._game])
        if self.online:
            return [*remembered, Send(create), Back()]
        if self._hosting:
            return [*remembered, after_naming(Connect("hosting", create), view.settings)]
        guest = guests.colour if self._mode == "together" else None
        return [*remembered, Connect("private", create, guest=guest)]
