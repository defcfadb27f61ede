"""What the Snake board draws, with the server's snapshots and the page's clock in the test's hands."""

import json
from itertools import pairwise

import pytest
from playwright.async_api import expect

from tests.support.browser import DESKTOP, link
from tests.web.helpers import open_room, with_false_server

pytestmark = pytest.mark.asyncio(loop_scope="session")
# Heads are known by the radius of their largest disc.
RECORD = """window.drawn = { own: [], rival: [], names: [] };
const { arc, fillText } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.arc = function (x, y, radius, ...rest) {
  if (this.canvas.closest("snake-board")) ({ 0.65: drawn.own, 0.53: drawn.rival })[radius]?.push([x, y]);
  arc.call(this, x, y, radius, ...rest);
};
CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
  drawn.names.push(text);
  fillText.call(this, text, ...rest);
};
const { parse } = JSON;
JSON.parse = (...given) => {
  const found = parse(...given);
  if (found?.type === "snapshot") window.heard = found.seq;
  return found;
};"""
TICK_MS = 125


def body(x, y, heading="right", path="LL", **more):
    return {"head": [x, y], "heading": heading, "path": path, "alive": True, "score": 0} | more


class Board:
    def __init__(self, tab, socket):
        self.tab, self._socket, self._tick = tab, socket, 0

    async def show(self, own, rival, phase="playing", ms=TICK_MS, others=(), **more):
        """Send the next tick, let it be drawn, and return what was."""
        self._tick += 1
        state = {
            "game": "snake",
            "tick": self._tick,
            "tick_ms": TICK_MS,
            "width": 32,
            "height": 24,
            "food": [],
        }
        snapshot = {"type": "snapshot", "round": 1, "seq": self._tick, "phase": phase, "outcome": None}
        self._socket.send(json.dumps(snapshot | {"state": state | {"snakes": [own, rival, *others]} | more}))
        page = self.tab.page
        await page.evaluate("drawn = { own: [], rival: [], names: [] }")
        # The clock stays stopped until the snapshot is there, however long that takes.
        while await page.evaluate("window.heard") != self._tick:
            pass
        await page.clock.run_for(16)
        await page.clock.run_for(ms)
        return await page.evaluate("drawn")


@pytest.fixture
def board(server, visitors):
    async def make():
        tab = await visitors.open(DESKTOP)
        host, code = await open_room(server, "snake", countdown=10)
        await (await server.client("Lynx")).send("join", code=code)
        room = await host.expect("room", phase="countdown")
        tab.turns = []

        def answer(request, welcome):
            tab.turns += [request] * (request["type"] == "turn")
            return {"hello": [welcome, room], "ping": [{"type": "pong"}]}.get(request["type"], [])

        sockets = await with_false_server(server, tab, answer)
        await tab.page.add_init_script(RECORD)
        await tab.page.clock.install()
        await tab.accept(link(server.url, f"r/{code}"), "Otter", "Get in line")
        await tab.sees("Starting the game")
        await tab.stop_clock()
        return Board(tab, sockets[0])

    return make


def longest_step(points):
    return max(abs(x2 - x1) + abs(y2 - y1) for (x1, y1), (x2, y2) in pairwise(points))


async def test_our_head_waits_at_the_corner_and_a_rivals_correction_glides(board):
    board = await board()
    await board.show(body(5, 5), body(5, 15))
    gliding = await board.show(body(6, 5), body(6, 15))
    assert any(5 < x < 6 for x, _ in gliding["own"])
    await board.tab.page.keyboard.press("ArrowDown")
    waiting = await board.show(body(7, 5), body(7, 15))
    turning = await board.show(body(6, 7, "down", "UU"), body(6, 17, "down", "UU"), ms=2 * TICK_MS)
    assert board.tab.turns == [{"type": "turn", "direction": "down", "seen": 2}]
    assert {x for x, _ in waiting["own"] + turning["own"]} == {6}
    assert (turning["own"][-1], turning["rival"][-1]) == ([6, 7], [6, 17])
    assert longest_step(waiting["rival"] + turning["rival"]) < 0.6
    assert longest_step(waiting["own"] + turning["own"]) < 0.6


async def test_a_short_snake_glides_on_from_a_corner_that_it_has_left_behind(board):
    board = await board()
    await board.show(body(6, 5), body(6, 15))
    await board.tab.page.keyboard.press("ArrowDown")
    heads = (await board.show(body(6, 9, "down", "UU"), body(7, 15), ms=2 * TICK_MS))["own"]
    assert heads[-1] == [6, 9]
    assert any(x == 6 and 5 < y < 7 for x, y in heads)


