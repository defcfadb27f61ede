"""Keep a lobby and tournaments as they are stored today: `python -m tests.server.store.make_fixture`.

Run it once for each new schema. What it wrote for earlier ones stays as it is.
"""

import asyncio
import contextlib
import json
import sqlite3
import tempfile
from pathlib import Path

from gridhall_server.store.database import REVISIONS
from tests.server.store.make_tournaments import answers, hold_tournaments
from tests.server.tournaments.lesson import games
from tests.support.world import World, play

FIXTURES = Path(__file__).with_name("fixtures")
SNAKE = {"width": 9, "height": 9, "countdown": 0, "max_ticks": 70, "seed": 4, "beans": 2}


async def fill(world):
    """Play some rounds, leave some unfinished, and return the players."""
    rated = [await world.player("Red", colour="red"), await world.player("Blåbär 蛇")]
    for player in rated:
        await player.do("quick", game="tictactoe")
    await play(rated, 0, 3, 1, 4, 2)
    for player in rated:
        await player.do("again")
    await play(rated, 4, 0)
    (snake,) = await world.table("snake", people=1, ai=["hard", "hard", "normal"], options=SNAKE)
    await snake.do("turn", direction="up")
    await snake.do("resign")
    await world.wait(10_000)
    await snake.do("again")
    await world.wait(300)
    await snake.do("pause")
    return [*rated, snake]


async def lobby(world):
    """Fill the lobby, and return what each player saw."""
    seen = []
    for player in await fill(world):
        over = next(each for each in player.all("snapshot") if each["outcome"])
        states = [each["state"] for each in player.all("snapshot") if each["round"] == 1]
        facts = {"welcome": player.last("welcome"), "code": player.code, "live": player.state}
        seen.append(facts | {"stats": await player.do("stats"), "replay": over["replay"], "states": states})
    return seen


async def tournaments(world):
    """Hold the tournaments, and return what was said of each, with its people and any game in play."""
    seen = {}
    for kind, people in (await hold_tournaments(world)).items():
        seen[kind] = await answers(await world.player("Parent"), people[0].last("tournament")["code"])
        seen[kind]["people"] = [each.last("welcome") for each in people]
        seen[kind]["live"] = {
            each.id: {"code": each.code, "state": each.state} for pair in games(people) for each in pair
        }
    return seen


async def keep(make):
    """Write the database that `make` fills, and what it returns."""
    name = FIXTURES / f"{make.__name__}-{REVISIONS[-1]}"
    with tempfile.TemporaryDirectory() as folder:
        world = await World(Path(folder, "gridhall.db")).start()
        seen = await make(world)
        world.crash()
        with (
            contextlib.closing(sqlite3.connect(world.database)) as db,
            name.with_suffix(".sql").open("x", encoding="utf-8") as file,
        ):
            db.execute("DELETE FROM settings WHERE key = 'probe'")
            file.writelines(f"{line}\n" for line in db.iterdump())
    name.with_suffix(".json").write_text(json.dumps(seen, separators=(",", ":")) + "\n")


def restore(name, path):
    """Make a database from a fixture, and return what was seen when it was written."""
    with contextlib.closing(sqlite3.connect(path)) as db:
        db.executescript((FIXTURES / f"{name}.sql").read_text(encoding="utf-8"))
    return json.loads((FIXTURES / f"{name}.json").read_text())


if __name__ == "__main__":
    asyncio.run(keep(lobby))
    asyncio.run(keep(tournaments))
