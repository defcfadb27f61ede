"""Who leads a free-for-all: beside the board during the round, and on a podium after it."""

import math
from collections.abc import Iterator
from functools import partial

from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.games.snake.board import Grid, portrait
from gridhall_client.window.games.snake.state import own_seats, ranking, skins_of, state_of
from gridhall_client.window.intents import Leave
from gridhall_client.window.room.next_round import main_button, next_round_note
from gridhall_client.window.room.round import own_seat, snapshot_of
from gridhall_client.window.room.scene import has_chat
from gridhall_client.window.ui.page import caption
from gridhall_client.window.ui.players import name_tag, result_text
from gridhall_client.window.ui.widgets import Button, Label, Overlay, Panel, Paragraph, Picture, Widget
from gridhall_client.window.view import View
from gridhall_shared.text import counted

FIGURES, ROW = 68, 26
LAST_SECONDS = 10
# The podium's steps by rank.
STEP_HEIGHTS = {1: 104, 2: 78, 3: 58}


def height(view: View) -> float:
    """Return the height that `leaders` needs."""
    return 20 + FIGURES + ROW * _row_count(view)


def leaders(box: Box, view: View) -> Iterator[Widget]:
    """Lay out the time left, our points and rank, and the first few players. We are always among them."""
    state, own, skins = state_of(view), own_seats(view)[:1], skins_of(view)
    places, seconds = ranking(state), state.seconds_left
    shown = places[: _row_count(view)]
    figures = {"Time": f"{seconds // 60}:{seconds % 60:02}"}
    for rank, seat in (place for place in places if place[1] in own):
        figures |= {"Points": str(state.snakes[seat].score), "Rank": f"{rank}/{state.seats}"}
        if (rank, seat) not in shown:
            shown[-1] = rank, seat
    yield Panel(box)
    top, rows = box.inset(14, 10).cut_top(FIGURES)
    for column, (name, value) in zip(top.columns(3, 4), figures.items(), strict=False):
        title, number = column.stack(22, 36)
        colour = theme.CORAL if name == "Time" and seconds <= LAST_SECONDS else theme.WHITE
        yield caption(title, name)
        yield Label(number, value, theme.Style(26, "Bold", colour))
    for row, (rank, seat) in zip(rows.stack(*[ROW] * len(shown)), shown, strict=True):
        if seat in own:
            yield Panel(row.inset(-6, 0), theme.RAISED, radius=8)
        number, rest = row.cut_left(24, 2)
        yield Label(number, str(rank), theme.Style(17, "Bold", theme.GOLD if rank == 1 else theme.MUTED))
        badge = partial(portrait, skins[seat], True)
        yield name_tag(rest, view.model.name_of(seat), False, badge, str(state.snakes[seat].score))


def podium(box: Box, view: View) -> Iterator[Widget]:
    """Lay out the first three who have points, our own place, and when the next round begins."""
    state, outcome, model = state_of(view), snapshot_of(view).outcome, view.model
    assert outcome
    card, places = box.middle(560, 428), ranking(state)
    title, steps, ours, next_round, buttons = card.inset(24, 20).stack(44, 190, 36, 32, 52, gap=8)
    yield Overlay(Grid.fit(view.units, box, state).box, 110)
    yield Panel(card, edge=theme.EDGE, radius=18)
    style = theme.Style(30, "Bold", theme.MINT if outcome.winner in view.seats else theme.WHITE)
    yield Label(title, result_text(outcome, model.name_of, own_seat(view)), style, "centre")
    second, first, third = steps.columns(3, 8)
    for column, (rank, seat) in zip((first, second, third), places, strict=False):
        if state.snakes[seat].score:
            yield from _step(column, rank, seat, view)
    for rank, seat in places:
        if seat == own_seat(view):
            words = (
                f"You are number {rank} of {state.seats}, with {counted(state.snakes[seat].score, 'point')}."
            )
            yield Label(ours, words, theme.STRONG, "centre")
    left = max(1, math.ceil(((model.start_deadline or 0) - view.now) / 1000))
    note = f"Next round in {left}" if model.start_deadline else next_round_note(view)
    yield Label(next_round, note, theme.BODY.tinted(theme.GOLD), "centre")
    again, leave = buttons.columns(2, 10)
    yield from (main := list(main_button(again, view)))
    yield Button(leave if main else buttons, "Quit the room", Leave(), label="Quit")


def _step(box: Box, rank: int, seat: int, view: View) -> Iterator[Widget]:
    step, above = box.cut_bottom(STEP_HEIGHTS[rank], 4)
    snake, name, points = above.cut_bottom(78)[0].stack(30, 26, 22)
    yield Picture(snake, partial(portrait, skins_of(view)[seat], True))
    yield Paragraph(name, view.model.name_of(seat), theme.STRONG, "centre")
    yield Label(points, counted(state_of(view).snakes[seat].score, "point"), theme.NOTE, "centre")
    yield Panel(step, theme.GOLD if rank == 1 else theme.RAISED, radius=10)
    yield Label(
        step, str(rank), theme.Style(36, "Black", theme.NIGHT if rank == 1 else theme.WHITE), "centre"
    )


def _row_count(view: View) -> int:
    return min(state_of(view).seats, 8 if has_chat(view) else 12)
