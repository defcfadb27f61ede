"""The games that the window can play. A new game adds its adapter and its scene here."""

from gridhall_client.window.games.adapter import GameAdapter
from gridhall_client.window.games.snake.adapter import SnakeAdapter
from gridhall_client.window.games.snake.free_for_all import FreeForAllScene
from gridhall_client.window.games.snake.scene import SnakeScene
from gridhall_client.window.games.tictactoe.adapter import TicTacToeAdapter
from gridhall_client.window.games.tictactoe.scene import TicTacToeScene
from gridhall_client.window.room.round import RoundScene
from gridhall_shared.games import GAMES
from gridhall_shared.games.base import State
from gridhall_shared.games.snake import SnakeState

ADAPTERS: dict[str, type[GameAdapter]] = {"snake": SnakeAdapter, "tictactoe": TicTacToeAdapter}
SCENES: dict[str, type[RoundScene]] = {"snake": SnakeScene, "tictactoe": TicTacToeScene}


def scene_for(state: State) -> RoundScene:
    """Return a new scene for the round that has this state."""
    if isinstance(state, SnakeState) and state.is_free_for_all:
        return FreeForAllScene()
    return SCENES.get(state.game, RoundScene)()


def adapters() -> dict[str, GameAdapter]:
    """Return an adapter for every game of the protocol, in the order of the menus."""
    return {name: ADAPTERS.get(name, GameAdapter)(GAMES[name]) for name in ADAPTERS | GAMES}
