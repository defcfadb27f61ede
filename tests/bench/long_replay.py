"""The time to any frame of the longest round there can be: `python -m tests.bench.long_replay`."""

import contextlib
import json
import sqlite3
import tempfile
import time
from pathlib import Path

from gridhall_server.rooms.effects import collect_effects
from gridhall_server.rooms.options import RoomOptions, ServerTiming
from gridhall_server.rooms.people import Person
from gridhall_server.rooms.room import Room
from gridhall_server.store import checkpoints
from gridhall_server.store.database import Database
from gridhall_shared.games.snake import MAX_TICKS, Turn
from gridhall_shared.rules.base import OptionDefaults
from tests.bench.rig import gridhall, show
from tests.bench.swarm import ARENA, Swarm

CLOCKWISE = [Turn(way) for way in ("down", "left", "up", "right")]


def store_round(path):
    """Play eight snakes that turn on every tick, store the round as a server does, and return its id."""
    options = RoomOptions("snake", ARENA | {"seats": 8, "beans": 1}, OptionDefaults(), "seed")
    room, save = Room.open("id", "CODE", options, [], ServerTiming()), checkpoints.Save("CODE", None)
    for seat in range(8):
        room.join(Person(str(seat), "Player"), 0)
    while not save.finished:
        for seat in range(8):
            room.round.move(seat, CLOCKWISE[(room.round.game.ticks + 2 * seat) % 4], 0)
        room.advance(now := room.round.due)
        effects = collect_effects(room, now)
        save.pieces += effects.pieces
        save.finished = effects.finished
    assert save.finished.frames == MAX_TICKS + 1
    with contextlib.closing(Database(str(path))) as database:
        database.migrate()
        with database.writing() as db:
            checkpoints.save(db, [save], None)
    return save.finished.id


def frames(path, round_id):
    with gridhall(database=path) as server, Swarm() as swarm:
        player, row = swarm.player(server.port), {}
        before = server.memory_kib()
        for frame in MAX_TICKS, MAX_TICKS - 1, MAX_TICKS // 2 - 1, 0:
            began = time.perf_counter()
            player.ask("replay", "replay", id=round_id, start=frame, count=1)
            row[f"frame {frame:,}, ms"] = (time.perf_counter() - began) * 1000
        return row | {"more MiB": (server.memory_kib() - before) / 1024}


def after_an_upgrade(path, round_id):
    """Ask for the last frame as soon as the server has started, while a neighbour asks for first frames."""
    with contextlib.closing(sqlite3.connect(path)) as db, db:
        db.execute("DELETE FROM keyframes")
    with gridhall(database=path) as server, Swarm() as swarm:
        asker, neighbour, waits = swarm.player(server.port), swarm.player(server.port), []
        began = time.perf_counter()
        asker.ask("replay", "notice", id=round_id, start=MAX_TICKS, count=1)
        row = {"notice, ms": (time.perf_counter() - began) * 1000}
        while not asker.others:
            asked = time.perf_counter()
            neighbour.ask("replay", "replay", id=round_id, start=0, count=3)
            waits.append(time.perf_counter() - asked)
            time.sleep(0.1)
        assert json.loads(asker.others[0])["snapshots"][0]["seq"] == MAX_TICKS
        return row | {
            "last frame, ms": (time.perf_counter() - began) * 1000,
            "neighbour's longest wait, ms": max(waits) * 1000,
        }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        round_id = store_round(path := Path(folder, "gridhall.db"))
        show({"as stored today": frames(path, round_id)})
        show({"without keyframes": after_an_upgrade(path, round_id)})
