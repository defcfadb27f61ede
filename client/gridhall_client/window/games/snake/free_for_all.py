"""A round of Snake in which the dead return, and the most points win."""

from collections.abc import Iterator, Sequence

from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.games.snake import labels, standings
from gridhall_client.window.games.snake.board import Glide, Grid
from gridhall_client.window.games.snake.scene import SnakeScene
from gridhall_client.window.games.snake.state import own_seats, state_of
from gridhall_client.window.intents import Intent, Leave
from gridhall_client.window.room.round import snapshot_of
from gridhall_client.window.ui.widgets import Label, Panel, Widget
from gridhall_client.window.view import View
from gridhall_shared.games.base import CAUSES

RULES = "A bean is 1 point, and a rival who dies on you 3 · Arrows or WASD steer"


class FreeForAllScene(SnakeScene):
    """A dead player is still in the round, and their keys are sent, since a turn wakes an idle snake."""

    def still_in(self, view: View) -> list[int]:
        snakes, is_over = state_of(view).snakes, snapshot_of(view).outcome
        return [] if is_over else [seat for seat in own_seats(view) if snakes[seat].cause not in CAUSES]

    def escape(self, view: View) -> Sequence[Intent]:
        if not self.still_in(view):
            return [Leave()]
        words = "The round goes on. If you come back to it, you have your points."
        return [self.ask("Leave this game?", words, {"Leave": [Leave()]}, view)]

    def _labels(self, grid: Grid, glide: Glide, view: View) -> Iterator[Widget]:
        yield labels.small_names(grid, glide, view)
        if snapshot_of(view).phase == "playing":
            for seat in self.still_in(view):
                if glide.state.snakes[seat].fresh:
                    yield labels.beacon(grid, grid.at(glide.head(seat)), view.now)

    def _card(self, box: Box, view: View) -> Iterator[Widget]:
        if snapshot_of(view).outcome:
            yield from standings.podium(box, view)
        for snake in (state_of(view).snakes[seat] for seat in self.still_in(view)):
            if not snake.alive:
                card = box.middle(440, 92)
                why, next_step = card.inset(16, 12).stack(38, 30)
                yield Panel(card, edge=theme.EDGE, radius=18)
                yield Label(why, f"You {snake.fate(view.model.name_of, 'your')}", theme.HEADING, "centre")
                words = (
                    "Press an arrow key to come back" if snake.idle else "Back in a moment, with your points"
                )
                yield Label(next_step, words, theme.BODY.tinted(theme.GOLD), "centre")

    def _players(self, box: Box, view: View) -> Iterator[Widget]:
        panel, chat = box.cut_top(standings.height(view), 12)
        yield from standings.leaders(panel, view)
        yield from self.chat(chat, view)

    def _status(self, view: View) -> tuple[str, bool]:
        snakes, own = state_of(view).snakes, self.still_in(view)
        if victims := [seat for seat, snake in enumerate(snakes) if snake.hit in own and snake.returns_in]:
            return f"{view.model.name_of(victims[0])} died on you!", True
        return RULES if own else "", False
