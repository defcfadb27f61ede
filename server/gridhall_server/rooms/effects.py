"""What comes out of a room, for others to carry out."""

from msgspec import Struct

from gridhall_server.rooms.journal import FinishedRound, JournalPart
from gridhall_shared import events


class Effects(Struct, gc=False):
    """The effects of one call. If `save` is set, none may be shown before the room is saved."""

    save: bool = False
    # For everybody. `room` is as a watcher sees it.
    room: events.Room | None = None
    snapshot: events.Snapshot | None = None
    # Who is out of the room, and why if they didn't ask for it.
    departures: tuple[tuple[str, str | None], ...] = ()
    # For the store, in the same commit as the room.
    finished: FinishedRound | None = None
    part: JournalPart | None = None
