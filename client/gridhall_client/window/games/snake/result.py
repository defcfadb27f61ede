"""The card in the middle of the board, when our snake has died or the round is over."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.games.against_computers import is_shared, new_room, next_level
from gridhall_client.window.games.snake.board import Grid, portrait
from gridhall_client.window.games.snake.state import own_seats, ranking, skins_of, state_of
from gridhall_client.window.intents import Intent, Leave, Send
from gridhall_client.window.room.next_round import AGAIN, main_button
from gridhall_client.window.room.round import own_seat, snapshot_of
from gridhall_client.window.room.scene import room_of
from gridhall_client.window.ui.players import name_tag, reason_text, result_text
from gridhall_client.window.ui.widgets import Button, Label, Overlay, Panel, Widget
from gridhall_client.window.view import View
from gridhall_shared import requests
from gridhall_shared.text import counted

START_LENGTH = 3
# Arrow keys are ignored for FRESH_MS, as they were meant for the snake. If the others are still playing
# after STAYS_MS, the card shrinks to a strip.
FRESH_MS, STAYS_MS = 600, 4000
ROW = 27


class ResultCard:
    """`best` is the player's greatest length before this round, once the server has told us."""

    def __init__(self) -> None:
        self.best: int | None = None
        self._since: float | None = None
        self._aside = False
        self._wants_again = False
        self._asked = False

    @property
    def shown(self) -> bool:
        """Whether the round has ended for us."""
        return self._since is not None

    def is_fresh(self, view: View) -> bool:
        """Whether the card has only just appeared."""
        return self._since is not None and view.now - self._since < FRESH_MS

    def update(self, view: View, playing: bool) -> list[Intent]:
        """Notice the end, and return the requests that are due."""
        model, over = view.model, snapshot_of(view).outcome is not None
        if self._since is None and not playing and (over or view.seats):
            self._since = view.now
        if self._since is not None and view.now - self._since > STAYS_MS and not self._is_pointed_at(view):
            self._aside = True
        if self._asked and self.best is None and model.stats:
            self.best = sum(game.best_length for game in model.stats.games if game.game == "snake")
        if view.seats and not self._asked:
            self._asked, model.stats = True, None
            return [Send(requests.Stats())]
        if self._wants_again and over:
            self._wants_again = False
            return [Send(requests.Again(), seat) for seat in view.seats]
        return []

    def layout(self, box: Box, view: View) -> Iterator[Widget]:
        """Lay out the card, or only a strip while we watch the others play on."""
        over = snapshot_of(view).outcome is not None
        if not self.shown:
            return
        if self._aside and not over:
            strip = box.inset(16).cut_top(56)[0].middle(400, 56)
            button, words = strip.inset(8).cut_right(160, 8)
            yield Panel(strip, edge=theme.EDGE)
            yield Label(words.inset(10, 0), "You are out, and watching.", theme.NOTE)
            yield self._early_again(button, view)
            return
        places = ranking(state_of(view)) if over and len(state_of(view).snakes) > 1 else []
        figures = 148 if own_seat(view) in own_seats(view) else 0
        offer = next_level(box, view)
        heights = 40, 24, figures, (ROW + 1) * len(places) + 8 if places else 0, 112 if offer else 52
        card = box.middle(520 if places else 420, sum(heights) + 32 + 40)
        title, reason, score, table, buttons = card.inset(24, 20).stack(*heights, gap=8)
        if over:
            yield Overlay(Grid.fit(view.units, box, state_of(view)).box, 70)
        yield Panel(card, edge=theme.EDGE, radius=18)
        yield from self._words(title, reason, score, view)
        yield from _table(table, places, view)
        if offer:
            top, buttons = buttons.cut_top(52, 8)
            yield replace(offer, box=top)
        left, right = buttons.columns(2, 10)
        main = list(main_button(left, view)) if over else [self._early_again(left, view)]
        yield from main
        yield Button(right if main else buttons, "Quit the room", Leave(), label="Quit")

    def _words(self, title: Box, reason: Box, score: Box, view: View) -> Iterator[Widget]:
        outcome, state, mine = snapshot_of(view).outcome, state_of(view), own_seat(view)
        snake = state.snakes[mine] if mine is not None and mine < len(state.snakes) else None
        heading = result_text(outcome, view.model.name_of, mine) if outcome else "You are out"
        if snake and outcome and outcome.winner is None and state.ranks()[mine or 0] > 1:
            heading = "You lose"
        won = outcome is not None and outcome.winner in view.seats
        yield Label(title, heading, theme.Style(30, "Bold", theme.MINT if won else theme.WHITE), "centre")
        why = f"You {snake.fate(view.model.name_of, 'your')}." if snake and not snake.alive else ""
        yield Label(reason, why or reason_text("snake", outcome), theme.NOTE, "centre")
        if snake is None:
            return
        name, number, details = score.stack(28, 82, 30)
        yield Label(name.moved(0, 6), "LENGTH", theme.CAPTION, "centre")
        yield Label(number, str(snake.length), theme.HERO, "centre")
        parts = [f"Score: {counted(snake.score, 'move')}"]
        if len(state.snakes) > 1:
            parts.append(f"place {state.ranks()[mine or 0]} of {state.seats}")
        record = self.best is not None and snake.length > max(self.best, START_LENGTH)
        if record or self.best:
            parts.append("new best!" if record else f"best {self.best:,}")
        style = theme.NOTE.tinted(theme.GOLD if record else theme.MUTED)
        yield Label(details, " · ".join(parts), style, "centre")

    def _early_again(self, box: Box, view: View) -> Button:
        if self._wants_again:
            return Button(box, AGAIN, None, "chosen", label="After this round")
        return Button(box, AGAIN, partial(self._again_soon, view), "primary")

    def _again_soon(self, view: View) -> list[Intent]:
        """Ask for the next round. If only computers are left, a fresh room saves waiting for them."""
        room = room_of(view)
        computers = [player.ai for player in room.players if player.ai]
        if len(computers) + 1 < len(room.players) or is_shared(room):
            self._wants_again = self._aside = True
            return []
        return new_room(room, computers, seats=len(computers) + 1)

    def _is_pointed_at(self, view: View) -> bool:
        """Whether the mouse is over the card, which then stays a little longer."""
        middle = view.box.cut_right(300)[1].middle(460, 420)
        is_recent = view.now - (self._since or 0) < 2 * STAYS_MS
        return is_recent and view.pointer is not None and middle.holds(view.pointer)


def _table(box: Box, places: list[tuple[int, int]], view: View) -> Iterator[Widget]:
    state, looks, model = state_of(view), skins_of(view), view.model
    for row, (place, seat) in zip(box.stack(*[ROW] * len(places)), places, strict=True):
        number, rest = row.cut_left(20, 4)
        snake, player = state.snakes[seat], model.players.get(seat)
        length, rest = rest.cut_right(84, 6)
        note = "" if snake.alive else snake.fate(model.name_of)
        yield Label(length, f"length {snake.length}", theme.Style(17, "Semibold"), "right")
        yield Label(number, str(place), theme.Style(17, "Bold", theme.GOLD if place == 1 else theme.MUTED))
        badge = partial(portrait, looks[seat], True)
        yield name_tag(rest, view.model.name_of(seat), bool(player and player.bot), badge, note)
