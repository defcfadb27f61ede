"""How strong and how quick the Snake strategies are, played straight through the server's rules.

    python -m tests.bench.strength duels | speed | solo

Each prints its figures, and exits with 1 if one misses its target.
"""

import statistics
import sys
import time

from cyclopts import App

from gridhall_shared.strategies import STRATEGIES
from gridhall_shared.strategies.snake.solo import Solo
from tests.strategies import duels as rules

LEVELS = STRATEGIES["snake"]
app = App(help=__doc__)


@app.command
def duels(rounds: int = 200, first_seed: int = 0) -> bool:
    """Each level against the one below, and `hard` against a flood-fill bot. The target is 75% won."""
    bots = LEVELS | {"flood fill": rules.flood_fill}
    shares = []
    for first, second in (("normal", "easy"), ("hard", "normal"), ("hard", "flood fill")):
        tally = rules.duels(bots[first], bots[second], range(first_seed, first_seed + rounds))
        shares.append(tally["wins"] / rounds)
        counts = f"won {tally['wins']}, drew {tally['draws']}, lost {tally['losses']}"
        print(f"{first} against {second}: {counts} ({shares[-1]:.1%})", flush=True)
    return min(shares) >= 0.75


@app.command
def speed(moves: int = 20_000) -> bool:
    """The CPU time of a move on the default board. The target is under 2 ms at p99."""
    slowest = 0
    for name, strategy in LEVELS.items():
        for seats in (1, 2, 8):
            times = move_times(strategy, seats, moves)
            p50, p99 = (statistics.quantiles(times, n=100)[index] for index in (49, 98))
            slowest = max(slowest, p99)
            print(
                f"{name}, {seats} seated: p50 {p50:.2f} ms, p99 {p99:.2f} ms, {len(times):,} moves",
                flush=True,
            )
    return slowest < 2


def move_times(strategy, seats, moves):
    times = []

    def timed(state, seat, dice):
        began = time.thread_time()
        move = strategy(state, seat, dice)
        times.append((time.thread_time() - began) * 1000)
        return move

    for seed in range(moves):
        rules.play([timed] * seats, {"max_ticks": 2000}, seed)
        if len(times) >= moves:
            break
    return times


@app.command
def solo(rounds: int = 100, side: int = 30, first_seed: int = 0) -> bool:
    """`solo` alone. The target is to fill 30×30 every time, in under 60,000 moves on average."""
    moves, filled = [], 0
    for seed in range(first_seed, first_seed + rounds):
        game = rules.play([Solo()], {"width": side, "height": side}, seed)
        moves.append(game.ticks)
        filled += game.outcome.reason == "filled"
        print(f"seed {seed}: {game.outcome.reason} after {game.ticks:,} moves", file=sys.stderr)
    mean, spread = statistics.mean(moves), statistics.pstdev(moves)
    print(
        f"filled {filled} of {rounds}; moves: mean {mean:,.0f}, deviation {spread:,.0f}, most {max(moves):,}"
    )
    return filled == rounds and mean < 60_000


if __name__ == "__main__":
    app()
