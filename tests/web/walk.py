"""A seeded random walk by two or three browsers, with five checks after each step.

    python -m tests.web.walk FOLDER --minutes 30

A seed fixes the scene, the sizes and every choice. The server runs on real time, so a seed that is run again
may come to other screens: the steps and the screenshot in FOLDER say what happened.
"""

import asyncio
import contextlib
import itertools
import re
import sys
import time
from collections import defaultdict
from pathlib import Path
from random import Random

import cyclopts
from playwright.async_api import Error as PlaywrightError
from websockets.exceptions import ConnectionClosed

from gridhall_client.testing import serve
from tests.support.browser import WAIT_SECONDS, Visitors, chromium
from tests.support.proxy import Proxy
from tests.web.helpers import owner_path, port_of
from tests.web.lesson import Pupils
from tests.web.screens import LONG_NAME
from tests.web.walker import DEVICES, Walker

SERVER_FLAGS = "--name", "Club night", "--no-rate-limits"
# Playwright waits for ever for a script in a page that never answers.
STEP_SECONDS = 3 * WAIT_SECONDS
QUICK_SNAKE = {"countdown": 1, "max_ticks": 60}
SCENES = {
    "tictactoe": ("create", {"game": "tictactoe", "public": True}),
    "snake": ("create", {"game": "snake", "options": {"seats": 3, **QUICK_SNAKE}}),
    "free-for-all": ("create", {"game": "snake", "options": {"respawn": True, **QUICK_SNAKE}}),
    "arena": ("create_tournament", {"game": "snake", "format": "arena"}),
    "league": ("create_tournament", {"game": "tictactoe", "format": "league"}),
    "results": ("create_tournament", {"game": "tictactoe", "format": "league"}),
    "replay": ("create", {"game": "snake", "options": QUICK_SNAKE}),
    "owner": ("create", {"game": "tictactoe", "public": True}),
}
NAMES = ["Otter", "Maximiliana Donaudampfer", "שרה כהן"]
# How often each step is taken. "other" is a step of the scripted player.
WEIGHTS = {
    "tap": 30,
    "double_tap": 8,
    "type": 6,
    "press_key": 16,
    "swipe": 6,
    "back": 4,
    "reload": 2,
    "visit": 5,
    "open_tab": 1,
    "switch_tabs": 1,
    "lose_link": 2,
    "other": 16,
}


class WalkFailed(AssertionError):
    """Says the seed, the faults, the steps and where the screenshot is."""

    def __init__(self, seed, faults, steps, picture):
        super().__init__("\n".join([f"Seed {seed}:", *steps, *faults, f"Screenshot: {picture}"]))
        self.faults = faults


