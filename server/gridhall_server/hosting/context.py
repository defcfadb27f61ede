"""What every part of a server works with."""

from dataclasses import dataclass

from gridhall_server.metrics import Metrics
from gridhall_server.rooms.options import ServerTiming
from gridhall_server.scheduler import Scheduler
from gridhall_server.settings import Limits, Settings
from gridhall_server.store.store import Store


@dataclass(frozen=True, slots=True)
class Context:
    """One server's settings and services."""

    settings: Settings
    limits: Limits
    scheduler: Scheduler
    store: Store
    metrics: Metrics

    @property
    def timing(self) -> ServerTiming:
        """What the settings mean for every room."""
        return ServerTiming(round(self.settings.grace_seconds * 1000), 1000 // self.limits.max_lockstep_rate)

    def now(self) -> int:
        """Read the clock, in milliseconds."""
        return self.scheduler.clock()
