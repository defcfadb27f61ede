"""One address sends each kind of request from 500 connections, beside an honest room and a class.

python -m tests.bench.flood [--only list chat ...]
"""

import argparse
import contextlib
import itertools
import json
import multiprocessing
import os
import socket
import time
import typing

from gridhall_shared import requests
from tests.bench.rig import gridhall, percentile, show
from tests.bench.swarm import Swarm
from tests.support.web import client_frame, request_bytes

SPOILER, CLASSROOM = "127.2.0.1", "127.3.0.1"
CONNECTIONS, BURST, BURSTS_A_SECOND = 500, 25, 2
# By default, so many newcomers under one name would be slowed and then refused before they could flood.
ROOM_FOR_ALL = "--max-address-identities", 2000, "--max-address-connections", 700
PUPILS, ROOM_SIZE = 60, 50


def ask(type, **fields):
    return {"type": type, **fields}


def cases(code, tournament, replay, player):
    """Return each case's place and what it sends in turn. In a room, one in fifty is the host."""
    leave, snake = ask("leave"), {"game": "snake"}
    return {
        "hello": (None, [ask("hello", protocol=1, name="A")]),
        "ping": (None, [ask("ping")]),
        "nonsense": (None, [ask("nonsense"), ask("list", offset=-1)]),
        "profile": ("room", [ask("profile", name="A"), ask("profile", name="B", colour="tael")]),
        "list": (None, [ask("list"), ask("list", offset=1, follow=True)]),
        "create": (None, [ask("create", **snake, public=True), leave]),
        "join": (None, [ask("join", code=code, wait=True), leave]),
        "watch": (None, [ask("watch", code=code), leave]),
        "quick": (None, [ask("quick", **snake), leave]),
        "play_now": (None, [ask("play_now"), leave]),
        "chat": ("room", [ask("chat", text="x" * 300), ask("mute", player=player)]),
        "moves": ("room", [ask("place", row=0, col=0), ask("turn", direction="up", seen=0), ask("step")]),
        "rounds": ("room", [ask("resign"), ask("again"), ask("start"), ask("pause"), ask("resume")]),
        "line": ("room", [ask("step_out"), ask("wait")]),
        "host": (
            "room",
            [
                ask("configure", game="snake"),
                ask("add_ai", strategy="hard"),
                ask("configure", game="tictactoe"),
                ask("kick", player="ai-0001"),
                ask("hand_over", player=player),
            ],
        ),
        "records": (None, [ask("leaderboard", **snake), ask("stats"), ask("history", player=player)]),
        "replay": (None, [ask("replay", id=replay), ask("review", id=replay)]),
        "create_tournament": (
            None,
            [ask("create_tournament", **snake, format="arena"), ask("end_tournament"), leave],
        ),
        "entering": (None, [ask("join", code=tournament), leave]),
        "entrants": (
            "tournament",
            [ask("take_break"), ask("take_break", on=False), ask("wall"), ask("resign")],
        ),
        "organiser": (
            "tournament",
            [
                ask("start_tournament"),
                ask("configure_tournament", chat=True),
                ask("chat", text="x" * 300),
                ask("rename", player=player, name="A"),
            ],
        ),
        "export": (
            "tournament",
            [ask("export", code=tournament, table="standings"), ask("tournament_games", code=tournament)],
        ),
        "tournaments": ("tournament", [ask("tournaments")]),
        "devices": (None, [ask("link_device"), ask("link_device", player=player), ask("sign_out_others")]),
        # This ends its connection, so all 500 players are deleted at once, as the class sits down.
        "forget": (None, [ask("forget")]),
        "claim": (None, [ask("claim", secret="a" * 20), ask("claim", secret="b" * 20)]),
        # None of them is an owner, which only the database can tell.
        "owner": (
            None,
            [
                ask("overview", search="A"),
                ask("ban", player=player),
                ask("unban", player=player),
                ask("close", code=code),
                ask("admission", open=False),
            ],
        ),
        "pages": ("http", ["/", f"/r/{code}", "/metrics", "/qr.svg?link=http://example.org/" + "a" * 100]),
    }


