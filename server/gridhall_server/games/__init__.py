"""The rules of each game."""

from gridhall_server.games.game import Game
from gridhall_server.games.snake import SnakeGame
from gridhall_server.games.tictactoe import TicTacToeGame
from gridhall_shared.games import GameName

GAMES: dict[GameName, type[Game]] = {"tictactoe": TicTacToeGame, "snake": SnakeGame}
