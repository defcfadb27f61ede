"""Requests that meet a room or a tournament while its commit is under way."""

import asyncio

import pytest

from gridhall_server.hosting.broadcast import SLICE
from tests.server.tournaments.lesson import begin, finish, games, table


async def test_a_watcher_cannot_get_in_line_in_a_room_that_has_just_closed(world):
    (host,) = await world.table("tictactoe", people=1)
    crowd = [await world.player(bot=True) for _ in range(SLICE + 1)]
    for watcher in crowd:
        await watcher.do("watch", code=host.code)
    host.post("leave")
    crowd[-1].post("wait")
    # A crowd is sent away in spare time, and a busy server has none for a while.
    world.store._writer.step()
    for _ in range(10):
        await asyncio.sleep(0)
    await world.settle()
    assert (await host.do("create", game="tictactoe"))["type"] == "room"
    assert (crowd[-1].last("error")["code"], len(crowd[-1].all("left"))) == ("no_such_room", 1)


@pytest.mark.parametrize("way", ["wait", "hand_over"])
async def test_a_watcher_who_reconnects_while_getting_a_place_is_given_it(world, way):
    host, _ = await world.table("tictactoe")
    watcher = await world.player()
    await watcher.do("watch", code=host.code)
    world.stalled = True
    await (watcher.ask("wait") if way == "wait" else host.ask("hand_over", player=watcher.id))
    back = await world.back(watcher)
    world.stalled = False
    await world.settle()
    assert (back.code, back.snapshot["phase"]) == (host.code, "playing")
    assert (await back.do("leave"))["type"] == "left"


async def test_tournaments_asked_for_at_once_keep_to_the_limit(world, database):
    await world.start(max_address_tournaments=1)
    organisers = [await world.player() for _ in range(3)]
    for organiser in organisers:
        organiser.post("create_tournament", game="snake", format="arena")
    await world.settle()
    assert len(world.registry.tournaments) == 1
    assert [each.last("error")["code"] for each in organisers[1:]] == ["rate_limited"] * 2


async def test_an_entrant_who_reconnects_as_their_room_closes_is_not_told_that_they_left(world):
    _, entrants = await begin(world, 2, format="league", rounds=2)
    await finish(entrants)
    await world.wait(2900)
    world.stalled = True
    await world.wait(200)
    back = await world.back(entrants[0])
    world.stalled = False
    await world.wait(200)
    assert (back.all("left"), back.last("welcome")["room"], back.snapshot["phase"]) == ([], None, "playing")


async def test_an_entrant_who_leaves_and_joins_at_once_is_told_once_that_they_left(world):
    _, (first, second) = await begin(world, 2)
    first.post("leave")
    first.post("join", code=first.last("tournament")["code"])
    # The tournament's next step waits for spare time, and both requests are answered before it.
    for _ in range(30):
        await asyncio.sleep(0)
        if world.store._writer.jobs:
            world.store._writer.step()
    await world.settle()
    assert (len(first.all("left")), second.snapshot["outcome"]["reason"]) == (1, "left")


async def test_who_left_just_before_a_crash_keeps_no_opponent_waiting(world):
    _, (first, second) = await begin(world, 2)
    first.post("leave")
    await asyncio.sleep(0)
    world.store._writer.step()
    await world.start()
    second = await world.back(second)
    await world.wait(600)
    assert (table(second)["P0"]["status"], table(second)["P1"]["points"]) == ("left", 2)


async def test_two_who_draw_without_a_move_are_paired_no_more(world):
    organiser, entrants = await begin(world, 2, game="snake", options={"countdown": 0, "width": 8})
    await world.wait(9000)
    assert [(line["draws"], line["status"]) for line in table(organiser).values()] == [(1, "break")] * 2
    assert not games(entrants)
