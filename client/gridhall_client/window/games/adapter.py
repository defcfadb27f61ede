"""What the window needs to know of a game."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar

from gridhall_client.window.drawing import Box, Canvas, theme
from gridhall_client.window.intents import Intent
from gridhall_client.window.ui.widgets import Paint, Picture, Widget
from gridhall_shared import events
from gridhall_shared.games.base import GameInfo, State


class ReplayBoard:
    """Draws the frames of one replay. `colours` is by seat, and it is animating until `done_at`."""

    def __init__(self, colours: Sequence[str]) -> None:
        self.colours, self.done_at = colours, 0.0

    def frame_ms(self, state: State) -> float:
        """Return how long a frame lasts at normal speed."""
        return 900

    def follow(self, state: State, now: float) -> None:
        """Take note of the frame on show, before it is drawn."""

    def draw(self, state: State, following: State, share: float, canvas: Canvas, box: Box) -> None:
        """Draw the board, `share` of the way to the following frame."""
        canvas.text(box, "This window can't draw this game.", theme.NOTE, "centre")

    def player(self, state: State, seat: int) -> tuple[Paint | None, str, bool]:
        """Return a seat's badge, a note beside its name, and whether it is out of the round."""
        return None, "", False


class GameAdapter:
    """A game's subclass overrides what it has. Without one, the game is listed but can't be played."""

    replay_board: ClassVar[type[ReplayBoard]] = ReplayBoard
    # How to play, by topic.
    instructions: ClassVar[dict[str, str]] = {}

    def __init__(self, info: GameInfo) -> None:
        self.info = info
        self.playable = type(self) is not GameAdapter

    def picture(self, canvas: Canvas, box: Box) -> None:
        """Draw a board that stands for the game in menus."""

    def illustration(self, box: Box) -> Iterable[Widget]:
        """Lay out the pictures above the instructions."""
        return [Picture(box, self.picture)]

    def review(self, round_id: str, last: State, name_of: Callable[[int], str]) -> Intent | None:
        """Return what opens the review of a finished round, if there is one. `name_of` takes a seat."""
        return None

    def badge(self, room: events.Room, seat: int) -> Paint | None:
        """Return the small picture beside a seated player's name."""
        return None

    def bests(self, stats: events.GameStats) -> dict[str, int]:
        """Return a player's best figures, by name."""
        return {}

    def performance(self, entrant: events.Entrant, played: events.Round) -> list[str]:
        """Return a few words on how a player did in a finished round."""
        return []
