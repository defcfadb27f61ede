"""The largest tournament that the limits allow, beside a small one: `python -m tests.bench.big_results`."""

import contextlib
import itertools
import json
import random
import sqlite3
import statistics
import tempfile
import time
from pathlib import Path

from gridhall_server.rooms.people import Person
from gridhall_server.store import recovery, tables
from gridhall_server.store.database import Database
from gridhall_server.store.transfer import copy
from gridhall_server.tournaments.scoring import PairResults
from gridhall_server.tournaments.tournament import MAX_ENTRANTS, MAX_GAMES
from gridhall_shared.codec import encode
from tests.bench.rig import gridhall, show
from tests.bench.swarm import Swarm
from tests.support.postgres import Postgres

CLASSROOM, VIEWERS = "127.3.0.1", 25


def fill(path, entrants, count):
    """Play one real game of an arena, and store it `count` times over. Return its code and its organiser."""
    with gridhall(database=path) as server, Swarm() as swarm:
        organiser, *players = [swarm.player(server.port) for _ in range(3)]
        code = organiser.ask("create_tournament", "tournament", game="tictactoe", format="arena")["code"]
        for player in players:
            player.ask("join", "tournament", code=code)
        organiser.ask("start_tournament", "tournament")
        swarm.run(1)
        players[0].send("resign")
        swarm.run(1)
    chance, people = random.Random(1), [f"{number:016x}" for number in range(entrants)]
    with contextlib.closing(sqlite3.connect(path)) as db, db:
        tournament = recovery.decode(
            db.execute("SELECT checkpoint FROM rooms WHERE is_tournament").fetchone()[0]
        )
        tournament.entries.clear()
        for player in people:
            tournament.enter(Person(player, "Entrant"))
        summary, recipe = db.execute("SELECT summary, recipe FROM rounds").fetchone()
        for table in "rooms WHERE NOT is_tournament", "tournament_rounds", "tournament_pairs":
            db.execute(f"DELETE FROM {table}")
        db.execute("UPDATE rooms SET checkpoint = ?", [encode(tournament)])
        db.executemany(
            "INSERT INTO rounds VALUES (?, ?, ?, ?)", ((f"{n:020}", n, summary, recipe) for n in range(count))
        )
        db.executemany(
            "INSERT INTO tournament_rounds VALUES (?, ?, ?)", ((code, n, f"{n:020}") for n in range(count))
        )
        pairs = list(itertools.combinations(people, 2))
        each = count // len(pairs)
        rows = (PairResults(*pair, wins := chance.randint(0, each), 0, each - wins, 0) for pair in pairs)
        db.executemany(
            "INSERT INTO tournament_pairs VALUES (?, ?, ?, ?, ?, ?, ?)", [(code, *row) for row in rows]
        )
    return code, organiser.welcome["token"]


def milliseconds(action, repeats=15):
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        action()
        times.append((time.perf_counter() - began) * 1000)
    return statistics.median(times)


def views(path, code, token, count):
    with gridhall(database=path) as server, Swarm() as swarm:
        viewer, organiser = swarm.player(server.port), swarm.player(server.port, "127.3.0.2", token=token)
        row = {
            "standings CSV, running ms": milliseconds(
                lambda: viewer.ask("export", "export", code=code, table="standings")
            )
        }
        organiser.ask("end_tournament", "tournament")
        swarm.run(2)
        row["results ms"] = milliseconds(lambda: viewer.ask("watch", "tournament", code=code))
        for name, offset in ("first", 0), ("last", count - 200):
            row[f"{name} page ms"] = milliseconds(
                lambda offset=offset: viewer.ask("export", "export", code=code, table="games", offset=offset)
            )
        pupils = [swarm.player(server.port, CLASSROOM) for _ in range(VIEWERS)]
        for pupil in pupils:
            pupil.send("watch", code=code)
            pupil.send("tournament_games", code=code)
        swarm.run(16)
        answers = [
            [json.loads(each)["type"] for each in pupil.others] for pupil in pupils if not pupil.closed
        ]
        row["viewers served"] = sum({"tournament", "tournament_games"} <= set(each) for each in answers)
        return row


def adoption(path, postgres):
    """Time what a heartbeat does to take the tournament from a dead node."""
    with contextlib.closing(Database(str(path))) as source:
        with source.writing() as db:
            db.execute(tables.rounds.delete())
            db.execute(tables.tournament_rounds.delete())
        copy(source, target := Database(postgres.new_database()))

    def adopt():
        with target.writing() as db:
            assert len(recovery.adopt_orphans(db, None)) == 1

    with contextlib.closing(target):
        return {"adoption ms": milliseconds(adopt, repeats=5)}


def measure(entrants, count, postgres):
    with tempfile.TemporaryDirectory() as folder:
        path, running = Path(folder, "lobby.db"), Path(folder, "running.db")
        code, token = fill(path, entrants, count)
        running.write_bytes(path.read_bytes())
        return views(path, code, token, count) | adoption(running, postgres)


if __name__ == "__main__":
    with Postgres() as postgres:
        sizes = (25, 3000), (25, MAX_GAMES - 1000), (MAX_ENTRANTS, MAX_GAMES - 1000)
        show({f"{size[0]} entrants, {size[1]:,} games": measure(*size, postgres) for size in sizes})
