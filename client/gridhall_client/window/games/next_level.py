"""The offer of a stronger computer, after a win against one."""

from gridhall_client.window.drawing import Box
from gridhall_client.window.intents import Intent, Leave, Send
from gridhall_client.window.room.round import own_seat, snapshot_of
from gridhall_client.window.room.scene import room_of
from gridhall_client.window.ui.widgets import Button
from gridhall_client.window.view import View
from gridhall_shared import requests
from gridhall_shared.games import GAMES


def next_level(box: Box, view: View) -> Button | None:
    """Return the button, if we have won in a room that nobody else would miss. It opens a new room."""
    room, outcome = room_of(view), snapshot_of(view).outcome
    game, rivals = GAMES[room.game], [each.ai for each in room.players if each.seat != room.seat]
    is_shared = room.public or room.ready or room.watcher_count or room.tournament or room.open_seats
    has_won = outcome and outcome.winner is not None and outcome.winner == own_seat(view)
    levels = list(game.strategies)
    if is_shared or not (has_won and rivals and all(each in levels[:-1] for each in rivals)):
        return None
    level = levels[1 + max(levels.index(str(each)) for each in rivals)]
    options = {name: value for name, value in room.options.items() if name in game.defaults}
    create = requests.Create(room.game, options, [level] * len(rivals), seeking=room.seeking)
    swap: list[Intent] = [Leave(), Send(create)]
    return Button(box, "Next level", swap, icon="robot", label=f"Next level: {game.strategies[level]}")
