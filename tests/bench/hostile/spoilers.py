"""An honest room's ticks, alone and beside spoilers behind other addresses."""

import contextlib
import multiprocessing
import os
import socket
import time

from tests.bench.rig import gridhall
from tests.bench.swarm import Swarm
from tests.support.web import client_frame

SECONDS = 20
HOGS = {"tick_rate": 60, "countdown": 0, "width": 64, "height": 64, "beans": 32, "max_ticks": 200_000}


def flood(port):
    """Send as fast as the server reads, and come back whenever it closes the connection."""
    os.nice(19)
    burst = client_frame(b'{"type":"list"}') * 3000
    while True:
        with Swarm() as swarm, contextlib.suppress(OSError):
            wire = swarm.player(port, "127.2.0.1")
            while True:
                wire.socket.sendall(burst)


def hog(swarm, port):
    """Open rooms of seven hard AIs at top speed until the server refuses, and return how many."""
    for rooms in range(1000):
        host = swarm.player(port, "127.2.0.2")
        try:
            host.ask("create", "room", game="snake", ai=["hard"] * 7, options=HOGS)
        except AssertionError:
            return rooms
        host.on_snapshot = lambda data, host=host: b'"over"' in data and host.send("again")
    raise AssertionError("The server never refused.")


def never_read(swarm, port):
    wire = swarm.player(port, "127.2.0.3")
    wire.ask("create", "room", game="snake", ai=["hard"] * 7, options=HOGS)
    swarm.deafen(wire)

    def ask(when):
        with contextlib.suppress(OSError):
            wire.send("history")
            swarm.at(when + 0.02, ask)

    ask(time.perf_counter())


def honest_room(spoiled):
    with gridhall("--hello-seconds", 60) as server, Swarm() as swarm, contextlib.ExitStack() as stack:
        _, players = swarm.snake_room(server.port)
        row = {}
        if spoiled:
            for _ in range(500):
                stack.enter_context(
                    socket.create_connection(("127.0.0.1", server.port), source_address=("127.2.0.4", 0))
                )
            never_read(swarm, server.port)
            row["rooms of AIs"] = hog(swarm, server.port)
            flooder = multiprocessing.get_context("spawn").Process(target=flood, args=(server.port,))
            flooder.start()
            stack.callback(flooder.kill)
        swarm.run(2)
        row |= swarm.measure([server], players, SECONDS) | {"server MiB": server.memory_kib() / 1024}
        del row["µs a snapshot"]
        return row
