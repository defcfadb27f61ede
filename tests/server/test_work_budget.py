"""An address's share of the server's time, and the clock that leaves out downtime."""

import time
from collections import Counter
from unittest.mock import Mock

import pytest

from gridhall_server.clock import DOWNTIME_MS, GameClock
from gridhall_server.scheduler import Scheduler
from gridhall_server.work_budget import AT_ONCE_MS, BURST_MS, HEAD_START_MS, LATER_WORK_MS, WorkBudget


class Machine:
    """A scheduler on a clock that moves only with the work done."""

    def __init__(self, monkeypatch):
        self.ms = 0.0
        monkeypatch.setattr(time, "perf_counter", lambda: self.ms / 1000)
        self.scheduler = Scheduler(1, lambda ms: None, lambda: int(self.ms))

    def run_until(self, ms):
        while self.ms < ms:
            self.scheduler.run()
            self.ms += 0.5
        self.scheduler.stop()


def count_charges(monkeypatch, room):
    """Return the milliseconds charged to each budget. Only messages to `room` take time: 1 ms each."""
    charged = Counter()
    monkeypatch.setattr(time, "perf_counter", lambda: sum(len(each.heard) for each in room) / 1000)
    monkeypatch.setattr(WorkBudget, "charge", lambda self, ms: charged.update({self: ms}))
    return charged


async def test_work_is_done_at_once_only_while_the_address_is_within_its_share(monkeypatch):
    machine = Machine(monkeypatch)
    budget = WorkBudget(machine.scheduler, 25)
    budget.charge(AT_ONCE_MS - 1)
    assert budget.has_time()
    budget.charge(2)
    assert not budget.has_time()
    machine.ms += 5
    assert budget.has_time()


async def test_an_address_gets_a_burst_and_then_its_share(monkeypatch):
    machine, done = Machine(monkeypatch), []
    budget = WorkBudget(machine.scheduler, 25)

    def greedy():
        machine.ms += 1
        done.append(machine.ms)
        budget.defer(greedy)

    budget.defer(greedy)
    machine.run_until(10_000)
    assert len(done) == pytest.approx(BURST_MS + 2500, rel=0.01)
    answer = budget.call(lambda: "a neighbour's turn")
    machine.run_until(10_020)
    assert answer.result() == "a neighbour's turn"


async def test_a_player_goes_before_busy_neighbours_who_share_the_rest_equally(monkeypatch):
    machine, reported, waits = Machine(monkeypatch), [], []
    budget = WorkBudget(machine.scheduler, 25, reported.append)

    def keep_busy(account, cost_ms):
        def work():
            machine.ms += cost_ms
            budget.defer(work, account)

        budget.defer(work, account)

    player, *busy = (budget.open_account() for _ in range(51))
    player.holder = Mock(who="player", is_person_in_room=True)
    for number, account in enumerate(busy):
        # Some don't say that they are bots.
        account.holder = Mock(who="busy", is_person_in_room=number < 10)
        keep_busy(account, 1 + number % 2)
    machine.run_until(5000)
    for _ in range(20):
        budget.defer(lambda asked=machine.ms: waits.append(machine.ms - asked), player)
        machine.run_until(machine.ms + 125)
    assert (len(waits), max(waits), reported) == (20, 0, ["busy"])
    assert max(each.used_ms for each in busy) - min(each.used_ms for each in busy) <= HEAD_START_MS + 2


async def test_a_burst_of_requests_is_answered_in_order_when_its_address_has_no_time_left(world):
    await world.start(max_address_percent=1)
    player = await world.player()
    player.client.address.work.charge(BURST_MS + 10)
    for offset in range(5):
        player.post("list", offset=offset)
        player.post("ping")
    await player.drop()
    player.closed = False
    assert len(player.heard) == 1
    await world.wait(10_000)
    assert [each.get("offset") for each in player.heard[1:]] == [None, 1, None, 2, None, 3, None, 4, None]
    assert not world.registry.online


async def test_telling_a_full_room_counts_for_the_address_that_caused_it(world, monkeypatch):
    await world.start()
    room = await world.table("tictactoe")
    for number in range(10):
        room.append(await world.player(f"In line {number}"))
        await room[-1].do("join", code=room[0].code, wait=True)
    restless = await world.player("Restless", address="192.0.2.9")
    budget, charged = restless.client.address.work, count_charges(monkeypatch, room)

    async def come_back():
        nonlocal restless
        restless = await world.player("Restless", address="192.0.2.9", token=restless.token)

    for step in (
        lambda: restless.do("join", code=room[0].code, wait=True),
        lambda: restless.do("step_out"),
        lambda: restless.do("wait"),
        lambda: restless.do("profile", name="Other"),
        lambda: restless.drop(),
        come_back,
        lambda: restless.do("leave"),
        lambda: restless.do("watch", code=room[0].code),
    ):
        charged.clear()
        await step()
        assert charged.keys() == {budget}
        assert round(charged[budget]) >= len(room)


@pytest.mark.parametrize("before", ["a watcher's link is lost", "a commit begins"])
async def test_a_change_of_colour_is_charged_to_its_own_address_whatever_came_before(
    world, monkeypatch, before
):
    await world.start()
    room = await world.table("tictactoe")
    other, changer = await world.player(address="192.0.2.8"), await world.player(address="192.0.2.9")
    await changer.do("join", code=room[0].code, wait=True)
    if before == "a commit begins":
        await other.do("join", code=room[0].code, wait=True)
        world.stalled = True
        await other.ask("step_out")
    else:
        await other.do("watch", code=room[0].code)
        await other.drop()
        await world.wait(3000)
    charged = count_charges(monkeypatch, room)
    await changer.ask("profile", colour="blue")
    world.stalled = False
    await world.settle()
    assert round(charged[changer.client.address.work]) >= len(room)


async def test_an_ordinary_move_is_not_charged_twice(world, monkeypatch):
    await world.start()
    players, charged = await world.table("tictactoe"), []
    monkeypatch.setattr(time, "perf_counter", lambda: sum(len(each.heard) for each in players) / 10_000)
    monkeypatch.setattr(WorkBudget, "charge", lambda self, ms: charged.append(ms))
    await players[0].do("place", row=0, col=0)
    assert charged == [LATER_WORK_MS]


def test_the_game_clock_leaves_out_the_time_that_the_process_stood_still(monkeypatch):
    readings = iter([1000, 1200, 1200 + DOWNTIME_MS, 71_800, 71_900])
    monkeypatch.setattr(time, "perf_counter_ns", lambda: next(readings) * 1_000_000)
    clock = GameClock()
    assert [clock.now() for _ in range(4)] == [1200, 1800, 1800, 1900]
