"""Replays, which are made by playing a journal again in the server's spare time.

Each page begins at a stored keyframe, so any frame costs about the same and nothing is kept in memory.
"""

import asyncio
from functools import partial

from gridhall_server.hosting.client import Client
from gridhall_server.hosting.context import Context
from gridhall_server.lobby.queries import count_query, read_for
from gridhall_server.rooms.journal import KEYFRAME_EVERY
from gridhall_server.rooms.playback import Playback
from gridhall_server.store import journals, rounds
from gridhall_shared import events, requests
from gridhall_shared.codec import encode
from gridhall_shared.errors import Refusal
from gridhall_shared.strategies import REVIEWS

PAGE_BYTES = 64_000
FRAMES_AT_ONCE = 20
REPLAYS_AT_ONCE = 8
# Adding this many takes up to a second.
KEYFRAMES_WITHOUT_NOTICE = 10
PREPARING = events.Notice(
    "preparing", "An older server stored that round. This part of its replay comes when it has been prepared."
)


class Replays:
    """Answers `replay` and `review`."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._store = context.store
        self._semaphore = asyncio.Semaphore(REPLAYS_AT_ONCE)
        self._adding = asyncio.Lock()

    async def answer(self, client: Client, request: requests.Replay) -> None:
        """Send a page of a round's snapshots. Raises a Refusal."""
        count_query(client)
        round = await read_for(self._context, client, lambda db: rounds.summary(db, request.id))
        last = min(request.start + request.count, round.frames) - 1
        playback, snapshots = await self._page(client, round, request.start, last)
        client.tell(events.Replay(round, playback.journal.options, request.start, snapshots))

    async def review(self, client: Client, request: requests.Review) -> None:
        """Send the verdict on each move of a round. Raises a Refusal."""
        count_query(client)
        round = await read_for(self._context, client, lambda db: rounds.summary(db, request.id))
        if not (review := REVIEWS.get(round.game)):
            raise Refusal("not_allowed", "Rounds of that game have no review.")
        _, snapshots = await self._page(client, round, 0, round.frames - 1)
        moves = await client.address.work.call(lambda: review([each.state for each in snapshots]))
        client.tell(events.Review(request.id, moves))

    async def _add_keyframes(self, round: events.Round, frame: int) -> None:
        """Add the keyframes that a round lacks before `frame`. All who need some take turns, one each."""
        while True:
            async with self._adding:
                playback = await self._store.read(
                    lambda db: journals.playback(db, round, frame, KEYFRAME_EVERY)
                )
                if (next_keyframe := playback.frame + KEYFRAME_EVERY) >= frame:
                    return
                await self._play(playback, next_keyframe, next_keyframe)
                await self._store.write(partial(journals.add, pieces=[playback.keyframe()]))

    async def _page(
        self, client: Client, round: events.Round, first: int, last: int
    ) -> tuple[Playback, list[events.Snapshot]]:
        """Return the snapshots from `first`. An address has one page under way at a time."""
        frames = KEYFRAME_EVERY + max(0, last - first)
        while True:
            async with client.address.replaying, self._semaphore:
                playback = await self._store.read(lambda db: journals.playback(db, round, first, frames))
                if first > last:
                    return playback, []
                if playback.frame + KEYFRAME_EVERY >= first:
                    return playback, await self._play(playback, first, last)
            if first - playback.frame > KEYFRAME_EVERY * KEYFRAMES_WITHOUT_NOTICE:
                client.tell(PREPARING)
            await self._add_keyframes(round, first)

    async def _play(self, playback: Playback, first: int, last: int) -> list[events.Snapshot]:
        snapshots: list[events.Snapshot] = []
        size = 0

        def play_some() -> list[events.Snapshot] | None:
            nonlocal size
            for _ in range(FRAMES_AT_ONCE):
                if playback.frame >= first:
                    snapshots.append(playback.snapshot())
                    size += len(encode(snapshots[-1]))
                if playback.frame == last or size >= PAGE_BYTES:
                    return snapshots
                playback.step()
            return None

        return await self._context.scheduler.in_spare_time(play_some)
