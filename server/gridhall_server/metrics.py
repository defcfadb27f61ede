"""What `/metrics` tells."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

SECONDS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 1)


class Metrics:
    """One server's measurements."""

    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.connections = Gauge("gridhall_connections", "Open connections.", registry=registry)
        self.players = Gauge("gridhall_players", "Connections that have said hello.", registry=registry)
        self.rooms = Gauge("gridhall_rooms", "Live rooms.", registry=registry)
        self.storage_up = Gauge("gridhall_storage_up", "1 while the server can save.", registry=registry)
        self.lateness = Histogram(
            "gridhall_tick_lateness_seconds",
            "How late the most overdue deadline was, each time the scheduler ran.",
            buckets=SECONDS,
            registry=registry,
        )
        self.commits = Histogram(
            "gridhall_commit_seconds", "Time to commit a batch of rooms.", buckets=SECONDS, registry=registry
        )
        self.refusals = Counter("gridhall_refusals", "Errors sent to clients.", ["code"], registry=registry)
        self.drops = Counter("gridhall_drops", "Connections that the server cut.", ["why"], registry=registry)
