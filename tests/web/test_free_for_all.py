"""A free-for-all on a phone, from the lobby to its record, and the way from Easy to the next level."""

import pytest
from playwright.async_api import expect

from tests.support.browser import link
from tests.web.helpers import open_room
from tests.web.screens import resize
from tests.web.test_every_screen import faults_of

pytestmark = pytest.mark.asyncio(loop_scope="session")
# The side of a cell, the share of the screen that the board has, and whether a cell is in view.
LOOK = """([x, y]) => {
  const view = document.querySelector("snake-board").getBoundingClientRect();
  const canvas = document.querySelector("snake-board canvas");
  const board = canvas.getBoundingClientRect();
  const { a: cell, e, f } = canvas.getContext("2d").getTransform();
  const [left, top] = [board.left + e + (x - 0.5) * cell, board.top + f + (y - 0.5) * cell];
  const isInView = left > view.left && left + cell < view.right && top > view.top && top + cell < view.bottom;
  return [cell, (view.width * view.height) / (innerWidth * innerHeight), isInView];
}"""


async def follows_own_snake(tab):
    state = tab.latest("snapshot")["state"]
    head = state["snakes"][tab.latest("room")["seat"]]["head"]
    for size in "sideways", "phone":
        await resize(tab, size)
        await tab.page.locator(".map").wait_for()
        cell, share, is_in_view = await tab.page.evaluate(LOOK, head)
        assert cell >= 14 and is_in_view
    assert share > 0.6


async def test_play_now_is_one_tap_and_its_room_is_listed_for_others(server, visitors):
    first, second = await visitors.open(), await visitors.open()
    await first.page.goto(link(server.url))
    await expect(first.page.locator(".lobby button").first).to_contain_text("Play now")
    await first.press("Play now")
    await expect(first.page.locator(".scoreboard dd").first).to_contain_text("/6")
    await second.page.goto(link(server.url))
    row = second.page.get_by_role("listitem").filter(has_text=first.latest("room")["code"])
    await expect(row.locator("strong")).to_have_text("Snake free-for-all")
    await expect(row.get_by_role("button").first).to_have_text("Join")


async def test_a_latecomer_is_on_the_board_and_followed(server, visitors):
    tab = await visitors.open(reduced_motion="reduce")
    options = {"width": 48, "height": 36, "lockstep": True, "seed": 1}
    host, code = await open_room(server, "snake", respawn=True, countdown=0, turn_ms=60_000, **options)
    for _ in range(20):
        await host.send("add_ai", strategy="easy")
    await host.send("start")
    await tab.accept(link(server.url, f"r/{code}"), "Otter")
    await tab.sees("Rank")
    await follows_own_snake(tab)
    assert await faults_of(tab, "free-for-all") == []


async def test_a_round_ends_with_a_podium_and_has_a_replay_and_a_record(server, visitors):
    tab, host = await visitors.open(reduced_motion="reduce"), await server.client("Heron")
    options = {"respawn": True, "countdown": 0, "tick_rate": 60, "max_ticks": 40, "beans": 32, "seed": 1}
    await host.send("create", game="snake", ready=True, options=options)
    code = (await host.expect("room"))["code"]
    await tab.accept(link(server.url, f"r/{code}"), "Otter")
    await tab.sees("2 of 32 seats")
    for _ in range(10):
        await host.send("add_ai", strategy="normal")
    await host.send("start")
    await tab.sees("Next round in")
    await host.send("leave")
    scores = sorted((snake["score"] for snake in tab.latest("snapshot")["state"]["snakes"]), reverse=True)
    steps = await tab.page.locator(".podium div").all_inner_texts()
    assert [int(step.split()[1]) for step in steps] == scores[:3]
    assert await faults_of(tab, "podium") == []
    await tab.press("Leave the room")
    await tab.press("Your record")
    await tab.sees("Snake against 11 others")
    await tab.sees(" of 12 · ")
    await tab.page.get_by_role("button", name="Replay").last.click()
    await tab.page.locator("snake-board").wait_for()
    await tab.page.keyboard.press("End")
    await expect(tab.page.locator(".leaders > span")).to_contain_text(["0:00", f": {scores[0]}"])


async def test_a_new_room_can_be_a_free_for_all(server, visitors):
    tab = await visitors.open()
    await tab.page.goto(link(server.url))
    await tab.press("New room", within="Snake")
    await tab.choose("Players", "4")
    await tab.choose("Mode", "Free-for-all")
    await tab.choose("Length", "1 min")
    await tab.misses("Pace")
    await tab.press("Open the room")
    await tab.page.get_by_role("textbox").last.fill("Otter")
    await tab.page.keyboard.press("Enter")
    await tab.sees("1 of 32 seats")
    assert tab.latest("room")["options"]["max_ticks"] == 480
    await tab.press("Game, options")
    await expect(tab.page.get_by_role("radio", name="To fit")).to_be_checked()
    await tab.choose("Length", "3 min")
    await tab.until(lambda: tab.latest("room")["options"]["max_ticks"] == 1440)


async def test_a_win_on_easy_offers_normal(server, visitors):
    tab = await visitors.open()
    await tab.page.goto(link(server.url))
    await tab.press("Play the computer", within="Tic Tac Toe")
    await expect(tab.page.get_by_role("radio", name="Easy")).to_be_checked()
    # With this seed, the computer leaves the top row alone.
    await tab.page.evaluate("""() => localStorage["gridhall:/"] = JSON.stringify({
      ...JSON.parse(localStorage["gridhall:/"] ?? "{}"),
      choices: { "tictactoe/computer": { seed: 4, mark: "X", first: "X" } },
    })""")
    await tab.press("Close")
    await tab.press("Play the computer", within="Tic Tac Toe")
    await tab.press("Start")
    for place in range(3):
        await tab.until(
            lambda marks=place: (
                (snapshot := tab.latest("snapshot")) and snapshot["state"]["board"].count("O") == marks
            )
        )
        await tab.sees("Your turn")
        await tab.place(place)
    await tab.press("Try Normal")
    await tab.until(lambda: [each["ai"] for each in tab.latest("room")["players"]] == [None, "classic"])
