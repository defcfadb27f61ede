"""What lies beside the Snake board: the players, and the buttons that steer."""

from collections.abc import Iterator
from functools import partial

from gridhall_client.window.drawing import Box, Canvas, theme
from gridhall_client.window.games.snake.board import portrait
from gridhall_client.window.games.snake.state import own_seats, ranking, skins_of, state_of
from gridhall_client.window.room.scene import has_chat, room_of
from gridhall_client.window.ui.page import caption
from gridhall_client.window.ui.players import away_note, name_tag
from gridhall_client.window.ui.widgets import Attention, Button, Label, Meter, Panel, Widget
from gridhall_client.window.view import View

FIGURES = 70


class PadButton(Button):
    """Steers as the mouse button goes down, since waiting for it to come up would cost a move."""

    acts_on_press = True

    def draw(self, canvas: Canvas, attention: Attention) -> None:
        ink = self.face(canvas, attention)
        arrow, word = self.box.inset(0, 5).cut_top(26)
        canvas.icon(arrow, self.icon or "", ink, 26)
        canvas.text(word, self.name, theme.Style(15, "Semibold", ink), "centre")


def player_list_height(view: View) -> float:
    """Return the height that `player_list` needs."""
    return 46 + (FIGURES if own_seats(view) else 0) + _row_height(view) * len(state_of(view).snakes)


def player_list(box: Box, view: View, best: int | None) -> Iterator[Widget]:
    """Lay out our figures, and the players by rank with their length and their wins in this room."""
    model, state = view.model, state_of(view)
    yield Panel(box)
    box = box.inset(14, 10)
    if own := own_seats(view):
        figures, box = box.cut_top(FIGURES)
        snake = state.snakes[own[0]]
        shown = {"Length": snake.length, "Best": max(best or 0, snake.length), "Score": snake.score}
        for column, (name, value) in zip(figures.columns(3, 4), shown.items(), strict=True):
            top, number = column.stack(22, 38)
            yield caption(top, name)
            yield Label(number, str(value), theme.Style(30 if value < 10_000 else 22, "Bold"))
    # A tournament's game has a room of its own, and alone there is nobody to beat.
    tally = 0 if room_of(view).tournament or state.seats == 1 else 48
    wins, rest = box.cut_top(24)[0].cut_right(tally)
    yield caption(rest, "Players")
    yield Label(rest, "LENGTH", theme.CAPTION, "right")
    if tally:
        yield Label(wins, "WINS", theme.CAPTION, "right")
    rows = box.cut_top(26)[1].rows(len(state.snakes))
    skins = skins_of(view)
    for row, (_, seat) in zip(rows, ranking(state), strict=True):
        snake, skin = state.snakes[seat], skins[seat]
        player, (wins, rest) = model.players.get(seat), row.cut_right(tally)
        note = away_note(view, seat) or str(snake.length)
        badge, bot = partial(portrait, skin, snake.alive), bool(player and player.bot)
        yield name_tag(rest, view.model.name_of(seat), bot, badge, note, not snake.alive)
        if tally:
            yield Label(wins, str(player.wins if player else 0), theme.Style(17, "Bold"), "right")
        if snake.alive and snake.hunger is not None and (full := room_of(view).options.get("hunger")):
            share = snake.hunger / full
            colour = theme.MINT if share > 0.25 else theme.CORAL
            yield Meter(Box(row.x + 48, row.bottom - 3, rest.w - 48, 3), share, colour)


def _row_height(view: View) -> float:
    return 25 if has_chat(view) and len(state_of(view).snakes) > 4 else 34
