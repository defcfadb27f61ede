"""Memory while players come, play, and leave or vanish: `python -m tests.bench.churn [--minutes 30]`."""

import argparse
import contextlib
import time

from tests.bench.rig import gridhall, show
from tests.bench.swarm import Swarm

VISITS_A_SECOND = 10
SAMPLES = 10
# Abandoned private rooms wait for hours. Their growth up to the usual limit would hide a leak.
DORMANT_ROOMS = 100


def visit(swarm, port):
    """Two new players do one of the usual things, and go a little later, politely or not."""
    chance, (host, guest) = swarm.chance, (swarm.player(port), swarm.player(port))
    game = chance.choice(["tictactoe", "snake"])
    guest.ask("list", "rooms", follow=True)
    if chance.random() < 0.3:
        for player in host, guest:
            player.ask("quick", "room", game=game)
    else:
        ais = chance.choice([[], ["classic" if game == "tictactoe" else "easy"]])
        options = {"countdown": 0} if game == "snake" else {}
        code = host.ask("create", "room", game=game, ai=ais, options=options, public=chance.random() < 0.5)[
            "code"
        ]
        guest.ask("watch" if ais else "join", "room", code=code)
    host.send("chat", text="Good luck")
    host.send("place", row=1, col=1)
    for player in host, guest:
        swarm.at(time.perf_counter() + chance.uniform(0.5, 5), lambda _, player=player: go(swarm, player))


def go(swarm, player):
    with contextlib.suppress(OSError):
        if swarm.chance.random() < 0.5:
            player.send("leave")
            player.send("history")
    swarm.at(time.perf_counter() + 0.1, lambda _: swarm.drop(player))


def main(minutes):
    rows, visits = {}, 0
    with gridhall("--max-dormant-rooms", str(DORMANT_ROOMS)) as server, Swarm() as swarm:
        began = time.perf_counter()
        for sample in range(1, SAMPLES + 1):
            while time.perf_counter() - began < sample * minutes * 60 / SAMPLES:
                visit(swarm, server.port)
                visits += 1
                while time.perf_counter() < began + visits / VISITS_A_SECOND:
                    swarm.poll(block=True)
            rows[f"{sample * minutes / SAMPLES:g} min"] = {
                "players so far": 2 * visits,
                "server MiB": server.memory_kib() / 1024,
            }
    show(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    main(parser.parse_args().minutes)
