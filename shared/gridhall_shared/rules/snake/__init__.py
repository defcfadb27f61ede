"""The rules of Snake."""

from gridhall_shared.rules.snake.free_for_all import FreeForAllGame
from gridhall_shared.rules.snake.game import SnakeGame, SnakeGameV1
from gridhall_shared.rules.snake.pieces import Food, Snake

__all__ = ["Food", "FreeForAllGame", "Snake", "SnakeGame", "SnakeGameV1"]
