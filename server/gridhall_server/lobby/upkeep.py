"""What the lobby does by itself: the heartbeat, the operator's orders, and clearing up."""

import asyncio
import logging

from msgspec.structs import replace

from gridhall_server.lobby.door import Banned, Door
from gridhall_server.lobby.hall import Hall
from gridhall_server.store import rounds
from gridhall_server.store.nodes import Fenced
from gridhall_server.store.players import Player
from gridhall_server.store.store import Beat, Unavailable
from gridhall_server.store.tables import wall_ms

log = logging.getLogger(__name__)

DAY_MS = 86_400_000
PRUNE_PAUSE_SECONDS = 0.1


class Upkeep:
    """Keeps the hall in step with the database. It polls, so there is no notification to miss."""

    def __init__(self, hall: Hall, door: Door) -> None:
        self._hall = hall
        self._door = door
        self._store = hall.context.store

    async def beat(self) -> None:
        """Renew the lease, recover from an outage, and carry out what has been ordered."""
        hall = self._hall
        if not self._store.healthy:
            hall.suspend()
        try:
            await self._follow(await self._store.beat(reload=hall.suspended))
        except Unavailable:
            hall.suspend()
        except Fenced:
            log.warning("This node was given up for dead, and its rooms have moved. It joins again")
            hall.abandon()

    async def prune(self) -> None:
        """Delete the rounds that are too old to keep, a few at a time. Raises Unavailable."""
        kept_ms = round(self._hall.context.settings.keep_days * DAY_MS)
        while kept_ms and await self._store.write(lambda db: rounds.prune(db, wall_ms() - kept_ms)):
            await asyncio.sleep(PRUNE_PAUSE_SECONDS)

    async def _follow(self, beat: Beat) -> None:
        hall = self._hall
        self._door.alternates = beat.alternates
        if beat.recovered:
            log.info("The database is ready. Rooms loaded: %d", len(beat.rooms))
            hall.reload(beat.rooms)
        elif hall.suspended:
            return
        else:
            for code, checkpoint in beat.rooms.items():
                hall.load(code, checkpoint)
        # An order stands for many beats, so one that meets a shut gate is carried out by a later one.
        for code in beat.closures:
            if (live := hall.rooms.get(code)) and live.is_open:
                live.change(live.room.close)
        for player in beat.edited:
            self._enforce(player)
        while hall.unreadable:
            await hall.discard(hall.unreadable.pop())

    def _enforce(self, player: Player) -> None:
        client, live = self._hall.online.get(player.id), self._hall.seats.get(player.id)
        if player.banned:
            if client and not client.gone:
                client.dismiss(Banned())
            if live and live.is_open:
                live.change(lambda now: live.room.remove([player.id], "kicked", now))
        elif client and player.name_fixed and client.person.name != player.name:
            self._door.present(client, replace(client.person, name=player.name))
