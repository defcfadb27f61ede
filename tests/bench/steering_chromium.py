"""The steering benchmark's browser: real key presses in Chromium."""

import json
import sys
from contextlib import asynccontextmanager

from tests.support.browser import DESKTOP, LOOK_FIRST, chromium, link

# A key takes some milliseconds to get from here to the page. So the page says where the head was when the
# key arrived, and whether that was after the end of the tick in which it was pressed.
NOTE_KEYS = """let state, shownAt;
window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    this.addEventListener("message", ({ data }) => {
      const message = JSON.parse(data);
      if (message.state && !message.outcome) [state, shownAt] = [message.state, performance.now()];
    });
  }
};
addEventListener("keydown", () => {
  window.lastKey = [state.snakes[0].head, performance.now() - shownAt > state.tick_ms];
}, true);"""


class Player:
    def __init__(self, page):
        self.overdue = []
        self._page = page

    async def press(self, direction):
        await self._page.keyboard.press(f"Arrow{direction.title()}")
        head, is_overdue = await self._page.evaluate("lastKey")
        self.overdue.append(is_overdue)
        return head

    async def again(self):
        await self._page.get_by_role("button", name="Play it again").click()


@asynccontextmanager
async def playing(url, token):
    async with chromium() as browser:
        page = await browser.new_page(**DESKTOP)
        await page.add_init_script(LOOK_FIRST)
        saved = json.dumps({"token": token, "name": "Player"})
        await page.add_init_script(f"localStorage['gridhall:/'] ??= {json.dumps(saved)};\n{NOTE_KEYS}")
        await page.goto(link(url))
        await page.locator(".table").wait_for()
        yield (player := Player(page))
    print(f"{sum(player.overdue)} of {len(player.overdue)} keys came after their tick's end", file=sys.stderr)
