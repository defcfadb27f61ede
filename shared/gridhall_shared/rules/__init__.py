"""The rules of each game. The server plays by them, and bots may look ahead with them."""

from gridhall_shared.errors import Refusal
from gridhall_shared.games.base import Options
from gridhall_shared.rules.base import Game
from gridhall_shared.rules.snake import FreeForAllGame, SnakeGame, SnakeGameV1
from gridhall_shared.rules.tictactoe import TicTacToeGame

# Every version of each game's rules, oldest first. Old versions stay, for the rounds stored under them.
RULES: dict[str, list[type[Game]]] = {
    "tictactoe": [TicTacToeGame],
    "snake": [SnakeGameV1, SnakeGame, FreeForAllGame],
}


def latest_rules(game: str, options: Options | None = None) -> type[Game]:
    """Return the rules that new rounds with these options are played by."""
    chosen = {None, *(name for name, value in (options or {}).items() if value is True)}
    return next(rules for rules in reversed(RULES[game]) if getattr(rules, "chosen_by", None) in chosen)


def rules_for(game: str, version: int) -> type[Game]:
    """Return the rules that a stored round was played by. Raises a Refusal if this release lacks them."""
    for rules in RULES.get(game, []):
        if rules.version == version:
            return rules
    raise Refusal(
        "no_such_round",
        f"That round needs version {version} of the rules of {game}, which this release doesn't have.",
    )
