"""A room that lasts: being ready, the line, the host's role, coming back and learning from a loss."""

import pytest
from playwright.async_api import expect

from tests.support.browser import DESKTOP, link
from tests.web.helpers import in_a_game

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_host_sees_who_comes_starts_without_them_changes_the_game_and_hands_over(server, visitors):
    tab = await visitors.open(DESKTOP)
    await tab.page.goto(link(server.url))
    await tab.press("New room", within="Tic Tac Toe")
    await tab.choose("Room", "Public")
    await tab.press("Open the room")
    await tab.page.get_by_label("Your name", exact=True).fill("Red")
    await tab.press("Continue")
    room = await tab.until(lambda: tab.latest("room"))
    assert (room["ready"], room["options"]["turn_seconds"]) == (True, 60)
    await tab.press("Game, options")
    twin, third = await server.client("Red\u200b"), await server.client("Lynx")
    await twin.send("join", code=room["code"])
    await twin.expect("room")
    await third.send("join", code=room["code"], wait=True)
    await tab.choose("Clock", "30 s")
    await tab.press("Done")
    await tab.sees(f"#{twin.welcome['tag']} has joined.")
    await tab.sees("Lynx is in line.")
    await tab.press("I'm ready")
    await tab.sees("Waiting for Red")
    assert not tab.latest("snapshot")
    await tab.press("Start without waiting")
    await tab.confirm("Resign")
    await tab.sees("You are next in line.")
    await tab.press("Next game")
    await tab.choose("Game", "Snake")
    await third.expect("room", game="snake", seats=3)
    await tab.press("Done")
    await tab.press("Step out")
    await tab.press("Manage Lynx")
    await tab.confirm("Make them the host", "Hand over")
    await tab.sees("Lynx is the host now.")
    await tab.press("Take a seat")
    await tab.sees("3 of 3 seats taken")


async def test_closing_asks_first_and_the_lobby_offers_the_last_room_while_it_is_open(server, visitors):
    tab = await visitors.open()
    host, code = await in_a_game(server, tab)
    async with tab.page.expect_event("dialog") as asked:
        await tab.page.close(run_before_unload=True)
    await (await asked.value).dismiss()
    await tab.press("Leave the room")
    await tab.press("Leave")
    await tab.press(f"Back to {code}")
    await tab.sees("Round 2")
    await host.send("leave")
    await host.expect("left")
    await tab.misses("Resign")
    await tab.press("Leave the room")
    await tab.sees("Got a code?")
    await tab.page.wait_for_function("() => !Object.values(localStorage).join().includes('last')")
    await tab.misses("Back to ")


async def test_a_review_marks_the_losing_move_and_says_what_was_better(server, visitors):
    tab = await visitors.open()
    host, _ = await in_a_game(server, tab)
    await host.send("place", row=0, col=1)
    await tab.marks("OX..X....")
    await tab.place(8)
    await host.expect("snapshot", state={"turn": 0})
    await host.send("place", row=2, col=1)
    await tab.press("Review")
    await tab.sees("This turned a draw into a loss. Bottom centre blocks a line.")
    await expect(tab.page.locator(".places span").nth(7)).to_have_class("better")
    await expect(tab.page.get_by_text("draw to loss")).to_have_count(1)
