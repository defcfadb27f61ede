"""The window, a phone and the terminal spend an evening on one code."""

import asyncio
import contextlib

import pytest
from playwright.async_api import expect

from gridhall_client.session.address import parse_address
from gridhall_client.testing import serve
from gridhall_client.window.intents import Connect
from gridhall_shared import requests
from tests.client.text.helpers import Terminal
from tests.client.window.live import window
from tests.support.browser import link

pytestmark = pytest.mark.asyncio(loop_scope="session")


@contextlib.asynccontextmanager
async def terminal(address, code):
    person = Terminal(address, draws=True, mode="join", room=code, name="Cy")
    try:
        yield person
    finally:
        person.status.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await person.__aexit__()


async def test_both_games_a_late_arrival_a_rotation_and_a_restart(visitors):
    phone = await visitors.open()
    async with serve() as server, window(name="Ann") as ann:
        address = parse_address(server.url)
        ann.app.perform([Connect(address, requests.Create("tictactoe", ready=True))])
        await ann.until(lambda: ann.model.room)
        code = ann.model.room.code
        await phone.accept(link(server.url, f"r/{code}"), "Bo")
        await phone.press("I'm ready")
        await ann.use("Ready")
        await ann.until(lambda: ann.board)
        ann.press("7")
        await phone.marks("X........")

        # Cy comes during the round, and still has his place in line after the server has crashed.
        async with contextlib.AsyncExitStack() as stack:
            async with phone.shows("Cy is in line."):
                cy = await stack.enter_async_context(terminal(address, code))
                await cy.sees("Ann is X. Bo is O.")
            await phone.place(3)
            await phone.marks("X..O.....")
            await server.kill()
            await phone.sees("This board is not live.")
            await ann.until(lambda: not ann.model.live)
            await server.restart()
            await ann.until(
                lambda: ann.model.live and all(each.connected for each in ann.model.room.watchers)
            )
            ann.press("8")
            await phone.marks("XX.O.....")
            await phone.place(4)
            await ann.until(lambda: ann.board == "XX.OO....")
            ann.press("9")

            # The winner stays on, and Cy takes the loser's seat.
            await phone.sees("Ann wins")
            await phone.sees("You are next in line.")
            await cy.answer("Would you like to play again?", "y")
            await ann.use("Play it again")
            await cy.answer("What is your move", "5")
            await phone.marks("....O....")
            await ann.use("Resign")
            await ann.use("Resign")
            await cy.sees("Would you like to play again?")
            await expect(phone.page.get_by_role("button", name="I'm ready")).to_be_visible()

            # Ann is in line now, but still the host. Snake has a seat for all three.
            for name in "Change game", "Game: Snake", "Speed: Gentle", "Done":
                await ann.use(name)
            await phone.sees("3 moves a second")
            await phone.press("I'm ready")
            await cy.answer("Press Enter when you are ready for Snake", "")
            await ann.use("Ready")
            await cy.sees("Q quits")
            await phone.until(lambda: phone.latest("snapshot")["state"].get("tick"))
            await phone.press("Up")
            cy.press("down")
            # Each snake runs into a wall, and the moments of the two turns decide who lasts longest.
            await asyncio.gather(ann.until(lambda: ann.model.phase == "over"), phone.sees("Play it again"))
            room = await phone.until(lambda: phone.latest("room")["phase"] == "over" and phone.latest("room"))
            assert (room["code"], room["game"]) == (ann.model.room.code, "snake") == (code, "snake")
            wins = {player["name"]: player["wins"] for player in room["players"]}
            winner = ann.model.snapshot.outcome.winner
            won = {player["name"]: player["seat"] == winner for player in room["players"]}
            assert wins == {"Ann": 1 + won["Ann"], "Bo": won["Bo"], "Cy": 1 + won["Cy"]}
            assert "up" in [message.get("direction") for message in phone.sent]
