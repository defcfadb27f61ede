"""One person of the random walk: their browser, what they can do in it, and what they may rightly get."""

import asyncio
from collections import Counter

from playwright.async_api import Error as PlaywrightError

from tests.support.browser import WAIT_SECONDS, link
from tests.web.inspection import faults_in, inspected


def screen(width, height, **more):
    return {"viewport": {"width": width, "height": height}, "reduced_motion": "reduce", **more}


TOUCH = {"is_mobile": True, "has_touch": True}
DEVICES = {
    "small": screen(320, 568, **TOUCH),
    "phone": screen(390, 720, **TOUCH),
    "sideways": screen(667, 320, **TOUCH),
    "projector": screen(1280, 560),
    "zoomed": screen(640, 360, device_scale_factor=2),
    "desktop": screen(1280, 720),
}
DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
KEYPAD = "789456123"
KEYS = [*["Tab"] * 6, "Shift+Tab", "Enter", "Enter", "Space", "Escape", "t", "5", "7", "ArrowUp", "ArrowLeft"]
LINES = ["was 5 up", "p 7 ads", "שלום 1", "<b>Zoë</b>"]
MOST_TABS = 2
OUTAGE_SECONDS = 1.5


def move_in(message):
    """Return the move that a request is, in the words of `meaning_of`, or None."""
    match message:
        case {"type": "place", "row": row, "col": col}:
            return f"place {KEYPAD[row * 3 + col]}"
        case {"type": "turn", "direction": direction}:
            return f"turn {direction}"
        case {"type": "resign" | "pause" | "step" as move}:
            return move
    return None


def meaning_of(name):
    """Return the moves that a key, or a control with this label, asks for."""
    if name[:1] and name[0] in KEYPAD and name[1:2] in ("", ","):
        return [f"place {name[0]}", "step"]
    if (direction := name.removeprefix("Arrow").lower()) in DIRECTIONS:
        return [f"turn {direction}"]
    if name in ("Pause", "Space", "Escape", "Leave the room"):
        return ["pause"]
    return {"Resign": ["resign"], "Let it move": ["step"]}.get(name, [])


