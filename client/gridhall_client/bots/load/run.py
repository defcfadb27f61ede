"""A whole load test: generators in processes of their own, started together and added up."""

import asyncio
import itertools
import multiprocessing
import signal
import time
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, Literal

from gridhall_client.bots.errors import BotError
from gridhall_client.bots.games import ADAPTERS
from gridhall_client.bots.load.client import LoadClient
from gridhall_client.bots.load.generator import CLOSING_SECONDS, Generator, RoomPlan
from gridhall_client.bots.load.measurements import Measurements
from gridhall_client.bots.progress import progress
from gridhall_client.session.address import Address
from gridhall_shared import requests
from gridhall_shared.game_types import GameName
from gridhall_shared.games.snake import MAX_OPEN_SEATS, MAX_SEATS
from gridhall_shared.sockets import allow_many_sockets, run_fast
from gridhall_shared.strategies import STRATEGIES

CLIENTS_A_SECOND = 250
# The time that rooms have to open after the ramp, and that a process has to start and to stop.
SLACK_SECONDS = 20.0
REPORT_SECONDS = 0.25


@dataclass(frozen=True)
class Status:
    """How a generator is doing. It `is_ready` once its rooms are open."""

    is_ready: bool = False
    playing: int = 0
    errors: int = 0


def plan_rooms(clients: int, game: GameName | Literal["both"], options: dict[str, Any]) -> list[RoomPlan]:
    """Share the clients out among rooms. With both games, the options are Snake's."""
    games = list(ADAPTERS) if game == "both" else [game]
    plans = []
    for name in itertools.cycle(games):
        chosen = ADAPTERS[name].load_options | (options if name == games[0] else {})
        is_free_for_all = chosen.get("respawn") is True
        seats = chosen.get("seats", MAX_OPEN_SEATS if is_free_for_all else 2)
        if not isinstance(seats, int) or not 1 <= seats <= (MAX_OPEN_SEATS if is_free_for_all else MAX_SEATS):
            raise BotError(f"A room has 1 to {MAX_SEATS} seats, or up to {MAX_OPEN_SEATS} with respawn=true.")
        here = min(seats, clients)
        if is_free_for_all:
            # The last room is made smaller, so that it is full and begins without a crowd of computers.
            seats = chosen["seats"] = here
        plans.append(RoomPlan(name, chosen, here, [next(iter(STRATEGIES[name]))] * (seats - here)))
        if not (clients := clients - here):
            break
    return plans


@dataclass(frozen=True)
class LoadTest:
    """Measures for `seconds`, after the rooms have opened."""

    address: Address
    password: str | None
    plans: list[RoomPlan]
    seconds: float
    processes: int

    @property
    def ramp_seconds(self) -> float:
        """The time over which the rooms open."""
        return max(0.125, sum(plan.clients for plan in self.plans) / CLIENTS_A_SECOND)

    def run(self) -> Measurements:
        """Run the test. Raises BotError, or ConnectionFailed if not even one room can be opened."""
        run_fast(self._try_one_room())
        context = multiprocessing.get_context("spawn")
        workers = {}
        try:
            for share in range(count := min(self.processes, len(self.plans))):
                ours, theirs = context.Pipe()
                worker = context.Process(
                    target=_work, args=(self, self.plans[share::count], theirs), daemon=True
                )
                worker.start()
                workers[ours] = worker
                theirs.close()
            return self._gather(list(workers))
        finally:
            for pipe in workers:
                pipe.close()
            for worker in workers.values():
                worker.join(CLOSING_SECONDS + 1)
                worker.kill()

    async def _try_one_room(self) -> None:
        """Find a wrong address, password or option once, rather than a thousand times."""
        client = LoadClient(self.address, self.password, Measurements())
        try:
            await asyncio.wait_for(
                client.enter(requests.Create(self.plans[0].game, self.plans[0].options)), SLACK_SECONDS
            )
        except TimeoutError:
            raise BotError(f"The server gave no answer in {SLACK_SECONDS:g} s.") from None
        finally:
            await client.session.close()

    def _gather(self, pipes: list[Any]) -> Measurements:
        total, statuses = Measurements(), dict.fromkeys(pipes, Status())
        deadline = time.monotonic() + self.ramp_seconds + self.seconds + 2 * SLACK_SECONDS
        began: float | None = None
        with progress(self.seconds) as show:
            while statuses:
                if time.monotonic() > deadline:
                    raise BotError("The load generator fell too far behind. Try fewer --clients.")
                for pipe in wait(list(statuses), REPORT_SECONDS):
                    if isinstance(news := _receive(pipe), Status):
                        statuses[pipe] = news
                    else:
                        total.merge(news)
                        del statuses[pipe]
                if began is None and all(status.is_ready for status in statuses.values()):
                    began = time.monotonic()
                    for pipe in statuses:
                        pipe.send("measure")
                done = 0 if began is None else min(self.seconds, time.monotonic() - began)
                playing = total.playing + sum(status.playing for status in statuses.values())
                errors = total.errors.total() + sum(status.errors for status in statuses.values())
                show(
                    done, f"{done:.0f} of {self.seconds:g} s: {playing:,} clients playing, {errors:,} errors"
                )
        return total


def _receive(pipe: Any) -> Status | Measurements:
    try:
        news: Status | Measurements = pipe.recv()
    except (EOFError, OSError):
        raise BotError("A process of the load generator ended too soon.") from None
    return news


def _work(test: LoadTest, plans: list[RoomPlan], pipe: Connection) -> None:
    """A generator's process. It stops when the pipe closes, however its parent ended."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    allow_many_sockets()
    with suppress(asyncio.CancelledError, EOFError, OSError):
        run_fast(_generate(test, plans, pipe))


async def _generate(test: LoadTest, plans: list[RoomPlan], pipe: Connection) -> None:
    generator = Generator(test.address, test.password, plans)
    is_ready, main = False, asyncio.current_task()

    async def report() -> None:
        with suppress(OSError):
            while True:
                pipe.send(Status(is_ready, generator.playing, generator.measured.errors.total()))
                await asyncio.sleep(REPORT_SECONDS)
        if main:
            main.cancel()

    reporter = asyncio.create_task(report())
    try:
        await generator.fill(test.ramp_seconds, test.ramp_seconds + SLACK_SECONDS)
        is_ready = True
        while not pipe.poll():
            await asyncio.sleep(0.02)
        pipe.recv()
        pipe.send(await generator.measure(test.seconds))
    finally:
        reporter.cancel()
        await generator.close()
