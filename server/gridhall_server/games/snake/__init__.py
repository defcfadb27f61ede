"""The rules of Snake."""

from gridhall_server.games.snake.game import SnakeGame
from gridhall_server.games.snake.pieces import Food, Snake

__all__ = ["Food", "Snake", "SnakeGame"]
