"""The games that the window can play. A new game adds its adapter and its scene here."""

from gridhall_client.window.games.adapter import GameAdapter
from gridhall_client.window.games.snake.adapter import SnakeAdapter
from gridhall_client.window.games.snake.scene import SnakeScene
from gridhall_client.window.games.tictactoe.adapter import TicTacToeAdapter
from gridhall_client.window.games.tictactoe.scene import TicTacToeScene
from gridhall_client.window.room.round import RoundScene
from gridhall_shared.games import GAMES

ADAPTERS: dict[str, type[GameAdapter]] = {"snake": SnakeAdapter, "tictactoe": TicTacToeAdapter}
SCENES: dict[str, type[RoundScene]] = {"snake": SnakeScene, "tictactoe": TicTacToeScene}


def adapters() -> dict[str, GameAdapter]:
    """Return an adapter for every game of the protocol, in the order of the menus."""
    return {name: ADAPTERS.get(name, GameAdapter)(GAMES[name]) for name in ADAPTERS | GAMES}
