"""Thousands of bare websocket clients in one epoll loop, cheap enough not to be the limit."""

import collections
import functools
import heapq
import itertools
import json
import random
import select
import socket
import struct
import time
import zlib

from tests.bench.rig import percentile
from tests.support.web import UPGRADE, client_frame, request_bytes

DEFLATE = {"Sec-WebSocket-Extensions": "permessage-deflate; client_max_window_bits"}
SNAPSHOT = b'{"type":"snapshot"'
ROOM = b'{"type":"room",'
# Clients come from many loopback addresses, so that the limits for one address can stay on.
CLIENTS_AN_ADDRESS = 100
TICK_SECONDS = 0.1
TURN_SECONDS = 0.5
# Between the starts of two rooms.
START_SECONDS = 0.007
ARENA = {"width": 64, "height": 64, "tick_rate": 10, "speed_up": False, "countdown": 0, "max_ticks": 200_000}
CLOCKWISE = [
    client_frame(b'{"type":"turn","direction":"%s"}' % way) for way in (b"down", b"left", b"up", b"right")
]


@functools.lru_cache(64)
def inflate(payload):
    return zlib.decompressobj(-15).decompress(payload + b"\0\0\xff\xff")


class Wire:
    """One client. `times` is when each snapshot came; `on_snapshot`, if set, gets it too."""

    def __init__(self, swarm, port, source, deflates=False):
        self.swarm = swarm
        self.times = []
        self.on_snapshot = None
        self.others = collections.deque(maxlen=8)
        self.closed, self.deflates, self.received = False, deflates, 0
        self._rest = b""
        self.socket = socket.create_connection(("127.0.0.1", port), source_address=(source, 0))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # A reset leaves no port waiting to be reused.
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.socket.sendall(
            request_bytes(f"ws://127.0.0.1:{port}", headers=UPGRADE | (DEFLATE if deflates else {}))
        )
        head = b""
        while not head.endswith(b"\r\n\r\n"):
            swarm.wait_for(self.socket)
            head += self.socket.recv(self.socket.recv(999, socket.MSG_PEEK).find(b"\r\n\r\n") + 4)

    def send(self, type, **fields):
        message = json.dumps({"type": type, **fields}).encode()
        if self.deflates:
            # A browser compresses even the shortest message.
            packer = zlib.compressobj(wbits=-15)
            message = (packer.compress(message) + packer.flush(zlib.Z_SYNC_FLUSH))[:-4]
        self.socket.sendall(client_frame(message, 0xC1 if self.deflates else 0x81))

    def ask(self, type, answer, **fields):
        """Send a request, and keep the swarm going until the answer comes."""
        self.others.clear()
        self.send(type, **fields)
        while True:
            while self.others:
                message = json.loads(self.others.popleft())
                if message["type"] == answer:
                    return message
                assert message["type"] != "error", message
            assert not self.closed
            self.swarm.poll(block=True)

    def read(self):
        try:
            data = self.socket.recv(65536)
        except ConnectionError:
            data = b""
        if not data:
            self.swarm.drop(self)
            return
        self.received += len(data)
        now, data = time.perf_counter(), self._rest + data
        while len(data) >= 2:
            start = {126: 4, 127: 10}.get(data[1], 2)
            end = start + (data[1] if start == 2 else int.from_bytes(data[2:start]))
            if len(data) < end:
                break
            if data[0] == 0xC1:
                message = inflate(data[start:end])
                data, end = b"\x81" + data[1:start] + message + data[end:], start + len(message)
            if data.startswith(SNAPSHOT, start):
                self.times.append(now)
                if self.on_snapshot:
                    self.on_snapshot(data[start:end])
            elif data[0] == 0x89:
                self.socket.sendall(client_frame(data[start:end], 0x8A))
            elif data[0] == 0x81:
                self.others.append(data[start:end])
                if data.startswith(ROOM, start):
                    self.last_room = data[start:end]
            data = data[end:]
        self._rest = data


