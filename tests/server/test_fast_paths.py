"""Each fast path does just what the general one does."""

import asyncio
import itertools
import random
import shutil
import zlib
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.frames import Frame, Opcode

from gridhall_server.frames import lone_payload, ping_frame, text_frame
from gridhall_server.net.websocket import WebSocket
from gridhall_server.net.write_batch import WriteBatch
from gridhall_server.scheduler import FINE_GRID_MS, GRID_MS, MANY_DEADLINES, Job, Scheduler
from gridhall_server.work_budget import WorkBudget
from tests.support.web import UPGRADE, request_bytes
from tests.support.world import World

MOVE = Frame(Opcode.TEXT, b'{"type":"turn"}').serialize(mask=True)
PAYLOADS = st.one_of(st.text("aé", max_size=130).map(str.encode), st.binary(max_size=5), st.just(MOVE))
DEFLATE = {"Sec-WebSocket-Extensions": "permessage-deflate; client_max_window_bits"}
OPCODES = [0x81, 0x81, 0x81, 0x01, 0x00, 0x80, 0x82, 0x89, 0x8A, 0x88, 0xC1, 0xC1, 0xC1]


@st.composite
def frames(draw):
    """A client's frame in pieces. With a mask of zeros, a piece of its payload may look like a frame."""
    payload, mask = draw(PAYLOADS), draw(st.sampled_from([bytes(4), b"\x01\xf2\x03\x04"]))
    if (opcode := draw(st.sampled_from(OPCODES))) == 0xC1 and draw(st.integers(0, 4)):
        packer = zlib.compressobj(wbits=-15)
        payload = (
            packer.compress(payload * draw(st.sampled_from([1, 9, 999]))) + packer.flush(zlib.Z_SYNC_FLUSH)
        )[:-4]
    is_long = len(payload) > 125 or draw(st.integers(0, 9)) == 0
    length = b"\xfe" + len(payload).to_bytes(2) if is_long else bytes([0x80 | len(payload)])
    head = bytes([opcode]) + length + mask
    whole = head + bytes(byte ^ mask[index % 4] for index, byte in enumerate(payload))
    cut = draw(st.sampled_from([0, 0, 1, len(head)]))
    return [piece for piece in (whole[:cut], whole[cut:]) if piece]


class FakeTransport:
    def __init__(self, written):
        self.write = written.append
        self._aborted = False

    def abort(self):
        self._aborted = True

    def is_closing(self):
        return self._aborted

    def __getattr__(self, name):
        return lambda *_, **__: self


class Recorder(WebSocket):
    on_request = WebSocket.accept

    def __init__(self, scheduler=None, offers_deflate=False):
        scheduler = scheduler or mock.Mock(clock=lambda: 0)
        super().__init__(scheduler, WriteBatch(scheduler))
        self.budget, self.seen = WorkBudget(self._scheduler, 100), []
        self.connection_made(FakeTransport(self.seen))
        self.data_received(request_bytes("ws://test", headers=UPGRADE | (DEFLATE if offers_deflate else {})))
        self.seen.clear()

    def on_message(self, data, is_text):
        self.seen.append((bytes(data), is_text))

    def on_other_frame(self):
        self.seen.append("other")

    def on_round_trip(self, ms):
        self.seen.append(ms)


def read(pieces, offers_deflate=False):
    socket = Recorder(offers_deflate=offers_deflate)
    for piece in pieces:
        socket.data_received(piece)
    return socket.seen, socket.is_open


@given(st.lists(frames(), max_size=6), st.booleans())
def test_any_frames_in_any_pieces_are_read_alike(split_frames, offers_deflate):
    pieces = [piece for each in [*split_frames, [MOVE]] for piece in each]
    with mock.patch("gridhall_server.net.websocket.lone_payload", return_value=None):
        general = read(pieces, offers_deflate)
    assert read(pieces, offers_deflate) == general


def test_a_move_takes_the_fast_path_after_other_frames_too():
    others = [Frame(Opcode.TEXT, b"a" * 200, fin=False), Frame(Opcode.PONG, b""), Frame(Opcode.CONT, b"b")]
    with mock.patch("gridhall_server.net.websocket.lone_payload", side_effect=lone_payload) as fast_path:
        read([*(frame.serialize(mask=True) for frame in others), MOVE])
    assert fast_path.call_args.args == (MOVE,)


