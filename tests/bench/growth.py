"""Ten times the snake, and ten times the stored rounds: `python -m tests.bench.growth`."""

import contextlib
import functools
import random
import sqlite3
import statistics
import tempfile
import time
from pathlib import Path

import msgspec

from gridhall_server.rooms.effects import collect_effects
from gridhall_server.rooms.options import RoomOptions, ServerTiming
from gridhall_server.rooms.people import Person
from gridhall_server.rooms.room import Room
from gridhall_shared.codec import encode
from gridhall_shared.dice import Dice
from gridhall_shared.rules.base import OptionDefaults
from gridhall_shared.rules.snake import Food, Snake, SnakeGame
from tests.bench.rig import compare, gridhall
from tests.bench.swarm import ARENA, Swarm

RING = ["right"] * 61 + ["down"] * 13 + ["left"] * 61 + ["up"] * 13
ROUNDS_A_PLAYER = 50


def long_snakes(length, ticks=5000):
    """Time a room's tick and its encoded snapshot, with a checkpoint every seventh, and no sockets."""
    setup = RoomOptions("snake", ARENA | {"seats": 4}, OptionDefaults(), "seed")
    room = Room.open("id", "CODE", setup, [], ServerTiming())
    for seat in range(4):
        room.join(Person(str(seat), "Player"), 0)
    snakes = [Snake.lying((1, 16 * seat), "right", "." * (length - 1)) for seat in range(4)]
    game = room.round.game = SnakeGame(room.round.game.options, snakes, Food(Dice(""), 0))
    began = time.process_time()
    for tick in range(ticks):
        for seat in range(4):
            game.play(seat, RING[tick % len(RING)])
        room.advance(100 * (tick + 1))
        snapshot = encode(collect_effects(room, 100 * (tick + 1)).snapshot)
        if tick % 7 == 0:
            encode(room)
    assert game.ticks == ticks
    return {"µs a room's tick": (time.process_time() - began) / ticks * 1e6, "snapshot bytes": len(snapshot)}


def fill(path, count):
    """Play one real round, and store it `count` times over, among a player for every 25."""
    with gridhall(database=path) as server, Swarm() as swarm:
        players = swarm.player(server.port), swarm.player(server.port)
        for player in players:
            player.ask("quick", "room", game="tictactoe")
        players[0].ask("leave", "left")
    chance, people = random.Random(1), [f"{number:016x}" for number in range(2 * count // ROUNDS_A_PLAYER)]
    with contextlib.closing(sqlite3.connect(path)) as db, db:
        summary, recipe = db.execute("SELECT summary, recipe FROM rounds").fetchone()
        summary, ids = (
            msgspec.json.decode(summary),
            [f"{chance.getrandbits(64):016x}-1" for _ in range(count)],
        )
        rounds = ((id, n, encode(summary | {"id": id, "ended": n}), recipe) for n, id in enumerate(ids))
        db.executemany("INSERT INTO rounds VALUES (?, ?, ?, ?)", rounds)
        appearances = ((each, n, id) for n, id in enumerate(ids) for each in chance.sample(people, 2))
        db.executemany("INSERT INTO appearances VALUES (?, ?, ?, 1)", sorted(appearances))
        insert = "INSERT INTO players VALUES (?, ?, 'Player', 0, 0, 0, 0, NULL, '', 0, 0, 0)"
        db.executemany(insert, ((each, each.encode()) for each in people))
        insert = "INSERT INTO standings VALUES (?, 'tictactoe', 0, 50, 25, 0, 0, 0, 25, 3, ?, 50, 25)"
        db.executemany(insert, ((each, chance.randrange(2000)) for each in people))
    return people, ids


def queries(path, people, ids):
    asks = {
        "history": lambda: {"player": random.choice(people)},
        "leaderboard": lambda: {"game": "tictactoe", "offset": 20 * random.randrange(10)},
        "stats": lambda: {"player": random.choice(people)},
        "replay": lambda: {"id": random.choice(ids)},
    }
    with gridhall("--no-rate-limits", database=path) as server, Swarm() as swarm:
        player, row = swarm.player(server.port), {}
        for type, fields in asks.items():
            times = []
            for _ in range(300):
                began = time.perf_counter()
                player.ask(type, type, **fields())
                times.append((time.perf_counter() - began) * 1000)
            row[f"{type} ms"] = statistics.median(times)
        return row


if __name__ == "__main__":
    random.seed(1)
    compare(
        {f"4 snakes of {length}": functools.partial(long_snakes, length) for length in (14, 140)}, repeats=5
    )
    with tempfile.TemporaryDirectory() as folder:
        paths = {count: Path(folder, f"{count}.db") for count in (100_000, 1_000_000)}
        cases = {
            f"{count:,} rounds": functools.partial(queries, path, *fill(path, count))
            for count, path in paths.items()
        }
        compare(cases, repeats=3)
