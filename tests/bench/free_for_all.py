"""A class on one board behind one address, beside rooms of four: `python -m tests.bench.free_for_all`.

Each scripted player steers as `easy` does, and misses between 5% and 30% of their turns.
"""

import argparse
import functools
import itertools
import statistics
import time

from gridhall_shared.codec import decode_event
from gridhall_shared.dice import Dice
from gridhall_shared.strategies import STRATEGIES
from tests.bench.rig import compare, gridhall, percentile
from tests.bench.swarm import Swarm

CLASSROOM, PLAYERS, TICK_MS = "127.3.0.1", 28, 125
WARM_SECONDS = 2

decode = functools.lru_cache(8)(decode_event)


class Pupil:
    def __init__(self, swarm, wire, seat):
        self.swarm, self.wire, self.seat = swarm, wire, seat
        self.misses, self.dice = 0.05 + 0.25 * seat / (PLAYERS - 1), Dice(str(seat))
        self.alive = []
        # A moment later, so that one player's thinking doesn't delay the reading of the next one's snapshot.
        wire.on_snapshot = lambda data: swarm.at(
            time.perf_counter() + swarm.chance.uniform(0.01, 0.09), lambda _: self.steer(decode(data).state)
        )

    def steer(self, state):
        snake = state.snakes[self.seat]
        self.alive.append(snake.alive)
        way = STRATEGIES["snake"]["easy"](state, self.seat, self.dice) if snake.alive else snake.heading
        if snake.idle or (way != snake.heading and self.swarm.chance.random() > self.misses):
            self.wire.send("turn", direction=way, seen=state.tick)


def lesson(seconds):
    with gridhall() as server, Swarm() as swarm:
        wires = [swarm.player(server.port, CLASSROOM, deflates=True) for _ in range(PLAYERS)]
        code = wires[0].ask("create", "room", game="snake", options={"respawn": True, "countdown": 0})["code"]
        for wire in wires[1:]:
            wire.ask("join", "room", code=code)
        pupils = [Pupil(swarm, wire, seat) for seat, wire in enumerate(wires)]
        wires[0].send("start")
        swarm.run(WARM_SECONDS)
        for pupil in pupils:
            pupil.wire.received, pupil.alive = 0, []
        cost = swarm.measure([server], wires, seconds)["µs a snapshot"]
        assert not any(wire.closed or b"rate_limited" in b"".join(wire.others) for wire in wires)
        steering = [100 * statistics.fmean(pupil.alive) for pupil in pupils]
        gaps = [(after - before) * 1000 for wire in wires for before, after in itertools.pairwise(wire.times)]
        return {
            "µs a snapshot": cost,
            "steering %": statistics.fmean(steering),
            "least steering %": min(steering),
            "most kB a second": max(wire.received for wire in wires) / seconds / 1000,
            "tick off at p99 ms": percentile([abs(gap - TICK_MS) for gap in gaps], 0.99),
        }


def rooms_of_four(seconds):
    with gridhall() as server, Swarm() as swarm:
        wires = swarm.snake_rooms([server.port] * (PLAYERS // 4))
        swarm.run(WARM_SECONDS)
        return {"µs a snapshot": swarm.measure([server], wires, seconds)["µs a snapshot"]}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=175, help="a round lasts 180")
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args()
    cases = {
        "28 on one board": functools.partial(lesson, options.seconds),
        "7 rooms of four": functools.partial(rooms_of_four, min(20, options.seconds)),
    }
    ours, usual = (row["µs a snapshot"] for row in compare(cases, options.repeats).values())
    print(f"A snapshot costs {ours / usual:.2f} times that of a room of four.")
