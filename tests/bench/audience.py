"""A watched room, and a lobby full of idle people while rooms churn: `python -m tests.bench.audience`."""

import functools
import time

from tests.bench.rig import compare, gridhall
from tests.bench.swarm import Swarm

SECONDS = 6
LISTED_ROOMS = 50
CHURN_SECONDS = 0.05


def watched(count):
    with gridhall() as server, Swarm() as swarm:
        code, players = swarm.snake_room(server.port)
        watchers = [swarm.player(server.port) for _ in range(count)]
        for watcher in watchers:
            watcher.ask("watch", "room", code=code)
        swarm.run(1)
        of_watchers = swarm.measure([server], watchers, SECONDS)
        return summary(swarm.measure([server], players, SECONDS)) | {
            "watchers' ticks %": of_watchers["delivered %"],
            "watchers' gap p99 ms": of_watchers["gap p99 ms"],
        }


def idle(count):
    """Everybody follows the room list, in which a room closes and another opens twenty times a second."""
    with gridhall() as server, Swarm() as swarm:
        _, players = swarm.snake_room(server.port)
        hosts = [swarm.player(server.port) for _ in range(LISTED_ROOMS)]
        for host in hosts:
            host.ask("create", "room", game="tictactoe", public=True)
        for _ in range(count):
            swarm.player(server.port).ask("list", "rooms", follow=True)

        def churn(when):
            host = swarm.chance.choice(hosts)
            host.send("leave")
            host.send("create", game="tictactoe", public=True)
            swarm.at(when + CHURN_SECONDS, churn)

        churn(time.perf_counter())
        swarm.run(1)
        return summary(swarm.measure([server], players, SECONDS))


def summary(row):
    return {
        "server CPU %": row["server CPU %"],
        "players' ticks %": row["delivered %"],
        "players' gap p99 ms": row["gap p99 ms"],
    }


if __name__ == "__main__":
    cases = {f"{count} watchers": functools.partial(watched, count) for count in (250, 500, 1000)}
    compare(cases | {f"{count} idle": functools.partial(idle, count) for count in (0, 1000, 2000)}, repeats=3)
