"""What an owner of the lobby can do. It is what the operator can, through the same code and the database."""

import logging
from collections.abc import Callable
from typing import TypeVar

import sqlalchemy as sa

from gridhall_server.hosting.client import Client
from gridhall_server.hosting.context import Context
from gridhall_server.lobby.queries import count_query, read_for
from gridhall_server.store import operator, overview, players
from gridhall_shared import events, requests
from gridhall_shared.errors import Refusal
from gridhall_shared.text import clean_code, clean_name

log = logging.getLogger(__name__)
T = TypeVar("T")

OwnerRequest = requests.Ban | requests.Unban | requests.Rename | requests.Close | requests.Admission


async def answer(context: Context, client: Client, request: OwnerRequest) -> None:
    """Carry out a request, which running servers then follow within a second. Raises a Refusal."""
    match request:
        case requests.Ban(player) | requests.Unban(player):
            banned = isinstance(request, requests.Ban)
            what = "banned" if banned else "unbanned"
            await act_on(
                context, client, player, what, lambda db: operator.edit_player(db, player, banned=banned)
            )
        case requests.Rename(player, name):
            await act_on(
                context, client, player, "renamed", lambda db: operator.rename(db, player, clean_name(name))
            )
        case requests.Close():
            code = clean_code(request.code)
            await act(context, client, f"closed room {code}", lambda db: operator.close_room(db, code))
        case requests.Admission(is_open):
            what = "opened admission" if is_open else "closed admission"
            await act(context, client, what, lambda db: operator.set_admission(db, is_open))
    client.tell(events.Owner(True))


async def show_overview(context: Context, client: Client, request: requests.Overview) -> None:
    """Send who is connected and what is live. Raises a Refusal."""

    def read(db: sa.Connection) -> events.Overview:
        _check_owner(db, client)
        return overview.page(db, request.search.strip(), request.offset)

    count_query(client)
    client.tell(await read_for(context, client, read))


async def act(context: Context, client: Client, what: str, change: Callable[[sa.Connection], T]) -> T:
    """Make a change if the client is an owner, and log it. Raises a Refusal."""

    def checked(db: sa.Connection) -> T:
        _check_owner(db, client)
        return change(db)

    count_query(client)
    result = await context.store.write(checked)
    log.info("Owner %s %s", client.person.id, what)
    return result


async def act_on(
    context: Context, client: Client, player: str, what: str, change: Callable[[sa.Connection], T]
) -> T:
    """Do as `act` does, to a player who is not an owner. Only the operator has power over owners."""

    def checked(db: sa.Connection) -> T:
        if players.find_known(db, player).owner:
            raise Refusal("not_allowed", "That player is an owner, so only the operator can do that.")
        return change(db)

    return await act(context, client, f"{what} player {player}", checked)


def _check_owner(db: sa.Connection, client: Client) -> None:
    if not players.find(db, client.person.id).owner:
        raise Refusal("not_allowed", "Only an owner of this lobby can do that.")
