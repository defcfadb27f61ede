"""What the browser client costs to load and to draw: `python -m tests.bench.browser [PART…]`."""

import asyncio
import contextlib
import os
import random
import re
import statistics
import sys

import msgspec

from gridhall_client.testing import serve
from gridhall_shared.games.snake import STEPS, step
from gridhall_shared.rules.base import OptionDefaults
from gridhall_shared.rules.snake.free_for_all import FreeForAllGame
from tests.bench.rig import LOAD_CORE, SERVER_CORE, percentile, show
from tests.support.browser import DESKTOP, PHONE, chromium, link
from tests.support.web import fetch

ROUND_TRIP = 0.08
BYTES_A_SECOND = 4_000_000 / 8
CROWD = 30
# A player counts as seated in the first frame that has their board.
JOIN_AT_ONCE = """const when = selector => new Promise(done => new MutationObserver((_, observer) => {
  if (!document.querySelector(selector)) return;
  observer.disconnect();
  requestAnimationFrame(() => done(performance.now()));
}).observe(document, { subtree: true, attributes: true, childList: true }));
if (location.protocol === "http:") localStorage.clear();
window.times = when("#invitation button:enabled").then(async ready => {
  document.querySelector("#invitation input").value = "Otter";
  document.querySelector("#invitation button").click();
  return [ready, await when(".places button")];
})"""
# Eight snakes of 480 cells on 64×64. Each runs round its own eight rows, with a turn every few cells.
LONG_SNAKES = """() => {
  const lap = [];
  for (let x = 0; x < 64; x++) for (let y = 0; y < 7; y++) lap.push([x, 1 + (x % 2 ? 6 - y : y)]);
  for (let x = 63; x >= 0; x--) lap.push([x, 0]);
  const at = index => lap[index % lap.length];
  const letter = ([x1, y1], [x2, y2]) => (x2 > x1 ? "R" : x2 < x1 ? "L" : y2 > y1 ? "D" : "U");
  return tick => {
    const front = tick + 480;
    const step = (_, back) => letter(at(front - back), at(front - back - 1));
    const path = Array.from({ length: 479 }, step).join("");
    const snakes = Array.from({ length: 8 }, (_, seat) => (
      { head: [at(front)[0], at(front)[1] + 8 * seat], heading: "right", path, alive: true }
    ));
    const state = { tick, tick_ms: 125, width: 64, height: 64, food: [[0, 0]], snakes };
    return { snapshot: { round: 1, state }, players: new Map(), seat: 0 };
  };
}"""
CROWDED = """states => tick => (
  { snapshot: { round: 1, state: states[tick] }, players: new Map(), seat: 0, follows: true }
)"""
# A frame is the board's drawing, and copying a pixel out, which makes the canvas finish that drawing.
FRAMES = """async scene => {
  const board = document.documentElement.appendChild(document.createElement("snake-board"));
  Object.assign(board.style, { position: "fixed", inset: 0 });
  // The board is asked for each frame below, so it must not ask for one more itself.
  const nextFrame = requestAnimationFrame.bind(window);
  window.requestAnimationFrame = () => 0;
  const times = [];
  let shown;
  for (let frame = 0; frame < 1300; frame++) {
    if (frame % 8 === 0) shown = scene(frame / 8);
    await new Promise(nextFrame);
    const start = performance.now();
    board.scene = shown;
    const scripted = performance.now();
    const copy = frame >= 100 && createImageBitmap(board.firstChild, 0, 0, 1, 1);
    if (copy) times.push([scripted - start, performance.now() - start]);
    (await copy).close?.();
  }
  return times;
}"""


class SlowLink:
    """A relay with one narrow line for all its connections, each of which first pays for TCP's handshake."""

    def __init__(self, port):
        self.bytes = self.requests = 0
        self._port = port
        self._free_at = 0

    async def relay(self, near_reader, near_writer):
        await asyncio.sleep(ROUND_TRIP)
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
        with contextlib.suppress(OSError, asyncio.CancelledError):
            await asyncio.gather(
                self._carry(near_reader, far_writer), self._carry(far_reader, near_writer, True)
            )

    async def _carry(self, reader, writer, is_download=False):
        loop = asyncio.get_running_loop()
        sent = loop.time()
        while data := await reader.read(1460):
            sent = max(sent + 1e-3, loop.time())
            self.requests += data.startswith(b"GET ")
            if is_download:
                self.bytes += len(data)
                sent = self._free_at = max(sent, self._free_at) + len(data) / BYTES_A_SECOND
            loop.call_at(sent + ROUND_TRIP / 2, writer.write, data)
        loop.call_at(max(sent, loop.time()) + ROUND_TRIP / 2 + 1e-3, writer.close)


async def invite(server, game="snake", **options):
    host = await server.client("Heron")
    await host.send("create", game=game, options=options)
    return host, f"r/{(await host.expect('room'))['code']}"


async def visits(browser, server):
    """Accept two invitations as a new player with one cache, and press Join as soon as it can be pressed."""
    line = SlowLink(int(server.url.rpartition(":")[2]))
    rows = []
    async with await asyncio.start_server(line.relay, "127.0.0.1", 0) as relay:
        page = await browser.new_page(**PHONE)
        await page.add_init_script(JOIN_AT_ONCE)
        for _ in range(2):
            host, path = await invite(server, "tictactoe")
            line.bytes = line.requests = 0
            await page.goto(link(f"ws://127.0.0.1:{relay.sockets[0].getsockname()[1]}", path))
            ready, seated = await page.evaluate("times")
            assert (await host.expect("snapshot"))["phase"] == "playing"
            await page.wait_for_load_state("networkidle")
            rows.append(
                {
                    "requests": line.requests,
                    "kB, with headers": line.bytes / 1000,
                    "Join is ready, ms": ready,
                    "from Join to seated, ms": seated - ready,
                }
            )
            await page.goto("about:blank")
            # The cookie would bring the same player back, who still has a seat.
            await page.context.clear_cookies()
        await page.close()
    return rows


