"""Requests from inside a room. `rooms/requests.py` says what most of them do to it."""

from gridhall_server.hosting.client import Client
from gridhall_server.hosting.registry import Registry
from gridhall_server.hosting.runner import RoomRunner
from gridhall_server.rooms import host, permissions
from gridhall_server.rooms.requests import handle
from gridhall_shared import events, requests
from gridhall_shared.errors import Refusal
from gridhall_shared.games.base import MoveRequest


def runner_of(client: Client) -> RoomRunner:
    """Return the runner of the client's room. Raises a Refusal."""
    if not client.room:
        raise Refusal("not_seated", "You are not in a room.")
    return client.room


def request(client: Client, request: requests.RoomRequest) -> None:
    """Carry out a move or any other request of a room. Raises a Refusal."""
    if (client.tournament or client.saw_tournament_end) and _is_needless(client, request):
        return
    runner = client.room or runner_of(client)
    room = runner.room
    if runner.gate.state == "suspended" and room.options.info.real_time and isinstance(request, MoveRequest):
        # The player has been told once, and would otherwise be told for each key.
        return

    def act(now: int) -> None:
        if reply := handle(room, client.person.id, request, runner.connections.watcher_ids, now):
            client.tell(reply)

    runner.change(act, client)


def add_ai(registry: Registry, client: Client, add: requests.AddAi) -> None:
    """Seat the server's AI, within the limits on it. Raises a Refusal."""
    runner_of(client)
    registry.quotas.check_ais(client.address, more=1)
    request(client, add)


def kick(client: Client, kick: requests.Kick) -> None:
    """Put somebody out. Raises a Refusal."""
    runner = runner_of(client)
    if not (runner.room.seating.find(kick.player) or _watcher(runner, kick.player)):
        raise Refusal("no_such_player", "There is no such player in this room.")
    request(client, kick)


async def hand_over(client: Client, request: requests.HandOver) -> None:
    """Make somebody else the host. A watcher gets a place in the room for it. Raises a Refusal."""
    runner = runner_of(client)
    await runner.ready()
    room, watcher = runner.room, _watcher(runner, request.player)
    permissions.check(room, client.person.id, request)
    if watcher:
        room.check_line()
        await runner.claim(watcher)

    def act(now: int) -> None:
        if watcher:
            room.admit(watcher.person)
        host.hand_over(room, request.player)

    runner.change(act, client)


async def wait(client: Client, _: requests.Wait | requests.Join) -> None:
    """Put a watcher in line. Raises a Refusal."""
    runner = runner_of(client)
    await runner.ready()
    if runner_of(client) is runner and not runner.room.seating.find(client.person.id):
        permissions.check(runner.room, client.person.id, requests.Wait())
        await runner.claim(client)
    runner.change(lambda now: runner.room.get_in_line(client.person, now), client)


def step_out(client: Client, request: requests.StepOut) -> None:
    """Take the client out of their seat or the line, to watch. Raises a Refusal."""
    runner = runner_of(client)
    permissions.check(runner.room, client.person.id, request)
    runner.change(lambda now: runner.room.step_out(client.person, now), client)


def leave(client: Client, _: requests.Leave) -> None:
    """Take the client out of their room. Raises a Refusal."""
    if client.saw_tournament_end and not client.room:
        client.saw_tournament_end = False
        client.tell(events.Left())
        return
    runner, player = runner_of(client), client.person.id
    if client in runner.connections.watchers:
        runner.room.admitted = [each for each in runner.room.admitted if each != player]
        runner.connections.send_away(client, None)
    else:
        runner.change(lambda now: runner.room.remove([player], None, now), client)


def _is_needless(client: Client, request: requests.RoomRequest) -> bool:
    """A tournament seats its entrants by itself, and may close a room while a move is on its way."""
    if client.room:
        return bool(client.tournament) and isinstance(request, requests.Again)
    return isinstance(request, MoveRequest | requests.Again)


def _watcher(runner: RoomRunner, player: str) -> Client | None:
    return next((each for each in runner.connections.watchers if each.person.id == player), None)
