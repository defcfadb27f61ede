"""One player in several browsers, through a holiday, until they delete their data."""

import re

import pytest
from playwright.async_api import expect

from tests.support.browser import link
from tests.web.helpers import open_room

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def named(server, visitors, name):
    tab = await visitors.open()
    await tab.page.goto(link(server.url))
    await tab.press("Name")
    await tab.page.get_by_label("Your name").fill(name)
    async with tab.page.expect_response(
        lambda answer: re.search("name%3D.", answer.request.headers.get("gridhall-copy", ""))
    ):
        await tab.press("Done")
    return tab


async def device_link(tab, name):
    await tab.press(name)
    await tab.press("Use on another device")
    return await tab.page.get_by_label("Link", exact=True).input_value()


async def test_a_link_is_used_once_asks_first_and_can_be_signed_out(server, visitors):
    first, second = await named(server, visitors, "Heron"), await named(server, visitors, "Otter")
    heron, otter = first.latest("welcome")["player"], second.latest("welcome")["player"]
    url = await device_link(first, "Heron")
    await expect(first.page.get_by_label("A QR code of the link").locator("path[d]")).to_be_visible()
    await second.page.goto(url)
    await second.sees("This browser is already a player: Otter")
    await second.press("Keep this player")
    await second.until(lambda: len([each for each in second.received if each["type"] == "welcome"]) == 2)
    assert (second.latest("welcome")["player"], second.page.url) == (otter, link(server.url))

    await second.page.goto(url)
    await second.sees("already a player")
    await second.press("Use the link")
    await second.sees("You are Heron here now")
    assert second.latest("welcome")["player"] == heron
    await first.sees("You went on in another tab or device")
    late = await visitors.open()
    await late.page.goto(url)
    await late.sees("That link has been used")
    assert not [each for each in first.urls if url.partition("=")[2] in each]

    await second.press("Heron")
    await second.page.get_by_label("Your name").fill("Egret")
    await second.press("Done")
    await second.until(lambda: second.latest("profile"))
    await first.press("Take over here")
    await first.sees("Whoever opens it is you")
    await first.press("Close")
    await first.press("Egret")
    await first.press("Sign out other devices")
    await first.press("Sign them out")
    await first.sees("Only this device is you now")
    await second.press("Take over here")
    await second.sees("you are a new player here")


async def test_a_player_outlasts_cleared_storage_until_they_delete_their_data(server, visitors):
    tab = await named(server, visitors, "Åsa; 蛇*")
    player = tab.latest("welcome")["player"]
    _, code = await open_room(server)
    await tab.page.evaluate("localStorage.clear()")
    await tab.page.route("**/token-copy", lambda route: route.abort(), times=1)
    await tab.page.goto(link(server.url, f"r/{code}"))
    await expect(tab.page.get_by_label("Your name")).to_have_value("Åsa; 蛇*")
    tab.received.clear()
    await tab.page.goto(link(server.url))
    assert (await tab.until(lambda: tab.latest("welcome")))["player"] == player
    (cookie,) = await tab.page.context.cookies()
    assert (cookie["httpOnly"], cookie["path"]) == (True, f"/port-{server.url.rpartition(':')[2]}")

    await tab.press("Åsa; 蛇*")
    await tab.press("Delete my data")
    await tab.press("Delete for good")
    await tab.sees("Your data has been deleted")
    assert not await tab.page.context.cookies()
    await tab.press("Go to the lobby")
    await tab.until(lambda: tab.latest("welcome")["player"] != player)
    assert tab.latest("welcome")["name"] == "Player"


async def test_deleting_the_player_of_an_older_tab_keeps_the_one_that_a_link_has_brought(server, visitors):
    phone, older = await named(server, visitors, "Wren"), await named(server, visitors, "Stoat")
    _, code = await open_room(server, "snake", seats=4)
    await older.page.goto(link(server.url, f"r/{code}"))
    await older.page.get_by_label("Your name").press("Enter")
    await older.until(lambda: older.latest("room"))
    newer = (await visitors.open(beside=older)).page
    await newer.goto(await device_link(phone, "Wren"))
    await newer.get_by_role("button", name="Use the link").click()
    await expect(newer.get_by_text("You are Wren here now").first).to_be_visible()
    await older.press("Leave the room")
    await older.press("Stoat")
    await older.press("Delete my data")
    await older.press("Delete for good")
    await older.sees("Your data has been deleted")
    await newer.reload()
    await expect(newer.get_by_role("button", name="Wren")).to_be_visible()
