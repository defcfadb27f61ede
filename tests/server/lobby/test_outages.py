"""Crashes, a database that refuses, and code that raises."""

import contextlib
import itertools
import sqlite3
from unittest import mock

import pytest

from gridhall_server.hosting.room_runner import RoomRunner
from gridhall_server.store import checkpoints
from gridhall_shared.rules.snake import SnakeGame
from tests.support.world import play

SNAKE = {"countdown": 1, "tick_rate": 10, "speed_up": False, "width": 64}


@contextlib.contextmanager
def refusing_writes(world):
    with mock.patch.object(
        world.store.database, "writing", side_effect=sqlite3.OperationalError("disk is full")
    ):
        yield


async def test_nothing_is_shown_before_it_is_saved(world, database):
    host, guest = await world.table("tictactoe")
    newcomer = world.connect()
    world.stalled = True
    assert await host.ask("place", row=0, col=0) == []
    assert await newcomer.ask("hello", protocol=1, name="A") == []
    assert guest.state["board"] == "." * 9
    world.stalled = False
    await world.settle()
    assert (guest.state["board"], newcomer.heard[0]["type"]) == ("X........", "welcome")


async def test_after_a_crash_the_board_is_back_and_downtime_has_run_no_clock(world, database):
    players = await world.table("tictactoe", options={"turn_seconds": 5})
    await play(players, 4, 0)
    seq = players[0].snapshot["seq"]
    world.crash()
    world.now += 3_600_000
    await world.start()
    guest = await world.back(players[1])
    await world.wait(10_000)
    host = await world.back(players[0])
    assert (host.state["board"], host.snapshot["outcome"]) == ("O...X....", None)
    assert host.snapshot["seq"] > seq
    await world.wait(5000)
    assert guest.snapshot["outcome"] == {"winner": 1, "reason": "timeout"}


async def test_a_result_is_counted_once_through_a_crash(world, database):
    players = [await world.player(), await world.player()]
    for player in players:
        await player.do("quick", game="tictactoe")
    await players[0].do("resign")
    before = await players[1].do("stats")
    winner = await (await world.start()).back(players[1])
    assert winner.snapshot["outcome"] == {"winner": 1, "reason": "resigned"}
    await winner.do("leave")
    assert await winner.do("stats") == before


@pytest.mark.parametrize("played_ms", range(1050, 3000, 310))
async def test_snake_comes_back_paused_a_second_earlier_at_most(world, played_ms):
    players = await world.table("snake", options=SNAKE, public=True)
    await world.wait(played_ms)
    last = players[0].snapshot
    host = await (await world.start()).back(players[0])
    assert host.snapshot["phase"] == "paused"
    assert last["state"]["tick"] - 10 <= host.state["tick"] <= last["state"]["tick"]
    assert host.snapshot["seq"] > last["seq"]
    await world.back(players[1])
    assert host.snapshot["phase"] == "countdown"


@pytest.mark.parametrize("ai", [[], ["normal"]])
async def test_ticks_wait_for_a_database_that_is_a_second_behind(world, ai):
    host, *_ = await world.table("snake", people=2 - len(ai), ai=ai, options=SNAKE)
    await world.wait(1000)
    world.stalled = True
    await world.wait(5000)
    assert host.state["tick"] == 10
    world.stalled = False
    await world.settle()
    await world.wait(250)
    assert host.state["tick"] == 13


async def test_a_clean_stop_loses_no_tick(world):
    host, _ = await world.table("snake", options=SNAKE)
    await world.wait(1450)
    stopping = world.scheduler._loop.create_task(world.lobby.stop())
    await world.settle()
    await stopping
    assert (await (await world.start()).back(host)).state == host.state


async def test_a_refused_write_is_told_shows_nothing_and_play_goes_on(world, database):
    host, guest = await world.table("tictactoe", options={"turn_seconds": 5})
    snakes = await world.table("snake", options=SNAKE)
    idler = await world.player()
    with refusing_writes(world):
        assert await host.refused("place", row=0, col=0) == "unavailable"
        assert (guest.last("notice")["kind"], snakes[0].last("error")["code"]) == (
            "unavailable",
            "unavailable",
        )
        await world.wait(10_000)
        assert await host.refused("place", row=0, col=0) == "unavailable"
        assert await idler.refused("create", game="snake") == "unavailable"
        assert await world.connect().refused("hello", protocol=1, name="A") == "unavailable"
        assert not world.registry.can_serve
    await world.wait(500)
    assert world.registry.can_serve
    assert (guest.state["board"], snakes[0].snapshot["phase"]) == ("." * 9, "countdown")
    await host.do("place", row=1, col=1)
    assert guest.state["board"] == "....X...."


async def test_a_join_or_a_room_that_was_not_saved_leaves_no_trace(world):
    (host,) = await world.table("tictactoe", people=1)
    guest, founder = await world.player(), await world.player()
    with refusing_writes(world):
        guest.post("join", code=host.code)
        assert await founder.refused("create", game="snake") == "unavailable"
    assert guest.heard[-1]["code"] == "unavailable"
    await world.wait(500)
    assert (list(world.registry.rooms), len(host.room["players"])) == ([host.code], 1)
    await founder.do("join", code=host.code)
    await guest.do("create", game="snake")


