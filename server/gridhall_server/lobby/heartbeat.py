"""The heartbeat: renewing the lease, recovering from an outage, and applying the operator's changes."""

import asyncio
import logging
from functools import partial

from gridhall_server.hosting.registry import Registry
from gridhall_server.lobby.login import Login
from gridhall_server.lobby.operator_changes import OperatorChanges
from gridhall_server.store import forgetting, ratings, rounds
from gridhall_server.store.nodes import Fenced
from gridhall_server.store.store import Beat, Unavailable
from gridhall_server.store.tables import DAY_MS, wall_ms

log = logging.getLogger(__name__)

PRUNE_PAUSE_SECONDS = 0.1


class Heartbeat:
    """Keeps the registry in step with the database. It polls, so there is no notification to miss."""

    def __init__(self, registry: Registry, login: Login, operator_changes: OperatorChanges) -> None:
        self._registry = registry
        self._login = login
        self._operator_changes = operator_changes
        self._store = registry.context.store

    async def beat(self) -> None:
        """Renew the lease, recover from an outage, and apply what the operator has changed."""
        registry = self._registry
        if not self._store.healthy:
            registry.suspend()
        try:
            self._apply(await self._store.beat(registry.suspended, registry.online.keys()))
        except Unavailable:
            registry.suspend()
        except Fenced:
            log.warning("This node was given up for dead, and its rooms have moved. It joins again")
            registry.abandon()

    async def prune(self) -> None:
        """Delete old rounds, and the names of the forgotten, a few at a time. Raises Unavailable."""
        await self._store.write(lambda db: ratings.forget_old_meetings(db, wall_ms()))
        while await self._store.write(forgetting.go_on):
            await asyncio.sleep(PRUNE_PAUSE_SECONDS)
        kept_ms = round(self._registry.context.settings.keep_days * DAY_MS)
        while kept_ms and await self._store.write(partial(rounds.prune, before=wall_ms() - kept_ms)):
            await asyncio.sleep(PRUNE_PAUSE_SECONDS)

    def _apply(self, beat: Beat) -> None:
        registry = self._registry
        self._login.alternates, registry.cluster_totals = beat.alternates, beat.totals
        if beat.recovered:
            log.info("The database is ready. Rooms loaded: %d", len(beat.rooms))
            registry.reload(beat.rooms)
        elif registry.suspended:
            return
        else:
            for recovered in beat.rooms:
                registry.load(recovered)
        self._operator_changes.apply(beat)
