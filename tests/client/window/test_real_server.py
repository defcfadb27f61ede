"""Windows on off-screen surfaces, with real sessions and a real server."""

import asyncio

import pygame
import pytest

from gridhall_client.session.address import Address
from gridhall_client.session.local_server import LocalServer
from gridhall_client.window.intents import Connect, Remember, Send
from gridhall_client.window.network import server_holding_seat
from gridhall_shared import requests
from tests.client.window.live import window
from tests.support.proxy import Proxy


@pytest.fixture(scope="module")
def address():
    with LocalServer(temporary=True, rate_limits=False) as server:
        yield Address("127.0.0.1", server.wait().port)


async def test_two_at_one_keyboard_play_both_games_and_find_them_in_the_record():
    async with window() as both:
        for name in ("Play", "Two at this keyboard", "Game: Tic Tac Toe", "Start"):
            both.click(name)
        for free, key in zip(range(9, 4, -1), "74859", strict=True):
            await both.until(lambda free=free: both.board and both.board.count(".") == free)
            both.press(key)
        await both.sees("Player wins")
        both.click("Play it again")
        await both.sees("Round 2")
        for name in ("Quit", "Game: Snake", "Start"):
            both.click(name)
        await both.until(lambda: both.scene == "SnakeScene" and len(both.app.view.seats) == 2)
        both.app.perform([Send(requests.Resign(), both.app.view.seats[1])])
        await both.sees("By resignation.")
        both.click("Quit")
        both.press("escape")
        both.click("Your record")
        await both.until(lambda: sum("Replay" in name for name in both.controls) == 3)
        both.click([name for name in both.controls if "Replay" in name][-1])
        await both.sees("/ 5")
        both.press("end")
        await both.sees("Three in a row.")


async def test_two_windows_of_one_home_meet_in_a_quick_match_and_chat(address):
    async with window(Connect(address)) as first, window(Connect(address)) as second:
        await first.use("Quick Tic Tac Toe")
        await first.sees("Looking for an opponent")
        await second.use("Quick Tic Tac Toe")
        for each in first, second:
            await each.until(lambda each=each: each.board)
        await first.sees(f"Player #{second.model.me.tag}")
        first.press("t")
        first.type("/reverse one two")
        first.press("return")
        await second.sees("two one")
        # Only a round in which both have moved is rated.
        movers = sorted((first, second), key=lambda each: each.model.seat != first.model.snapshot.state.turn)
        for free, mover, key in zip((9, 8), movers, "57", strict=True):
            await mover.until(lambda mover=mover, free=free: mover.board.count(".") == free)
            mover.press(key)
        await second.until(lambda: second.board.count(".") == 7)
        await second.use("Resign")
        await second.use("Resign")
        await first.sees("You win!")
        for name in ("Quit", "Leaderboards", "Game: Tic Tac Toe", f"Player {second.model.me.player}"):
            await first.use(name)
        await first.sees(f"Lost Tic Tac Toe against Player #{first.model.me.tag}")


async def test_the_queue_can_be_left_for_the_computer(address):
    async with window(Connect(address)) as alone:
        await alone.use("Quick Snake")
        await alone.use("Play the computer")
        await alone.until(lambda: alone.scene == "SnakeScene")
        assert [player.ai for player in alone.model.room.players] == [None, "easy"]


async def test_a_host_mutes_locks_kicks_and_starts_early(address):
    async with window(Connect(address, requests.Create("snake", {"seats": 4}))) as host, window() as guest:
        await host.until(lambda: host.model.room)
        code = host.model.room.code
        guest.app.perform([Connect(address, requests.Join(code))])
        await guest.until(lambda: guest.model.room)
        guest.app.perform([Send(requests.Chat("Boo"))])
        await host.use(f"Mute {guest.model.me.player}")
        await host.sees("Unmute 1")
        assert "Boo" not in host.read()
        for name in (
            "Options",
            "Speed: Slow",
            "Done",
            "Add Hard",
            "Lock",
            f"Manage {guest.model.me.player}",
            "Kick",
        ):
            await host.use(name)
        await guest.sees("The host has put you out")
        await host.use("Start now")
        await host.until(lambda: host.scene == "SnakeScene")
        assert host.model.room.locked and host.model.snapshot.state.tick_ms == 200
        assert len(host.model.snapshot.state.snakes) == 2


async def test_a_match_finishes_through_a_bad_link_and_a_stale_board_is_never_live(address):
    async with (
        Proxy(address.port, delay=0.1, jitter=0.05) as proxy,
        window(name="Far") as far,
        window(Connect(address, requests.Create("tictactoe"))) as near,
    ):
        await near.until(lambda: near.model.room)
        far.app.perform([Connect(Address("127.0.0.1", proxy.port), requests.Join(near.model.room.code))])
        await far.until(lambda: far.board)
        await near.sees("Your turn")
        for is_cut, move, answer, board in [(False, "7", "4", "X........"), (True, "8", "5", "XX.O.....")]:
            proxy.stall()
            if is_cut:
                proxy.cut()
            near.press(move)
            await near.until(lambda board=board: near.board == board)
            await far.sees("This board is not live")
            proxy.flow()
            if not is_cut:
                # What was held back comes in order, and a pong may be ahead of the board.
                await far.until(lambda board=board: far.board == board)
            await far.until(lambda: "not live" not in far.read())
            assert far.board == board
            far.press(answer)
            await near.until(lambda board=board: near.board.count(".") < board.count("."))
        near.press("9")
        await far.sees("Player wins")


async def test_a_relaunch_finds_the_seat_of_a_window_that_did_not_leave(address):
    async with window(Connect(address, requests.Create("tictactoe", ai=["perfect"]))) as first:
        await first.sees("Your turn")
        first.press("5")
        await first.until(lambda: "O" in first.board)
        board = first.board
        await asyncio.wrap_future(first.app.network.disconnect(leave=False))
    async with window(Connect(server_holding_seat(first.app.settings))) as second:
        await second.sees("Your turn")
        assert second.board == board
    assert server_holding_seat(second.app.settings) is None


async def test_a_server_that_is_gone_is_not_looked_for_at_every_start(address):
    async with Proxy(address.port) as proxy:
        gone = Address("127.0.0.1", proxy.port)
        async with window(Connect(gone, requests.Create("tictactoe"))) as first:
            await first.sees("ROOM CODE")
            await asyncio.wrap_future(first.app.network.disconnect(leave=False))
    assert server_holding_seat(first.app.settings) == gone
    async with window(Connect(gone)) as second:
        await second.sees("Nothing is listening")
    assert server_holding_seat(first.app.settings) is None


async def test_a_watcher_sees_snake_in_its_players_colour(address):
    options = {"seats": 1, "countdown": 10}
    async with window() as player, window(Connect(address)) as watcher:
        player.app.perform(
            [
                Remember({"colour": "Hot Pink"}),
                Connect(address, requests.Create("snake", options, public=True)),
            ]
        )
        await player.until(lambda: player.scene == "SnakeScene")
        await watcher.use(f"Watch {player.model.room.code}")
        await watcher.sees("you are watching")
        board = watcher.draw().subsurface((0, 40, 330, 300))
        assert pygame.mask.from_threshold(board, pygame.Color("hotpink"), (1, 1, 1)).count() > 40
