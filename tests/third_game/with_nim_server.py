"""The server with a third game."""

import pytest

from gridhall_server.web.facts import FACTS
from tests.support.world import World


@pytest.fixture
async def world(tmp_path):
    world = await World(tmp_path / "gridhall.db").start()
    yield world
    world.crash()


async def test_it_is_created_listed_played_restored_and_replayed(world):
    host, guest = await world.table("nim", public=True, options={"pile": 4})
    assert [room["game"] for room in (await (await world.player()).do("list"))["rooms"]] == ["nim"]
    await host.do("take", stones=2)
    assert await guest.refused("take", stones=3) == "out_of_range"
    assert await guest.refused("place", row=0, col=0) == "bad_message"
    guest = await (await world.start()).back(guest)
    assert guest.state == {"game": "nim", "pile": 2, "turn": 1}
    await guest.do("take", stones=2)
    assert guest.snapshot["outcome"] == {"winner": 1, "reason": "last_stone"}
    (played,) = (await guest.do("history"))["rounds"]
    replay = await guest.do("replay", id=played["id"])
    assert [frame["state"]["pile"] for frame in replay["snapshots"]] == [4, 2, 0]


def test_the_browser_is_told_its_menus_and_words():
    nim = FACTS["games"][-1]
    assert [row["title"] for row in nim["menus"]["room"]] == ["Pile", "Room"]
    assert nim["presets"]["room"] == {"pile": 5, "public": False}
    assert nim["endings"] == {"last_stone": "The last stone is taken."}


async def test_its_ai_plays(world):
    (host,) = await world.table("nim", people=1, ai=["one"])
    await host.do("take", stones=2)
    assert host.state["pile"] == 2


async def test_its_quick_matches_are_rated(world):
    players = [await world.player("A"), await world.player("B")]
    for player in players:
        await player.do("quick", game="nim")
    for player, stones in zip(players * 2, (2, 2, 1), strict=False):
        await player.do("take", stones=stones)
    assert [rank["name"] for rank in (await players[0].do("leaderboard", game="nim"))["ranks"]] == ["A", "B"]
