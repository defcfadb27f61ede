"""Rooms whose rounds can be joined at any time."""

import random

import pytest

from tests.support.world import World

OPTIONS = {"respawn": True, "countdown": 0}


async def begin(world, people=2, ready=False, **options):
    players = await world.table("snake", people=people, ready=ready, options=OPTIONS | options)
    await players[0].do("start")
    return players


def own(player):
    return player.state["snakes"][player.room["seat"]]


def computers(player):
    return sum(bool(each["ai"]) for each in player.room["players"])


async def test_it_begins_with_seats_empty_and_whoever_joins_is_on_the_board_at_once(world, database):
    (host,) = await begin(world, 1)
    await world.wait(1000)
    late = await world.player("Late")
    assert [each["type"] for each in await late.ask("join", code=host.code)] == ["room", "snapshot"]
    assert (late.room["seats"], late.room["seat"], own(late)["alive"], own(late)["fresh"]) == (
        32,
        1,
        True,
        True,
    )
    await host.do("add_ai", strategy="normal")
    await host.do("leave")
    await world.wait(1000)
    assert (late.snapshot["phase"], late.state["tick"], len(late.state["snakes"])) == ("playing", 16, 3)


async def test_who_returns_has_their_seat_and_points_and_a_full_room_has_a_line(world):
    host, guest, third = await begin(world, 3, seats=4)
    world.registry.rooms[host.code].room.round.game.entries[1].points = 7
    await guest.do("leave")
    others = [await world.player() for _ in range(2)]
    await others[0].do("join", code=host.code)
    await guest.do("join", code=host.code)
    await world.wait(2000)
    assert (others[0].room["seat"], guest.room["seat"], own(guest)["alive"]) == (3, 1, True)
    assert own(guest)["score"] >= 7
    await others[1].do("join", code=host.code, wait=True)
    await host.do("kick", player=third.id)
    assert (others[1].room["seat"], own(others[1])["score"]) == (2, 0)
    assert own(host).get("cause") != "left"


async def test_nothing_pauses_or_waits(world):
    world.round_trip_ms = 200
    host, guest = await begin(world)
    assert await host.refused("pause") == "not_allowed"
    await guest.drop()
    await world.wait(10_000)
    assert (host.snapshot["phase"], host.state["tick"]) == ("playing", 80)


async def test_in_a_ready_room_the_next_round_starts_by_itself_on_a_board_for_those_there(world):
    (host,) = await begin(world, 1, ready=True, max_ticks=8)
    for _ in range(19):
        await (await world.player()).do("join", code=host.code)
    await world.wait(1000)
    assert (host.snapshot["outcome"]["reason"], host.state["width"], host.room["starts_ms"]) == (
        "points",
        32,
        10_000,
    )
    await world.wait(10_000)
    assert (host.snapshot["round"], host.state["width"], len(host.state["food"])) == (2, 54, 20)
    await world.wait(30_000)
    assert (host.room["players"], host.room["starts_ms"], host.room["rounds"]) == ([], None, 3)


async def test_the_host_switches_between_the_two_kinds_of_snake(world):
    host, *_ = await world.table(
        "snake", people=3, ready=True, options={"seats": 4, "width": 20, "height": 16}
    )
    await host.do("configure", options={"respawn": True})
    assert (host.room["seats"], host.room["options"]["width"], host.room["open_seats"]) == (32, 32, True)
    await host.do("configure", options={"width": 40})
    assert (await host.do("configure", options={"width": None}))["options"]["width"] == 32
    await host.do("configure", options={"respawn": False})
    assert (host.room["seats"], host.room["open_seats"]) == (3, False)
    assert await host.refused("configure", options={"seats": 9}) == "bad_options"


@pytest.mark.parametrize("seed", range(4))
async def test_a_replay_equals_what_was_shown_with_arrivals_and_through_a_crash(sqlite, seed, monkeypatch):
    monkeypatch.setattr("gridhall_server.rooms.effects.KEYFRAME_EVERY", 30)
    chance, world, shown = random.Random(seed), await World(sqlite).start(), {}
    players = await begin(world, 4, max_ticks=120, seed=seed, seats=6, width=14, height=12)
    code = players[0].code
    await players[0].do("add_ai", strategy="normal")
    players += [await world.player() for _ in range(4)]
    while not players[0].snapshot["outcome"]:
        player = chance.choice(players[1:])
        if chance.random() < 0.15:
            await (player.ask("leave") if player.client.room else player.ask("join", code=code))
        for each in [each for each in players if each.client.room and chance.random() < 0.3]:
            seen = max(0, each.state["tick"] - chance.randrange(3))
            await each.ask("turn", direction=chance.choice(["up", "down", "left", "right"]), seen=seen)
        await world.wait(125)
        # After a crash, the last ticks are played again and may differ.
        shown[players[0].state["tick"]] = players[0].state
        if players[0].state["tick"] == 60 and "crash" not in shown:
            shown["crash"] = await world.start()
            players = [await world.back(each) for each in players]
            assert players[0].state["tick"] >= 52
    replay = await players[0].do("replay", id=players[0].snapshot["replay"], count=40)
    frames = replay["snapshots"]
    while len(frames) < replay["round"]["frames"]:
        frames += (await players[0].do("replay", id=replay["round"]["id"], start=len(frames)))["snapshots"]
    first_of_each_tick = {each["state"]["tick"]: each["state"] for each in reversed(frames)}
    assert [first_of_each_tick[tick] for tick in range(1, 121)] == [shown[tick] for tick in range(1, 121)]
    assert frames[-1]["outcome"] == players[0].snapshot["outcome"] and len(frames) > 125
    world.crash()


