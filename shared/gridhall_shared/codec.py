"""Messages to and from JSON."""

from typing import Any, get_args, get_origin

import msgspec

from gridhall_shared.errors import Refusal
from gridhall_shared.events import Event
from gridhall_shared.games.base import Ref
from gridhall_shared.requests import PROTOCOL, Hello, Request
from gridhall_shared.text import clean

# msgspec raises RecursionError for deep nesting, and UnicodeError for text that is not UTF-8.
UNREADABLE = (msgspec.DecodeError, RecursionError, UnicodeError)

encode = msgspec.json.Encoder().encode
_decode_request = msgspec.json.Decoder(Request).decode
_decode_event = msgspec.json.Decoder(Event).decode


class _AnyRequest(msgspec.Struct):
    ref: Ref | None = None


class _AnyHello(msgspec.Struct):
    """All that a `hello` of any protocol version is sure to have."""

    type: str
    protocol: int


def decode_request(data: bytes | bytearray | memoryview | str) -> Request:
    """Read a client's message. Raises a Refusal for anything that is not one."""
    try:
        request: Request = _decode_request(data)
    except UNREADABLE as error:
        if (protocol := _protocol_of(data)) != PROTOCOL:
            return Hello(protocol, name="", ref=ref_of(data))
        detail = "it is nested too deeply" if isinstance(error, RecursionError) else clean(str(error), 160)
        raise Refusal("bad_message", f"That is not a Gridhall message: {detail}.") from None
    return request


def ref_of(data: bytes | bytearray | memoryview | str) -> int | None:
    """Return the `ref` of a message that may be no request, if that much can be read."""
    try:
        return msgspec.json.decode(data, type=_AnyRequest).ref
    except UNREADABLE:
        return None


def _protocol_of(data: bytes | bytearray | memoryview | str) -> int:
    try:
        greeting = msgspec.json.decode(data, type=_AnyHello)
    except UNREADABLE:
        return PROTOCOL
    return greeting.protocol if greeting.type == "hello" else PROTOCOL


def decode_event(data: bytes | str) -> Event | None:
    """Read a server's message. One that is unknown or malformed gives None: clients ignore those."""
    try:
        event: Event = _decode_event(data)
    except msgspec.ValidationError:
        return _decode_known_parts(data)
    except UNREADABLE:
        return None
    return event


def _decode_known_parts(data: bytes | str) -> Event | None:
    """Read a message without the list items that can't be read, such as the rooms of a newer game."""
    try:
        message = msgspec.json.decode(data)
        kind = next(kind for kind in get_args(Event) if kind.__struct_config__.tag == message["type"])
        for field in msgspec.structs.fields(kind):
            if (item := _listed_type(field.type)) and field.name in message:
                message[field.name] = [each for each in message[field.name] if _fits(each, item)]
        event: Event = msgspec.convert(message, kind)
    except (*UNREADABLE, StopIteration, KeyError, TypeError):
        return None
    return event


def _listed_type(annotation: Any) -> Any:
    """Return the items' type, for a list whose items each name their game and so stand alone."""
    item = get_args(annotation)[0] if get_origin(annotation) is list else None
    return item if "game" in getattr(item, "__struct_fields__", ()) else None


def _fits(value: object, kind: Any) -> bool:
    try:
        msgspec.convert(value, kind)
    except msgspec.ValidationError:
        return False
    return True
