"""Snake, as the rest of the window sees it."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from gridhall_client.window.drawing import Box, Canvas
from gridhall_client.window.games.adapter import GameAdapter, Mode, ReplayBoard
from gridhall_client.window.games.snake import pictures
from gridhall_client.window.games.snake.board import Glide, SnakeBoard, portrait
from gridhall_client.window.games.snake.skins import skins
from gridhall_client.window.ui.options import Row, row
from gridhall_client.window.ui.players import colours
from gridhall_client.window.ui.widgets import Paint, Picture, Widget
from gridhall_shared import events
from gridhall_shared.games.base import Options, State
from gridhall_shared.games.snake import SnakeState
from gridhall_shared.text import counted

BOARDS = {"Small": (20, 16), "Medium": (32, 24), "Large": (48, 36), "Huge": (64, 48)}
MAIN_ROWS: dict[str, Row] = {
    "Speed": row("tick_rate", {"Gentle": 3, "Slow": 5, "Normal": 8, "Fast": 12}),
    "Board": {label: {"width": width, "height": height} for label, (width, height) in BOARDS.items()},
    "Pace": row("speed_up", {"Speeds up": True, "Steady": False}),
}
MORE_ROWS = {
    "Beans": row("beans", {str(beans): beans for beans in (1, 2, 4, 8, 16)}),
    "Hunger": row("hunger", {"Off": 0, "200 moves": 200, "100 moves": 100}),
}
LATE_TURNS = {"Slow links": row("late_turns", {"Late turns count": True, "No allowance": False})}


class SnakeReplay(ReplayBoard):
    """Glides from each frame to the next."""

    _board: SnakeBoard | None = None

    def frame_ms(self, state: State) -> float:
        assert isinstance(state, SnakeState)
        return state.tick_ms

    def draw(self, state: State, following: State, share: float, canvas: Canvas, box: Box) -> None:
        assert isinstance(state, SnakeState) and isinstance(following, SnakeState)
        self._board = self._board or SnakeBoard()
        glide = Glide(following, state, share) if share else Glide(state)
        self._board.draw(canvas, box, glide, skins(self.colours))

    def player(self, state: State, seat: int) -> tuple[Paint | None, str, bool]:
        assert isinstance(state, SnakeState)
        snake = state.snakes[seat]
        return partial(portrait, skins(self.colours)[seat], snake.alive), str(snake.length), not snake.alive


class SnakeAdapter(GameAdapter):
    """Snake's options, pictures and words."""

    replay_board, uses_colour = SnakeReplay, True
    instructions: ClassVar = {
        "Aim": "Eat beans to grow, and speed up as you do. Walls and bodies are fatal. Head to head, "
        "the longer snake lives.",
        "Controls": "Arrow keys, WASD, a gamepad, or the buttons beside the board. Space pauses. "
        "Your snake has a white outline.",
        "Score": "Your best is your greatest length, and each move scores a point. With others, the last "
        "snake alive wins.",
    }
    ranking = (
        "For the leaderboard, play on the medium board with one bean, speeding up from the server's usual "
        "speed or a faster one."
    )
    reasons: ClassVar = {"last_alive": "The last snake alive.", "filled": "The board is full!"}

    def picture(self, canvas: Canvas, box: Box) -> None:
        pictures.still_board(pictures.DUEL, canvas, box)

    def illustration(self, box: Box) -> Iterator[Widget]:
        keys, board = box.cut_right(114, 12)
        arrows, letters = keys.middle(114, 170).rows(2)
        yield Picture(board, self.picture)
        yield Picture(arrows, partial(pictures.keys, ("up", "left", "down", "right")))
        yield Picture(letters, partial(pictures.keys, "WASD"))

    def option_rows(self, mode: Mode) -> dict[str, Row]:
        if mode == "tournament":
            return MAIN_ROWS | {"Hunger": row("hunger", {"200 moves": 200, "100 moves": 100, "50 moves": 50})}
        return MAIN_ROWS | MORE_ROWS if mode in ("alone", "together") else MAIN_ROWS

    def change_rows(self, room: events.Room) -> dict[str, Row]:
        return MAIN_ROWS | MORE_ROWS | LATE_TURNS

    def defaults(self, mode: Mode) -> Options:
        return {"beans": 1} if mode == "alone" else {"hunger": 200} if mode == "tournament" else {}

    def summary(self, room: events.Room) -> list[str]:
        get = room.options.get
        parts = [f"{get('width')}×{get('height')}", f"{get('tick_rate')} moves a second"]
        return parts + ["speeds up"] * bool(get("speed_up")) + ["hunger"] * bool(get("hunger"))

    def badge(self, room: events.Room, seat: int) -> Paint:
        seated = colours({player.seat: player for player in room.players})
        return partial(portrait, skins(seated, [] if room.seat is None else [room.seat])[seat], True)

    def bests(self, stats: events.GameStats) -> dict[str, int]:
        return {"Longest": stats.best_length, "Best score": stats.best_score}

    def performance(self, entrant: events.Entrant) -> list[str]:
        return [f"length {entrant.length}", counted(entrant.score, "move")]
