"""Going on against computers in a new room: at the next level, or without waiting for the round's end."""

from gridhall_client.window.drawing import Box
from gridhall_client.window.intents import Intent, Leave, Send
from gridhall_client.window.room.round import own_seat, snapshot_of
from gridhall_client.window.room.scene import room_of
from gridhall_client.window.ui.widgets import Button
from gridhall_client.window.view import View
from gridhall_shared import events, requests
from gridhall_shared.games import GAMES


def is_shared(room: events.Room) -> bool:
    """Whether anybody outside its seats might miss the room."""
    return bool(room.public or room.ready or room.watcher_count or room.tournament or room.open_seats)


def new_room(room: events.Room, computers: list[str], **changes: int) -> list[Intent]:
    """Return what leaves a room for one like it, against these strategies and with `changes` of options."""
    options = {name: value for name, value in room.options.items() if name in GAMES[room.game].defaults}
    return [Leave(), Send(requests.Create(room.game, options | changes, computers, seeking=room.seeking))]


def next_level(box: Box, view: View) -> Button | None:
    """Return the offer of a stronger computer, if we have won in a room that nobody else would miss."""
    room, outcome = room_of(view), snapshot_of(view).outcome
    game, rivals = GAMES[room.game], [each.ai for each in room.players if each.seat != room.seat]
    has_won = outcome and outcome.winner is not None and outcome.winner == own_seat(view)
    levels = list(game.strategies)
    if is_shared(room) or not (has_won and rivals and all(each in levels[:-1] for each in rivals)):
        return None
    level = levels[1 + max(levels.index(str(each)) for each in rivals)]
    label = f"Next level: {game.strategies[level]}"
    return Button(box, "Next level", new_room(room, [level] * len(rivals)), icon="robot", label=label)
