"""One socket, driven through websockets' Sans-I/O layer.

websockets' asyncio server costs a task and several buffers for each connection, frames a snapshot
again for each of a room's players, and buffers without limit for a client that has stopped reading.
"""

import asyncio
import contextlib
import re
import socket
from collections import deque
from typing import cast

from websockets.extensions import Extension
from websockets.extensions.permessage_deflate import PerMessageDeflate, ServerPerMessageDeflateFactory
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.server import ServerProtocol

from gridhall_server.frames import (
    LARGE_FRAME_BYTES,
    LARGE_SHARED_FRAME_BYTES,
    WHOLE_DEFLATED_TEXT,
    WHOLE_PONG,
    WHOLE_TEXT,
    WINDOW_BITS,
    deflated,
    inflated,
    least_size,
    lone_payload,
    ping_frame,
    text_frame,
)
from gridhall_server.net.write_batch import WriteBatch
from gridhall_server.scheduler import Job, Scheduler
from gridhall_server.work_budget import Account, WorkBudget
from gridhall_shared.requests import MAX_REQUEST_BYTES

MAX_HANDSHAKE_BYTES = 16_384
MAX_OUTBOX_BYTES = 512_000
# Left to itself the kernel buffers megabytes, and a slow client would play minutes behind.
KERNEL_BUFFER_BYTES = 65_536
# More than this at once is parsed in the server's spare time: it may be thousands of tiny frames.
SLICE_BYTES = 1024
# A ping must be answered before the next is due, so a dead link is noticed within two of these.
PING_MS = 7000
PING_CLOCK_WRAP = 2**16
CLOSE_MS = 2000
# The parser counts a compressed frame by its size on the wire, which can be a little more than its text.
MAX_WIRE_BYTES = MAX_REQUEST_BYTES + 64
# Looking up a member of an enum is slow.
TEXT, BINARY, CONT, PONG = Opcode.TEXT, Opcode.BINARY, Opcode.CONT, Opcode.PONG
_WITH_BODY = re.compile(rb"(?!GET |HEAD )[A-Z]+ [^\r\n]+\r\n")


# Each message is compressed by itself, so a socket keeps no state and a room's frame suits all its sockets.
_DEFLATE = ServerPerMessageDeflateFactory(
    server_no_context_takeover=True, client_no_context_takeover=True, server_max_window_bits=WINDOW_BITS
)
# Safari 15, and every browser on iOS 15, offers compression and then fails on it.
_BROKEN_DEFLATE = re.compile(r" Version/15\.| OS 15_")


class _WireCount(Extension):
    """Counts the bytes that the parser has taken, before any are decompressed."""

    __slots__ = ("buffered",)

    def __init__(self) -> None:
        # Upper bound on the bytes buffered in the parser. At 0, the next byte begins a frame.
        self.buffered = 0

    def decode(self, frame: Frame, *, max_size: int | None = None) -> Frame:
        self.buffered -= least_size(frame)
        return frame

    def encode(self, frame: Frame) -> Frame:
        return frame


def _is_utf8(data: bytes) -> bool:
    try:
        return data.isascii() or bool(data.decode())
    except UnicodeDecodeError:
        return False


