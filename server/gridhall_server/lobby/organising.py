"""A player's own tournaments, and what can be done to one by its code, over or not. Each raises a Refusal."""

from functools import partial

import sqlalchemy as sa

from gridhall_server.hosting.client import Client
from gridhall_server.hosting.registry import Registry
from gridhall_server.lobby import in_room, in_tournament, owners
from gridhall_server.lobby.finding import NoSuchRoom, guess
from gridhall_server.lobby.operator_changes import OperatorChanges
from gridhall_server.lobby.queries import count_query, read_for
from gridhall_server.rooms.people import Person
from gridhall_server.store import given_names, operator, tournaments
from gridhall_server.tournaments.tournament import Tournament
from gridhall_shared import events, requests
from gridhall_shared.errors import Refusal
from gridhall_shared.text import clean_code, clean_name


async def list_own(registry: Registry, client: Client, request: requests.Tournaments) -> None:
    """Send a page of the tournaments that the client has run or played in."""
    count_query(client)
    player = client.person.id
    client.tell(
        await read_for(registry.context, client, lambda db: tournaments.of_player(db, player, request.offset))
    )


async def rename(registry: Registry, client: Client, request: requests.Rename) -> None:
    """Rename as the organiser of the client's tournament or of a finished one, or else as an owner."""
    context, code = registry.context, clean_code(request.code or "")
    if request.everywhere or not (code or client.tournament):
        await owners.answer(context, client, request)
        return
    if client.tournament and code in ("", client.tournament.code):
        await in_tournament.rename(registry, client, request)
        return
    tournament, player, name = await _find(registry, client, code), request.player, clean_name(request.name)
    if tournament.organiser.id != client.person.id or tournament.phase != "over":
        raise Refusal("not_allowed", "Only its organiser can do that, from inside it or once it is over.")
    if player not in tournament.counted:
        raise Refusal("no_such_player", "There is no such entrant in this tournament.")

    def change(db: sa.Connection) -> events.Tournament | None:
        given_names.check(db, client.person.id, player)
        given_names.keep(db, client.person.id, player, name)
        tournaments.rename_in_final(db, code, player, name)
        return tournaments.final(db, code, client.person.id)

    if final := await context.store.write(change):
        client.tell(events.Renamed(player, name, code))
        client.tell(final)


async def hand_over(
    registry: Registry, changes: OperatorChanges, client: Client, request: requests.HandOver
) -> None:
    """Hand over the client's room, or a tournament. Its organiser can give that to somebody who is in it."""
    context, player = registry.context, request.player
    if not (code := clean_code(request.code or "") or (client.tournament and client.tournament.code)):
        await in_room.hand_over(registry, client, request)
        return
    tournament, runner = await _find(registry, client, code), registry.tournaments.get(code)
    is_in_it = player in tournament.counted or (runner and player in runner.announcer.connected)

    def change(db: sa.Connection) -> Person:
        return operator.hand_over(db, code, player)

    if tournament.organiser.id == client.person.id and is_in_it:
        organiser = await context.store.write(change)
    elif tournament.organiser.id == client.person.id and not client.is_owner:
        raise Refusal("no_such_player", "There is no such player in this tournament.")
    else:
        organiser = await owners.act(context, client, f"gave tournament {code} to player {player}", change)
    if handing := changes.hand_over(code, organiser):
        await handing
    if client.tournament and client.tournament.code == code:
        client.tournament.tell(client)
    elif tournament.organiser.id == client.person.id and (
        final := await context.store.read(lambda db: tournaments.final(db, code, client.person.id))
    ):
        client.tell(final)


async def _find(registry: Registry, client: Client, code: str) -> Tournament:
    count_query(client)
    read = partial(read_for, registry.context, client, lambda db: tournaments.load(db, code))
    if not (tournament := await guess(client, code, read)):
        raise NoSuchRoom
    return tournament
