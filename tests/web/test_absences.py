"""Friends with phones: somebody is away, idle or looking elsewhere, and the evening goes on."""

import re

import pytest
import pytest_asyncio
from playwright.async_api import expect

from gridhall_client.testing import serve
from tests.support.browser import link
from tests.web.helpers import open_room

pytestmark = pytest.mark.asyncio(loop_scope="session")

# The page is out of sight, and its buzzes are counted.
PUT_AWAY = """() => {
  Object.defineProperty(document, "hidden", {value: true});
  window.buzzes = 0;
  navigator.vibrate = () => ++window.buzzes;
}"""
# As in Safari, the screen is kept awake only on a request during a tap.
LOCK_NEEDS_A_TAP = """navigator.wakeLock = {request: async () => {
  if (!["click", "touchend"].includes(window.event?.type)) throw new Error("refused");
  window.isAwake = true;
  return {release() { window.isAwake = false; }};
}}"""


@pytest_asyncio.fixture(loop_scope="session")
async def server():
    async with serve("--grace-seconds", "1") as server:
        yield server


async def hosting(server, visitors, game="Tic Tac Toe"):
    """Return Ann's tab in a new private room, and its code."""
    tab = await visitors.open()
    await tab.page.goto(link(server.url))
    await tab.press("New room", within=game)
    if game == "Snake":
        await tab.choose("Players", "4")
    await tab.press("Open the room")
    await tab.page.get_by_label("Your name", exact=True).fill("Ann")
    await tab.press("Continue")
    return tab, (await tab.until(lambda: tab.latest("room")))["code"]


async def test_a_friend_acts_for_a_host_who_is_away_and_the_host_hears_of_it(server, visitors):
    ann, code = await hosting(server, visitors)
    fan, invite = await server.client("Cy"), link(server.url, f"r/{code}")
    await fan.send("watch", code=code)
    await fan.expect("room")
    await ann.page.goto("about:blank")
    await fan.expect("room", acting_host=fan.welcome["player"])
    await fan.send("leave")
    await fan.expect("left")
    bo = await visitors.open()
    await bo.page.goto(invite)
    await bo.sees("Ann is away just now")
    await bo.accept(invite, "Bo")
    for words in ("host · away", "you · acting host", "You can act for them."):
        await bo.sees(words)
    await expect(bo.page.get_by_role("button", name="Manage Ann")).to_have_count(0)
    await bo.press("Lock")
    await ann.page.goto(invite)
    await ann.sees(re.compile("While you were away, Bo came"))
    await bo.misses("acting host")
    await bo.press("Leave the room")
    for tab, words in ((bo, "2 of 2 seats taken"), (await visitors.open(), "The host has locked this room.")):
        await tab.page.goto(invite)
        await tab.press("Come back")
        await tab.sees(words)


async def test_another_link_gives_up_the_old_place_without_a_question(server, visitors):
    ann, _ = await hosting(server, visitors)
    _, code = await open_room(server)
    await ann.accept(link(server.url, f"r/{code}"), "Ann")
    await ann.marks(".........")
    await expect(ann.page.locator("dialog")).to_have_count(0)
    assert ann.page.url.endswith(code)


async def test_a_reload_keeps_the_chat_the_mutes_and_the_screen_awake_and_a_count_shows(server, visitors):
    ann, code = await hosting(server, visitors, "Snake")
    bo, cy = friends = [await server.client(name) for name in ("Bo", "Cy")]
    for friend, text in zip(friends, ("hello there", "noise"), strict=True):
        await friend.send("join", code=code)
        await friend.send("chat", text=text)
        await ann.sees(text)
    await ann.press("Mute Cy")
    await ann.sees("Muted")
    await ann.page.add_init_script(LOCK_NEEDS_A_TAP)
    await ann.page.reload()
    await ann.sees("hello there")
    await ann.misses("noise")
    assert ann.latest("welcome")["muted"] == [cy.welcome["player"]]
    await ann.press("I'm ready")
    assert await ann.page.evaluate("window.isAwake")
    await bo.send("again")
    await ann.sees(re.compile(r"The round begins in \d s\. Waiting for Cy"))


async def test_a_player_meets_the_computer_meanwhile_and_is_called_to_the_match(server, visitors):
    ann, bo = await visitors.open(), await visitors.open()
    for tab in (ann, bo):
        await tab.page.goto(link(server.url))
    await ann.press("Quick match", within="Tic Tac Toe")
    await ann.page.get_by_label("Your name", exact=True).fill("Ann")
    await ann.press("Continue")
    await ann.press("Play the computer meanwhile")
    await ann.sees("Looking…")
    assert ann.latest("room")["players"][1]["ai"] == "random"
    await bo.sees("1 waiting for a quick match")
    await ann.page.evaluate(PUT_AWAY)
    cy = await server.client("Cy")
    await cy.send("quick", game="tictactoe")
    await expect(ann.page).to_have_title(re.compile("● An opponent is waiting"))
    assert await ann.page.evaluate("buzzes") == 1
    await expect(ann.page.get_by_role("button", name="Accept match")).not_to_be_focused()
    await ann.press("Accept match")
    await cy.expect("snapshot")
    await expect(ann.page).to_have_title(re.compile("● Your (turn|game has begun)"))
    await ann.page.keyboard.press("Shift")
    await expect(ann.page).to_have_title(re.compile("^Tic Tac Toe"))
