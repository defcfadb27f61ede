"""Nothing that a person needs is covered or cut off, and the focus is never lost."""

import pytest
from playwright.async_api import expect

from tests.support.browser import DESKTOP, NEXT_FRAME, link
from tests.support.web import fetch
from tests.web.helpers import open_room
from tests.web.inspection import faults_in, inspected
from tests.web.lesson import Pupils, organise
from tests.web.screens import LONG_NAME, resize
from tests.web.test_toasts import STOP_TIME

pytestmark = pytest.mark.asyncio(loop_scope="session")
SMALL_SIZES = "small", "short", "phone", "sideways", "zoomed", "low"
BROKEN_WORDS = r"""names => names.flatMap(({ firstChild: text }) => [
  ...text.data.matchAll(/\S+/g),
].filter(word => {
  const range = new Range();
  range.setStart(text, word.index);
  range.setEnd(text, word.index + word[0].length);
  return new Set([...range.getClientRects()].map(box => box.top)).size > 1;
}).flat())"""


async def hidden(tab, *names, sizes=SMALL_SIZES):
    """Return the page's faults at each size, and what hides these buttons before anybody scrolls."""
    faults = []
    for size in sizes:
        await resize(tab, size)
        await tab.page.evaluate("scrollTo(0, 0)")
        faults += [f"{size}: {fault}" for fault in await faults_in(tab)]
        for name in names:
            button = tab.page.get_by_role("button", name=name, exact=True, include_hidden=True)
            if cover := await button.evaluate("button => inspection.coverOf(button)"):
                faults.append(f"{size}: {name} {cover}")
    return faults


async def focus_on(tab):
    return await tab.page.evaluate(
        "document.activeElement.matches('h1, h2') && document.activeElement.textContent"
    )


async def test_a_full_room_keeps_ready_the_chat_and_the_focus_in_view(server, visitors):
    tab, host = (
        await inspected(await visitors.open(DESKTOP, reduced_motion="reduce")),
        await server.client("Heron"),
    )
    await host.send("create", game="snake", ready=True, options={"seats": 8})
    code = (await host.expect("room"))["code"]
    for _ in range(6):
        await (await server.client(LONG_NAME)).send("join", code=code)
    await tab.accept(link(server.url, f"r/{code}"), "Otter")
    await tab.sees("8 of 8 seats")
    await host.send("hand_over", player=tab.latest("welcome")["player"])
    await tab.sees("Game, options")
    await tab.page.evaluate(STOP_TIME)
    await tab.press("Copy link")
    await tab.page.locator(".toast").wait_for()
    await tab.page.locator("h1").focus()
    faults = await hidden(tab, "I'm ready")

    await resize(tab, "zoomed")
    for key in ["Tab"] * 12 + ["Shift+Tab"] * 3:
        await tab.page.keyboard.press(key)
        faults += await faults_in(tab)
    await tab.press("Game, options")
    await tab.sees("Done")
    for _ in range(8):
        await tab.page.keyboard.press("Tab")
        faults += await faults_in(tab)
    await tab.press("Done")

    await tab.press("Manage Heron")
    await tab.confirm("Kick them out for good", "Kick them out")
    await tab.sees("7 of 8 seats")
    places = [await focus_on(tab)]
    await tab.press("Step out")
    await tab.sees("6 of 8 seats")
    places.append(await focus_on(tab))
    await tab.press("Game, options")
    await tab.choose("Game", "Tic Tac Toe")
    await tab.sees("of 2 seats")
    assert (faults + await faults_in(tab), places) == ([], ["7 of 8 seats taken", "6 of 8 seats taken"])


async def test_snakes_cards_cover_no_button_and_cut_none_off(server, visitors):
    tab, watcher = [await inspected(await visitors.open(reduced_motion="reduce")) for _ in range(2)]
    host, code = await open_room(
        server, "snake", LONG_NAME, seats=3, lockstep=True, turn_ms=60_000, countdown=0
    )
    third = await server.client(LONG_NAME)
    await third.send("join", code=code)
    await tab.accept(link(server.url, f"r/{code}"), "Otter")
    await host.expect("snapshot", phase="playing")
    await watcher.accept(link(server.url, f"r/{code}"), "Lynx", "Just watch")
    await watcher.sees("watching")
    await host.send("hand_over", player=tab.latest("welcome")["player"])
    for each in host, third:
        await each.send("resign")
    await tab.sees("You win!")
    await host.send("again")
    await tab.sees("is ready")
    assert await hidden(tab, "Play it again", "Next game") + await hidden(watcher, "Get in line") == []


