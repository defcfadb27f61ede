"""Getting a public address, watching that it works, and giving it up."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from gridhall_server.failure import Failure
from gridhall_server.sharing import program
from gridhall_server.sharing.check import check
from gridhall_server.sharing.tunnel import Tunnel, open_tunnel
from gridhall_server.web.addresses import SAFE_URL, is_loopback
from gridhall_server.web.proof import Proof
from gridhall_shared.sharing import Order, Status

# With a room's or a replay's path after it, a link must still fit a QR code.
MAX_ADDRESS_LENGTH = 160
# How often in a row an address must fail to count as dropped.
MISSES = 3


@dataclass
class Timing:
    """In seconds."""

    poll: float = 1
    connect: float = 45
    # A name that is looked up before it exists stays unknown to the home's router for half an hour.
    # Users report that 12 to 25 seconds are enough.
    name_known: float = 25
    first_answer: float = 30
    # Services such as ngrok count requests.
    recheck: float = 15
    renew: float = 60


TIMING = Timing()


class Sharer:
    """Carries out one order at a time, and calls `report` with each new status.

    `origin` is the URL at which this machine reaches the server.
    """

    def __init__(self, origin: str, proof: Proof, report: Callable[[Status], None]) -> None:
        self.status = Status()
        self._origin = origin
        self._proof = proof
        self._report = report
        self._orders: asyncio.Queue[Order] = asyncio.Queue()

    def order(self, order: Order) -> None:
        """End what is being shared, and begin on this."""
        self._orders.put_nowait(order)

    async def run(self) -> None:
        """Work until cancelled, which ends any tunnel."""
        order = await self._orders.get()
        while True:
            work = asyncio.create_task(self._carry_out(order))
            try:
                order = await self._orders.get()
            finally:
                work.cancel()
                await asyncio.wait([work])

    async def keep_tunnel(self) -> None:
        """Order a tunnel, and a new one whenever there has been no link for a while. Never returns."""
        while True:
            self.order(Order("tunnel"))
            last_good = time.monotonic()
            while time.monotonic() - last_good < TIMING.renew:
                await asyncio.sleep(TIMING.poll)
                if self.status.state in ("starting", "on"):
                    last_good = time.monotonic()

    def _set(self, status: Status) -> None:
        if status != self.status:
            self.status = status
            self._report(status)

    async def _carry_out(self, order: Order) -> None:
        try:
            if order.share == "stop":
                self._set(Status())
            elif order.share == "address":
                await self._use_address(order.address)
            elif path := program.find():
                await self._use_tunnel(path)
            else:
                words = program.STILL_MISSING if self.status.state == "missing" else program.MISSING
                self._set(Status("missing", words, install=program.install_command()))
        except (Failure, OSError) as failure:
            if self.status.state == "starting":
                self._set(Status("failed", str(failure), order.address))
            else:
                self._set(Status("dropped", f"The internet link has ended. {failure}"))

    async def _use_address(self, address: str) -> None:
        self._set(Status("starting", f"Checking that {address} leads here…", address, progress=0.5))
        if len(address) > MAX_ADDRESS_LENGTH or not SAFE_URL.fullmatch(address):
            raise Failure(f"An address is like https://games.example, in {MAX_ADDRESS_LENGTH} characters.")
        if is_loopback(address.partition("://")[2]):
            raise Failure(f"{address} works only on this computer. Give the address that friends would open.")
        await check(address, self._proof)
        on = Status("on", "Anybody with the link can come in.", address, link=address)
        await self._watch(on, partial(self._works, address), TIMING.recheck)

    async def _use_tunnel(self, path: str) -> None:
        self._set(Status("starting", "Asking Cloudflare for a link…", progress=0.05))
        # On Windows and macOS, another program can have our port on 127.0.0.1. The tunnel would publish it.
        if not await self._works(self._origin):
            raise Failure(
                f"This server does not answer at {self._origin}. Another program may have the port."
            )
        async with open_tunnel(path, self._origin) as tunnel:
            address = await self._connected(tunnel)
            await self._wait_until_it_works(tunnel, address)
            on = Status(
                "on", "The game passes through Cloudflare. Anybody with the link can come in.", link=address
            )
            await self._watch(on, tunnel.is_connected, TIMING.poll)

    async def _connected(self, tunnel: Tunnel) -> str:
        try:
            async with asyncio.timeout(TIMING.connect):
                while not ((address := await tunnel.address()) and await tunnel.is_connected()):
                    await asyncio.sleep(TIMING.poll)
        except TimeoutError:
            raise Failure(
                "cloudflared can't connect to Cloudflare. This network may block its port, 7844, "
                "as those of schools and offices often do."
            ) from None
        return address

    async def _wait_until_it_works(self, tunnel: Tunnel, address: str) -> None:
        began = time.monotonic()
        while (waited := time.monotonic() - began) < TIMING.name_known:
            words = "Waiting for the link to be known everywhere. That takes half a minute…"
            self._set(Status("starting", words, progress=0.15 + 0.8 * waited / TIMING.name_known))
            await asyncio.sleep(TIMING.poll)
            await tunnel.is_connected()
        self._set(Status("starting", "Trying the link…", progress=0.95))
        while not await self._works(address):
            await asyncio.sleep(TIMING.poll)
            await tunnel.is_connected()
            if time.monotonic() - began > TIMING.name_known + TIMING.first_answer:
                raise Failure("Cloudflare's link does not work from here. This network may block such links.")

    async def _works(self, address: str) -> bool:
        try:
            await check(address, self._proof)
        except Failure:
            return False
        return True

    async def _watch(self, on: Status, works: Callable[[], Awaitable[bool]], seconds: float) -> None:
        """Withdraw the link while it does not work. Never returns."""
        dropped = Status(
            "dropped", "The internet link has dropped. It may come back by itself.", on.own_address
        )
        misses = 0
        while True:
            self._set(dropped if misses >= MISSES else on)
            await asyncio.sleep(TIMING.poll if 0 < misses < MISSES else seconds)
            misses = 0 if await works() else misses + 1
