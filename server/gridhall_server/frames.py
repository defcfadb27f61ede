"""Fast paths for the websocket frames that are nearly all the traffic (RFC 6455, 5.2, and RFC 7692)."""

import functools
import struct
import zlib

from websockets.frames import Frame, apply_mask  # type: ignore[attr-defined]

# The first byte of a frame that is not a fragment.
WHOLE_TEXT, WHOLE_DEFLATED_TEXT, WHOLE_PONG = 0x81, 0xC1, 0x8A
# Smaller frames are sent as they are. One that a whole room shares is worth compressing sooner.
LARGE_FRAME_BYTES, LARGE_SHARED_FRAME_BYTES = 4096, 1024
WINDOW_BITS = 12
_FLUSH_MARK, _LAST_BLOCK = b"\x00\x00\xff\xff", b"\x03\x00"
_MASKED = 0x80
# Longer messages are left to the general code, so that the cache stays small.
_MAX_CACHED_BYTES = 256
# The longest payloads whose length takes no extra bytes, and two.
_SHORT, _MEDIUM = 125, 65_535


def text_frame(message: bytes, first_byte: int = WHOLE_TEXT) -> bytes:
    """Frame a server's message."""
    if (length := len(message)) <= _SHORT:
        return struct.pack("!BB", first_byte, length) + message
    if length <= _MEDIUM:
        return struct.pack("!BBH", first_byte, 126, length) + message
    return struct.pack("!BBQ", first_byte, 127, length) + message


# All of a room's sockets ask for the same frame in turn.
@functools.lru_cache(maxsize=64)
def deflated(frame: bytes) -> bytes:
    """Compress a large frame by itself, so that it can go to any client that has agreed to compression."""
    message = frame[4 if frame[1] == 126 else 10 :]
    packer = zlib.compressobj(level=4, wbits=-WINDOW_BITS, memLevel=5)
    packed = packer.compress(message) + packer.flush(zlib.Z_SYNC_FLUSH)
    return text_frame(packed.removesuffix(_FLUSH_MARK), WHOLE_DEFLATED_TEXT)


# Moves repeat, across rooms too, and setting zlib up for each is slow.
@functools.lru_cache(maxsize=8192)
def inflated(payload: bytes) -> bytes | None:
    """Return a client's short, compressed message, unless it needs the general code to judge it."""
    try:
        message = zlib.decompress(
            payload + _FLUSH_MARK + _LAST_BLOCK, wbits=-zlib.MAX_WBITS, bufsize=_MAX_CACHED_BYTES
        )
    except zlib.error:
        return None
    return message if len(message) <= _MAX_CACHED_BYTES else None


def ping_frame(payload: bytes) -> bytes:
    """Frame a server's ping."""
    return b"\x89%c%b" % (len(payload), payload)


def lone_payload(data: bytes) -> bytes | None:
    """Return the payload if `data` is exactly one short, masked frame, as a move or a pong is."""
    length = len(data) - 6
    if 0 < length <= _SHORT and data[1] == _MASKED | length:
        return apply_mask(data[6:], data[2:6])
    return None


def least_size(frame: Frame) -> int:
    """Return the fewest bytes in which a client can have sent a frame."""
    length = len(frame.data)
    return 6 + length + (0 if length <= _SHORT else 2 if length <= _MEDIUM else 8)
