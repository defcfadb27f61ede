"""An evening of three windows on a real server, the links that lead to a room, and a tournament."""

import asyncio
import contextlib
import csv

from gridhall_client.session.address import Address
from gridhall_client.session.net import pages
from gridhall_client.testing import serve
from gridhall_client.window.intents import Connect
from gridhall_client.window.network import server_holding_seat
from gridhall_shared import requests
from tests.client.session.helpers import Player
from tests.client.window.live import window


def address_of(server):
    return Address("127.0.0.1", int(server.url.rpartition(":")[2]))


async def test_the_window_announces_people_beyond_the_watchers_that_are_named():
    async with serve() as server, window(name="Ann") as ann, contextlib.AsyncExitStack() as stack:
        ann.app.perform([Connect(address_of(server), requests.Create("tictactoe", ready=True))])
        await ann.sees("Waiting for more players")
        for name in [*"ABCDEFGHJKMNPQRSTU", "Latecomer"]:
            fan = await stack.enter_async_context(Player(address_of(server), name))
            fan.send(requests.Watch(ann.model.room.code))
            await fan.until(lambda model: model.room)
        await ann.sees("Latecomer is watching.")
        fan.send(requests.Leave())
        await ann.sees("Latecomer has left.")


async def test_three_friends_rotate_review_and_change_the_game_on_one_code():
    async with serve() as server, window(name="Ann") as ann, window(name="Bo") as bo, window(name="Cy") as cy:
        address = address_of(server)
        ann.app.perform([Connect(address, requests.Create("tictactoe", ready=True))])
        await ann.sees("Waiting for more players")
        code = ann.model.room.code
        for friend in (bo, cy):
            friend.app.perform([Connect(address, requests.Join(code, wait=True))])
            await friend.sees("Waiting for Ann")
        await ann.sees("Cy is in line.")
        for friend in (ann, bo):
            await friend.use("Ready")
        for free, (friend, key) in enumerate(zip((ann, bo) * 3, "748516", strict=True)):
            await friend.until(lambda f=friend, free=free: f.board and f.board.count(".") == 9 - free)
            friend.press(key)
        await ann.sees("Bo wins You are next in line.")
        await ann.use("Review")
        await ann.sees("Bo place 4 draw to loss")
        await cy.use("Play it again")
        await bo.sees("Cy is ready.")
        for name in ("Back", "Change game", "Game: Snake", "Speed: Slow", "Done"):
            await ann.use(name)
        await ann.sees("5 moves a second")
        for friend in (bo, cy):
            await friend.sees("5 moves a second")
            await friend.use("Ready")
        await ann.use("Ready")
        await ann.until(lambda: ann.scene == "SnakeScene")
        assert ann.model.room.code == code
        assert {each.name: each.wins for each in ann.model.room.players} == {"Ann": 0, "Bo": 1, "Cy": 0}


async def test_the_front_screen_leads_back_to_an_open_room_and_a_closed_one_is_not_open():
    async with serve() as server, window() as player:
        host = await server.client("Heron")
        await host.send("create", game="tictactoe", ready=True)
        code = (await host.expect("room"))["code"]
        player.app.perform([Connect(address_of(server), requests.Join(code))])
        for name in ("Leave", "Back", "Last room", "Leave"):
            await player.use(name)
        await host.send("leave")
        await host.expect("left")
        await player.until(lambda: player.model.room is None)
        assert not await asyncio.to_thread(
            pages.is_open, Address("127.0.0.1", address_of(server).port, code=code)
        )


async def test_an_invitation_names_the_address_that_others_reach_and_not_loopback():
    async with serve("--public-url", "https://games.example/play") as server, window() as host:
        host.app.perform([Connect(address_of(server), requests.Create("snake"))])
        await host.sees("https://games.example/play/r/")


async def test_a_lesson_from_creating_a_tournament_to_its_csv(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_downloads_path", lambda: tmp_path)
    async with (
        serve() as server,
        window(name="Teacher") as teacher,
        window(name="Zoë") as zoe,
        window(name="Rude") as bo,
    ):
        for each in (teacher, zoe, bo):
            each.app.perform([Connect(address_of(server))])
        for name in (
            "New tournament",
            "Game: Tic Tac Toe",
            "Format: League",
            "Listing: Public",
            "Open the tournament",
        ):
            await teacher.use(name)
        await teacher.sees("Nobody has entered yet.")
        code = teacher.model.tournament.code
        for pupil in (zoe, bo):
            await pupil.use(f"Join {code}")
            await pupil.sees("Teacher will start the")
        await teacher.use(f"Entrant {bo.model.me.player}")
        teacher.type("=Bo")
        teacher.press("return")
        await zoe.sees("=Bo")
        await teacher.use("Start")
        await zoe.until(lambda: zoe.board)
        await bo.use("Resign")
        await bo.use("Resign")
        await zoe.sees("You win!")
        await zoe.sees("You finished 1st of 2")
        await teacher.use("Save standings as CSV")
        await teacher.sees("Saved as")
        rows = list(csv.reader((tmp_path / f"{code}-standings.csv").read_text("utf-8-sig").splitlines()))
        assert len(rows) == 3 and "Zoë" in rows[1] and "'=Bo" in rows[2]
        await teacher.use("Games and replays")
        await teacher.sees("Zoë beat =Bo")
        for name in ("Leave", "New room", "Start"):
            await zoe.use(name)
        await zoe.sees("ROOM CODE")


async def test_an_organiser_comes_back_after_closing_the_window():
    async with serve() as server:
        async with window(Connect(address_of(server), requests.CreateTournament("snake", "arena"))) as first:
            await first.sees("Press Start")
        async with window(Connect(server_holding_seat(first.app.settings))) as second:
            await second.sees("Press Start")
            for name in ("End", "End it"):
                await second.use(name)
            await second.sees("No game was finished.")