class WebSocket(Job, asyncio.Protocol):
    """An HTTP request that may become a websocket. A subclass overrides the `on_` methods."""

    __slots__ = (
        "_deflates", "_fragments", "_handshake_bytes", "_is_text", "_outbox", "_outbox_bytes", "_pinged",
        "_protocol", "_replaceable", "_scheduler", "_throttled", "_unread", "_wire", "_writes", "account",
        "budget", "frames_shown", "is_open", "transport",
    )  # fmt: skip

    def __init__(self, scheduler: Scheduler, writes: WriteBatch) -> None:
        super().__init__()
        self.transport: asyncio.Transport
        # Whose time the socket spends. It is set when the connection is made.
        self.budget: WorkBudget
        self.account = Account(0)
        self.is_open = False
        # How often `send_frame` has been called.
        self.frames_shown = 0
        self._scheduler = scheduler
        self._writes = writes
        self._protocol = ServerProtocol(extensions=[_DEFLATE], max_size=MAX_WIRE_BYTES)
        self._handshake_bytes = 0
        self._unread: bytearray | None = None
        self._throttled = False
        self._wire = _WireCount()
        self._deflates = False
        # Set while a message has come only in part.
        self._fragments: bytes | None = None
        self._is_text = True
        self._pinged = False
        # Set only while the socket takes no more.
        self._outbox: deque[bytes] | None = None
        self._outbox_bytes = 0
        self._replaceable: bytes | None = None

    def on_request(self, request: Request) -> None:
        """Answer the request with `respond` or `accept`, now or later."""

    def on_message(self, data: bytes, is_text: bool) -> None:
        """Take a whole message."""

    def on_other_frame(self) -> None:
        """Count a frame that is no whole message: a ping, a pong or a fragment."""

    def on_round_trip(self, ms: int) -> None:
        """Take the time from a ping to its pong."""

    def on_cut(self, why: str) -> None:
        """Take note that the connection is being cut."""

    def respond(self, response: Response) -> None:
        """Answer the request, unless what came after it has ended the connection already."""
        if not self._protocol.eof_sent:
            self._protocol.send_response(response)
            self._flush()

    def accept(self, request: Request) -> None:
        """Open the websocket, unless the handshake is faulty."""
        if any(map(_BROKEN_DEFLATE.search, request.headers.get_all("User-Agent"))):
            self._protocol.available_extensions = None
        self.respond(self._protocol.accept(request))
        if self._protocol.state is State.OPEN:
            agreed = [each for each in self._protocol.extensions if isinstance(each, PerMessageDeflate)]
            self._deflates = any(each.local_max_window_bits >= WINDOW_BITS for each in agreed)
            self._protocol.extensions.append(self._wire)
            self.is_open = True
            self._scheduler.wake_at(self, self._scheduler.clock() + PING_MS)

    def send(self, message: bytes) -> None:
        """Send a text message."""
        if self.is_open:
            frame = text_frame(message)
            self._write(deflated(frame) if self._deflates and len(frame) > LARGE_FRAME_BYTES else frame)

    def send_frame(self, frame: bytes, is_replaceable: bool) -> None:
        """Send a whole frame. If it is replaceable and still waiting, the next such frame takes its place."""
        if not self.is_open:
            return
        self.frames_shown += 1
        if self._deflates and len(frame) > LARGE_SHARED_FRAME_BYTES:
            frame = deflated(frame)
        if self._outbox is None:
            pending = self._writes.pending
            pending.append((self.transport, frame))
            if len(pending) == 1:
                self._writes.flush_soon()
            return
        if is_replaceable:
            if self._outbox and self._outbox[-1] is self._replaceable:
                self._outbox_bytes -= len(self._outbox.pop())
            self._replaceable = frame
        self._write(frame)

    def ping(self) -> None:
        """Send a ping. It carries the time, which the pong brings back."""
        if self.is_open:
            self._write(ping_frame((self._scheduler.clock() % PING_CLOCK_WRAP).to_bytes(2)))

    def throttle(self, on: bool) -> None:
        """Stop or resume reading."""
        if on != self._throttled:
            self._throttled = on
            self._update_reading()

    def close(self, code: CloseCode = CloseCode.POLICY_VIOLATION, reason: str = "") -> None:
        """Begin the closing handshake, after what has been sent."""
        if self.is_open:
            self._protocol.send_close(code, reason)
            self._flush()

    def cut(self, why: str) -> None:
        """End the connection at once."""
        if not self.transport.is_closing():
            self.on_cut(why)
        self.is_open = False
        self.transport.abort()

    def wake(self, now: int) -> None:
        """Ping, or give up on a peer that hasn't answered a ping or a close."""
        if not self.is_open:
            self.transport.abort()
        elif self._pinged and not (self._unread or self._throttled):
            # While we have stopped reading, the answer may be among what is unread.
            self.cut("silent")
        else:
            self._pinged = True
            self._scheduler.wake_at(self, now + PING_MS)
            self.ping()

    def _parse_slice(self) -> None:
        if self._unread and not self._throttled and not self.transport.is_closing():
            data = bytes(self._unread[:SLICE_BYTES])
            del self._unread[:SLICE_BYTES]
            self._parse(data)
            self._update_reading()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.transport.set_write_buffer_limits(high=SLICE_BYTES, low=0)
        with contextlib.suppress(OSError):
            sock = transport.get_extra_info("socket")
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, KERNEL_BUFFER_BYTES)
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def connection_lost(self, exc: Exception | None) -> None:
        self.is_open = False
        self._outbox = self._unread = None
        self._scheduler.wake_at(self, None)
        # The parser and the holder are each in a reference cycle. Left to the garbage collector, thousands
        # of closed sockets would be freed at once, which pauses every room.
        self._protocol.parser.close()
        self.account.holder = None

    def data_received(self, data: bytes) -> None:
        if len(data) > SLICE_BYTES or self._unread or not self.budget.call_at_once(self._parse, data):
            self._unread = (self._unread or bytearray()) + data
            self._update_reading()

    def pause_writing(self) -> None:
        if self._outbox is None:
            self._outbox = deque()

    def resume_writing(self) -> None:
        waiting, self._outbox, self._outbox_bytes = self._outbox or (), None, 0
        for data in waiting:
            self._write(data)

    def _update_reading(self) -> None:
        if self.transport.is_closing():
            return
        if self._throttled or self._unread:
            self.transport.pause_reading()
            if not self._throttled:
                self.budget.defer(self._parse_slice, self.account)
        else:
            self._unread = None
            self.transport.resume_reading()

    def _parse(self, data: bytes) -> None:
        if not self._wire.buffered and self.is_open and (payload := lone_payload(data)):
            text = payload if data[0] == WHOLE_TEXT else None
            if data[0] == WHOLE_DEFLATED_TEXT and self._deflates:
                text = inflated(payload)
            if text and self._fragments is None and text.isascii():
                self.on_message(text, True)
                return
            if data[0] == WHOLE_PONG:
                self._take_pong(payload)
                return
        protocol = self._protocol
        self._wire.buffered += len(data)
        if not self.is_open and protocol.state is State.CONNECTING:
            if not self._handshake_bytes and (line := _WITH_BODY.match(data)):
                # websockets gives no answer to a request with a body. The first line is enough to refuse it.
                data = line[0] + b"\r\n"
            self._handshake_bytes += len(data)
            if self._handshake_bytes > MAX_HANDSHAKE_BYTES:
                self.cut("size")
                return
        protocol.receive_data(data)
        for event in protocol.events_received():
            if isinstance(event, Frame):
                self._take(event)
            elif isinstance(event, Request):
                # If anything follows the request at once, the fast path is never taken on this socket.
                self._wire.buffered = 0 if data.find(b"\r\n\r\n") + 4 == len(data) else MAX_HANDSHAKE_BYTES
                self.on_request(event)
        self._flush()

    def _take(self, frame: Frame) -> None:
        if not self.is_open:
            return
        opcode = frame.opcode
        if opcode is PONG:
            self._take_pong(bytes(frame.data))
        elif opcode is TEXT or opcode is BINARY or opcode is CONT:
            self._take_data(frame)
        else:
            self.on_other_frame()

    def _take_pong(self, payload: bytes) -> None:
        self._pinged = False
        if len(payload) == 2:
            self.on_round_trip((self._scheduler.clock() - int.from_bytes(payload)) % PING_CLOCK_WRAP)
        self.on_other_frame()

    def _take_data(self, frame: Frame) -> None:
        if frame.opcode is not CONT:
            self._is_text = frame.opcode is TEXT
        message = (self._fragments or b"") + frame.data
        self._fragments = None if frame.fin else message
        if len(message) > MAX_REQUEST_BYTES:
            self._protocol.fail(CloseCode.MESSAGE_TOO_BIG, f"A message may have {MAX_REQUEST_BYTES} bytes.")
            self._flush()
        elif not frame.fin:
            self.on_other_frame()
        elif self._is_text and not _is_utf8(message):
            self._protocol.fail(CloseCode.INVALID_DATA, "A text frame must be UTF-8.")
            self._flush()
        else:
            self.on_message(message, self._is_text)

    def _flush(self) -> None:
        """Send what the protocol has to say, and give a connection that is ending its last deadline."""
        if not (writes := self._protocol.data_to_send()):
            return
        for data in writes:
            self._write(data)
        if self._protocol.close_expected() and (self.is_open or self.wake_time is None):
            self.is_open = False
            self._scheduler.wake_at(self, self._scheduler.clock() + CLOSE_MS)

    def _write(self, data: bytes) -> None:
        """Write or queue some bytes. Empty ones end the stream."""
        if self._writes.pending:
            self._writes.flush()
        if self.transport.is_closing():
            return
        if self._outbox is not None:
            self._outbox.append(data)
            self._outbox_bytes += len(data)
            if self._outbox_bytes > MAX_OUTBOX_BYTES:
                self.cut("slow")
        elif data:
            self.transport.write(data)
        else:
            # Closing now, with input unread, would reset the connection and discard what we sent last.
            with contextlib.suppress(OSError):
                self.transport.write_eof()
