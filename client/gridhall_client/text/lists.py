"""The room list, a room's people and leaderboards, as lines."""

from gridhall_shared import events
from gridhall_shared.games import GAMES
from gridhall_shared.text import counted


def room_lines(page: events.Rooms) -> list[str]:
    """Return a line for each public room."""
    lines = []
    for room in page.rooms:
        state = "locked" if room.locked else "a seat is free" if room.has_seat else "playing"
        host = f", hosted by {room.host}" if room.host else ""
        lines.append(
            f"{room.code}  {GAMES[room.game].title}{host}: {room.players} of {room.seats} seats, {state}"
        )
    if (more := page.total - page.offset - len(page.rooms)) > 0:
        lines.append(f"And {more:,} more.")
    lines += [
        f"{each.code}  {each.name}: {GAMES[each.game].title} tournament, {counted(each.entrants, 'entrant')}"
        for each in page.tournaments
    ]
    waiting = [
        f"{count:,} waiting for a quick match of {GAMES[game].title}."
        for game, count in page.waiting.items()
        if count and game in GAMES
    ]
    return (lines or ["No public room is open."]) + waiting


def people_lines(room: events.Room) -> list[str]:
    """Return a line for each person in a room."""
    people: list[tuple[events.Player | events.Watcher, str]] = [(each, "has a seat") for each in room.players]
    people += [(each, "is in line" if each.in_line else "is watching") for each in room.watchers]
    lines = []
    for person, role in people:
        notes = [role, counted(person.wins, "win")] if person.wins else [role]
        notes += ["host"] if person.player == room.host_player else []
        notes += ["acting host"] if person.player == room.acting_host != room.host_player else []
        notes += ["ready"] if isinstance(person, events.Player) and person.again else []
        notes += [] if person.connected else ["away"]
        lines.append(f"{person.label} {', '.join(notes)}.")
    unnamed = room.watcher_count - len(room.watchers)
    return lines + ([f"And {unnamed:,} more are watching."] if unnamed > 0 else [])


def leaderboard_lines(page: events.Leaderboard) -> list[str]:
    """Return a leaderboard's title, and a line for each player on it."""
    title = GAMES[page.game].boards.get(page.board, page.board)
    if not page.ranks:
        return [f"{title}: nobody yet."]
    is_solo = page.board.startswith("solo")
    measure = "length" if is_solo else "rating (from quick matches; repeats against one opponent count less)"
    lines = [f"{title}, by {measure}:"]
    for rank in page.ranks:
        record = "" if is_solo else f" ({counted(rank.wins, 'win')} in {counted(rank.rounds, 'round')})"
        lines.append(f"{rank.rank:>3}. {rank.label}: {rank.value}{record}")
    return lines
