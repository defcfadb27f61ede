"""The list of public rooms, and the clients who follow it."""

from functools import partial

from gridhall_server.hosting.broadcast import Broadcast
from gridhall_server.hosting.client import Client
from gridhall_server.hosting.directory import queue_for, wanting_a_match
from gridhall_server.hosting.registry import Registry
from gridhall_server.store.directory import Listings
from gridhall_shared import requests
from gridhall_shared.codec import encode
from gridhall_shared.events import Rooms
from gridhall_shared.games import GAMES

PAGE = 100
TOURNAMENTS_SHOWN = 20


class RoomList:
    """Answers `list`, and sends a page again to its followers when it has changed."""

    def __init__(self, registry: Registry) -> None:
        self._directory = registry.directory
        self._registry = registry
        self._scheduler = registry.context.scheduler
        self._offsets: dict[Client, int] = {}
        self._followers: dict[int, Broadcast] = {}
        # What every follower of a page was sent last, if that was the same for all.
        self._pages: dict[int, bytes | None] = {}

    async def answer(self, client: Client, request: requests.List) -> None:
        """Send a page, and begin or stop following it. Raises a Refusal."""
        offset = request.offset
        page = self._page(await self._directory.listings(), offset)
        self.unfollow(client)
        client.channel.send(page)
        if request.follow:
            self._offsets[client] = offset
            self._followers.setdefault(offset, Broadcast(self._scheduler)).add(client)
            if self._pages.setdefault(offset, page) != page:
                self._pages[offset] = None

    def unfollow(self, client: Client) -> None:
        """Send the client no more pages."""
        if (offset := self._offsets.pop(client, None)) is None:
            return
        del self._followers[offset].members[client]
        if not self._followers[offset].members:
            del self._followers[offset], self._pages[offset]

    async def refresh(self) -> None:
        """Send the pages that have changed. Raises a Refusal."""
        if not self._followers:
            return
        listings = await self._directory.listings()
        for offset in list(self._followers):
            # As a chore, since every client may follow a page of their own.
            await self._scheduler.in_spare_time(partial(self._post, listings, offset))

    def _post(self, listings: Listings, offset: int) -> bytes:
        page = self._page(listings, offset)
        if self._pages.get(offset, page) != page:
            self._pages[offset] = page
            self._followers[offset].post(lambda client: client.channel.send(page), replaceable=True)
        return page

    def _page(self, listings: Listings, offset: int) -> bytes:
        rooms, tournaments, _ = listings
        wanting = {game: wanting_a_match(listings, queue_for(game, bot=False)) for game in GAMES}
        waiting = {game: count for game, count in wanting.items() if count}
        page = rooms[offset : offset + PAGE]
        return encode(
            Rooms(
                page, offset, len(rooms), *self._registry.totals(), tournaments[:TOURNAMENTS_SHOWN], waiting
            )
        )
