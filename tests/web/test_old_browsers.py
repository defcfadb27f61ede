"""Chromium plays the part of an old browser here. scripts/old-browsers.js checks what the client uses."""

import pytest
from playwright.async_api import expect

from tests.support.browser import link
from tests.web.helpers import in_a_game, open_room, plays_on

pytestmark = pytest.mark.asyncio(loop_scope="session")

AS_SAFARI_15 = """
for (const name of ["showModal", "close", "open"]) delete HTMLDialogElement.prototype[name];
delete SubmitEvent.prototype.submitter;
delete Navigator.prototype.userActivation;
delete Document.prototype.fullscreenEnabled;
delete window.BroadcastChannel;
"""


async def test_safari_15_plays_opens_dialogs_and_watches(server, visitors):
    tab = await visitors.open()
    await tab.page.add_init_script(AS_SAFARI_15)
    host, code = await in_a_game(server, tab)
    board = await tab.page.locator(".paper").bounding_box()
    assert board["width"] == board["height"] > 300
    await tab.press(f"Room {code}")
    await expect(tab.page.locator("dialog[open] :focus")).to_have_count(1)
    await tab.page.keyboard.press("Escape")
    await expect(tab.page.locator("dialog")).to_have_count(0)
    await plays_on(host, tab)

    invited, by_code = await visitors.open(), await visitors.open()
    for each in invited, by_code:
        await each.page.add_init_script(AS_SAFARI_15)
    await invited.accept(link(server.url, f"r/{code}"), "Lynx", "Just watch")
    await by_code.page.goto(link(server.url))
    await by_code.page.get_by_label("Room code").fill(code)
    await by_code.page.locator("form").get_by_role("button", name="Watch").tap()
    await by_code.page.get_by_role("textbox", name="Your name").fill("Wren")
    await by_code.page.keyboard.press("Enter")
    for each in invited, by_code:
        await each.marks("OX..X..O.")
        assert [message["type"] for message in each.sent if message.get("code") == code] == ["watch"]


async def test_a_browser_that_lacks_styles_says_so_and_does_not_connect(server, visitors):
    _, code = await open_room(server)
    tab = await visitors.open()
    await tab.page.add_init_script("CSS.supports = () => false")
    for path in "", f"r/{code}":
        await tab.page.goto(link(server.url, path))
        await tab.sees("This browser is too old")
        await expect(tab.page.get_by_role("button")).to_have_count(0)
    assert not [url for url in tab.urls if url.startswith("ws")]


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ({"body": "syntax of the future", "content_type": "text/javascript"}, "This browser is too old"),
        ({"status": 502}, "The game could not be loaded"),
    ],
)
async def test_a_client_that_does_not_start_is_explained(server, visitors, answer, said):
    _, code = await open_room(server)
    tab = await visitors.open()
    await tab.page.route("**/app.js?*", lambda route: route.fulfill(**answer))
    await tab.page.goto(link(server.url, f"r/{code}"))
    await tab.sees(said)
    await expect(tab.page.locator("button:enabled")).to_have_count(0)
    tab.errors.clear()
