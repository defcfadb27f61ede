import asyncio
import threading
import time
import weakref

import pytest

from gridhall_server.scheduler import MANY_DEADLINES, Job, Scheduler
from gridhall_server.store.worker import Worker


class Clock:
    """Both of the scheduler's clocks."""

    def __init__(self, monkeypatch):
        self.ms = 0.0
        monkeypatch.setattr(time, "perf_counter", lambda: self.ms / 1000)

    def __call__(self):
        return int(self.ms)


class Chore(Job):
    """Always has more to do, and each piece takes `cost` milliseconds."""

    def __init__(self, scheduler, cost):
        super().__init__()
        self.scheduler, self.cost, self.used, self.woken = scheduler, cost, 0, []

    def wake(self, now):
        self.woken.append(now)

    def work(self, now):
        self.scheduler.clock.ms += self.cost
        self.used += self.cost
        self.scheduler.add_chore(self)


@pytest.fixture
async def scheduler(monkeypatch):
    scheduler = Scheduler(0.5, lambda ms: None, Clock(monkeypatch))
    yield scheduler
    scheduler.stop()


def run_until(scheduler, ms):
    while scheduler.clock.ms < ms:
        scheduler.run()
        scheduler.clock.ms += 0.1


async def test_a_job_has_one_deadline_which_can_be_moved_or_cleared(scheduler):
    moved, cleared = Chore(scheduler, 0), Chore(scheduler, 0)
    for job, when in (moved, 5), (cleared, 6), (moved, 9), (cleared, None):
        scheduler.wake_at(job, when)
    run_until(scheduler, 20)
    assert (moved.woken, cleared.woken) == ([9], [])


async def test_a_crowd_is_woken_in_batches_and_nobody_early(scheduler):
    crowd = [Chore(scheduler, 0) for _ in range(MANY_DEADLINES + 10)]
    for number, job in enumerate(crowd, 1):
        scheduler.wake_at(job, number)
    run_until(scheduler, MANY_DEADLINES + 20)
    assert [job.woken[0] - MANY_DEADLINES for job in crowd[-12:]] == [-1, 0] + [13] * 10


async def test_chores_split_their_share_equally_and_keep_no_deadline_waiting(scheduler):
    chores = [Chore(scheduler, cost) for cost in (0.1, 1, 1)]
    for chore in chores:
        scheduler.add_chore(chore)
    scheduler.wake_at(ticker := Chore(scheduler, 0), 3000)
    run_until(scheduler, 6000)
    assert [chore.used for chore in chores] == pytest.approx([1000] * 3, rel=0.03)
    assert 3000 <= ticker.woken[0] <= 3002


async def test_a_job_that_raises_stops_no_other(scheduler, caplog):
    broken, other = Chore(scheduler, 0), Chore(scheduler, 0)
    broken.woken = None
    scheduler.wake_at(broken, 1)
    scheduler.wake_at(other, 1)
    run_until(scheduler, 3)
    assert (other.woken, "AttributeError" in caplog.text) == ([1], True)


async def test_cleared_deadlines_do_not_pile_up_behind_a_near_one(scheduler):
    scheduler.wake_at(near := Chore(scheduler, 0), 10)
    jobs = weakref.WeakSet()
    for number in range(1000):
        jobs.add(job := Chore(scheduler, 0))
        scheduler.wake_at(job, 3_600_000 + number)
        scheduler.wake_at(job, None)
    assert len(jobs) == 1
    assert len(scheduler._times) < 110
    run_until(scheduler, 11)
    assert near.woken == [10]


async def test_urgent_database_work_goes_first():
    worker, begun, done = Worker("test"), threading.Event(), []
    jobs = [worker.run(begun.wait, urgent=True)]
    jobs += [worker.run(lambda name=name: done.append(name), urgent=name.isupper()) for name in "abCD"]
    begun.set()
    await asyncio.gather(*jobs)
    worker.stop()
    assert done == list("CDab")
