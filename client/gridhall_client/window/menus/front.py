"""The first screen."""

from collections.abc import Iterator
from dataclasses import replace

from gridhall_client.window.drawing import Box, Canvas, theme
from gridhall_client.window.games.snake import pictures
from gridhall_client.window.games.tictactoe import board
from gridhall_client.window.intents import Connect, Quit
from gridhall_client.window.menus.introduction import Introduction
from gridhall_client.window.menus.play import Play
from gridhall_client.window.ui.scene import Go, Scene
from gridhall_client.window.ui.widgets import Button, Label, Paragraph, Picture, Widget
from gridhall_client.window.view import View
from gridhall_shared import requests

DRAWING_MS = sum(stroke.ms for stroke in board.all_strokes(board.WON))


class Front(Scene):
    """Play, Introduction, Quit. One game is drawn beside them, and after that nothing moves."""

    def __init__(self, opened: float) -> None:
        super().__init__("Play")
        self._opened = opened

    def layout(self, view: View) -> Iterator[Widget]:
        words, art = view.box.middle(1080, 600).inset(44, 0).cut_left(370, 30)
        title, tagline, _, *buttons = words.middle(370, 450).stack(96, 62, 10, 64, 52, 52, gap=12)
        yield Label(title.moved(-4, 0), "Gridhall", theme.HERO)
        promise = "Snake and Tic Tac Toe, with friends near and far or against the computer."
        yield Paragraph(tagline, promise, theme.Style(21, colour=theme.MUTED))
        play, introduction, leave = (box._replace(w=310) for box in buttons)
        yield Button(play, "Play", Go(Play(view.settings)), "primary", icon="play")
        yield Button(introduction, "Introduction", Go(Introduction()))
        yield Button(leave, "Quit", Quit())
        if (room := view.last_room) and room.code:
            rejoin = Connect(replace(room, code=None), requests.Join(room.code, wait=True))
            label = f"Back to room {room.code}"
            yield Button(leave.moved(0, 78), "Last room", rejoin, "chosen", icon="people", label=label)
        yield Picture(art, lambda canvas, box: _cover(canvas, box, view.now - self._opened))

    def redraw_ms(self, view: View) -> float | None:
        return 0 if view.now - self._opened <= DRAWING_MS else None


def _cover(canvas: Canvas, box: Box, ms: float) -> None:
    box = box.middle(560, 560).square()
    pictures.still_board(pictures.CROWD, canvas, Box(box.x, box.y, box.w * 0.9, box.h * 0.84))
    paper = Box(box.x + box.w * 0.56, box.y + box.h * 0.56, box.w * 0.44, box.h * 0.44)
    canvas.panel(paper.inset(-7), theme.NIGHT, 15)
    board.still_board(board.WON, canvas, paper, ms)
