"""When the ticks of many rooms are saved, and in commits of what size."""

import asyncio
import math
import statistics
from unittest import mock

import pytest

from gridhall_server.hosting.group_commit import LAZY_MS, SWEEP_ROOMS, GroupCommit
from gridhall_server.scheduler import FINE_GRID_MS, Job, Scheduler

TICK_MS = 100


class Server:
    """Rooms that tick, a clock that moves a batch at a time, and a store that commits at once."""

    def __init__(self):
        self.now, self.sizes, self.waits, self.events = 0, [], [], []
        self.scheduler = Scheduler(1, lambda ms: None, lambda: self.now)
        context = mock.Mock(now=lambda: self.now, scheduler=self.scheduler, store=self)
        self.commits = GroupCommit(context, on_failure=lambda: pytest.fail("A commit failed."))
        self.rooms = []

    def save(self, saves):
        self.sizes.append(len(saves))
        self.events.append("commit")
        committed = asyncio.get_running_loop().create_future()
        committed.set_result(None)
        return committed

    async def run(self, ms, rooms):
        """Run for `ms` with this many rooms. New rooms start one by one, spread over `LAZY_MS`."""
        for room in self.rooms[rooms:]:
            self.scheduler.wake_at(room, None)
        del self.rooms[rooms:]
        for number in range(new := rooms - len(self.rooms)):
            self.rooms.append(Room(self))
            self.scheduler.wake_at(self.rooms[-1], self.now + LAZY_MS * number // new)
        start = self.now
        for step in range(1, round(ms / FINE_GRID_MS) + 1):
            self.now = start + math.ceil(step * FINE_GRID_MS)
            self.events.append("batch")
            self.scheduler.run()
            self.scheduler.stop()
            while asyncio.get_running_loop()._ready:
                await asyncio.sleep(0)


class Room(Job):
    def __init__(self, server):
        super().__init__()
        self.server, self.unsaved_since = server, None

    def wake(self, now):
        self.server.scheduler.after_batch(lambda: self.server.events.append("sent"))
        self.server.scheduler.wake_at(self, now + TICK_MS)
        if self.unsaved_since is None:
            self.unsaved_since = now
            self.server.commits.save_later(self, now)

    def take_save(self):
        self.server.waits.append(self.server.now - self.unsaved_since)
        self.unsaved_since = None

    def saved(self):
        pass


@pytest.mark.parametrize("rooms", [(1, 1), (100, 900), (900, 100), (400, 0)])
async def test_a_tick_is_saved_in_time_while_the_number_of_rooms_changes(rooms):
    server = Server()
    for count in rooms:
        await server.run(3000, count)
    assert max(server.waits) <= LAZY_MS
    assert all(server.now - (room.unsaved_since or server.now) <= LAZY_MS for room in server.rooms)


@pytest.mark.parametrize(("rooms", "commits"), [(200, 20), (400, 40), (800, 80)])
async def test_more_rooms_make_more_commits_rather_than_larger_ones(rooms, commits):
    server = Server()
    await server.run(2000, rooms)
    server.sizes.clear()
    await server.run(4000, rooms)
    assert len(server.sizes) == commits
    assert statistics.mean(server.sizes) <= SWEEP_ROOMS


async def test_a_sweep_waits_until_the_ticks_of_its_moment_have_been_sent():
    server = Server()
    await server.run(3000, 600)
    assert "sent commit" in (events := " ".join(server.events))
    assert "commit sent" not in events
