"""Who is in a room and what has changed for them, in sentences."""

from gridhall_client.session.model import Model, Named, tagged
from gridhall_client.session.renaming import departure
from gridhall_shared import events
from gridhall_shared.games import GAMES
from gridhall_shared.text import counted

Person = events.Player | events.Watcher


def room_news(before: events.Room, room: events.Room, model: Model) -> list[str]:
    """Return what has changed since `before`."""
    me = model.me.player if model.me else None
    earlier, now = _people(before), _people(room)
    everybody: list[Named] = [*earlier.values(), *model.people]
    lines = [f"The game is now {GAMES[room.game].title}."] if room.game != before.game else []
    lines += [
        departure(each.name, f"{tagged(each, everybody)} has left.")
        for key, each in earlier.items()
        if key not in now
    ]
    # Only the first watchers are named, so in a crowd a name may be new to the list but not to the room.
    is_crowded = before.watcher_count > len(before.watchers)
    for key, person in now.items():
        was = earlier.get(key)
        if key == me:
            lines += ["You have a seat."] if before.seat is None and room.seat is not None else []
        elif (was or not is_crowded or _role(person) != "is watching") and (
            news := _change(was, person, room)
        ):
            lines.append(f"{model.label(person)} {news}.")
    if room.host_player != before.host_player and room.host_player in now:
        who = "You are" if room.host_player == me else f"{model.label(now[room.host_player])} is"
        lines.append(f"{who} the host now.")
    return lines


def who_is_here(room: events.Room, model: Model) -> list[str]:
    """Return a line for each person in the room."""
    lines = []
    for person in _people(room).values():
        notes = [_role(person), counted(person.wins, "win")]
        notes += ["host"] if person.player == room.host_player else []
        notes += ["ready"] if isinstance(person, events.Player) and person.again else []
        notes += [] if person.connected else ["disconnected"]
        lines.append(f"{model.label(person)} {', '.join(notes)}.")
    unnamed = room.watcher_count - len(room.watchers)
    return lines + ([f"And {unnamed:,} more are watching."] if unnamed > 0 else [])


def _people(room: events.Room) -> dict[str, Person]:
    people: list[Person] = [*room.players, *room.watchers]
    return {person.player: person for person in people}


def _role(person: Person) -> str:
    if isinstance(person, events.Player):
        return "has a seat"
    return "is in line" if person.in_line else "is watching"


def _change(was: Person | None, person: Person, room: events.Room) -> str | None:
    if was is None:
        return "has joined" if isinstance(person, events.Player) else f"has come in, and {_role(person)}"
    if _role(was) != _role(person):
        return _role(person)
    if isinstance(was, events.Watcher) or isinstance(person, events.Watcher):
        return None
    if was.connected and not person.connected:
        return f"has lost the connection, and has {round((person.grace_ms or 0) / 1000)} seconds to come back"
    if person.connected and not was.connected:
        return "is back"
    if person.again and not was.again:
        return {"over": "would like to play again", "waiting": "is ready"}.get(room.phase)
    return None