async def test_painting_only_what_changed_gives_the_picture_that_painting_all_does(board):
    board = await board()
    await board.show(body(5, 5, path="LLLDD"), body(5, 15), "countdown")
    await board.show(body(6, 5, path="LLLLD"), body(6, 15))
    await board.tab.page.keyboard.press("ArrowUp")
    await board.show(body(7, 5, path="LLLLL"), body(7, 15), ms=40)
    await board.show(body(6, 3, "up", "DDLLL"), body(6, 17, "down", "UU"), ms=70)
    await board.show(body(6, 2, "up", "DDDLL"), body(6, 17, "down", "UU", alive=False), ms=2000)
    differing = await board.tab.page.locator("snake-board canvas").evaluate("""canvas => {
      const pixels = () => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
      const before = pixels();
      document.dispatchEvent(new Event("visibilitychange"));
      return pixels().filter((value, index) => Math.abs(value - before[index]) > 64).length;
    }""")
    assert differing == 0


async def test_names_deaths_ranking_and_a_stall_are_shown(board):
    board = await board()
    page = board.tab.page
    await board.show(body(5, 5), body(5, 15), "countdown")
    assert set((await board.show(body(5, 5), body(5, 15), "countdown"))["names"]) == {"You", "Lynx"}
    await board.show(body(6, 5), body(6, 15, path="LLL"))
    assert await page.locator(".players .name").all_inner_texts() == ["Lynx", "Heron"]
    dead = body(6, 15, path="LLL", alive=False, cause="snake", hit=0)
    assert (await board.show(body(7, 5), dead))["rival"]
    assert await page.locator(".players li").nth(1).inner_text() == "Lynx\nran into you\n4\n0"
    for x in range(8, 18):
        drawn = await board.show(body(x, 5), dead)
    assert (drawn["rival"], drawn["names"]) == ([], [])
    await expect(page.locator(".stale")).to_have_count(0)
    await page.clock.run_for(480 - TICK_MS)
    await board.tab.sees("This board is not live.")


async def test_in_a_free_for_all_snakes_arrive_stand_still_and_return_and_the_idle_are_woken(board):
    board = await board()
    tab = board.tab
    await board.show(body(5, 5), body(5, 15), ticks_left=1000)
    arrival = await board.show(body(6, 5), body(5, 15, score=4), others=[body(20, 9)], ticks_left=999)
    assert any(5 < x < 6 for x, _ in arrival["own"])
    assert {tuple(head) for head in arrival["rival"]} == {(5, 15), (20, 9)}
    assert await tab.page.locator(".scoreboard dd").all_inner_texts() == ["2/3", "0", "2:05"]
    dead = body(6, 5, alive=False, cause="snake", hit=1)
    await board.show(dead | {"returns_in": 12}, body(6, 15), ticks_left=998)
    assert await tab.page.inner_text(".returning") == (
        "Back in a moment…\nYou ran into Lynx. You keep your points."
    )
    await board.show(dead | {"idle": True}, body(7, 15), ticks_left=997)
    await tab.sees("Press any key")
    await tab.page.keyboard.press("x")
    await tab.page.mouse.click(200, 200)
    back = await board.show(body(9, 5, fresh=True), body(8, 15), ticks_left=996)
    assert [turn["direction"] for turn in tab.turns] == ["right", "right"]
    assert ({tuple(head) for head in back["own"]}, set(back["names"])) == ({(9, 5)}, {"You"})


async def test_what_comes_into_a_following_view_is_painted(board):
    board = await board()
    await board.tab.page.set_viewport_size({"width": 390, "height": 750})
    for x in range(5, 40, 3):
        await board.show(body(x, 5), body(38, 8), width=64, food=[[x + 12, 3], [41, 9]])
    await board.show(body(38, 5), body(38, 8), width=64, food=[[41, 9]], ms=2000)
    view = board.tab.page.locator("snake-board canvas.followed")
    colours = await view.evaluate("""canvas => [[41, 9], [37, 8], [44, 3]].map(([x, y]) => {
      const context = canvas.getContext("2d");
      const at = context.getTransform().transformPoint({ x, y });
      const pixel = context.getImageData(at.x, at.y, 1, 1).data;
      return Math.max(...pixel.slice(0, 3)) > 150;
    })""")
    assert colours == [True, True, False]
