"""A room in sentences: what has changed since it was last announced, and what it is waiting for."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from gridhall_shared import events
from gridhall_shared.games import GAMES
from gridhall_shared.labels import AI_PREFIX, add_labels
from gridhall_shared.text import REMOVED_NAME, counted, listed

MAX_NEWS = 12
# More players than an ordinary room seats are counted instead.
MOST_NAMED = 8
Person = events.Player | events.Watcher


class RoomNews:
    """Compares a room's members with those last announced. Other watchers are noted as they come and go."""

    __slots__ = ("_came", "_last", "_went")

    def __init__(self) -> None:
        self._last: events.Room | None = None
        self._came: dict[str, events.Watcher] = {}
        self._went: dict[str, events.Watcher] = {}

    def note(self, watcher: events.Watcher, has_come: bool) -> None:
        """Take note of a watcher. Coming and going between two announcements is no news."""
        noted, opposite = (self._came, self._went) if has_come else (self._went, self._came)
        if not opposite.pop(watcher.player, None):
            noted[watcher.player] = watcher

    def take(self, room: events.Room, removed: Collection[str]) -> list[events.News]:
        """Return the news up to `room`, which lists only members."""
        before, came, went = self._last, [*self._came.values()], [*self._went.values()]
        self._last, self._came, self._went = room, {}, {}
        if not before or room.tournament:
            return room.news
        add_labels([*room.played, *room.players, *room.watchers, *came, *went], room.game)
        before = replace(before, watchers=before.watchers + went)
        changes = _changes(before, replace(room, watchers=room.watchers + came), removed)
        # What the room itself has noted says more than a comparison can.
        noted = {(each.kind, each.player) for each in room.news}
        news = [*room.news, *(each for each in changes if (each.kind, each.player) not in noted)]
        if len(news) > MAX_NEWS:
            news[MAX_NEWS - 1 :] = [events.News("more", f"And {len(news) - MAX_NEWS + 1:,} more changes.")]
        return news


def status_of(room: events.Room, player: str) -> str:
    """Tell somebody their place in line and whom the next round is waiting for."""
    line = [each.player for each in room.watchers if each.in_line]
    place = line.index(player) + 1 if player in line else 0
    own = {0: "", 1: "You are next in line."}.get(place, f"You are number {place} in line.")
    if room.tournament or room.phase not in ("waiting", "over"):
        return own
    return " ".join(filter(None, [own, _absent_host(room, player), _next_round(room, player)]))


def _absent_host(room: events.Room, player: str) -> str:
    people = _people(room)
    if not (host := people.get(room.host_player or "")) or host.connected:
        return ""
    if (acting := people.get(room.acting_host or "")) is None or acting is host:
        return f"{host.label}, the host, is away."
    who = "You" if acting.player == player else acting.label
    return f"{host.label}, the host, is away. {who} can act for them."


def _next_round(room: events.Room, player: str) -> str:
    own = next((each for each in room.players if each.player == player), None)
    others = [each for each in room.players if not each.ai and each is not own and not _is_away(each)]
    ready = [each.label for each in others if each.again and (each.connected or not room.ready)]
    awaited = [each.label for each in others if each.label not in ready]
    if awaited and (room.ready or (own.again if own else ready)):
        return f"Waiting for {_some(awaited)}."
    if ready and own and not own.again:
        return f"{_some(ready)} {'are' if len(ready) > 1 else 'is'} ready."
    if sum(not _is_away(each) for each in room.players) < room.seats:
        if room.phase == "waiting":
            return "Waiting for more players."
        return "" if room.open_seats else "A seat is free."
    return ""


def _some(labels: list[str]) -> str:
    return listed(labels) if len(labels) <= MOST_NAMED else f"{len(labels)} players"


def _is_away(player: events.Player) -> bool:
    return not player.connected and player.grace_ms is None


def _changes(before: events.Room, room: events.Room, removed: Collection[str]) -> Iterator[events.News]:
    """Yield the news, with that of watchers last, since a crowd's is cut short."""
    earlier, now = _people(before), _people(room)
    if room.game != before.game:
        yield events.News("game", f"The game is now {GAMES[room.game].title}.")
    gone = [each for player, each in earlier.items() if player not in now]
    yield from (_departure(each, removed) for each in gone if isinstance(each, events.Player))
    if room.host_player != before.host_player and (host := now.get(room.host_player or "")):
        yield _about(host, "host", "is the host now", "You are the host now.")
    yield from filter(None, (_change(earlier.get(player), each, room) for player, each in now.items()))
    yield from (_departure(each, removed) for each in gone if isinstance(each, events.Watcher))


def _change(was: Person | None, person: Person, room: events.Room) -> events.News | None:
    if isinstance(person, events.Watcher):
        if isinstance(was, events.Watcher) and was.in_line == person.in_line:
            return None
        if person.in_line:
            return _about(person, "in_line", "is in line")
        return _about(person, "watching", "is watching")
    if was is None:
        return _about(person, "seated", "has joined")
    if isinstance(was, events.Watcher):
        return _about(person, "seated", "has a seat", "You have a seat.")
    if was.connected and not person.connected:
        if room.phase in ("waiting", "over") and not (room.public or room.quick or person.bot):
            return _about(person, "dropped", "is away")
        if room.phase == "playing" and room.clock_ms is not None and room.clock_ms < (person.grace_ms or 0):
            return _about(person, "dropped", "has lost the connection")
        grace = counted(round((person.grace_ms or 0) / 1000), "second")
        return _about(person, "dropped", f"has lost the connection, and has {grace} to come back")
    if person.connected and not was.connected:
        return _about(person, "back", "is back")
    if person.again and not was.again:
        return _about(person, "ready", "would like to play again" if room.phase == "over" else "is ready")
    return None


def _departure(person: Person, removed: Collection[str]) -> events.News:
    if person.name == REMOVED_NAME or (person.player in removed and not person.player.startswith(AI_PREFIX)):
        return events.News("removed", "Somebody was removed.")
    return _about(person, "left", "has left")


def _about(person: Person, kind: str, words: str, own_text: str = "") -> events.News:
    return events.News(kind, f"{person.label} {words}.", person.player, person.label, own_text)


def _people(room: events.Room) -> dict[str, Person]:
    people: list[Person] = [*room.players, *room.watchers]
    return {each.player: each for each in people}
