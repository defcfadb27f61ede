"""What it does to a room when its members' connections drop and come back."""

from collections.abc import Mapping

from gridhall_server.rooms.people import Member, Person
from gridhall_server.rooms.room import Room
from gridhall_shared import events
from gridhall_shared.text import counted, listed


def set_presence(room: Room, present: Mapping[str, Person], is_watched: bool, now: int) -> None:
    """Take note of who is connected, and as whom. A drop holds the place, and may pause the round."""
    was_dormant, room.is_watched, has_dropped = room.is_dormant, is_watched, False
    for member in room.seating.members():
        player = member.person.id
        # A tournament has its own names for its entrants.
        if player in present and not room.tournament:
            _update_person(room, member, present[player])
        if (player in present) == member.is_connected:
            continue
        room.changed, member.is_away = True, False
        member.held_until = None if player in present else now + room.timing.grace_ms
        has_dropped |= player not in present and room.is_playing(player)
        if player == room.seating.host_id:
            _tell_host_who_came(room)
    if has_dropped:
        room.pause_for_drops()
    if not room.seating.members() and not (is_watched and room.has_host):
        room.close(now)
    room.changed |= room.needs_a_watcher or was_dormant != room.is_dormant
    if room.changed:
        room.maybe_start_round(now)


def _update_person(room: Room, member: Member, person: Person) -> None:
    colour = member.person.colour
    room.changed |= member.update_person(person)
    if member.person.colour != colour:
        room.seating.colours.pop(person.id, None)


def _tell_host_who_came(room: Room) -> None:
    came, room.came_meanwhile = room.came_meanwhile, []
    if came:
        here = [each.person.name for each in filter(None, map(room.seating.find, came)) if each.is_connected]
        words = [f"{listed(here)} came"] if here else []
        words += [f"{counted(gone, 'visitor')} came and went"] if (gone := len(came) - len(here)) else []
        own_text = f"While you were away, {', and '.join(words)}."
        room.notes.append(events.News("back", "The host is back.", room.seating.host_id, own_text=own_text))
