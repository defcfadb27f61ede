"""The URL says which screen is shown: Back, reloads and shared links."""

import pytest
from playwright.async_api import expect

from tests.support.browser import link
from tests.web.helpers import in_a_game, open_room, plays_on

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def back(tab):
    await tab.page.evaluate("history.back()")


async def test_back_keeps_an_invited_friend_in_the_room_and_leads_out_of_its_replay(server, visitors):
    tab = await visitors.open()
    await tab.page.goto(before := link(server.url, "healthz"))
    host, code = await in_a_game(server, tab)
    await back(tab)
    await tab.sees("Stop this game?")
    await tab.press("Stay")
    await host.send("resign")
    replay = (await host.expect("snapshot", phase="over"))["replay"]
    await tab.press("Review")
    await tab.sees("centre")
    await tab.page.reload()
    await tab.sees("centre")
    await back(tab)
    await tab.sees("You win!")
    assert (tab.page.url, await tab.page.get_by_role("dialog").count()) == (link(server.url, f"r/{code}"), 0)

    # A round that begins calls its player back, however far they have gone.
    await tab.press("Play it again")
    await tab.press("Replay")
    await tab.page.get_by_role("slider").wait_for()
    assert tab.page.url == link(server.url, f"replay/{replay}")
    await tab.press("Review")
    await host.send("again")
    await tab.sees("Round 2")
    await back(tab)
    await tab.press("Leave")
    await tab.sees("Got a code?")
    await back(tab)
    await expect(tab.page).to_have_url(before)


async def test_a_replays_link_opens_it_for_one_who_holds_a_seat(server, visitors):
    other, _ = await open_room(server, name="Lynx")
    await other.send("add_ai", strategy="classic")
    await other.send("place", row=2, col=2)
    await other.send("resign")
    replay = (await other.expect("snapshot", phase="over"))["replay"]
    tab = await visitors.open()
    host, code = await in_a_game(server, tab)
    await tab.page.goto(link(server.url, f"replay/{replay})."))
    await tab.sees("Lynx")
    await tab.press("Review")
    await tab.sees("bottom right")
    await tab.press("Back")
    await tab.page.get_by_role("slider").wait_for()
    await tab.press("Back")
    await plays_on(host, tab)
    assert tab.page.url == link(server.url, f"r/{code}")


async def test_back_returns_to_the_record_and_the_board_that_one_came_from(server, visitors):
    players = [await server.client(name) for name in ("Mei", "Noor")]
    for player in players:
        await player.send("quick", game="tictactoe")
    seats = [(await player.expect("room"))["seat"] for player in players]
    turn = (await players[0].expect("snapshot"))["state"]["turn"]
    for col, seat in enumerate([turn, 1 - turn]):
        await players[seats.index(seat)].send("place", row=0, col=col)
        await players[0].expect("snapshot")
    await players[0].send("resign")
    tab = await visitors.open()
    await tab.page.goto(link(server.url))
    await tab.press("Leaderboards")
    await tab.choose("Game", "Tic Tac Toe")
    await tab.page.get_by_role("button", name="Noor").click()
    await tab.press("Review")
    await tab.sees("top left")
    await back(tab)
    await tab.press("Replay")
    await tab.page.get_by_role("slider").wait_for()
    await tab.page.reload()
    await tab.press("Back")
    await tab.sees("Tic Tac Toe against")
    await back(tab)
    await tab.page.get_by_role("button", name="Noor").wait_for()
    await tab.page.reload()
    await expect(tab.page.get_by_role("radio", name="Tic Tac Toe")).to_be_checked()
    await tab.press("Back to the lobby")
    await tab.sees("Got a code?")


async def test_damaged_links_lead_to_the_room_and_a_wrong_code_stays_in_its_box(server, visitors):
    _, code = await open_room(server, "snake", seats=3)
    tab = await visitors.open()
    for path in f"{code.lower()}.", f"r/{code}/x", f"R/{code}!":
        await tab.page.goto(link(server.url, path))
        await tab.sees("Heron invites you")
    await tab.accept(tab.page.url, "Otter")
    await tab.sees("2 of 3 seats taken")
    assert tab.page.url == link(server.url, f"r/{code}")
    await tab.press("Leave the room")
    await tab.page.get_by_label("Room code").fill("CFG347")
    await tab.press("Join")
    await tab.press("Back to the lobby")
    await expect(tab.page.get_by_label("Room code")).to_have_value("CFG347")
    for path in "replay/0123", "#review/tictactoe/0123":
        await tab.page.goto(link(server.url, path))
        await tab.sees("There is no such round.")


async def test_back_closes_a_dialog_in_the_lobby_and_only_then_leaves(server, visitors):
    tab = await visitors.open()
    await tab.page.goto(before := link(server.url, "healthz"))
    await tab.page.goto(link(server.url))
    await tab.press("Play the computer", within="Tic Tac Toe")
    await back(tab)
    await expect(tab.page.get_by_role("dialog")).to_have_count(0)
    await tab.sees("Got a code?")
    await tab.press("Play the computer", within="Tic Tac Toe")
    await tab.press("Close")
    await back(tab)
    await expect(tab.page).to_have_url(before)


async def test_a_double_tap_on_a_pages_back_button_goes_back_once(server, visitors):
    tab = await visitors.open()
    host, _ = await in_a_game(server, tab)
    await host.send("resign")
    await tab.press("Replay")
    await tab.page.get_by_role("slider").wait_for()
    await tab.page.evaluate("window.steps = []; history.go = count => steps.push(count); null")
    for _ in range(2):
        await tab.press("Back")
    assert await tab.page.evaluate("steps") == [-1]
