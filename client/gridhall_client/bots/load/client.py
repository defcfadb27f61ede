"""One client of a load test: it plays a real game, and times what it sees."""

import asyncio
import random
import time

from gridhall_client.bots.games import ADAPTERS
from gridhall_client.bots.load.measurements import Measurements
from gridhall_client.session.address import Address
from gridhall_client.session.errors import ConnectionFailed
from gridhall_client.session.session import Session, Timing
from gridhall_shared import events, requests
from gridhall_shared.games.base import Move

# About a quick person's pace.
THINK_SECONDS = 0.2, 0.6
DAY = 86_400
# Reconnecting would hide the faults that a load test looks for, and pings would add to the load.
TIMING = Timing(
    connect=20, ping=DAY, stalled=DAY, ticking_ping=DAY, ticking_stalled=DAY, give_up=0, unavailable=0
)


class LoadClient:
    """Plays round after round in its seat, and counts into `measured`, which may be replaced meanwhile."""

    def __init__(self, address: Address, password: str | None, measured: Measurements) -> None:
        self.measured = measured
        self.session = Session(address, name="Load test", bot=True, password=password, timing=TIMING)
        self._finished_round = 0
        # The last tick, when it came, and the seconds to the next.
        self._tick: tuple[int, float, float] | None = None
        # The move whose effect has yet to show, with when it was sent.
        self._sent: tuple[Move, float] | None = None

    async def enter(self, request: requests.Create | requests.Join) -> events.Room:
        """Connect and take a seat. Raises ConnectionFailed."""
        await self.session.connect()
        self.session.send(request)
        while not isinstance(event := await self._receive(), events.Room):
            if isinstance(event, events.Error):
                raise ConnectionFailed(event.message, event.code)
        self._seat, self._is_timed = event.seat or 0, not event.options.get("lockstep")
        return event

    async def play(self) -> None:
        """Play until cancelled. Raises ConnectionFailed when the connection or the seat is lost."""
        while True:
            match event := await self._receive():
                case events.Snapshot():
                    await self._see(event, time.perf_counter())
                case events.Error():
                    self.measured.fail(ConnectionFailed(event.message, event.code))
                case events.Left():
                    raise ConnectionFailed("A client lost its seat.", "unseated")

    def count_overdue(self) -> None:
        """Count what is overdue at the end, so that a server that fell silent doesn't look good."""
        now = time.perf_counter()
        if self._tick and now - self._tick[1] > 2 * self._tick[2]:
            self._count_gap(now, *self._tick[1:])
        if self._sent and not self._tick and now - self._sent[1] > 1:
            self.measured.place_trips.add(now - self._sent[1])
            self.measured.fail(ConnectionFailed("A move got no answer.", "no_answer"))

    async def _receive(self) -> object:
        try:
            return await anext(self.session)
        except ConnectionFailed as failure:
            raise ConnectionFailed(failure.message, failure.code or "disconnected") from None

    async def _see(self, snapshot: events.Snapshot, now: float) -> None:
        state, game = snapshot.state, ADAPTERS[snapshot.state.game]
        if tick := game.tick(state):
            self._count_tick(*tick, snapshot.phase == "playing", now)
        if self._sent and game.shows(self._sent[0], state, self._seat):
            (self.measured.turn_trips if tick else self.measured.place_trips).add(now - self._sent[1])
            self._sent = None
        if not game.is_to_move(snapshot, self._seat):
            self._sent = None
        elif self._sent is None:
            if not tick:
                await asyncio.sleep(random.uniform(*THINK_SECONDS))
            request = game.cheap_move(state, self._seat)
            if not (self._is_timed and game.shows(request.move, state, self._seat)):
                self.measured.moves += 1
                self._sent = request.move, time.perf_counter()
                self.session.send(request)
        if snapshot.phase == "over" and snapshot.round > self._finished_round:
            self._finished_round = snapshot.round
            self.measured.rounds += self._seat == 0
            self.session.send(requests.Again())

    def _count_tick(self, tick: int, tick_ms: int, is_playing: bool, now: float) -> None:
        if self._tick and tick > self._tick[0]:
            self.measured.ticks += 1
            self._count_gap(now, *self._tick[1:], passed=tick - self._tick[0])
        if not is_playing:
            self._tick = None
        elif self._tick is None or tick != self._tick[0]:
            self._tick = tick, now, tick_ms / 1000

    def _count_gap(self, now: float, since: float, period: float, passed: int = 1) -> None:
        self.measured.gaps.add(now - since)
        self.measured.ticks_due += (now - since) / period if self._is_timed else passed
        if self._is_timed:
            self.measured.lateness.add(max(0, now - since - period))
