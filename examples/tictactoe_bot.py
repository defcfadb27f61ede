"""A Tic Tac Toe bot."""

from gridhall_client import TicTacToeView


def choose(view: TicTacToeView) -> tuple[int, int]:
    """Win, else block, else take the first free place."""
    return (view.winning_places(view.me) or view.winning_places(view.opponent) or view.free_places())[0]
