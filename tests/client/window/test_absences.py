"""Windows on a real server, while somebody is away, idle or looking elsewhere."""

import re

import pygame

from gridhall_client.testing import serve
from gridhall_client.window.intents import Connect, Send
from gridhall_shared import requests
from tests.client.window.live import window
from tests.client.window.test_real_party import address_of


async def test_a_friend_acts_for_a_host_who_is_away_and_the_host_goes_on_to_another_room():
    async with serve("--grace-seconds", "1") as server, window(name="Bo") as bo:
        address = address_of(server)
        bo.app.perform([Connect(address)])
        await bo.until(lambda: bo.model.me)
        async with window(name="Ann", leave=False) as ann:
            ann.app.perform([Connect(address, requests.Create("tictactoe", ready=True))])
            await ann.sees("Waiting for more players")
            code, host = ann.model.room.code, ann.model.me.player
        bo.app.perform([Send(requests.Join(code))])
        await bo.sees("host · away")
        await bo.sees("You can act for them.")
        assert "Lock" in bo.controls
        assert f"Manage {host}" not in bo.controls
        async with window(name="Ann") as ann:
            ann.app.perform([Connect(address, requests.Create("tictactoe"), guest="#ff0000")])
            await ann.until(lambda: ann.board)
            assert (ann.model.me.room, ann.toast) == (code, None)
            assert ann.model.room.code != code
        await bo.sees("You are the host now.")
        assert not bo.model.room.watchers


async def test_a_count_runs_down_once_most_are_ready_and_calls_whoever_is_elsewhere():
    async with serve() as server, window(name="Ann") as ann:
        ann.app.perform([Connect(address_of(server), requests.Create("snake", {"seats": 4}, ready=True))])
        await ann.sees("Waiting for more players")
        ann.post(pygame.WINDOWFOCUSLOST)
        for name in ("Bo", "Cy"):
            friend = await server.client(name)
            await friend.send("join", code=ann.model.room.code)
            await friend.send("again")
        await ann.until(lambda: re.search(r"The round begins in \d s", ann.read()))
        assert (ann.app.title, ann.sounds.count("call")) == ("● The round begins soon · Gridhall", 1)
        ann.post(pygame.WINDOWFOCUSGAINED)
        assert ann.app.title == "Gridhall"


async def test_the_computer_is_played_meanwhile_and_no_key_of_the_game_takes_the_offer():
    async with serve() as server, window(name="Ann") as ann, window(name="Bo") as bo:
        ann.app.perform([Connect(address_of(server), requests.Quick("snake"))])
        await ann.use("Play the computer")
        await ann.sees("Nobody yet")
        assert ann.model.room.players[1].ai == "easy"
        bo.app.perform([Connect(address_of(server))])
        await bo.sees("Snake · 1 waiting")
        await bo.use("Quick Snake")
        await ann.sees("Accept the match")
        ann.press("up", "return")
        assert ann.app.scene.focus != "Accept the match"
        await ann.use("Accept the match")
        for each in (ann, bo):
            await each.until(lambda each=each: each.model.snapshot and each.model.room.quick)


async def test_a_turn_shows_its_limit_once_somebody_is_in_line_and_the_chat_outlasts_a_restart():
    async with serve() as server:
        bo, cy = await server.client("Bo"), await server.client("Cy")
        async with window(name="Ann", leave=False) as ann:
            ann.app.perform([Connect(address_of(server), requests.Create("tictactoe"))])
            await ann.sees("Waiting for more players")
            await bo.send("join", code=ann.model.room.code)
            await bo.send("chat", text="good luck")
            await ann.sees("good luck")
            await cy.send("join", code=ann.model.room.code, wait=True)
            await ann.until(lambda: re.search(r"\b1[12]\d s", ann.read()))
            ann.app.perform([Send(requests.Mute(cy.welcome["player"]))])
            await ann.sees("Unmute 1 muted")
        async with window(name="Ann") as ann:
            ann.app.perform([Connect(address_of(server))])
            await ann.sees("good luck")
            await ann.sees("Unmute 1 muted")


async def test_a_seat_is_added_under_a_result_and_a_pause_shows_its_limit():
    async with serve() as server, window(name="Ann") as ann, window(name="Cy") as cy:
        ann.app.perform([Connect(address_of(server), requests.Create("snake", {"seats": 4}, ready=True))])
        await ann.sees("Waiting for more players")
        bo, code = await server.client("Bo"), ann.model.room.code
        await bo.send("join", code=code)
        await ann.sees("Bo has joined.")
        await ann.use("Start now")
        await ann.use("Pause")
        cy.app.perform([Connect(address_of(server), requests.Join(code, wait=True))])
        await cy.until(lambda: cy.model.place_in_line)
        await ann.sees("the pause ends in")
        await bo.send("resign")
        await cy.sees("Ann wins")
        await cy.until(lambda: cy.model.seat == 2)
        await cy.use("Play it again")
        await cy.sees("Ready")


async def test_play_gives_up_a_room_that_waits_on_the_windows_own_server():
    async with window(Connect("private", requests.Create("snake", ready=True)), leave=False) as before:
        await before.until(lambda: before.model.room)
        old = before.model.room.code
    async with window(Connect("private", requests.Create("tictactoe", ai=["random"]))) as ann:
        await ann.until(lambda: ann.scene == "TicTacToeScene")
        assert (ann.model.me.room, ann.toast) == (old, None)
