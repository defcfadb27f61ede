"""Keepalive, closing and the outbox, on a real pair of sockets and a fake clock."""

import asyncio
import socket

import pytest
from websockets.asyncio.client import connect

from gridhall_server.frames import text_frame
from gridhall_server.net.websocket import CLOSE_MS, MAX_OUTBOX_BYTES, PING_MS, WebSocket
from gridhall_server.net.write_batch import WriteBatch
from gridhall_server.scheduler import Scheduler
from gridhall_server.work_budget import WorkBudget
from tests.support.web import client_frame


class Near(WebSocket):
    def __init__(self):
        self.now = 0
        self.cuts = []
        self.heard = asyncio.Event()
        self.lost = asyncio.Event()
        scheduler = Scheduler(1, lambda ms: None, lambda: self.now)
        super().__init__(scheduler, WriteBatch(scheduler))
        self.budget = WorkBudget(self._scheduler, 100)

    on_request = WebSocket.accept

    def on_other_frame(self):
        self.heard.set()

    def on_cut(self, why):
        self.cuts.append(why)

    def connection_lost(self, exc):
        super().connection_lost(exc)
        self.lost.set()

    def wait(self, ms):
        self.now += ms
        self._scheduler.run()


@pytest.fixture
async def ends():
    ours, theirs = socket.socketpair()
    _, near = await asyncio.get_running_loop().connect_accepted_socket(Near, ours)
    # Compressed, the tests' padding would never fill a buffer.
    far = await connect(
        "ws://test", sock=theirs, proxy=None, ping_interval=None, max_queue=None, compression=None
    )
    yield near, far
    far.transport.abort()
    near.transport.abort()
    await near.lost.wait()


async def test_a_peer_that_answers_pings_stays(ends):
    near, _ = ends
    for _ in range(3):
        near.heard.clear()
        near.wait(PING_MS)
        await near.heard.wait()
    assert near.is_open


async def test_a_half_open_connection_is_noticed_within_fifteen_seconds(ends):
    near, far = ends
    far.transport.pause_reading()
    near.wait(PING_MS)
    near.wait(PING_MS - 1)
    assert near.is_open
    near.wait(1)
    await near.lost.wait()
    assert (near.cuts, near.now <= 15_000) == (["silent"], True)


async def test_a_peer_that_ignores_a_close_is_cut_however_it_pings(ends):
    near, far = ends
    far.transport.pause_reading()
    near.close()
    near.wait(CLOSE_MS - 1)
    near.data_received(client_frame(b"", 0x89))
    assert not near.transport.is_closing()
    near.wait(1)
    await near.lost.wait()


async def test_a_slow_reader_misses_snapshots_but_never_the_last_nor_any_other_message(ends):
    near, far = ends
    far.transport.pause_reading()
    for round in "12":
        for tick in range(1000):
            near.send_frame(text_frame(f"{round} {tick:03}".ljust(5000).encode()), is_replaceable=True)
        near.send(f"{round} over".encode())
    near.close()
    far.transport.resume_reading()
    heard = []
    while heard[-1:] != ["2 over"]:
        heard.append((await far.recv()).strip())
    assert heard == sorted(heard)
    assert len(heard) < 100
    assert heard[-4:] == ["1 999", "1 over", "2 999", "2 over"]


async def test_a_peer_that_never_reads_costs_bounded_memory_and_is_dropped(ends):
    near, far = ends
    far.transport.pause_reading()
    sent = 0
    while near.is_open:
        near.send(b"x" * 1000)
        sent += 1000
    assert near.cuts == ["slow"]
    assert MAX_OUTBOX_BYTES < sent < 2 * MAX_OUTBOX_BYTES
