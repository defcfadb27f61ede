"""A window on an off-screen surface, with real sessions and the real clock."""

import asyncio
from contextlib import asynccontextmanager

from gridhall_client.session.storage.settings import Settings
from gridhall_client.window.loop import clock
from tests.client.window.stage import Player


class Live(Player):
    @property
    def model(self):
        return self.app.view.model

    @property
    def board(self):
        return self.model.snapshot and self.model.snapshot.state.board

    async def until(self, condition):
        async with asyncio.timeout(20):
            while True:
                self.wait(clock() - self.now)
                if condition():
                    return
                await asyncio.sleep(0.005)

    async def sees(self, words):
        await self.until(lambda: words in self.read())

    async def use(self, name):
        await self.until(lambda: name in self.controls)
        self.click(name)


@asynccontextmanager
async def window(*opening, name="Player", leave=True):
    """Yield a window that has carried out the `opening` intents. Without `leave`, it ends as in a crash."""
    player = Live((500, 360), Settings(name), clock())
    player.app.perform(opening)
    try:
        yield player
    finally:
        await asyncio.to_thread(player.app.close, leave=leave)
