"""Reading a room back from its checkpoint, which is the JSON of its fields."""

import contextlib
from collections.abc import Iterator

import msgspec
from msgspec import Struct

from gridhall_server.rooms.options import RoomOptions
from gridhall_server.rooms.room import CHECKPOINT_FORMAT, Room
from gridhall_server.rooms.rounds import round_type
from gridhall_shared.games import GAMES
from gridhall_shared.rules import rules_for
from gridhall_shared.text import clean


class Unreadable(Exception):
    """A checkpoint is damaged, or is from a newer release. The text says which."""


class _Header(Struct):
    format: int = 1


@contextlib.contextmanager
def reading(checkpoint: bytes) -> Iterator[None]:
    """Check a checkpoint's format, and turn any error in reading it into Unreadable."""
    try:
        if (format := msgspec.json.decode(checkpoint, type=_Header).format) > CHECKPOINT_FORMAT:
            raise ValueError(f"It has format {format}, from a newer release.")
        yield
    except Exception as error:
        raise Unreadable(clean(str(error), 200)) from None


def check_options(options: RoomOptions) -> None:
    """Raise unless this release has the game and understands its options."""
    if options.game not in GAMES:
        raise ValueError(f"This release has no game called {options.game}.")
    options.resolved()


def decode_room(checkpoint: bytes) -> Room:
    """Return the room, having checked that this release can run it. Raises Unreadable."""
    with reading(checkpoint):
        room = msgspec.json.decode(checkpoint, type=Room)
        if room.format == 1 and (host := room.seating.seats[room.seating.stored_host_seat]):
            room.seating.host_id, room.seating.stored_host_seat = host.person.id, 0
        room.format = CHECKPOINT_FORMAT
        check_options(room.options)
        for _, member in room.seating.taken():
            if member.person.ai:
                room.options.check_strategy(member.person.ai)
        if stored := room.round:
            stored.game = msgspec.convert(stored.game, rules_for(stored.game_name, stored.version))
            room.round = round_type(stored.game_name, stored.options)(*msgspec.structs.astuple(stored))
    return room
