"""The runner against a real server, with bots that the test holds up and lets go."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from gridhall_client.bots.drivers.base import Driver
from gridhall_client.bots.errors import BotError
from gridhall_client.bots.games.base import state_of
from gridhall_client.bots.match import runner
from gridhall_client.bots.match.losses import Losses
from gridhall_client.bots.match.report import MatchReport
from gridhall_client.bots.match.runner import Plan, Runner
from gridhall_client.bots.strategy import find_source
from gridhall_client.session.address import parse_address
from gridhall_client.session.session import Session
from gridhall_client.session.storage.identity import Identity
from gridhall_client.testing import serve
from gridhall_shared.requests import Create, Join, Quick
from tests.client.session.helpers import Mock, in_turn, regrouped


class Puppet(Driver):
    """Hands each state to the test, and waits for the test's move."""

    def __init__(self):
        self.states, self.moves = asyncio.Queue(), asyncio.Queue()

    async def choose(self, view):
        self.states.put_nowait(state_of(view))
        return await self.moves.get()

    async def play(self, move):
        state = await self.states.get()
        self.moves.put_nowait(move)
        return state


@asynccontextmanager
async def running(url, driver, plan, token=None):
    async with Session(parse_address(url), name="Bot", bot=True, identity=Identity(token)) as session:
        report = MatchReport()
        task = asyncio.create_task(
            Runner(session, driver, plan, report, Losses(find_source("", None), "Bot")).run()
        )
        try:
            yield task, report
        finally:
            task.cancel()


@pytest.fixture
async def server():
    async with serve("--no-rate-limits") as server:
        yield server


async def host(server, game, **options):
    client = await server.client("Host")
    await client.send("create", game=game, options=options)
    return client, Join((await client.expect("room"))["code"])


async def test_a_blocked_bot_skips_to_the_newest_snapshot_and_is_told_it_was_late(server):
    driver = Puppet()
    rival, join = await host(server, "snake", lockstep=True, turn_ms=20, countdown=0, width=64, max_ticks=30)
    async with running(server.url, driver, Plan("snake", join)) as (task, report):
        await rival.expect("snapshot", state={"tick": 6})
        await driver.play("left")
        assert (await driver.states.get()).tick >= 5
        await task
    assert report.late == 1


async def test_a_bot_that_is_slow_to_end_a_round_is_not_paired_meanwhile(server, monkeypatch):
    monkeypatch.setattr(runner, "BREAK_AFTER_SECONDS", 0)
    driver, done = Puppet(), asyncio.Event()
    driver.end = lambda view: done.wait()
    rival = await server.client("Rival", bot=True)
    await rival.send("create_tournament", game="tictactoe", format="league", rounds=9)
    code = (await rival.expect("tournament"))["code"]
    await rival.send("join", code=code)

    async def until_it_is(status):
        while not any(
            (line["name"], line["status"]) == ("Bot", status)
            for line in (await rival.expect("tournament"))["standings"]
        ):
            pass

    async with running(server.url, driver, Plan(None, Join(code))):
        await until_it_is("waiting")
        await rival.send("start_tournament")
        await rival.expect("snapshot")
        await rival.send("take_break")
        await rival.send("resign")
        await until_it_is("break")
        done.set()
        await until_it_is("waiting")


async def test_it_rides_out_a_crash_of_the_server_and_answers_a_position_once(server):
    driver = Puppet()
    plan = Plan("tictactoe", Create("tictactoe", ai=["perfect"]))
    async with running(server.url, driver, plan) as (task, report):
        await driver.play((1, 1))
        before = await driver.states.get()
        await server.kill()
        driver.moves.put_nowait(divmod(before.board.index("."), 3))
        await server.restart()
        after = await driver.states.get()
        assert after.board.count("X") == 2
        assert not task.done()
        assert not report.results


async def test_a_pause_does_not_ask_about_a_tick_twice(server):
    driver = Puppet()
    rival, join = await host(server, "snake", lockstep=True, turn_ms=60_000, countdown=0)
    async with running(server.url, driver, Plan("snake", join)):
        assert (await driver.play("up")).tick == 0
        await rival.send("pause")
        await rival.send("resume")
        await rival.send("turn", direction="down", tick=0)
        state = await driver.states.get()
    assert (state.tick, state.snakes[1].heading) == (1, "up")


async def test_a_seat_left_by_a_killed_run_is_given_up_and_a_kick_ends_the_bot(server):
    earlier, _ = await host(server, "tictactoe")
    await earlier.close()
    rival, join = await host(server, "tictactoe")
    async with running(server.url, Puppet(), Plan("tictactoe", join), earlier.welcome["token"]) as (task, _):
        await rival.expect("snapshot", phase="playing")
        await rival.send("kick", player=earlier.welcome["player"])
        with pytest.raises(BotError, match="put the bot out"):
            await task


async def test_a_round_that_ended_before_it_came_is_not_counted(server):
    rival, join = await host(server, "snake", seats=4, countdown=10)
    await rival.send("add_ai", strategy="easy")
    others = [await server.client(name) for name in "AB"]
    for other in others:
        await other.send("join", code=join.code)
        await other.expect("room")
    await rival.send("resign")
    for other in others:
        await other.send("leave")
    await rival.expect("snapshot", phase="over")
    async with running(server.url, Puppet(), Plan("snake", join)) as (task, report):
        while not any(
            player["again"] for player in (await rival.expect("room"))["players"] if not player["ai"]
        ):
            pass
        await rival.send("again")
        await rival.expect("snapshot", round=2)
        assert not report.results
        assert not task.done()


async def test_the_wrong_game_is_refused(server):
    _, join = await host(server, "snake")
    async with running(server.url, Puppet(), Plan("tictactoe", join)) as (task, _):
        with pytest.raises(BotError, match="plays Snake, not Tic Tac Toe"):
            await task


async def test_a_round_counts_in_the_room_that_quick_match_moves_the_bot_to(capsys):
    driver, plan, answers = Puppet(), Plan("tictactoe", Quick("tictactoe"), rounds=2), regrouped()
    answers["quick"] = in_turn(answers["quick"], answers.pop("again"))
    async with Mock(**answers) as server, running(server.address.url, driver, plan) as (task, report):
        await driver.play((0, 0))
        await asyncio.wait_for(task, 10)
    assert report.results == {"won": 1, "lost": 1}
    assert "In room DDDDDD." in capsys.readouterr().out


async def test_after_a_quick_match_it_plays_whoever_has_waited_meanwhile(server):
    first, second = [await server.client(name, bot=True) for name in ("First", "Second")]
    await first.send("quick", game="tictactoe")
    await first.expect("room")
    async with running(server.url, Puppet(), Plan("tictactoe", Quick("tictactoe"), rounds=0)):
        await first.expect("snapshot")
        await second.send("quick", game="tictactoe")
        await second.expect("room", phase="waiting")
        await first.send("resign")
        await first.send("again")
        assert [player["name"] for player in (await second.expect("room", phase="playing"))["players"]] == [
            "Second",
            "Bot",
        ]


async def test_in_a_room_that_waits_for_everybody_it_says_that_it_is_ready(server):
    host = await server.client("Host")
    await host.send("create", game="tictactoe", ready=True)
    async with running(server.url, Puppet(), Plan(None, Join((await host.expect("room"))["code"]))):
        while len((await host.expect("room"))["players"]) < 2:
            pass
        await host.send("configure", options={"turn_seconds": 99})
        await host.send("again")
        await host.expect("snapshot", phase="playing")
