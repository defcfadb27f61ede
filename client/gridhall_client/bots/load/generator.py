"""One process's share of a load test: it fills rooms, and measures for a fixed time."""

import asyncio
import gc
import time
from dataclasses import dataclass
from typing import Any

from gridhall_client.bots.load.client import LoadClient
from gridhall_client.bots.load.measurements import Measurements
from gridhall_client.session.address import Address
from gridhall_client.session.errors import ConnectionFailed
from gridhall_shared import requests
from gridhall_shared.game_types import GameName

CLOSING_SECONDS = 5.0
PROBE_SECONDS = 0.02
OPENING_AT_ONCE = 32


@dataclass(frozen=True)
class RoomPlan:
    """A room to fill. Seats beyond its `clients` go to the server's weakest AI."""

    game: GameName
    options: dict[str, Any]
    clients: int
    ai: list[str]


class Generator:
    """Call `fill`, `measure` and `close` in turn. Each is bounded in time."""

    def __init__(self, address: Address, password: str | None, plans: list[RoomPlan]) -> None:
        self.measured = Measurements()
        self._address = address
        self._password = password
        self._plans = plans
        self._clients: list[LoadClient] = []
        self._tasks: dict[LoadClient, asyncio.Task[None]] = {}
        self._opening_slots = asyncio.Semaphore(OPENING_AT_ONCE)

    @property
    def playing(self) -> int:
        """The clients that have a seat now."""
        return sum(not task.done() for task in self._tasks.values())

    async def fill(self, ramp_seconds: float, most_seconds: float) -> None:
        """Open the rooms, evenly over `ramp_seconds`, so that their ticks don't all fall together."""
        step = ramp_seconds / len(self._plans)
        openings = [asyncio.create_task(self._open(plan, n * step)) for n, plan in enumerate(self._plans)]
        done, waiting = await asyncio.wait(openings, timeout=most_seconds)
        for opening in waiting:
            opening.cancel()
            self.measured.fail(
                ConnectionFailed(f"A room was not ready within {most_seconds:g} s.", "no_answer")
            )
        for opening in done:
            opening.result()

    async def measure(self, seconds: float) -> Measurements:
        """Count for `seconds`, or until nobody plays. Of the earlier counts, only the errors are kept."""
        # A full collection over thousands of connections would be measured as a pause of the server.
        gc.freeze()
        measured = self.measured = Measurements(errors=self.measured.errors, examples=self.measured.examples)
        for client in self._tasks:
            client.measured = measured
        tasks = self._tasks.values()
        began, cpu = time.perf_counter(), time.process_time()
        while (now := time.perf_counter()) < began + seconds and not all(map(asyncio.Task.done, tasks)):
            await asyncio.sleep(PROBE_SECONDS)
            measured.lag.add(max(0, time.perf_counter() - now - PROBE_SECONDS))
        measured.cpu = (time.process_time() - cpu) / max(now - began, PROBE_SECONDS)
        measured.playing = self.playing
        for client, task in self._tasks.items():
            if task.cancel():
                client.count_overdue()
        return measured

    async def close(self) -> None:
        """Leave every room, so that the server is left with nothing to hold."""
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)
        await asyncio.gather(*(client.session.close(seconds=CLOSING_SECONDS) for client in self._clients))

    async def _open(self, plan: RoomPlan, delay: float) -> None:
        await asyncio.sleep(delay)
        request: requests.Create | requests.Join = requests.Create(plan.game, plan.options, plan.ai)
        try:
            async with self._opening_slots:
                seats = []
                for _ in range(plan.clients):
                    self._clients.append(client := LoadClient(self._address, self._password, self.measured))
                    room = await client.enter(request)
                    seats.append(client)
                    request = requests.Join(room.code)
        except ConnectionFailed as failure:
            self.measured.fail(failure)
        else:
            self._tasks |= {client: asyncio.create_task(self._play(client)) for client in seats}

    async def _play(self, client: LoadClient) -> None:
        try:
            await client.play()
        except ConnectionFailed as failure:
            self.measured.fail(failure)
