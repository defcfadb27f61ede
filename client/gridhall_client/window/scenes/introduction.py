"""Both games on one page: the aim, the controls and the scoring."""

from collections.abc import Iterator
from functools import partial

from gridhall_client.window.art import pictures, theme
from gridhall_client.window.art.box import Box
from gridhall_client.window.scenes.frame import content, heading, switches
from gridhall_client.window.ui.scene import Scene
from gridhall_client.window.ui.widgets import Label, Panel, Paragraph, Picture, Widget
from gridhall_client.window.view import View

SNAKE = {
    "Aim": "Eat beans to grow, and speed up as you do. Walls and bodies are fatal. Head to head, "
    "the longer snake lives.",
    "Controls": "Arrow keys, WASD, a gamepad, or the buttons beside the board. Space pauses. "
    "Your snake has a white outline.",
    "Score": "One point for every move. With others, the last snake alive wins. Alone, fill the board.",
}
TIC_TAC_TOE = {
    "Aim": "Take turns to mark a free place. Three of your marks in a row, across, down or diagonally, win.",
    "Controls": "Click a place, type its number as on a keypad, or move with the arrow keys and press Enter.",
    "Score": "A full board with no line is a draw. The tally counts your wins, and each rematch is begun "
    "by the other mark.",
}


class Introduction(Scene):
    """How to play."""

    def __init__(self) -> None:
        super().__init__("Back")

    def layout(self, view: View) -> Iterator[Widget]:
        yield from heading(view, "Introduction")
        left, right = content(view).columns(2, 20)
        yield from _page(left, "Snake", SNAKE)
        board, keys = _picture(left).cut_right(114, 12)[::-1]
        yield Picture(board, partial(pictures.snake_picture, state=pictures.DUEL))
        arrows, letters = keys.middle(114, 170).rows(2)
        yield Picture(arrows, partial(pictures.keys_picture, keys=("up", "left", "down", "right")))
        yield Picture(letters, partial(pictures.keys_picture, keys="WASD"))
        yield from _page(right, "Tic Tac Toe", TIC_TAC_TOE)
        boards = _picture(right).middle(440, 208).columns(2, 20)
        for box, state in zip(boards, (pictures.OPENING, pictures.WON), strict=True):
            yield Picture(box, partial(pictures.tictactoe_picture, state=state))
        yield from switches(view)


def _picture(page: Box) -> Box:
    return page.inset(24, 18).stack(40, 226, gap=6)[1]


def _page(page: Box, title: str, topics: dict[str, str]) -> Iterator[Widget]:
    yield Panel(page)
    top, _, *rows = page.inset(24, 18).stack(40, 232, 92, 92, 92, gap=6)
    yield Label(top, title, theme.Style(27, "Bold"))
    for row, (topic, words) in zip(rows, topics.items(), strict=True):
        name, rest = row.cut_top(22)
        yield Label(name, topic.upper(), theme.CAPTION.tinted(theme.MINT))
        yield Paragraph(rest, words, theme.Style(17))
