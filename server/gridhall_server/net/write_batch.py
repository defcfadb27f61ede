"""Writing the frames of many rooms' ticks in one go."""

import asyncio

from gridhall_server.scheduler import Scheduler


class WriteBatch:
    """Holds frames until every deadline of the moment has been met.

    Each write pushes the interpreter out of the processor's caches, so ticks between writes would cost more.
    Writing to the sockets themselves is a little cheaper, but would let another thread in each time.
    """

    __slots__ = ("_scheduler", "pending")

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self.pending: list[tuple[asyncio.Transport, bytes]] = []

    def flush_soon(self) -> None:
        """Write what is pending after this batch of deadlines, or at once at any other time."""
        self._scheduler.after_batch(self.flush)

    def flush(self) -> None:
        """Write what is pending."""
        pending, self.pending = self.pending, []
        for transport, frame in pending:
            if not transport.is_closing():
                transport.write(frame)