class Swarm:
    def __init__(self):
        self.chance = random.Random(1)
        self._epoll = select.epoll()
        self._wires = {}
        self._timers = []
        self._count = itertools.count()
        self._sources = itertools.count()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for wire in list(self._wires.values()):
            self.drop(wire)
        self._epoll.close()

    def connect(self, port, source=None, deflates=False):
        number = next(self._sources) // CLIENTS_AN_ADDRESS
        wire = Wire(self, port, source or f"127.1.{number // 250 % 250}.{number % 250 + 1}", deflates)
        self._wires[wire.socket.fileno()] = wire
        self._epoll.register(wire.socket, select.EPOLLIN)
        return wire

    def player(self, port, source=None, deflates=False, **hello):
        wire = self.connect(port, source, deflates)
        wire.welcome = wire.ask("hello", "welcome", protocol=1, name="Player", **hello)
        return wire

    def deafen(self, wire):
        """Never read from a client again."""
        self._epoll.unregister(wire.socket)

    def drop(self, wire):
        if not wire.closed:
            wire.closed = True
            del self._wires[wire.socket.fileno()]
            wire.socket.close()

    def at(self, when, action):
        heapq.heappush(self._timers, (when, next(self._count), action))

    def poll(self, block=False):
        while self._timers and self._timers[0][0] <= time.perf_counter():
            when, _, action = heapq.heappop(self._timers)
            action(when)
        events = self._epoll.poll(0.001 if block else 0)
        for descriptor, _ in events:
            if wire := self._wires.get(descriptor):
                wire.read()
        # Sleeping rather than blocking, so that the server doesn't pay for waking us.
        if not (events or block):
            time.sleep(0.0002)

    def wait_for(self, sock):
        waiting = select.poll()
        waiting.register(sock, select.POLLIN)
        while not waiting.poll(0):
            self.poll()

    def run(self, seconds):
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            self.poll()

    def circle(self, wire, seat):
        """Turn clockwise twice a second, at a moment of the player's own, which keeps a snake alive."""
        turns = itertools.islice(itertools.cycle(CLOCKWISE), 2 * (seat % 2), None)

        def turn(when):
            if not wire.closed:
                wire.socket.sendall(next(turns))
                self.at(when + TURN_SECONDS, turn)

        self.at(time.perf_counter() + self.chance.uniform(0, TURN_SECONDS), turn)

    def snake_room(self, port, seats=4, source=None):
        """Fill a room with circling snakes, and return its code and players."""
        players = [self.player(port, source) for _ in range(seats)]
        code = players[0].ask("create", "room", game="snake", options=ARENA | {"seats": seats})["code"]
        for player in players[1:]:
            player.ask("join", "room", code=code)
        for seat, player in enumerate(players):
            self.circle(player, seat)
        return code, players

    def snake_rooms(self, ports):
        """Fill a room of four circling snakes for each port listed, and return all the players.

        A busy server answers only every 25 ms, so no round begins until all the rooms are nearly full.
        """
        rooms = []
        for port in ports:
            players = [self.player(port) for _ in range(4)]
            code = players[0].ask("create", "room", game="snake", options=ARENA | {"seats": 4})["code"]
            for player in players[1:-1]:
                player.ask("join", "room", code=code)
            rooms.append((code, players))
        for code, players in rooms:
            players[-1].send("join", code=code)
            for seat, player in enumerate(players):
                self.circle(player, seat)
            self.run(START_SECONDS)
        return [player for _, players in rooms for player in players]

    def measure(self, servers, wires, seconds):
        """Run on, and return what these clients got and what the servers spent."""
        for wire in wires:
            wire.times.clear()
        began, cpu, own = time.perf_counter(), sum(server.cpu() for server in servers), time.process_time()
        self.run(seconds)
        wall, cpu = time.perf_counter() - began, sum(server.cpu() for server in servers) - cpu
        own, count = time.process_time() - own, sum(len(wire.times) for wire in wires)
        gaps = [(b - a) * 1000 for wire in wires for a, b in itertools.pairwise(wire.times)]
        return {
            "µs a snapshot": cpu / count * 1e6,
            "server CPU %": cpu / wall * 100,
            "delivered %": count / len(wires) / wall * TICK_SECONDS * 100,
            "gap p99 ms": percentile(gaps, 0.99),
            "gap max ms": max(gaps),
            "generator CPU %": own / wall * 100,
        }
