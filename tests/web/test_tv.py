"""A room on a TV."""

import pytest
from playwright.async_api import expect

from gridhall_client.testing import serve
from tests.support.browser import DESKTOP, link
from tests.web.helpers import in_a_game, open_room, plays_on

pytestmark = pytest.mark.asyncio(loop_scope="session")
SIZES = {"width": 1280, "height": 560}, {"width": 3840, "height": 2160}
# Whatever is cut off, or has letters under a fortieth of the screen's height.
UNREADABLE = """() => [...document.querySelectorAll(".tv :is(li, .code, .qr, .clock)")].filter(each => {
  const box = each.getBoundingClientRect();
  const space = (each.closest(".panel") ?? document.body).getBoundingClientRect();
  const isSmall = parseFloat(getComputedStyle(each).fontSize) < innerHeight / 40;
  return isSmall || !box.height || box.top < 0 || box.bottom > space.bottom || box.right > space.right;
}).map(each => each.outerHTML.slice(0, 100))"""


async def is_readable(tv):
    for size in reversed(SIZES):
        await tv.page.set_viewport_size(size)
        await expect(tv.page.locator(".qr")).to_be_in_viewport(ratio=1)
        assert await tv.page.evaluate(UNREADABLE) == []


async def test_it_leaves_its_opener_their_seat_and_outlives_a_reload_a_restart_and_a_new_game(visitors):
    async with serve() as server:
        tab = await visitors.open(DESKTOP)
        host, code = await in_a_game(server, tab)
        await tab.press(f"Room {code}")
        await tab.press("Show on a TV")
        await tab.sees(f"/tv/{code}")
        tv = await visitors.open(beside=tab)
        await tv.page.goto(await tab.page.get_by_role("link").get_attribute("href"))
        await tab.press("Close")
        await tv.sees("Heron’s turn")
        await plays_on(host, tab)
        identity = tv.latest("welcome")["player"]
        assert identity != tab.latest("welcome")["player"]
        await host.send("resign")
        await host.send("configure", locked=True)
        await host.expect("room", locked=True)
        await tv.page.reload()
        await tv.sees("Otter wins")
        await host.send("leave")
        await tab.sees("Next game")
        await server.kill()
        await tv.sees("This screen is not live.")
        await server.restart()
        await tv.misses("This screen is not live.")
        assert tv.latest("welcome")["player"] == identity
        await expect(tab.page.locator(".stale")).to_have_count(0)
        await tab.press("Next game")
        await tab.choose("Game", "Snake")
        await tv.sees("Snake · 1 player")
        await tab.press("Done")
        await tab.press("Leave the room")
        await tv.sees("The room has closed.")


async def test_a_class_can_be_read_at_both_sizes_with_the_public_address(visitors):
    async with serve("--public-url", "https://games.example.org") as server:
        options = {"countdown": 0, "max_ticks": 12, "lockstep": True, "turn_ms": 60_000, "seed": 1}
        host, code = await open_room(server, "snake", respawn=True, **options)
        for _ in range(30):
            await host.send("add_ai", strategy="normal")
        tv = await visitors.open({"viewport": SIZES[0]}, reduced_motion="reduce")
        await tv.page.goto(link(server.url, f"TV/{code.lower()}"))
        await tv.sees("31 players")
        assert await tv.page.locator(".where strong").inner_text() == "games.example.org"
        await is_readable(tv)
        await host.send("start")
        await expect(tv.page.get_by_role("timer")).to_have_text("0:02")
        await is_readable(tv)
        while not (await host.expect("snapshot"))["outcome"]:
            await host.send("turn", direction="up")
        await expect(tv.page.locator(".podium li")).to_have_count(3)
        await expect(tv.page.locator(".evening li")).to_have_count(31)
        best = max(tv.latest("room")["points"].values())
        await expect(tv.page.locator(".evening li strong:last-child").first).to_have_text(str(best))
        await is_readable(tv)


async def test_two_screens_share_a_browser_and_a_wrong_code_is_explained(server, visitors):
    _, code = await open_room(server)
    first = await visitors.open(DESKTOP)
    await first.page.goto(link(server.url, f"tv/{code}"))
    await first.sees("Heron")
    second = await visitors.open(beside=first)
    await second.page.goto(link(server.url, f"tv/{code}"))
    await second.until(lambda: (second.latest("room") or {}).get("watcher_count") == 2)
    await second.page.goto(link(server.url, "tv/CFG347"))
    await second.sees("no room")


async def test_it_asks_for_a_servers_password_and_shows_a_tournaments_projector(visitors):
    async with serve("--password", "sesame") as server:
        organiser = await server.client("Teacher", password="sesame")
        await organiser.send("create_tournament", game="tictactoe", format="arena", name="Class 7b")
        code = (await organiser.expect("tournament"))["code"]
        tv = await visitors.open({"viewport": SIZES[0]})
        await tv.page.goto(link(server.url, f"tv/{code}"))
        await tv.page.get_by_label("Password").last.fill("sesame")
        await tv.press("Enter")
        await (await server.client("Heron", password="sesame")).send("join", code=code)
        await tv.sees("Heron")
        await tv.page.reload()
        await tv.sees("Heron")
        await expect(tv.page.locator(".qr")).to_be_in_viewport(ratio=1)
        await tv.misses("Play too")
        await expect(tv.page.get_by_role("button", name="Leave the tournament")).to_have_count(0)