class Walker:
    """Each step is a method that returns what it did, in words. The browser connects through `proxy`."""

    def __init__(self, visitors, proxy, device, random):
        self.device = device
        self.tabs = []
        self.patience = WAIT_SECONDS
        self._visitors, self._proxy, self._random = visitors, proxy, random
        self._has_touch = "has_touch" in DEVICES[device]
        self._asked = Counter()
        self._has_acted = False
        self._player = None
        self._guests = {}

    @property
    def tab(self):
        """The tab in front."""
        return self.tabs[-1]

    async def open_tab(self, path):
        if len(self.tabs) == MOST_TABS:
            await self.tabs.pop(0).page.close()
        tab = await self._visitors.open(DEVICES[self.device], beside=self.tabs[0] if self.tabs else None)
        self.tabs.append(await inspected(tab))
        tab.page.on("dialog", lambda dialog: dialog.accept())
        tab.page.on("popup", lambda popup: popup.close())
        tab.page.on("console", lambda line: self._heard(tab, line.text))
        tab.checked = {"sent": 0, "received": 0}
        self._proxy.flow()
        # With the blank page out of the history, Back stays on the server.
        async with tab.page.expect_navigation():
            await tab.page.evaluate("url => location.replace(url)", link(self._proxy.url, path))
        return f"opens a tab at /{path}"

    async def switch_tabs(self):
        self.tabs.reverse()
        await self.tab.page.bring_to_front()
        return "switches tabs"

    async def visit(self, path):
        self._before_leaving()
        await self.tab.page.goto(link(self._proxy.url, path))
        return f"goes to /{path}"

    async def reload(self):
        self._before_leaving()
        await self.tab.page.reload()
        return "reloads"

    async def back(self):
        if not await self.tab.page.evaluate("navigation.canGoBack"):
            return "has nothing to go Back to"
        self._before_leaving()
        await self.tab.page.go_back()
        return "goes Back"

    async def lose_link(self):
        self._proxy.stall()
        self._proxy.cut()
        # The walk goes on meanwhile.
        asyncio.get_running_loop().call_later(OUTAGE_SECONDS, self._proxy.flow)
        return "loses the link"

    async def tap(self, times=1):
        seen = await self._look(self._random.random())
        if seen["label"] is None:
            return "finds nothing to tap"
        for _ in range(times):
            self._asked.update(meaning_of(seen["label"]))
            await self._touch(seen["point"])
        return f'{"taps" if times == 1 else "double taps"} "{seen["label"]}"'

    async def double_tap(self):
        return await self.tap(2)

    async def type(self):
        """Type into a box, and half of the time leave the line unfinished."""
        seen = await self._look(self._random.random(), wants_box=True)
        line, ending = self._random.choice(LINES), self._random.choice(["", "\n"])
        if seen["label"] is None:
            return await self.tap()
        await self._touch(seen["point"])
        # Until a box has text in it, a round that begins may take the keys.
        await self.tab.page.keyboard.insert_text("o")
        if not (await self._look())["isTyping"]:
            return f'misses "{seen["label"]}"'
        await self.tab.page.keyboard.type(line + ending)
        return f'types {line + ending!r} into "{seen["label"]}"'

    async def press_key(self):
        key, seen = self._random.choice(KEYS), await self._look()
        if not seen["isTyping"]:
            self._asked.update(meaning_of(key) + meaning_of(seen["focus"]) * (key in ("Enter", "Space")))
        await self.tab.page.keyboard.press(key)
        return f"presses {key}"

    async def swipe(self):
        """Swipe from anywhere, or turn the mouse's wheel there."""
        direction, size = self._random.choice([*DIRECTIONS]), DEVICES[self.device]["viewport"]
        x, y = (self._random.randrange(60, size[side] - 60) for side in ("width", "height"))
        dx, dy = DIRECTIONS[direction]
        await self._look()
        if self._has_touch:
            self._asked[f"turn {direction}"] += 1
            lift = await self.tab.swipe((x, y), (x + 25 * dx, y + 25 * dy), (x + 50 * dx, y + 50 * dy))
            await lift()
        else:
            await self.tab.page.mouse.move(x, y)
            await self.tab.page.mouse.wheel(0, 200 * (dx + dy))
        return f"swipes {direction} from {x}, {y}"

    async def faults(self):
        """Make the five checks, of all that has happened since they were last made."""
        faults = await self._faults_on_screen()
        for tab in self.tabs:
            faults += [f"script: {error}" for error in tab.errors]
            tab.errors.clear()
            sent, received = tab.sent[tab.checked["sent"] :], tab.received[tab.checked["received"] :]
            tab.checked = {"sent": len(tab.sent), "received": len(tab.received)}
            faults += self._other_players(tab, sent, received) + self._unasked_moves(tab, sent, received)
        self._asked.clear()
        self._has_acted = False
        return faults

    async def _faults_on_screen(self):
        while True:
            try:
                return await faults_in(self.tab, self.patience)
            except PlaywrightError as error:
                if "Execution context was destroyed" not in error.message:
                    raise

    def _other_players(self, tab, sent, received):
        """A browser is one player, but for a TV, a tab that asked to be another, and deleted data."""
        faults = []
        for welcome in (each for each in received if each["type"] == "welcome" and each["name"] != "TV"):
            if tab in self._guests:
                expected = self._guests[tab] = self._guests[tab] or welcome["player"]
            else:
                expected = self._player = self._player or welcome["player"]
            if welcome["player"] != expected:
                faults.append("player: the browser became somebody else")
        if any(message["type"] == "forget" for message in sent):
            if tab in self._guests:
                self._guests[tab] = None
            else:
                self._player = None
        return faults

    def _unasked_moves(self, tab, sent, received):
        moves = Counter(filter(None, map(move_in, sent)))
        unasked = [*(moves - self._asked if tab is self.tab else moves - Counter(pause=1))]
        # Any input wakes a snake that is idle in a free-for-all, by a turn.
        if unasked and self._has_acted and self._has_been_idle(tab, len(received)):
            unasked = [move for move in unasked if not move.startswith("turn")]
        return [f'move: "{move}" was sent unasked' for move in unasked]

    @staticmethod
    def _has_been_idle(tab, new):
        """Say whether our snake was idle before the `new` latest messages, or in one of them."""
        old = next((each for each in tab.received[-new - 1 :: -1] if each["type"] == "snapshot"), {})
        messages = [old, *tab.received[len(tab.received) - new :]]
        seat = tab.latest("room")["seat"]
        boards = (each.get("state", {}).get("snakes", []) for each in messages)
        return any(snake.get("idle") for snakes in boards for at, snake in enumerate(snakes) if at == seat)

    def _heard(self, tab, line):
        event, _, label = line.partition(" ")
        if line == "click Be somebody else":
            self._guests[tab] = None
        # Steering never waits, so an arrow counts even if it has only just come under the finger.
        elif event == "pointerdown" and label.lower() in DIRECTIONS:
            self._asked.update(meaning_of(label))

    def _before_leaving(self):
        self._proxy.flow()
        self._asked["pause"] += 1

    async def _look(self, chance=None, wants_box=False):
        self._has_acted = True
        return await self.tab.page.evaluate("([a, b]) => inspection.look(a, b)", [chance, wants_box])

    async def _touch(self, point):
        page = self.tab.page
        # Chromium never answers a tap that lands while the page is being replaced, as after a reload.
        touched = asyncio.create_task((page.touchscreen.tap if self._has_touch else page.mouse.click)(*point))
        replaced = asyncio.create_task(page.wait_for_event("domcontentloaded", timeout=0))
        done, waiting = await asyncio.wait([replaced, touched], return_when=asyncio.FIRST_COMPLETED)
        for task in waiting:
            task.cancel()
        await asyncio.gather(*done)
