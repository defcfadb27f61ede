"""Keep a lobby as this release stores it: `python -m tests.server.store.make_fixture`.

Run it once for each new schema. What it wrote for earlier ones stays as it is.
"""

import asyncio
import contextlib
import json
import sqlite3
import tempfile
from pathlib import Path

from gridhall_server.store.database import REVISIONS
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


async def main():
    name = FIXTURES / f"lobby-{REVISIONS[-1]}"
    with tempfile.TemporaryDirectory() as folder:
        world = await World(Path(folder, "gridhall.db")).start()
        seen = []
        for player in await fill(world):
            over = next(each for each in player.all("snapshot") if each["outcome"])
            states = [each["state"] for each in player.all("snapshot") if each["round"] == 1]
            facts = {"welcome": player.last("welcome"), "code": player.code, "live": player.state}
            seen.append(
                facts | {"stats": await player.do("stats"), "replay": over["replay"], "states": states}
            )
        world.crash()
        with (
            contextlib.closing(sqlite3.connect(world.database)) as db,
            name.with_suffix(".sql").open("x", encoding="utf-8") as file,
        ):
            db.execute("DELETE FROM settings WHERE key = 'probe'")
            file.writelines(f"{line}\n" for line in db.iterdump())
    name.with_suffix(".json").write_text(json.dumps(seen, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    asyncio.run(main())