def test_a_slow_socket_gets_only_the_latest_of_the_frames_that_may_be_replaced():
    socket = Recorder()
    socket.pause_writing()
    for frame, is_replaceable in (b"1", True), (b"2", True), (b"over", False), (b"3", True), (b"4", True):
        socket.send_frame(frame, is_replaceable)
    socket.resume_writing()
    assert socket.seen == [b"2", b"over", b"4"]


def test_a_large_frame_is_compressed_once_for_those_who_offered_and_a_small_one_for_nobody():
    sockets = [Recorder(offers_deflate=offers) for offers in (True, True, False)]
    for socket in sockets:
        socket._scheduler.after_batch = lambda action: action()
    small, large = text_frame(b"ab" * 400), text_frame(b"ab" * 4000)
    for frame in small, large:
        for socket in sockets:
            socket.send_frame(frame, True)
    (first_small, packed), (_, same), plain = (each.seen for each in sockets)
    assert (first_small, plain) == (small, [small, large]) and packed is same and packed[0] == 0xC1
    assert zlib.decompressobj(-12).decompress(packed[2:] + b"\0\0\xff\xff") == b"ab" * 4000


def test_safari_15_gets_no_compression():
    with mock.patch.dict(
        DEFLATE, {"User-Agent": "Mozilla/5.0 (iPad; CPU OS 15_1 like Mac OS X) Safari/604.1"}
    ):
        socket = Recorder(offers_deflate=True)
    socket.send(b"ab" * 4000)
    assert socket.seen == [text_frame(b"ab" * 4000)]


async def test_a_snapshot_is_framed_once_for_players_and_watchers(world):
    players = await world.table("snake", options={"countdown": 0})
    for _ in range(3):
        players.append(await world.player())
        await players[-1].do("watch", code=players[0].code)
    with mock.patch("gridhall_server.hosting.connections.text_frame", side_effect=text_frame) as framing:
        await world.wait(125)
    assert (framing.call_count, [each.state["tick"] for each in players]) == (1, [1] * 5)


@pytest.mark.parametrize("length", [0, 125, 126, 65_535, 65_536])
def test_a_message_is_framed_alike(length):
    assert text_frame(b"a" * length) == Frame(Opcode.TEXT, b"a" * length).serialize(mask=False)


def test_a_ping_is_framed_alike():
    assert ping_frame(b"ab") == Frame(Opcode.PING, b"ab").serialize(mask=False)


async def test_what_follows_a_batch_waits_for_all_its_deadlines_even_if_one_fails():
    scheduler, done = Scheduler(1, lambda ms: None, lambda: 0), []

    class Tick(Job):
        def wake(self, now):
            scheduler.after_batch(lambda: done.append("sent"))
            done.append("made")
            assert len(done) < 2

    scheduler.wake_at(Tick(), 0), scheduler.wake_at(Tick(), 0)
    scheduler.run()
    scheduler.stop()
    scheduler.after_batch(lambda: done.append("at once"))
    assert done == ["made", "made", "sent", "sent", "at once"]


async def test_a_frame_that_waits_for_its_batch_is_sent_once_and_before_what_follows():
    scheduler = Scheduler(1, lambda ms: None, lambda: 0)
    socket, held = Recorder(scheduler), []

    class Tick(Job):
        def wake(self, now):
            socket.send_frame(b"1", True)
            held.append(list(socket.seen))
            socket.send(b"news")
            socket.send_frame(b"2", True)

    scheduler.wake_at(Tick(), 0)
    scheduler.run()
    scheduler.stop()
    assert (held, socket.seen) == ([[]], [b"1", text_frame(b"news"), b"2"])