@pytest.mark.parametrize("commits_that_work", [0, 1])
async def test_a_waiting_player_whose_move_to_another_room_is_not_saved_gets_a_match(
    world, commits_that_work
):
    stayer, leaver = players = [await world.player() for _ in range(2)]
    for player in players:
        await player.do("quick", game="tictactoe")
    await leaver.do("leave")
    await leaver.do("quick", game="tictactoe")
    await stayer.do("again")
    real, commits = checkpoints.save, itertools.count()

    def save(db, saves, node):
        if next(commits) == commits_that_work:
            raise sqlite3.OperationalError("disk is full")
        real(db, saves, node)

    with mock.patch.object(checkpoints, "save", save):
        await world.wait(5000)
    (moved,) = [each for each in players if each.closed]
    assert not [left for each in players for left in each.all("left") if left.get("reason")]
    back = await world.back(moved)
    assert bool(back.last("welcome")["room"]) == (commits_that_work == 0)
    if commits_that_work:
        await back.do("quick", game="tictactoe")
    await world.wait(5000)
    assert back.snapshot["phase"] == "playing"


async def test_a_commit_that_worked_but_was_reported_as_failed_is_shown_on_recovery(world, database):
    (host,) = await world.table("tictactoe", people=1)
    guest, real = await world.player(), checkpoints.save

    def commit_and_fail(db, saves, node):
        real(db, saves, node)
        db.commit()
        raise sqlite3.OperationalError("connection lost")

    with mock.patch.object(checkpoints, "save", commit_and_fail):
        assert await guest.refused("join", code=host.code) == "unavailable"
    await world.wait(500)
    assert (guest.room["seat"], guest.snapshot["phase"]) == (1, "playing")


@pytest.mark.parametrize("method", ["tick", "play"])
async def test_a_room_that_raises_is_closed_and_the_others_go_on(world, method, expects_traceback, caplog):
    (victim,) = await world.table("snake", people=1, options={"seats": 1, "countdown": 0})
    players = await world.table("tictactoe")
    with mock.patch.object(SnakeGame, method, side_effect=ZeroDivisionError):
        await victim.ask("turn", direction="up")
        await world.wait(200)
    assert victim.last("left")["reason"] == "closed"
    assert "ZeroDivisionError" in caplog.text
    await play(players, 0)
    await victim.do("create", game="snake")
    assert len((await world.start()).registry.rooms) == 2


async def test_no_clock_runs_against_a_player_who_is_not_back_from_a_crash(world):
    players = await world.table("tictactoe", options={"turn_seconds": 3})
    host = await (await world.start()).back(players[0])
    await host.do("place", row=0, col=0)
    await world.wait(10_000)
    assert (await world.back(players[1])).snapshot["clock_ms"] == 3000


async def test_a_slow_commit_runs_nobodys_clock(world):
    host, guest = await world.table("tictactoe", options={"turn_seconds": 3})
    world.stalled = True
    await host.ask("place", row=0, col=0)
    await world.wait(5000)
    world.stalled = False
    await world.settle()
    await world.wait(2999)
    assert (guest.snapshot["clock_ms"], guest.snapshot["outcome"]) == (3000, None)
    await world.wait(1)
    assert guest.snapshot["outcome"]["reason"] == "timeout"


@pytest.mark.parametrize("rate", [8, 30, 60])
async def test_ticks_keep_their_rate_on_windows_coarse_timers(world, rate):
    options = {"seats": 1, "width": 64, "countdown": 0, "speed_up": False, "tick_rate": rate}
    (player,) = await world.table("snake", people=1, options=options)
    began = world.now
    for step in range(1, 49):
        world.now = began + int(step * 15.625)
        await world.settle()
    assert player.state["tick"] == 750 // player.state["tick_ms"]


@pytest.mark.parametrize(("rooms", "wait_ms"), [(3, 0), (12, 6)])
async def test_commits_are_spaced_out_only_while_many_rooms_ask_for_them(world, rooms, wait_ms):
    tables = [await world.table("tictactoe") for _ in range(rooms)]
    await world.wait(10)
    world.spaces_commits, began = True, world.now
    for host, _ in tables:
        await host.do("place", row=0, col=0)
    while any(guest.state["board"][0] != "X" for _, guest in tables):
        await world.wait(1)
    assert world.now - began == wait_ms


@pytest.mark.parametrize("method", ["take_save", "saved"])
async def test_an_error_around_a_commit_does_not_stop_later_ones(world, expects_traceback, method):
    players = await world.table("tictactoe")
    with mock.patch.object(RoomRunner, method, side_effect=ZeroDivisionError):
        assert await players[0].refused("place", row=0, col=0) == "unavailable"
    await world.wait(500)
    await play(players, 4)
    assert players[1].state["board"][4] != "."


async def test_rooms_that_are_asked_for_at_once_keep_to_the_limit(world, database):
    await world.start(max_address_rooms=1)
    players = [await world.player() for _ in range(3)]
    for player in players:
        player.post("create", game="snake")
    await world.settle()
    assert sorted(player.heard[-1]["type"] for player in players) == ["error", "error", "room"]
