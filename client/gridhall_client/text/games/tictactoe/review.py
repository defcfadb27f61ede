"""The server's verdict on a round, in sentences."""

from collections.abc import Callable

from gridhall_client.text.games.tictactoe.board import Layout
from gridhall_shared import events
from gridhall_shared.games.tictactoe import GAME


def review_lines(review: events.Review, layout: Layout, who: Callable[[int], str]) -> list[str]:
    """Return a line for each move, and the better places after a mistake. `who` names a seat."""
    lines = []
    for number, move in enumerate(review.moves, 1):
        lines.append(f"{number}. {who(move.seat)} took {layout.name(3 * move.row + move.col)}.")
        if move.after != move.before:
            reasons = dict(zip(move.best, move.why, strict=False))
            better = (
                layout.name(3 * row + col)
                + (f" ({why})" if (why := GAME.merits.get(reasons.get((row, col), ""))) else "")
                for row, col in move.best
            )
            lines.append(f"   That turned a {move.before} into a {move.after}. Better: {', '.join(better)}.")
    return lines if len(lines) > len(review.moves) else [*lines, "Nobody made a mistake."]
