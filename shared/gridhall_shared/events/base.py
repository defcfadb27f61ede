"""What all events share."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Phase = Literal["waiting", "countdown", "playing", "paused", "over"]
SeatNumber = Annotated[int, Meta(ge=0, le=31)]
Number = Annotated[int, Meta(ge=-(2**53), le=2**53)]
Colour = Annotated[str, Meta(pattern="^#[0-9a-f]{6}$", max_length=7)]


class BaseEvent(Struct, tag=str.lower):
    """A server's message, whose `type` is its class's name in lower case."""
