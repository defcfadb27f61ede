"""Finding the room or the tournament that a code names."""

from gridhall_server.hosting.client import Client
from gridhall_server.hosting.registry import Registry
from gridhall_server.hosting.room_runner import RoomRunner
from gridhall_server.hosting.tournament.runner import TournamentRunner
from gridhall_server.lobby.queries import count_query, read_for
from gridhall_server.store import tournaments
from gridhall_server.store.directory import Location
from gridhall_shared import events
from gridhall_shared.errors import Refusal
from gridhall_shared.text import clean_code


class Elsewhere(Exception):
    """What was asked for is on the node at `url`."""

    def __init__(self, url: str) -> None:
        self.url = url


def load_here(registry: Registry, location: Location) -> None:
    """Run what the directory has found, if this node has just adopted it. Raises Elsewhere, or a Refusal."""
    if location.url:
        raise Elsewhere(location.url)
    registry.adopt(location)


def check_guesses(client: Client, now: int) -> None:
    """Refuse a client who has tried too many wrong codes, even for a right one, or a search could go on."""
    if client.guesses.is_empty(now) or client.address.code_guesses.is_empty(now):
        raise Refusal("rate_limited", "Too many wrong codes or links. Wait a little, then try again.")


def wrong_guess(client: Client, now: int) -> Refusal:
    """Count a wrong code, and return its refusal."""
    client.guesses.take(now)
    client.address.code_guesses.take(now)
    return Refusal("no_such_room", "There is no room with that code. Check it, or ask for it again.")


async def find(
    registry: Registry, client: Client, text: str
) -> RoomRunner | TournamentRunner | events.Tournament:
    """Return a runner, or a finished tournament. Raises Elsewhere, or a Refusal."""
    code, now = clean_code(text), registry.context.now()
    runner = registry.find(code)
    if not (runner and (runner.entry.listing or runner.entry.tournament)):
        check_guesses(client, now)
    if not runner and (location := await registry.directory.locate(code)):
        load_here(registry, location)
    if runner := registry.find(code):
        # It may be about to close.
        await runner.catch_up()
    if runner := registry.find(code):
        return runner
    # Counted before the wait, so that many guesses at once can't pass the limit together.
    refusal = wrong_guess(client, now)
    if not (
        final := await read_for(
            registry.context, client, lambda db: tournaments.final(db, code, client.person.id)
        )
    ):
        raise refusal
    client.guesses.give_back()
    client.address.code_guesses.give_back()
    count_query(registry.context, client)
    return final
