"""Requests from inside a room. `rooms/requests.py` says what most of them do to it. Each raises a Refusal."""

from collections.abc import Awaitable

from gridhall_server.hosting.client import Client
from gridhall_server.hosting.listener import Listener
from gridhall_server.hosting.registry import Registry
from gridhall_server.hosting.room_runner import RoomRunner
from gridhall_server.rooms import host, permissions
from gridhall_server.rooms.requests import handle
from gridhall_shared import events, requests
from gridhall_shared.errors import Refusal
from gridhall_shared.games.base import MoveRequest

Answer = Awaitable[None] | None


def runner_of(client: Client) -> RoomRunner:
    """Return the runner of the client's room."""
    if not client.room:
        raise Refusal("not_seated", "You are not in a room.")
    return client.room


def request(client: Client, request: requests.RoomRequest | requests.StepOut | requests.Leave) -> Answer:
    """Carry out a move, or another request that the room itself can judge."""
    if client.room and isinstance(request, MoveRequest) and client.room.queue_move(client, request):
        return None
    if (client.tournament or client.saw_tournament_end) and _is_needless(client, request):
        return None
    runner, client.was_returned = runner_of(client), False
    if isinstance(request, requests.Resign) and request.code not in (None, runner.code):
        raise Refusal("not_playing", "You are no longer in that room.")
    watchers = runner.connections.watcher_ids
    return runner.submit(lambda now: handle(runner.room, client.person.id, request, watchers, now), client)


def add_ai(registry: Registry, client: Client, add: requests.AddAi) -> Answer:
    """Seat the server's AI, within the limits on it."""
    runner_of(client)
    registry.quotas.check_ais(client, more=1)
    return request(client, add)


def kick(client: Client, kick: requests.Kick) -> Answer:
    """Put somebody out."""
    runner = runner_of(client)
    if not (runner.room.seating.find(kick.player) or _watcher(runner, kick.player)):
        raise Refusal("no_such_player", "There is no such player in this room.")
    return request(client, kick)


def hand_over(registry: Registry, client: Client, request: requests.HandOver) -> Awaitable[None]:
    """Make somebody else the host. A watcher gets a place in the room for it."""
    runner = runner_of(client)

    def choose() -> Listener | None:
        permissions.check(runner.room, client.person.id, request)
        if watcher := _watcher(runner, request.player):
            runner.room.check_line()
        return watcher

    return registry.admit_watcher(
        runner, choose, lambda now: host.hand_over(runner.room, request.player), client
    )


def wait(registry: Registry, client: Client, _: requests.Wait | requests.Join) -> Awaitable[None]:
    """Put a watcher in line."""
    runner = runner_of(client)

    async def prepare() -> None:
        if runner_of(client) is runner and not runner.room.seating.find(client.person.id):
            permissions.check(runner.room, client.person.id, requests.Wait())
            await registry.directory.claim(runner.code, client.person.id)

    return runner.submit(lambda now: runner.room.get_in_line(client.person, now), client, prepare=prepare)


def leave(registry: Registry, client: Client, leave: requests.Leave) -> Answer:
    """Take the client out of their room."""
    if client.saw_tournament_end and not client.room:
        client.saw_tournament_end = False
        client.tell(events.Left())
        return None
    connections, player = runner_of(client).connections, client.person.id
    if client in connections.watchers and player not in registry.promised:
        connections.send_away(client, None)
        return None
    return request(client, leave)


def _is_needless(client: Client, request: object) -> bool:
    """A tournament seats its entrants by itself, and may close a room while a move is on its way."""
    if client.room:
        return bool(client.tournament) and isinstance(request, requests.Again)
    return isinstance(request, MoveRequest | requests.Again)


def _watcher(runner: RoomRunner, player: str) -> Listener | None:
    return next((each for each in runner.connections.watchers if each.person.id == player), None)