async def test_play_now_seats_people_among_computers_that_give_way(world, database):
    first = await world.player()
    await first.do("play_now")
    assert (computers(first), first.room["host_player"], own(first)["alive"]) == (5, None, True)
    await world.wait(3000)
    others = [await world.player() for _ in range(32)]
    for each in others[:2]:
        await each.do("play_now", game="snake")
    assert (others[1].code, computers(first), others[1].snapshot["phase"]) == (first.code, 3, "playing")
    await others[0].do("leave")
    assert computers(first) == 4
    for each in others[0], *others[2:]:
        each.post("play_now")
    await world.settle()
    assert (computers(first), len(first.room["players"]), len(world.registry.rooms)) == (0, 32, 2)
    assert [each["players"] for each in (await first.do("list"))["rooms"]] == [6, 32]
    for each in first, *others:
        await each.do("leave")
    assert not world.registry.rooms
    assert await first.refused("play_now", game="tictactoe") == "bad_options"


async def test_its_record_is_marked_however_it_ends_and_sets_no_best(world):
    (host,) = await begin(world, 1)
    world.registry.rooms[host.code].room.round.game.entries[0].points = 7
    await host.do("leave")
    (played,) = (await host.do("history"))["rounds"]
    assert (played["open_seats"], played["outcome"]["reason"]) == (True, "left")
    assert played["players"][0]["score"] == 7
    (stats,) = (await host.do("stats"))["games"]
    assert (stats["rounds"], stats["best_score"], stats["best_length"]) == (1, 0, 0)
    assert not (await host.do("leaderboard", game="snake", board="solo"))["ranks"]


async def test_a_round_in_which_computers_took_over_every_seat_is_recorded(world, database):
    (host,) = await begin(world, 1, seats=2, max_ticks=8)
    await host.do("add_ai", strategy="normal")
    await host.do("step_out")
    await host.do("add_ai", strategy="normal")
    await world.wait(2000)
    played = (await host.do("replay", id=host.snapshot["replay"]))["round"]
    assert [each["bot"] for each in played["players"]] == [True, True]


async def test_coming_and_going_does_not_fill_the_standings_with_computers(world):
    stays, fidgets = await world.player(), await world.player()
    await stays.do("play_now")
    for _ in range(10):
        await fidgets.do("play_now")
        await fidgets.do("leave")
        await world.wait(500)
    assert (len(stays.state["snakes"]), computers(stays)) == (7, 5)


async def test_after_a_crash_play_now_does_not_make_a_newcomer_wait_for_those_who_were_there(world):
    for _ in range(2):
        await (earlier := await world.player()).do("play_now")
    await world.start()
    newcomer = await world.player()
    await newcomer.do("play_now")
    await world.wait(4000)
    assert (newcomer.code, newcomer.snapshot["phase"]) == (earlier.code, "playing")


@pytest.mark.parametrize("has_stepped_out", [False, True])
async def test_who_is_put_out_loses_their_points_in_the_replay_too(world, database, has_stepped_out):
    host, guest = await begin(world, 2, max_ticks=80, seed=1, width=12, height=10, beans=32)
    await world.wait(3000)
    assert own(guest)["score"] > 1
    if has_stepped_out:
        await guest.do("step_out")
    await host.do("kick", player=guest.id)
    await world.wait(10_000)
    assert host.state["snakes"][1]["score"] == 0 and host.snapshot["outcome"]["winner"] != 1
    replay = await host.do("replay", id=host.snapshot["replay"])
    assert max(each["state"]["snakes"][1]["score"] for each in replay["snapshots"]) > 1
    assert replay["snapshots"][-1]["state"] == host.state


async def test_points_add_up_over_the_rounds_and_wait_for_who_leaves(world):
    host, guest = await begin(world, 2, ready=True, max_ticks=40, seed=1, width=12, height=10, beans=32)
    await world.wait(5000)
    first = [own(each)["score"] for each in (host, guest)]
    await guest.do("leave")
    await world.wait(15_000)
    assert all(first) and own(host)["score"] and host.room["rounds"] == 2
    assert host.room["points"] == {host.id: first[0] + own(host)["score"], guest.id: first[1]}
