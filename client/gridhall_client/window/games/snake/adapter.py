"""Snake, as the rest of the window sees it."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from gridhall_client.window.drawing import Box, Canvas
from gridhall_client.window.games.adapter import GameAdapter, ReplayBoard
from gridhall_client.window.games.snake import pictures
from gridhall_client.window.games.snake.board import Glide, SnakeBoard, portrait
from gridhall_client.window.games.snake.skins import skins
from gridhall_client.window.ui.players import colours
from gridhall_client.window.ui.widgets import Paint, Picture, Widget
from gridhall_shared import events
from gridhall_shared.games.base import State
from gridhall_shared.games.snake import SnakeState
from gridhall_shared.text import counted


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
        figure = snake.score if state.is_free_for_all else snake.length
        return partial(portrait, skins(self.colours)[seat], snake.alive), str(figure), not snake.alive


class SnakeAdapter(GameAdapter):
    """Snake's pictures and instructions."""

    replay_board = SnakeReplay
    instructions: ClassVar = {
        "Aim": "Eat beans to grow, and speed up as you do. Walls and bodies are fatal. Head to head, "
        "the longer snake lives.",
        "Controls": "Arrow keys, WASD, a gamepad, or the buttons beside the board. Space pauses. "
        "Your snake has a white outline.",
        "Score": "Your best is your greatest length, and each move scores a point. With others, the last "
        "snake alive wins.",
    }

    def picture(self, canvas: Canvas, box: Box) -> None:
        pictures.still_board(pictures.DUEL, canvas, box)

    def illustration(self, box: Box) -> Iterator[Widget]:
        keys, board = box.cut_right(114, 12)
        arrows, letters = keys.middle(114, 170).rows(2)
        yield Picture(board, self.picture)
        yield Picture(arrows, partial(pictures.keys, ("up", "left", "down", "right")))
        yield Picture(letters, partial(pictures.keys, "WASD"))

    def badge(self, room: events.Room, seat: int) -> Paint:
        seated = colours({player.seat: player for player in room.players})
        return partial(portrait, skins(seated, [] if room.seat is None else [room.seat])[seat], True)

    def bests(self, stats: events.GameStats) -> dict[str, int]:
        return {"Longest": stats.best_length, "Best score": stats.best_score}

    def performance(self, entrant: events.Entrant, played: events.Round) -> list[str]:
        if played.open_seats:
            return [f"place {entrant.rank} of {len(played.players)}", counted(entrant.score, "point")]
        return [f"length {entrant.length}", counted(entrant.score, "move")]
