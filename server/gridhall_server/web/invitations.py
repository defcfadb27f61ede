"""What the page of an invite link says. Looking at a room takes no seat in it."""

import unicodedata
from typing import NamedTuple

from gridhall_server.hosting.registry import Registry
from gridhall_server.limits import AddressUsage
from gridhall_server.rooms.room import Room
from gridhall_server.store import recovery, tournaments
from gridhall_server.tournaments.tournament import Tournament
from gridhall_shared.errors import Refusal

# A page says no name, so all count as one user. This is too long to be anybody's name.
PAGES = "requests for invitation pages"


class Invitation(NamedTuple):
    """A title and a summary, which link previews show too. `ways_in` has a label for each request."""

    title: str
    summary: str
    ways_in: dict[str, str]
    asks_name: bool = True


NO_SUCH_ROOM = Invitation(
    "There is no such room", "It has closed, or the code is mistyped. Check it, or ask for a new link.", {}
)


async def invitation(registry: Registry, code: str, usage: AddressUsage) -> Invitation:
    """Describe the room, as far as this address may be told. Otherwise joining it will tell."""
    context = registry.context
    undisclosed = Invitation("You are invited to play", f"Room {code}.", {"join": "Join", "watch": "Watch"})
    # What a password guards is not given away, and a page is no way round the limit on guessing codes.
    guesses = usage.code_guesses
    if context.settings.password or not registry.can_serve:
        return undisclosed
    if refusal := guesses.refusal(PAGES):
        usage.report(refusal.limit, PAGES)
        return undisclosed
    # The guess is counted before the look-up, so that many at once can't pass the limit together.
    guesses.count(PAGES, code)
    try:
        found = await _look_up(registry, code, usage)
    except Refusal:
        # Nothing was told, so nothing was guessed.
        guesses.forgive(PAGES, code)
        return undisclosed
    if found is None or (isinstance(found, Room) and found.closed):
        return NO_SUCH_ROOM
    guesses.forgive(PAGES, code)
    return _to_room(found) if isinstance(found, Room) else _to_tournament(found)


async def _look_up(registry: Registry, code: str, usage: AddressUsage) -> Room | Tournament | None:
    if runner := registry.rooms.get(code):
        return runner.room
    if tournament_runner := registry.tournaments.get(code):
        return tournament_runner.tournament
    # It may be on another node, or be a tournament that is over.
    usage.queries.take(PAGES)
    return await registry.context.store.read(lambda db: recovery.peek(db, code) or tournaments.load(db, code))


def _isolated(name: str) -> str:
    """Keep a name that runs from right to left from reordering the words around it."""
    is_right_to_left = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in name)
    return f"\u2068{name}\u2069" if is_right_to_left else name


def _to_tournament(tournament: Tournament) -> Invitation:
    what = f"{_isolated(tournament.organiser.name)}’s {tournament.options.info.title} tournament"
    if tournament.phase == "over":
        return Invitation(tournament.name, f"{what} is over.", {"watch": "See the results"}, asks_name=False)
    if tournament.locked:
        summary = f"Entry to {what} is locked. If you had entered, you can come back."
        return Invitation(tournament.name, summary, {"join": "Come back", "watch": "Watch"}, asks_name=False)
    summary = f"You are invited to {what}. It plays in your browser, with nothing to install."
    ways_in = {"join": "Enter", "watch": "Just watch"}
    return Invitation(tournament.name, summary, ways_in, asks_name=not tournament.generated_names)


def _to_room(room: Room) -> Invitation:
    game = room.options.info.title
    # Where the server runs the room, its first player stands for it.
    host = room.seating.host
    name = _isolated(host.person.name) if host else "Somebody"
    if room.locked:
        summary = f"If you have been in it, you can come back. Otherwise ask {name} to unlock it."
        return Invitation("This room is locked", summary, {"join": "Come back"}, asks_name=False)
    if not (room.has_host or room.play_now):
        return Invitation(
            f"Watch {name} play {game}", "This match has no seat for guests.", {"watch": "Watch"}
        )
    title = f"Play {game} now" if room.play_now else f"{name} invites you to play {game}"
    is_away = room.has_host and host and not host.is_connected
    away = f" {name} is away just now, and will see that you came." if is_away else ""
    if not room.has_free_seat:
        summary = (
            f"Room {room.code} has no free seat now. Get in line, and watch until it is your turn.{away}"
        )
        return Invitation(title, summary, {"join": "Get in line", "watch": "Just watch"})
    summary = f"Room {room.code}. It plays in your browser, with nothing to install.{away}"
    return Invitation(title, summary, {"join": "Join", "watch": "Just watch"})
