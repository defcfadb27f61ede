"""The list of public rooms, and the clients who follow it."""

import asyncio

from gridhall_server.lobby.client import Client
from gridhall_server.lobby.directory import PAGE, Directory
from gridhall_server.lobby.gallery import Gallery
from gridhall_server.scheduler import Scheduler
from gridhall_shared import requests
from gridhall_shared.codec import encode


class Noticeboard:
    """Answers `list`, and sends a page again to its followers when it has changed."""

    def __init__(self, directory: Directory, scheduler: Scheduler) -> None:
        self._directory = directory
        self._scheduler = scheduler
        self._offsets: dict[Client, int] = {}
        self._galleries: dict[int, Gallery] = {}
        # What every follower of a page was sent last, if that was the same for all.
        self._pages: dict[int, bytes | None] = {}

    async def answer(self, client: Client, request: requests.List) -> None:
        """Send a page, and begin or stop following it. Raises a Refusal."""
        offset = request.offset
        page = encode(await self._directory.public_rooms(offset))
        self.unfollow(client)
        client.link.send(page)
        # Only whole pages are followed, so that a crowd can't have a list made for each of them.
        if request.follow and offset % PAGE == 0:
            self._offsets[client] = offset
            self._galleries.setdefault(offset, Gallery(self._scheduler)).add(client)
            if self._pages.setdefault(offset, page) != page:
                self._pages[offset] = None

    def unfollow(self, client: Client) -> None:
        """Send the client no more pages."""
        if (offset := self._offsets.pop(client, None)) is None:
            return
        del self._galleries[offset].members[client]
        if not self._galleries[offset].members:
            del self._galleries[offset], self._pages[offset]

    async def refresh(self) -> None:
        """Send the pages that have changed. Raises a Refusal."""
        for rooms in await asyncio.gather(*map(self._directory.public_rooms, self._galleries)):
            self._post(rooms.offset, encode(rooms))

    def _post(self, offset: int, page: bytes) -> None:
        if self._pages.get(offset, page) != page:
            self._pages[offset] = page
            self._galleries[offset].post(lambda client: client.link.send(page), replaceable=True)