async def first_sleep(now, due):
    """Return when a busy server wakes from the sleep after its batch at 0, if its next deadline is `due`."""
    clock = [now]
    scheduler = Scheduler(1, lambda ms: None, lambda: clock[0])
    woken = scheduler._loop.create_future()

    def sleep(seconds):
        clock[0] += round(seconds * 1000)
        woken.set_result(clock[0])

    # It is set before the server is busy, so it is off the grid.
    scheduler.wake_at(Job(), due)
    for when in [10**6] * MANY_DEADLINES + [0] * 10:
        scheduler.wake_at(Job(), when)
    with mock.patch("time.sleep", sleep):
        scheduler.run()
        for _ in range(3):
            await asyncio.sleep(0)
    scheduler.stop()
    return woken.result() if woken.done() else None


@pytest.mark.parametrize(
    ("now", "due", "woken"), [(0, 13, 13), (1, 2, 13), (1, 13, 13), (1, 14, 25), (0, 25, 25)]
)
async def test_a_busy_server_sleeps_until_the_batch_of_its_next_deadline(now, due, woken):
    assert await first_sleep(now, due) == woken


@pytest.mark.parametrize("now", [0, 1])
async def test_a_busy_server_leaves_its_sockets_unread_for_no_longer_than_the_grid(now):
    assert await first_sleep(now, GRID_MS + 1) is None


@pytest.mark.parametrize(
    ("period", "most_delay", "most_variation"),
    [
        *((period, GRID_MS, 0) for period in (100, 125, 7000)),
        *((period, FINE_GRID_MS, 0) for period in (25, 50)),
        *((period, FINE_GRID_MS, FINE_GRID_MS) for period in (63, 118, 143)),
    ],
)
async def test_ticks_stay_even_on_a_busy_server(period, most_delay, most_variation):
    scheduler, job = Scheduler(1, lambda ms: None, lambda: 0), Job()
    for _ in range(MANY_DEADLINES):
        scheduler.wake_at(Job(), 10**6)
    for start in range(1000, 1025):
        delays = []
        scheduler.wake_at(job, start - period)
        for when in range(start, start + 10 * period, period):
            scheduler.wake_at(job, when)
            delays.append(job.slot - when)
        assert 0 <= min(delays) <= max(delays) < most_delay
        assert max(delays) - min(delays) <= most_variation
    scheduler.stop()


async def test_steady_rooms_and_pings_share_the_batches_of_the_coarser_grid():
    scheduler, slots = Scheduler(1, lambda ms: None, lambda: 0), set()
    for _ in range(MANY_DEADLINES):
        scheduler.wake_at(Job(), 10**6)
    for start, period in itertools.product(range(100), (100, 125, 7001)):
        scheduler.wake_at(job := Job(), start)
        scheduler.wake_at(job, start + period)
        slots.add(job.slot)
    scheduler.stop()
    assert {slot % GRID_MS for slot in slots} == {0}


async def changing_seats(path, seed):
    """Play short rounds of Snake while seats change hands, and return all that each client heard of them."""
    chance, world = random.Random(seed), World(path)
    await world.start()
    options = {"seed": seed, "countdown": 0, "seats": 2, "width": 8, "height": 8}
    players = await world.table("snake", people=2, options=options)
    code = players[0].code
    for name in "Ann", "Ben":
        players.append(await world.player(name))
        await players[-1].ask("join", code=code)
    for _ in range(100):
        player = chance.choice(players)
        await player.ask(chance.choice(["wait"] * 6 + ["step_out", "leave"]))
        await player.ask("join", code=code)
        for each in players:
            await each.ask("again")
            await each.ask("turn", direction=chance.choice(["up", "down", "left", "right"]))
        await world.wait(125)
    world.crash()
    return [
        ([each["state"] for each in player.all("snapshot")], [each["seat"] for each in player.all("room")])
        for player in players
    ]


@pytest.mark.parametrize("seed", range(2))
async def test_a_move_goes_to_the_seat_that_its_player_has_now(seed, empty_sqlite, tmp_path, monkeypatch):
    fast = await changing_seats(shutil.copy(empty_sqlite, tmp_path / "fast"), seed)
    monkeypatch.setattr("gridhall_server.hosting.room_runner.RoomRunner.queue_move", lambda *_: False)
    assert await changing_seats(shutil.copy(empty_sqlite, tmp_path / "general"), seed) == fast
    assert any({0, 1, None} <= set(seats) for _, seats in fast)
