"""Real Chromium, driven by Playwright, for tests and benchmarks."""

import asyncio
import contextlib
import json
import shutil

from playwright.async_api import async_playwright, expect

# The headless shell is the same engine, and opens a page for a third of the CPU.
CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium-headless-shell", "chromium", "chromium-browser"))), None
)
# Unlike 127.0.0.1, this is no secure context: a page gets no more than it does on a LAN.
LAN_HOST = "gridhall.test"
FLAGS = [
    f"--host-resolver-rules=MAP {LAN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-quic", "--no-proxy-server", "--disable-gpu"),
]
PHONE = {
    "viewport": {"width": 390, "height": 750},
    "is_mobile": True,
    "has_touch": True,
}
DESKTOP = {"viewport": {"width": 1280, "height": 720}}
WAIT_SECONDS = 20
WATCH_FOR = """text => ({
  seen: new Promise(done => {
    const look = (_, observer) => document.body.innerText.includes(text) && done(observer.disconnect());
    const changes = { subtree: true, childList: true, characterData: true };
    new MutationObserver(look).observe(document.body, changes);
  }),
})"""
# A control ignores presses for half a second after it has changed, going by the event's time. So that no
# test waits for that, a press is dated a second later, as if the person had looked first.
# `Tab.without_looking` dates it otherwise.
LOOK_FIRST = """for (const type of ["pointerdown", "click"]) {
  const date = event => Object.defineProperty(event, "timeStamp", {
    value: window.pressesAt ?? performance.now() + 1000,
  });
  addEventListener(type, date, { capture: true });
}"""
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"

expect.set_options(timeout=WAIT_SECONDS * 1000)


@contextlib.asynccontextmanager
async def chromium(*flags):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM, args=[*FLAGS, *flags])
        try:
            yield browser
        finally:
            await browser.close()


def link(url, path=""):
    """Return the address of a page, from a server's or a proxy's `ws://127.0.0.1:…`."""
    return f"{url.replace('ws://127.0.0.1', f'http://{LAN_HOST}')}/{path}"


class Tab:
    """A page, with what it has sent, received and fetched. `errors` are its exceptions and CSP violations."""

    def __init__(self, page):
        self.page = page
        self.sent, self.received, self.urls, self.errors = [], [], [], []
        self._news = asyncio.Event()
        page.set_default_timeout(WAIT_SECONDS * 1000)
        page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        page.on("console", lambda line: "Content Security" in line.text and self.errors.append(line.text))
        page.on("request", lambda request: self.urls.append(request.url))
        page.on("websocket", self._listen)

    def _listen(self, socket):
        def note(messages, text):
            messages.append(json.loads(text))
            self._news.set()

        self.urls.append(socket.url)
        socket.on("framesent", lambda text: note(self.sent, text))
        socket.on("framereceived", lambda text: note(self.received, text))

    def latest(self, type):
        return next((message for message in reversed(self.received) if message["type"] == type), None)

    async def until(self, condition):
        """Wait until the messages meet a condition, and return its value."""
        async with asyncio.timeout(WAIT_SECONDS):
            while not (found := condition()):
                self._news.clear()
                await self._news.wait()
        return found

    async def press(self, name, within=None):
        """Tap or click the button with this name, in a dialog if one is open."""
        scope = self.page.locator("dialog, body:not(:has(dialog))")
        scope = scope.get_by_role("region", name=within, exact=True) if within else scope
        button = scope.get_by_role("button", name=name, exact=True)
        await (button.tap() if await self.page.evaluate("navigator.maxTouchPoints") else button.click())

    async def confirm(self, name, verb=None):
        """Press a button that asks first, and agree."""
        await self.press(name)
        await expect(self.page.get_by_role("dialog").get_by_role("button", name="Cancel")).to_be_visible()
        await self.press(verb or name)

    @contextlib.asynccontextmanager
    async def without_looking(self):
        """In this block, presses come from somebody who has seen the screen only as it was before it."""
        await self.page.evaluate(f"{NEXT_FRAME}.then(() => window.pressesAt = performance.now() + 500)")
        yield
        await self.page.evaluate("delete window.pressesAt")

    async def choose(self, row, label):
        group = self.page.get_by_role("radiogroup", name=row, exact=True)
        await group.get_by_role("radio", name=label, exact=True).click()

    async def sees(self, text):
        await expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()

    async def misses(self, text):
        await expect(self.page.get_by_text(text).locator("visible=true")).to_have_count(0)

    @contextlib.asynccontextmanager
    async def shows(self, text):
        """Expect the block to lead to this text, which may be gone again before `sees` could look."""
        watch = await self.page.evaluate_handle(WATCH_FOR, text)
        yield
        async with asyncio.timeout(WAIT_SECONDS):
            await watch.evaluate("watch => watch.seen")

    async def stop_clock(self):
        """Stop an installed clock. Its date is fixed first, or that could pass the moment to stop at."""
        now = await self.page.evaluate("Date.now() / 1000")
        await self.page.clock.set_fixed_time(int(now))
        await self.page.clock.pause_at(int(now))

    async def accept(self, url, name, way="Join"):
        """Follow an invite link as a newcomer does."""
        await self.page.goto(url)
        await self.page.get_by_label("Your name").fill(name)
        await self.press(way)

    async def place(self, index):
        """Choose a place in Tic Tac Toe."""
        await self.page.locator(".places button").nth(index).click(force=True)

    async def marks(self, board):
        """Wait until the Tic Tac Toe board shows these marks, and is live."""
        for index, mark in enumerate(board):
            label = await self.page.locator(".places button").nth(index).get_attribute("aria-label")
            wanted = f"{label.partition(':')[0]}: {mark.replace('.', 'free')}"
            await expect(self.page.locator(".places button").nth(index)).to_have_attribute(
                "aria-label", wanted
            )
        await expect(self.page.locator(".stale")).to_have_count(0)

    async def swipe(self, *points):
        """Move one finger through these points, and return a function that lifts it."""
        devtools = await self.page.context.new_cdp_session(self.page)

        async def touch(type, *points):
            touches = [{"x": x, "y": y} for x, y in points]
            await devtools.send("Input.dispatchTouchEvent", {"type": type, "touchPoints": touches})

        await touch("touchStart", points[0])
        for point in points[1:]:
            await touch("touchMove", point)
        return lambda: touch("touchEnd")


class Visitors:
    """Opens tabs, each in a browser profile of its own unless told otherwise."""

    def __init__(self, browser):
        self.tabs = []
        self._browser = browser

    async def open(self, device=PHONE, *, beside=None, **options):
        context = beside.page.context if beside else await self._browser.new_context(**device | options)
        self.tabs.append(tab := Tab(await context.new_page()))
        await tab.page.add_init_script(LOOK_FIRST)
        return tab

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        for context in {tab.page.context for tab in self.tabs}:
            await context.close()
        assert not [error for tab in self.tabs for error in tab.errors]
