"""Who plays the next round: being ready, waiting in line, and whom the room is waiting for."""

from collections.abc import Iterator

from gridhall_client.window.drawing import Box
from gridhall_client.window.intents import Send
from gridhall_client.window.room.scene import room_of
from gridhall_client.window.tournament.words import what_is_next
from gridhall_client.window.ui.widgets import Button, Widget
from gridhall_client.window.view import View
from gridhall_shared import events, requests

AGAIN = "Play it again"


def is_between_rounds(view: View) -> bool:
    """Whether no round is being played."""
    return view.model.phase in ("waiting", "over")


def main_button(box: Box, view: View, name: str = AGAIN) -> Iterator[Widget]:
    """Lay out what the player most likely wants between rounds: to be ready, or to get a seat."""
    room, ours = room_of(view), _ours(view)
    if room.tournament:
        yield from _break_button(box, view)
    elif not ours:
        yield from line_button(box, view)
    elif not any(player.again for player in ours):
        wishes = [Send(requests.Again(), player.seat) for player in ours]
        label = AGAIN if view.seats and view.model.snapshot else "I'm ready"
        yield Button(box, name, wishes, "primary", label=label)
    elif room.ready:
        yield Button(box, name, Send(requests.Again(ready=False)), "chosen", icon="tick", label="Ready")
    else:
        yield Button(box, name, None, "chosen", label="Waiting…")


def line_button(box: Box, view: View) -> Iterator[Widget]:
    """Lay out a watcher's way into the line or out of it."""
    room = room_of(view)
    if view.model.place_in_line:
        yield Button(box, "Leave the line", Send(requests.StepOut()), "quiet")
    elif room.seat is None and "wait" in room.can:
        # The seat of somebody whose grace period has ended goes to whoever asks.
        held = sum(each.connected or each.grace_ms is not None for each in room.players)
        has_seat = held < room.seats and is_between_rounds(view)
        label = "Take a seat" if has_seat else "Get in line"
        yield Button(box, "Get in line", Send(requests.Wait()), "primary", label=label)


def can_start_early(view: View) -> bool:
    """Whether we are a host who could begin the round without somebody, or with seats empty."""
    room = room_of(view)
    is_held_up = any(not (each.again or each.ai or each in _ours(view)) for each in room.players)
    return "start" in room.can and (is_held_up or len(room.players) < room.seats)


def next_round_note(view: View) -> str:
    """Return where we stand in line, and whom the next round is waiting for."""
    tournament = view.model.tournament
    return what_is_next(tournament, view) if tournament else view.model.status(view.now)


def _break_button(box: Box, view: View) -> Iterator[Widget]:
    """A tournament pairs its entrants by itself, so the only choice is to sit out."""
    tournament = view.model.tournament
    if tournament and tournament.you and not tournament.ending:
        rests = tournament.you.status == "break"
        yield Button(
            box, "Break", Send(requests.TakeBreak(not rests)), label="Come back" if rests else "Take a break"
        )


def _ours(view: View) -> list[events.Player]:
    """Return those who sit at this window now, which after a round may differ from `view.seats`."""
    room = room_of(view)
    return [player for player in room.players if player.seat in (room.seat, *view.seats[1:])]
