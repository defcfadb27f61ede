"""Finding the room or the tournament that a code names."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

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

T = TypeVar("T")


class Elsewhere(Exception):
    """What was asked for is on the node at `url`."""

    def __init__(self, url: str) -> None:
        self.url = url


def load_here(registry: Registry, location: Location) -> None:
    """Run what the directory has found, if this node has just adopted it. Raises Elsewhere, or a Refusal."""
    if location.url:
        raise Elsewhere(location.url)
    registry.adopt(location)


class NoSuchRoom(Refusal):
    """No room or tournament has the code."""

    def __init__(self) -> None:
        super().__init__("no_such_room", "There is no room with that code. Check it, or ask for it again.")


async def guess(client: Client, text: str, look_up: Callable[[], Awaitable[T | None]]) -> T | None:
    """Look up a code or a link's secret, within the limit on wrong ones. Raises a Refusal."""
    guesses, name = client.address.code_guesses, client.hello_name
    guesses.check(name)
    # Counted before the look-up, so that many guesses at once can't pass the limit together.
    wait_ms = guesses.count(name, text)
    if found := await look_up():
        guesses.forgive(name, text)
    else:
        await client.slow_down(guesses, wait_ms)
    return found


async def find(
    registry: Registry, client: Client, text: str
) -> RoomRunner | TournamentRunner | events.Tournament:
    """Return a runner, or a finished tournament. Raises Elsewhere, or a Refusal."""
    code = clean_code(text)
    runner = registry.find(code)
    if not (runner and (runner.entry.listing or runner.entry.tournament)):
        # A right code is refused too, or a search could go on.
        client.address.code_guesses.check(client.hello_name)
    if not runner and (location := await registry.directory.locate(code)):
        try:
            load_here(registry, location)
        finally:
            # Wrong codes that were sent along with this one may have reached the limit during the wait.
            client.address.code_guesses.check(client.hello_name)
    if runner := registry.find(code):
        # It may be about to close.
        await runner.catch_up()
    if runner := registry.find(code):
        return runner
    read = partial(
        read_for, registry.context, client, lambda db: tournaments.final(db, code, client.person.id)
    )
    if not (final := await guess(client, code, read)):
        raise NoSuchRoom
    count_query(client)
    return final
