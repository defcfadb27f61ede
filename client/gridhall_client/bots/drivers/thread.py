"""A bot that is called on a thread."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, Self, TypeVar

from gridhall_client.bots.drivers.base import Driver
from gridhall_client.bots.errors import catching
from gridhall_client.bots.games.base import View
from gridhall_client.bots.strategy import LoadedStrategy, Source, load
from gridhall_client.session.threads import complete
from gridhall_shared.games.base import Move

T = TypeVar("T")


class CallThread:
    """Makes calls on a thread, one after another. It is a daemon, so a hung call can't block the exit."""

    def __init__(self) -> None:
        self._calls: SimpleQueue[tuple[Future[Any], Callable[[], object]] | None] = SimpleQueue()
        threading.Thread(target=self._work, name="bot", daemon=True).start()

    def call(self, function: Callable[[], T]) -> asyncio.Future[T]:
        """Return the function's result to await. If that is cancelled in time, the call is never made."""
        result: Future[T] = Future()
        self._calls.put((result, function))
        return asyncio.wrap_future(result)

    def close(self) -> None:
        """End the thread, once the calls so far are made."""
        self._calls.put(None)

    def _work(self) -> None:
        while call := self._calls.get():
            complete(*call)


class ThreadDriver(Driver):
    """Calls the bot on a thread, so that the socket stays alive meanwhile."""

    def __init__(self, strategy: LoadedStrategy, thread: CallThread) -> None:
        self._strategy = strategy
        self._thread = thread

    @classmethod
    async def load(cls, source: Source) -> Self:
        """Load a bot on the thread that will call it: some things, such as SQLite, insist on that."""
        thread = CallThread()
        try:
            return cls(await thread.call(lambda: load(source)), thread)
        except BaseException:
            thread.close()
            raise

    async def begin(self, view: View, seed: str | None) -> None:
        # Shielded, so that a bot hears of the start of even the shortest round.
        await asyncio.shield(self._call(lambda view: self._strategy.begin(view, seed), view))

    async def choose(self, view: View) -> Move:
        return await self._call(self._strategy.choose, view)

    async def end(self, view: View) -> None:
        if self._strategy.has_memory:
            await self._call(self._strategy.end, view)

    async def close(self) -> None:
        self._thread.close()

    def _call(self, method: Callable[[View], T], view: View) -> asyncio.Future[T]:
        def call() -> T:
            with catching(view):
                return method(view)

        return self._thread.call(call)
