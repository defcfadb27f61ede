"""`play_now`: a public room that is always in play, and is opened when somebody asks for it."""

import asyncio

from gridhall_server.hosting.client import Client
from gridhall_server.hosting.registry import Registry
from gridhall_server.lobby.joining import Joining
from gridhall_shared import requests
from gridhall_shared.errors import Refusal
from gridhall_shared.games import GAMES


class PlayNow:
    """Seats each client in the fullest such room that has a free seat."""

    def __init__(self, registry: Registry, joining: Joining) -> None:
        self._registry = registry
        self._joining = joining
        # Without it, two who come at once would each open a room.
        self._lock = asyncio.Lock()

    async def answer(self, client: Client, request: requests.PlayNow) -> None:
        """Seat the client. Raises a Refusal."""
        games = [each for each in GAMES.values() if each.play_now and request.game in (None, each.name)]
        if not games:
            raise Refusal("bad_options", "That game has no room that is always in play.")
        with self._joining.entering(client):
            await self._joining.give_up_place(client)
            async with self._lock:
                rooms = (await self._registry.directory.listings()).rooms
                open_rooms = [
                    each for each in rooms if each.play_now and each.has_seat and each.game == games[0].name
                ]
                for listing in sorted(open_rooms, key=lambda each: -each.players):
                    if await self._try(client, listing.code):
                        return
                room = self._joining.new_room(games[0].name, games[0].play_now, [])
                room.public = room.asks_ready = room.play_now = True
                await self._joining.reserve_and_open(client, room)

    async def _try(self, client: Client, code: str) -> bool:
        try:
            await self._joining.join(client, requests.Join(code))
        except Refusal as refusal:
            # It has filled up or closed since it was listed, or the player has been put out of it.
            if refusal.code not in ("room_full", "no_such_room", "not_allowed"):
                raise
            return False
        return True
