"""A player's other devices, and deleting their data. Each request raises a Refusal."""

import logging

import sqlalchemy as sa

from gridhall_server.hosting.client import Client
from gridhall_server.hosting.context import Context
from gridhall_server.lobby import owners
from gridhall_server.lobby.finding import guess
from gridhall_server.lobby.operator_changes import OperatorChanges
from gridhall_server.lobby.queries import count_query
from gridhall_server.store import forgetting, links, operator, players
from gridhall_shared import events, requests
from gridhall_shared.errors import Refusal

log = logging.getLogger(__name__)


async def link(context: Context, client: Client, request: requests.LinkDevice) -> None:
    """Make a secret for the client's own player, or as an owner, for another."""
    player = request.player or client.person.id
    if player == client.person.id:
        count_query(client)
        secret = await context.store.write(lambda db: links.make(db, "device", player))
    else:
        secret = await owners.act_on(
            context, client, player, "made a link to", lambda db: links.make(db, "device", player)
        )
    client.tell(events.LinkDevice(secret, player, links.LINK_MS))


async def sign_out_others(context: Context, client: Client, _: requests.SignOutOthers) -> None:
    """Make every token and link of the player's worthless, except this connection's token."""

    def sign_out(db: sa.Connection) -> int:
        if not (player := players.identify(db, client.token)):
            raise Refusal("bad_token", "This device has been signed out.")
        players.keep_only(db, player.id, client.token)
        links.cancel(db, player.id)
        operator.edit_player(db, player.id, sign_outs=player.sign_outs + 1)
        return player.sign_outs + 1

    count_query(client)
    client.sign_outs = await context.store.write(sign_out)


async def claim(context: Context, client: Client, request: requests.Claim) -> None:
    """Make the client an owner, if the secret works."""

    def make_owner(db: sa.Connection) -> bool:
        if is_right := links.use(db, "owner", request.secret):
            operator.edit_player(db, client.person.id, owner=True)
        return is_right

    if not await guess(client, request.secret, lambda: context.store.write(make_owner)):
        raise links.BadSecret
    log.info("Player %s has become an owner", client.person.id)
    client.is_owner = True
    client.tell(events.Owner(True))


async def forget(
    context: Context, changes: OperatorChanges, client: Client, request: requests.Forget
) -> None:
    """Delete the client's own data, and close the connection."""
    player = client.person.id
    count_query(client)

    def begin(db: sa.Connection) -> players.Player:
        forgetting.begin(db, player)
        return players.find(db, player)

    forgotten = await context.store.write(begin)
    log.info("Player %s has deleted their data", player)
    if request.ref is not None:
        client.tell(events.Done(request.ref))
    changes.follow(forgotten)
    while await context.store.write(lambda db: forgetting.go_on(db, player)):
        pass
