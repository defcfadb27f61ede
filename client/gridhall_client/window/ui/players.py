"""How players are listed, and the sentences that are said about them."""

import math
import re
from collections.abc import Callable, Mapping

from gridhall_client.window.drawing import Box, Canvas, theme
from gridhall_client.window.ui.widgets import Paint, Picture, Widget
from gridhall_client.window.view import View
from gridhall_shared import events
from gridhall_shared.colours import SEAT_COLOURS
from gridhall_shared.games import GAMES

_LEVEL = re.compile(r"^(Computer|CPU \d+) \(\w+\)$")


def colours(players: Mapping[int, events.Player] | Mapping[int, events.Entrant]) -> list[str]:
    """Return the colour of every seat, taken or not."""
    return [players[seat].colour if seat in players else colour for seat, colour in enumerate(SEAT_COLOURS)]


def name_tag(
    box: Box, name: str, bot: bool, badge: Paint | None, note: str = "", out: bool = False
) -> Widget:
    """Return a line with a player's badge, their name, a robot if they are a bot, and a note on the right."""

    def paint(canvas: Canvas, box: Box) -> None:
        style = theme.Style(17, "Semibold", theme.FAINT if out else theme.WHITE)
        if badge:
            picture, box = box.cut_left(42, 6)
            badge(canvas, picture)
        aside, box = box.cut_right(min(canvas.units.width(note, theme.NOTE) + 1, box.w * 0.6), 6)
        canvas.text(aside, note, theme.NOTE, "right")
        space = box.w - 22 if bot else box.w
        # A computer's level is left out where it would be cut short.
        shown = name if canvas.units.width(name, style) < space else _LEVEL.sub(r"\1", name)
        words, mark = box.cut_left(min(canvas.units.width(shown, style) + 1, space), 5)
        canvas.text(words, shown, style)
        if bot:
            canvas.icon(mark.cut_left(17)[0], "robot", theme.SKY, 17)

    return Picture(box, paint)


def away_note(view: View, seat: int) -> str:
    """Return how long a dropped player has left, or nothing if they are here."""
    room, left = view.model.room, view.model.grace_left(seat, view.now)
    if room is None or all(each.connected for each in room.players if each.seat == seat):
        return ""
    if left is None or _keeps_places(view) or _is_clock_sooner(view, left):
        return "away"
    return f"away {math.ceil(left / 1000)} s"


def _is_clock_sooner(view: View, grace: float) -> bool:
    clock = view.model.clock_left(view.now)
    return view.model.phase == "playing" and clock is not None and clock < grace


def _keeps_places(view: View) -> bool:
    """Whether a grace period can end without harm, as it does between the rounds of a private room."""
    room = view.model.room
    return bool(room and room.phase in ("waiting", "over") and room.host_player and not room.public)


def dropped(view: View) -> str:
    """Return a sentence about a player who has dropped, if any has."""
    if _keeps_places(view) or view.model.start_deadline:
        return ""
    for seat in view.model.grace_deadlines:
        lost, left = (
            f"{view.model.name_of(seat)} lost the connection",
            view.model.grace_left(seat, view.now) or 0,
        )
        if _is_clock_sooner(view, left):
            return f"{lost}, but the clock runs on."
        return f"{lost}, and has {math.ceil(left / 1000)} s to come back."
    return ""


def result_text(outcome: events.Outcome, name_of: Callable[[int], str], mine: int | None) -> str:
    """Return who won, with the seat `mine` called "you"."""
    if outcome.is_void:
        return "Broken off"
    if outcome.winner is None:
        return "Game over" if outcome.reason in ("died", "resigned") else "A draw"
    return "You win!" if outcome.winner == mine else f"{name_of(outcome.winner)} wins"


def reason_text(game: str, outcome: events.Outcome | None) -> str:
    """Return why a round ended, if that is worth a sentence."""
    return GAMES[game].endings.get(outcome.reason, "") if outcome else ""