class Walk:
    """A scripted player opens the seed's scene, and the browsers come by its invitation."""

    def __init__(self, server, browser, seed, folder):
        self.walkers = []
        self.steps = []
        self._doing = "the scene to open"
        self._server, self._browser, self._seed, self._folder = server, browser, seed, folder
        self._random = Random(seed)

    async def run(self, steps):
        """Take so many steps, and raise WalkFailed after the first that leaves a fault."""
        try:
            async with self.begun():
                for _ in range(steps):
                    async with asyncio.timeout(STEP_SECONDS):
                        await self._step()
        except WalkFailed:
            raise
        except Exception as error:
            raise WalkFailed(
                self._seed, [f"the walk broke off, with {self._doing}: {error!r}"], self.steps, None
            ) from error

    @contextlib.asynccontextmanager
    async def begun(self):
        """Open the scene and the browsers, for as long as the block lasts."""
        scene = [*SCENES][self._seed % len(SCENES)]
        devices = self._random.sample([*DEVICES], self._random.choice([2, 3]))
        self.steps.append(f"{scene}, with {', '.join(devices)}")
        self._other = await self._server.client(LONG_NAME)
        request, fields = SCENES[scene]
        await self._other.send(request, **fields)
        self._code = (await self._other.expect("room" if request == "create" else "tournament"))["code"]
        if scene == "results":
            await self._play_the_league()
        async with contextlib.AsyncExitStack() as stack:
            stack.push_async_callback(self._other.close)
            proxies = [await stack.enter_async_context(Proxy(port_of(self._server))) for _ in devices]
            visitors = await stack.enter_async_context(Visitors(self._browser))
            for device, proxy, name in zip(devices, proxies, NAMES, strict=False):
                self.walkers.append(walker := Walker(visitors, proxy, device, self._random))
                await walker.open_tab(f"r/{self._code}")
                if scene != "results":
                    await walker.tab.page.get_by_label("Your name").fill(name)
                await walker.tab.page.locator("#invitation .primary").click()
                await walker.tab.page.locator(".bar").wait_for()
            await self._go_further(scene)
            await self.check()
            yield

    async def _go_further(self, scene):
        """Lead the first browser to a screen that chance would seldom reach."""
        first = self.walkers[0]
        if scene == "owner":
            await first.visit(await owner_path(self._server))
            await first.tab.until(lambda: first.tab.latest("owner"))
            await first.visit("#manage")
        elif scene == "replay":
            await self._other.send("resign")
            replay = await first.tab.until(lambda: first.tab.latest("snapshot").get("replay"))
            await first.visit(f"replay/{replay}")

    async def _play_the_league(self):
        async with Pupils(self._server) as pupils:
            pupils.go.set()
            await pupils.enter(self._code, NAMES)
            await self._other.send("start_tournament")
            await self._other.expect("tournament", phase="over", timeout=WAIT_SECONDS)

    async def check(self):
        """Make the checks in every browser."""
        found = await asyncio.gather(*(walker.faults() for walker in self.walkers))
        for walker, faults in zip(self.walkers, found, strict=True):
            if faults:
                await self._fail(walker, faults)

    async def _fail(self, walker, faults):
        picture = self._folder / f"seed-{self._seed}-{walker.device}.png"
        await walker.tab.page.screenshot(path=picture, scale="css")
        raise WalkFailed(self._seed, [f"{fault} ({walker.device})" for fault in faults], self.steps, picture)

    async def _step(self):
        walker = self._random.choice(self.walkers)
        (kind,) = self._random.choices([*WEIGHTS], [*WEIGHTS.values()])
        # A TV has nothing to press, so nobody stays long.
        if "/tv/" in walker.tab.page.url and kind == "tap":
            kind = "visit"
        self._doing = f"{walker.device} to {kind}"
        try:
            if kind == "other":
                self.steps.append(f"the scripted player sends {await self._other_acts(walker)}")
            else:
                path = [self._some_path()] if kind in ("visit", "open_tab") else []
                self.steps.append(f"{walker.device} {await getattr(walker, kind)(*path)}")
            await self.check()
        except PlaywrightError as error:
            await self._fail(walker, [f"{kind} could not be done: {error.message}"])

    def _code_of(self, walker):
        """Return the code of where somebody last was."""
        places = (each for each in reversed(walker.tab.received) if each["type"] in ("room", "tournament"))
        return next((each["code"] for each in places if not each.get("tournament")), self._code)

    def _some_path(self):
        walker = self._random.choice(self.walkers)
        code = self._code_of(walker)
        ended = (each for each in reversed(walker.tab.received) if each["type"] == "snapshot")
        replay = next(filter(None, (each.get("replay") for each in ended)), None)
        rooms = [f"r/{code}", f"r/{code}", f"r/{self._code}", f"tv/{code}"]
        others = ["", "#leaderboards", "#record", *[f"replay/{replay}" if replay else f"r/{code}"] * 2]
        return self._random.choice(rooms + others)

    async def _other_acts(self, walker):
        """Change the screen under people's fingers. Much of this is refused, which does no harm."""
        player = (walker.tab.latest("welcome") or self._other.welcome)["player"]
        row, col = divmod(self._random.randrange(9), 3)
        choices = [
            [("chat", {"text": "Watch out for the corners this time, all of you!"})],
            [("again", {}), ("start", {}), ("start_tournament", {})],
            [("again", {}), ("start", {}), ("start_tournament", {})],
            [("place", {"row": row, "col": col})],
            [("resign", {})],
            [("add_ai", {"strategy": "easy"})],
            [("hand_over", {"player": player})],
            [("join", {"code": self._code_of(walker), "wait": True})],
            [self._random.choice([("kick", {"player": player}), ("end_tournament", {}), ("leave", {})])],
        ]
        requests = self._random.choice(choices)
        # An owner may have banned the player.
        with contextlib.suppress(ConnectionClosed):
            for request, fields in requests:
                await self._other.send(request, **fields)
        return ", ".join(request for request, _ in requests)


def kind_of(fault):
    """Return a fault without what differs from one walk to the next."""
    return re.sub(r"\b[A-Z0-9]{6}\b|\d+| \(\w+\)$", "", fault.splitlines()[0])


async def main(folder: Path, *, minutes: float = 5, seed: int = 0, steps: int = 120):
    """Walk with one seed after another, and list the kinds of fault that were found.

    Parameters
    ----------
    folder
        Where each failure's steps and screenshot are saved.
    minutes
        No walk begins after this time. With 0, only the first seed is walked.
    seed
        The first seed.
    steps
        The steps of each walk.
    """
    folder.mkdir(parents=True, exist_ok=True)
    end, taken, seeds_by_kind = time.monotonic() + minutes * 60, 0, defaultdict(list)
    async with chromium() as browser:
        for each in itertools.count(seed):
            async with serve(*SERVER_FLAGS) as server:
                walk = Walk(server, browser, each, folder)
                try:
                    await walk.run(steps)
                except WalkFailed as failure:
                    (folder / f"seed-{each}.txt").write_text(f"{failure}\n")
                    print(failure, end="\n\n", flush=True)
                    for kind in {kind_of(fault) for fault in failure.faults}:
                        seeds_by_kind[kind].append(each)
            taken += len(walk.steps) - 1
            if time.monotonic() >= end:
                break
    print(f"Seeds {seed} to {each}: {taken} steps, {len(seeds_by_kind)} kinds of fault.")
    for kind, seeds in sorted(seeds_by_kind.items()):
        print(f"{kind}: seeds {', '.join(map(str, seeds))}")
    sys.exit(bool(seeds_by_kind))


if __name__ == "__main__":
    cyclopts.run(main)