async def test_a_low_projector_shows_everything_and_a_podium_breaks_no_word(server, visitors):
    tab = await inspected(await visitors.open(DESKTOP, reduced_motion="reduce"))
    code = await organise(server, tab, "League")
    async with Pupils(server) as pupils:
        await pupils.enter(code, [LONG_NAME, "Maximiliana Donaudampfer", "W" * 24, "Bartholomew"])
        await tab.sees("4 players")
        faults = await hidden(tab, "Start", "Full screen", sizes=["low"])
        await tab.press("Start")
        await tab.page.locator(".live").nth(1).wait_for()
        faults += await hidden(tab, "End", "Full screen", sizes=["low"])
        await expect(tab.page.locator(".standings tr").last).to_be_in_viewport(ratio=1)
        await tab.confirm("End", "End it")
        pupils.go.set()
        await tab.page.locator(".podium").wait_for()
    for size in "small", "low":
        await resize(tab, size)
        faults += await tab.page.locator(".podium bdi").evaluate_all(BROKEN_WORDS)
    await tab.page.evaluate(STOP_TIME)
    await tab.page.get_by_label("Link", exact=True).evaluate("box => box.focus({ preventScroll: true })")
    await tab.page.evaluate(
        "scrollBy(0, document.activeElement.getBoundingClientRect().bottom - innerHeight)"
    )
    await tab.press("Copy link")
    await tab.sees("The link is copied.")
    assert faults + await faults_in(tab) == []


async def test_an_invitation_isolates_a_name_that_runs_from_right_to_left(server):
    _, code = await open_room(server, name="שרה 2")
    assert "<h1>\u2068שרה 2\u2069 invites you" in (await fetch(server.url, f"/r/{code}")).body


async def test_a_computers_level_is_left_out_where_it_would_be_cut_short(server, visitors):
    tab = await visitors.open()
    await tab.page.goto(link(server.url))
    await tab.press("Play the computer", within="Snake")
    await tab.choose("Opponents", "2")
    await tab.press("Start")
    name = tab.page.locator(".name", has_text="CPU 1 (Easy)").first
    title, level = name.get_by_text("CPU 1"), name.get_by_text("(Easy)")
    await resize(tab, "phone")
    await expect(title).to_be_in_viewport()
    assert await title.evaluate("each => each.scrollWidth <= each.clientWidth")
    await expect(level).not_to_be_in_viewport(ratio=0.1)
    await resize(tab, "desktop")
    await expect(level).to_be_in_viewport(ratio=0.9)


async def test_what_grows_above_the_focus_does_not_push_it_off_the_screen(server, visitors):
    tab = await visitors.open()
    host, code = await open_room(server, "snake", seats=8)
    await tab.accept(link(server.url, f"r/{code}"), "Otter")
    await tab.page.set_viewport_size({"width": 667, "height": 320})
    # Safari has no scroll anchoring, and Chromium's does not always hold.
    await tab.page.evaluate("document.body.style.overflowAnchor = 'none'")
    box = tab.page.get_by_label("Message", exact=True)
    await box.click()
    for _ in range(3):
        await host.send("add_ai", strategy="easy")
    await tab.sees("5 of 8 seats taken")
    await expect(box).to_be_in_viewport(ratio=0.95)

    # The same holds for the button that a dialog gives the focus back to.
    await tab.press("Name, colour")
    for _ in range(2):
        await host.send("add_ai", strategy="easy")
    await tab.until(lambda: len(tab.latest("room")["players"]) == 7)
    await tab.page.evaluate(f"{NEXT_FRAME}.then(() => scrollTo(0, 0))")
    await tab.press("Close")
    await expect(tab.page.get_by_role("button", name="Name, colour")).to_be_in_viewport(ratio=0.95)


async def test_a_button_below_the_screen_is_not_given_the_focus(server, visitors):
    tab = await visitors.open()
    await resize(tab, "zoomed")
    host = await server.client("Heron")
    await host.send("create", game="snake", ready=True, ai=["easy"], options={"seats": 3})
    await tab.accept(link(server.url, f"r/{(await host.expect('room'))['code']}"), "Otter")
    await tab.sees("3 of 3 seats taken")
    await host.send("leave")
    await tab.sees("2 of 3 seats taken")
    await tab.page.reload()
    ready = tab.page.get_by_role("button", name="I'm ready")
    await expect(ready).to_be_attached()
    await expect(ready).not_to_be_in_viewport()
    assert not await ready.evaluate("button => button === document.activeElement")
