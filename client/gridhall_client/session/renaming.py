"""Taking an old name out of the messages that a client still holds."""

from msgspec import Struct, structs

from gridhall_shared import events
from gridhall_shared.text import REMOVED_NAME

NameChange = events.Renamed | events.Removed


def rename_in(part: object, change: NameChange) -> None:
    """Change the player's name wherever it stands in a message or a list of them, in place."""
    name = change.name if isinstance(change, events.Renamed) else REMOVED_NAME
    if isinstance(part, list):
        for each in part:
            rename_in(each, change)
    # A board holds no names, and a replay has many boards.
    elif isinstance(part, Struct) and not isinstance(part, events.Snapshot):
        if getattr(part, "player", None) == change.player and hasattr(part, "name"):
            if hasattr(part, "label"):
                part.label = part.label.replace(part.name, name, 1)
            part.name = name
        if isinstance(part, events.Tournament) and part.organiser == change.player:
            part.organiser_name = name
        if isinstance(part, events.Room):
            for seated in part.players:
                if seated.player == change.player:
                    part.status = part.status.replace(seated.name, name)
        rename_in(list(structs.astuple(part)), change)
