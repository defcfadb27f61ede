"""Gridhall's clients, and the API for bots that its manual describes.

The names in `__all__` and the module `gridhall_client.testing` are public. The rest is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gridhall_client.bots.api.connection import Connection, connect
    from gridhall_client.bots.api.offline import play
    from gridhall_client.bots.api.replay import Replay, load_replay
    from gridhall_client.bots.api.saved_views import load_view
    from gridhall_client.bots.games.snake import Snake, SnakeView
    from gridhall_client.bots.games.tictactoe import TicTacToeView
    from gridhall_client.session.errors import ConnectionFailed
    from gridhall_shared.games.snake import Cell, Direction
else:
    _HOMES = {
        "Connection": "bots.api.connection",
        "connect": "bots.api.connection",
        "play": "bots.api.offline",
        "Replay": "bots.api.replay",
        "load_replay": "bots.api.replay",
        "load_view": "bots.api.saved_views",
        "TicTacToeView": "bots.games.tictactoe",
        "ConnectionFailed": "session.errors",
    }

    # Names load on first use, so that the window and a bot's own process start without the others'.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'bots.games.snake')}"), name)

    def __dir__():
        return [*globals(), *__all__]


__all__ = [
    "Cell",
    "Connection",
    "ConnectionFailed",
    "Direction",
    "Replay",
    "Snake",
    "SnakeView",
    "TicTacToeView",
    "connect",
    "load_replay",
    "load_view",
    "play",
]
