"""Fast paths for the websocket frames that are nearly all the traffic (RFC 6455, 5.2)."""

from websockets.frames import Frame, apply_mask  # type: ignore[attr-defined]

# The first byte of a frame that is not a fragment.
WHOLE_TEXT, WHOLE_PONG = 0x81, 0x8A
_MASKED = 0x80
# The longest payloads whose length takes no extra bytes, and two.
_SHORT, _MEDIUM = 125, 65_535


def text_frame(message: bytes) -> bytes:
    """Frame a server's message."""
    if (length := len(message)) <= _SHORT:
        return b"\x81%c%b" % (length, message)
    if length <= _MEDIUM:
        return b"\x81\x7e%b%b" % (length.to_bytes(2), message)
    return b"\x81\x7f%b%b" % (length.to_bytes(8), message)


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
