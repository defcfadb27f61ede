"""What each of the server's savings is worth, with 250 rooms of Snake: `python -m tests.bench.fast_paths`.

Two runs differ by more than most of them save. So one server switches each off and on at random, in short
slices of time, and the cost of a snapshot in each slice is regressed on the switches.
"""

import asyncio
import contextlib
import itertools
import json
import math
import random
import statistics
import sys
import time
from unittest import mock

from gridhall_server import cli
from gridhall_server.lobby.lobby import Lobby
from gridhall_server.scheduler import _on_fine_grid
from tests.bench.rig import gridhall, show
from tests.bench.swarm import Swarm

# A slice holds a whole number of ticks and of sweeps.
ROOMS, SLICES, SLICE_SECONDS = 250, 600, 0.4


# What to replace, and with what, to switch each off.
SAVINGS = {
    "Fast path for frames": ("gridhall_server.net.websocket.lone_payload", lambda data: None),
    "Fast path for moves": ("gridhall_server.hosting.room_runner.RoomRunner.queue_move", lambda *_: False),
    "Fast path in the rules": ("gridhall_shared.rules.snake.SnakeGame._tick_if_uneventful", lambda _: False),
    "Writes after a batch's ticks": ("gridhall_server.scheduler.Scheduler.after_batch", lambda _, do: do()),
    "The coarser grid": ("gridhall_server.scheduler._batch_time", lambda when, _: _on_fine_grid(when)),
    "Reads in batches": ("gridhall_server.scheduler.LARGE_BATCH", math.inf),
}


async def switch_at_random(registry):
    """In the server: print the CPU time of a tick, and what was off, for each slice."""

    def ticks():
        return sum(runner.room.seq for runner in registry.rooms.values())

    while sum(runner.room.in_play for runner in registry.rooms.values()) < ROOMS:
        await asyncio.sleep(1)
    chance, slices = random.Random(1), []
    for _ in range(SLICES):
        off = [name for name in SAVINGS if chance.random() < 0.5]
        with contextlib.ExitStack() as patches:
            for name in off:
                patches.enter_context(mock.patch(*SAVINGS[name]))
            before, cpu = ticks(), time.process_time()
            await asyncio.sleep(SLICE_SECONDS)
            slices.append(((time.process_time() - cpu) / (ticks() - before), off))
    print(json.dumps(slices), flush=True)


def serve():
    run = Lobby.run

    async def run_and_switch(lobby):
        await asyncio.gather(run(lobby), switch_at_random(lobby.registry))

    with mock.patch.object(Lobby, "run", run_and_switch):
        cli.main()


def main():
    with gridhall(module="tests.bench.fast_paths") as server, Swarm() as swarm:
        swarm.snake_rooms([server.port] * ROOMS)
        swarm.run(SLICES * SLICE_SECONDS * 1.1)
        slices = json.loads(next(line for line in server.popen.stdout if line.startswith(b"[[")))
    # Steps from one slice to the next, since the machine's speed drifts.
    steps = [math.log(after[0] / before[0]) for before, after in itertools.pairwise(slices)]
    switches = {
        name: [(name in after[1]) - (name in before[1]) for before, after in itertools.pairwise(slices)]
        for name in SAVINGS
    }
    slopes, rest = dict.fromkeys(SAVINGS, 0.0), steps
    # Fitting each in turn to what the others leave unexplained converges on the least-squares fit.
    for name in list(SAVINGS) * 10:
        more = statistics.linear_regression(switches[name], rest, proportional=True).slope
        slopes[name] += more
        rest = [step - more * switch for step, switch in zip(rest, switches[name], strict=True)]
    show({name: {"% more without it": 100 * math.expm1(slope)} for name, slope in slopes.items()})
    print(
        f"The standard error is about {100 * statistics.stdev(rest) * math.sqrt(3 / len(rest)):.1f} points."
    )


if __name__ == "__main__":
    serve() if sys.argv[1:] else main()