def take_places(swarm, port, place, organiser, tournament):
    wires = [organiser, *(swarm.player(port, SPOILER) for _ in range(CONNECTIONS - 3))]
    for number, wire in enumerate(wires[1:]):
        if place == "tournament":
            wire.ask("join", "tournament", code=tournament)
        elif place and number % ROOM_SIZE == 0:
            code = wire.ask("create", "room", game="tictactoe", public=True)["code"]
        elif place:
            wire.ask("join", "room", code=code, wait=True)
    return wires


def fetch_pages(swarm, port, paths):
    sockets = []
    for path in itertools.cycle(paths):
        with contextlib.suppress(OSError):
            sockets.append(sock := socket.create_connection(("127.0.0.1", port), source_address=(SPOILER, 0)))
            sock.sendall(request_bytes(f"http://127.0.0.1:{port}", path))
        if len(sockets) == CONNECTIONS:
            with sockets.pop(0) as oldest, contextlib.suppress(OSError):
                oldest.recv(1)
        swarm.poll()


def spoil(port, name, ready):
    """Send bursts until killed, and read all that comes back."""
    os.nice(19)
    with Swarm() as swarm:
        host, organiser = swarm.player(port, SPOILER), swarm.player(port, SPOILER)
        code = host.ask("create", "room", game="tictactoe", ai=["perfect"], public=True)["code"]
        host.send("resign")
        replay = host.ask("history", "history")["rounds"][0]["id"]
        tournament = organiser.ask("create_tournament", "tournament", game="snake", format="arena")["code"]
        place, messages = cases(code, tournament, replay, host.welcome["player"])[name]
        if place == "http":
            ready.set()
            fetch_pages(swarm, port, messages)
        frames = itertools.cycle([client_frame(json.dumps(each).encode()) for each in messages])
        burst = b"".join(itertools.islice(frames, BURST - BURST % len(messages)))
        wires = take_places(swarm, port, place, organiser, tournament)

        def send_all(when):
            for wire in wires:
                with contextlib.suppress(OSError):
                    wire.socket.send(burst, socket.MSG_DONTWAIT)
            swarm.at(when + 1 / BURSTS_A_SECOND, send_all)

        send_all(time.perf_counter())
        ready.set()
        swarm.run(600)


def beside(name, seconds):
    with gridhall(*ROOM_FOR_ALL) as server, Swarm() as swarm, contextlib.ExitStack() as stack:
        if name != "nothing":
            context = multiprocessing.get_context("spawn")
            spoiler = context.Process(target=spoil, args=(server.port, name, ready := context.Event()))
            spoiler.start()
            stack.callback(spoiler.kill)
            assert ready.wait(120)
        began = time.perf_counter()
        pupils = [
            wire for _ in range(PUPILS // 4) for wire in swarm.snake_room(server.port, source=CLASSROOM)[1]
        ]
        seated = time.perf_counter() - began
        swarm.run(0.5)
        row = swarm.measure([server], pupils, seconds)
        waits = []
        for pupil in pupils:
            began = time.perf_counter()
            pupil.ask("stats", "stats")
            waits.append((time.perf_counter() - began) * 1000)
        assert name == "nothing" or spoiler.is_alive()
        keep = "server CPU %", "delivered %", "gap p99 ms", "gap max ms"
        return {key: row[key] for key in keep} | {
            "class seated in s": seated,
            "query p99 ms": percentile(waits, 0.99),
            "server MiB": server.memory_kib() / 1024,
        }


if __name__ == "__main__":
    every = cases("", "", "", "")
    sent = {each["type"] for place, messages in every.values() if place != "http" for each in messages}
    assert sent >= {kind.__struct_config__.tag for kind in typing.get_args(requests.Request)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", default=["nothing", *every])
    parser.add_argument("--seconds", type=float, default=8)
    options = parser.parse_args()
    show({name: beside(name, options.seconds) for name in options.only})
