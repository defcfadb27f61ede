"""What is written over the Snake board: the countdown, and who is who."""

import math
from collections.abc import Iterator
from functools import partial

import pygame

from gridhall_client.window.drawing import Box, Canvas, text, theme
from gridhall_client.window.games.snake.board import Glide, Grid
from gridhall_client.window.games.snake.state import own_seats, skins_of
from gridhall_client.window.ui.widgets import Label, Panel, Picture, Widget
from gridhall_client.window.view import View

# The countdown keeps this far from every head, if it can.
CLEAR = 150
NAME = theme.Style(15, "Semibold")
WIDEST_NAME = 140
SMALL_NAME, WIDEST_SMALL_NAME = 12, 84
BEACON_MS = 500


def countdown(grid: Grid, glide: Glide, view: View) -> Iterator[Widget]:
    """Lay out the seconds that are left, and a flag on each of our snakes."""
    left, own, snakes = view.model.clock_left(view.now) or 0, own_seats(view), glide.state.snakes
    heads = [grid.at(snake.head).centre for snake in snakes if snake.alive]

    def clearance(place: Box) -> float:
        return min([CLEAR, *(math.dist(place.centre, head) for head in heads)])

    # After a pause, snakes may lie under the middle.
    places = grid.box.grid(3, 3)
    badge = max((places[index] for index in (4, 1, 7, 3, 5, 0, 2, 6, 8)), key=clearance).middle(112, 112)
    yield Panel(badge, theme.PANEL, theme.EDGE, 56)
    yield Label(badge, str(max(1, math.ceil(left / 1000))), theme.Style(68, "Black"), "centre")
    for seat, words in zip(own, ["You"] if len(own) == 1 else ["WASD", "Arrows"], strict=False):
        if snakes[seat].alive:
            yield Picture(grid.at(snakes[seat].head), partial(_flag, words, grid.box, left))


def names(grid: Grid, glide: Glide, view: View) -> Iterator[Widget]:
    """Lay out the name of each living snake that is not ours, just above its head."""
    board = grid.box.inset(4)
    for seat, (snake, skin) in enumerate(zip(glide.state.snakes, skins_of(view), strict=True)):
        if snake.alive and seat not in view.seats:
            name, head = view.model.name_of(seat), grid.at(glide.head(seat))
            width = min(WIDEST_NAME, view.units.width(name, NAME)) + 18
            x = min(max(head.centre[0] - width / 2, board.x), board.right - width)
            tag = Box(x, head.y - 28 if head.y - 28 >= board.y else head.bottom + 6, width, 22)
            yield Panel(tag, theme.NIGHT, skin.colour, 11)
            yield Label(tag.inset(8, 0), name, NAME, "centre")


def small_names(grid: Grid, glide: Glide, view: View) -> Widget:
    """Return every living snake's name, small enough to stay during play. Ours is "You"."""
    players, skins = view.model.players, skins_of(view)

    def paint(canvas: Canvas, _: Box) -> None:
        size, widest = canvas.units.px(SMALL_NAME), canvas.units.px(WIDEST_SMALL_NAME)
        for seat, snake in enumerate(glide.state.snakes):
            if snake.alive and seat in players and seat not in view.seats:
                name = text.shorten(players[seat].label, size, "Semibold", widest)
                line = text.render(name, size, "Semibold", skins[seat].colour)
                x, y = grid.pixel(glide.head(seat))
                place = line.get_rect(midbottom=(x + grid.cell // 2, y - 1))
                canvas.surface.blit(line, place.clamp(grid.rect))
        for seat in own_seats(view):
            if glide.state.snakes[seat].alive and not glide.state.snakes[seat].fresh:
                head = grid.at(glide.head(seat))
                tag = Box(head.centre[0] - 18, head.y - 24, 36, 18)
                canvas.panel(tag, theme.WHITE, 9)
                canvas.text(tag, "You", theme.Style(13, "Bold", theme.NIGHT), "centre")

    return Picture(grid.box, paint)


def beacon(grid: Grid, head: Box, now: float) -> Widget:
    """Return a flag and a closing ring, which lead the eye to our snake when it returns."""

    def paint(canvas: Canvas, _: Box) -> None:
        radius = canvas.units.px(head.w + 110 * (1 - now % BEACON_MS / BEACON_MS))
        with canvas.within(grid.floor):
            centre = canvas.units.rect(head).center
            pygame.draw.circle(canvas.surface, theme.WHITE, centre, radius, max(1, canvas.units.px(4)))
        _flag("You", grid.box, now, canvas, head)

    return Picture(head, paint)


def _flag(words: str, board: Box, ms: float, canvas: Canvas, head: Box) -> None:
    side = -1 if head.y - board.y > 80 else 1
    reach = head.h / 2 + 14 + 4 * math.sin(ms / 110)
    canvas.icon(head.moved(0, side * reach), "down" if side < 0 else "up", theme.WHITE, 26)
    x, y = head.centre
    flag = Box(min(max(x - 42, board.x + 4), board.right - 88), y + side * (reach + 28) - 17, 84, 34)
    canvas.panel(flag, theme.WHITE, 17)
    canvas.text(flag, words, theme.Style(19, "Bold", theme.NIGHT), "centre")
