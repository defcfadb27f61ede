"""Messages to and from JSON."""

from typing import Any

import msgspec

from gridhall_shared.errors import Refusal
from gridhall_shared.events import Event
from gridhall_shared.requests import PROTOCOL, Hello, Request
from gridhall_shared.text import clean

# msgspec raises RecursionError for deep nesting, and UnicodeError for text that is not UTF-8.
UNREADABLE = (msgspec.DecodeError, RecursionError, UnicodeError)

encode = msgspec.json.Encoder().encode
_decode_request = msgspec.json.Decoder(Request).decode
_decode_event = msgspec.json.Decoder(Event).decode


class _Greeting(msgspec.Struct):
    """All that a `hello` of any protocol version is sure to have."""

    type: str
    protocol: int


def decode_request(data: bytes | bytearray | memoryview | str) -> Request:
    """Read a client's message. Raises a Refusal for anything that is not one."""
    try:
        request: Request = _decode_request(data)
    except UNREADABLE as error:
        if (protocol := _protocol_of(data)) != PROTOCOL:
            return Hello(protocol, name="")
        detail = "it is nested too deeply" if isinstance(error, RecursionError) else clean(str(error), 160)
        raise Refusal("bad_message", f"That is not a Gridhall message: {detail}.") from None
    return request


def _protocol_of(data: bytes | bytearray | memoryview | str) -> int:
    try:
        greeting = msgspec.json.decode(data, type=_Greeting)
    except UNREADABLE:
        return PROTOCOL
    return greeting.protocol if greeting.type == "hello" else PROTOCOL


def decode_event(data: bytes | str) -> Event | None:
    """Read a server's message. One that is unknown or malformed gives None: clients ignore those."""
    try:
        event: Event = _decode_event(data)
    except UNREADABLE:
        return None
    return event


def json_schema() -> dict[str, Any]:
    """Describe every message, as published in docs/protocol.schema.json."""
    (request, event), definitions = msgspec.json.schema_components([Request, Event])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Gridhall protocol {PROTOCOL}",
        "anyOf": [{"$ref": "#/$defs/ClientMessage"}, {"$ref": "#/$defs/ServerMessage"}],
        "$defs": {"ClientMessage": request, "ServerMessage": event, **definitions},
    }