def free_for_all(ticks=170):
    """Return the states of a round of 32 after its first minute. Its snakes eat, die and return."""
    options = FreeForAllGame.resolve({"respawn": True}, OptionDefaults(players=32)).options
    game, chance, states = FreeForAllGame.begin(options, "1", 1), random.Random(1), []
    for seat in range(32):
        game.arrive(seat, is_person=False, is_returning=False)
    for _ in range(480 + ticks):
        state = game.view()
        taken = {cell for snake in state.snakes if snake.alive for cell in snake.cells()}
        for seat in game.movers():
            cells = {way: step(state.snakes[seat].head, way) for way in STEPS}
            free = [
                (min(abs(x - bean[0]) + abs(y - bean[1]) for bean in state.food), way)
                for way, (x, y) in cells.items()
                if 0 <= x < state.width and 0 <= y < state.height and (x, y) not in taken
            ]
            if free and chance.random() > 0.1:
                game.play(seat, min(free)[1])
        game.tick()
        states.append(msgspec.to_builtins(game.view()))
    return states[-ticks:]


async def frames(browser, server, device, scenes, states=None):
    page = await browser.new_page(**device)
    await page.goto(link(server.url))
    await page.locator(".lobby").wait_for()
    scripts, times = zip(
        *await page.evaluate(FRAMES, await page.evaluate_handle(scenes, states)), strict=True
    )
    await page.close()
    return {
        "frame at p50, ms": percentile(times, 0.5),
        "at p99, ms": percentile(times, 0.99),
        "of which script, at p50": percentile(scripts, 0.5),
    }


async def lateness(server):
    """Return how many deadlines the server has met within each number of milliseconds, by its own count."""
    lines = re.findall(
        r'tick_lateness_seconds_bucket{le="(.+)"} (\S+)', (await fetch(server.url, "/metrics")).body
    )
    return {float(bound) * 1000: float(count) for bound, count in lines}


async def ticks_during(server, work):
    """Say how late ten ticks a second were while `work` was done. A client here would be too busy to tell."""
    host = await server.client("Heron")
    options = {"tick_rate": 10, "countdown": 0, "speed_up": False, "width": 64, "height": 64}
    await host.send("create", game="snake", ai=["easy"] * 2, options=options)
    await host.expect("snapshot")
    # The two computers play on by themselves.
    await host.send("resign")
    before = await lateness(server)
    await work
    counts = {bound: count - before[bound] for bound, count in (await lateness(server)).items()}
    await host.send("leave")
    total = max(counts.values())

    def within(share):
        return min(bound for bound, count in counts.items() if count >= share * total)

    return {"ticks": total, "99% within, ms": within(0.99), "all within, ms": within(1)}


async def crowd(browser, server, path):
    """Thirty new profiles load the page at once. The server has a core of its own."""
    pages = [await browser.new_page(**PHONE) for _ in range(CROWD)]

    async def load(page):
        failed = []
        page.on("requestfailed", lambda request: failed.append((request.url, request.failure)))
        await page.goto(link(server.url, path), timeout=120_000, wait_until="networkidle")
        assert not failed, failed

    async def load_all():
        await asyncio.gather(*map(load, pages))

    return await ticks_during(server, load_all())


async def burst(server, path):
    """The same requests from bare sockets, six at a time for each, which is far faster than browsers ask."""
    page = (await fetch(server.url, f"/{path}")).body
    files = [f"/{path}", *re.findall(r'"\.\.(/static/[^"]+)"', page)]

    async def load(share):
        for file in files[share % 6 :: 6]:
            assert (await fetch(server.url, file)).status == 200

    await asyncio.gather(*map(load, range(CROWD * 6)))


async def loading():
    async with chromium() as browser, serve() as server:
        runs = [await visits(browser, server) for _ in range(5)]
    medians = [{key: statistics.median(run[at][key] for run in runs) for key in runs[0][at]} for at in (0, 1)]
    show({"First visit": medians[0], "A later one": medians[1]})


async def drawing():
    async with chromium() as browser, serve() as server:
        devices = {"1280×720": DESKTOP, "390×750 at 2×": PHONE | {"device_scale_factor": 2}}
        boards = {"8 long snakes": (LONG_SNAKES,), "32 snakes": (CROWDED, free_for_all())}
        show(
            {
                f"{board}, {name}": await frames(browser, server, device, *scenes)
                for board, scenes in boards.items()
                for name, device in devices.items()
            }
        )


async def crowding():
    os.sched_setaffinity(0, {LOAD_CORE})
    async with chromium() as browser:
        os.sched_setaffinity(0, {SERVER_CORE})
        # Thirty browsers on one core may take over ten seconds between connecting and asking.
        async with serve("--hello-seconds", "120") as server:
            os.sched_setaffinity(0, {LOAD_CORE})
            _, path = await invite(server)
            rows = {"Alone": await ticks_during(server, asyncio.sleep(5))}
            rows[f"{CROWD} browsers"] = await crowd(browser, server, path)
            rows[f"{CROWD} loads from bare sockets"] = await ticks_during(server, burst(server, path))
    show(rows)


if __name__ == "__main__":
    parts = {"loading": loading, "drawing": drawing, "crowding": crowding}
    for name in sys.argv[1:] or parts:
        asyncio.run(parts[name]())
